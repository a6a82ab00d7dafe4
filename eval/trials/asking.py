"""All that the model sees: the questions, the tool definitions and the tools' replies."""

import itertools
import json
import subprocess

from evaluation import Unusable, find_program
from trials.folder import Task, Trial, Try

BRIEF = """\
Answer each question with the tools of its database. The time is {now}.

  THIS_COMMAND N              question N, and the definitions of its database's tools
  THIS_COMMAND N TOOL 'JSON'  one call of a tool, for question N. With - for 'JSON', it is read from standard input

Your answer is the result of your last successful query for that question. That one query must give exactly the rows
asked for, with nothing left to work out from them. You may look at the data first.
"""


def listing(trial: Trial) -> str:
    lines = [BRIEF.format(now=trial.now.isoformat())]
    for db, group in itertools.groupby(enumerate(trial.tasks, 1), lambda each: each[1].db):
        lines += [f"Database {db}", *(f"{number}. {task.text}" for number, task in group), ""]
    return "\n".join(lines).strip()


def task_of(trial: Trial, number: int) -> Task:
    if not 1 <= number <= len(trial.tasks):
        raise Unusable(f"the questions are numbered from 1 to {len(trial.tasks)}")
    return trial.tasks[number - 1]


def run(trial: Trial, task: Task, command: str, *words: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
    options = ("-p", str(trial.policy_path(task)), "--now", trial.now.isoformat())
    line = [str(find_program()), command, *options, *words]
    done = subprocess.run(line, input=stdin, capture_output=True, encoding="utf-8", check=False)
    if not done.stdout:
        raise Unusable(f"querygate {command} ended with status {done.returncode}: {done.stderr.strip()}")
    return done


def definitions(trial: Trial, number: int) -> str:
    task = task_of(trial, number)
    tools = json.loads(run(trial, task, "tools", "--for", "anthropic").stdout)
    return f"{number}. {task.text}\n\nTools:\n{json.dumps(tools, ensure_ascii=False, separators=(',', ':'))}"


def call(trial: Trial, number: int, tool: str, arguments: str) -> str:
    """Only standard output is passed on: the rest is for the operator."""
    done = run(trial, task_of(trial, number), "call", "--", tool, "-", stdin=arguments)
    trial.record(Try(number, tool, arguments, done.returncode, done.stdout.strip()))
    return done.stdout.strip()
