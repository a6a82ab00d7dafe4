"""All that the model sees: the questions, the tool definitions and the tools' replies."""

import itertools

from evaluation import Unusable
from trials.arms import Arm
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


def definitions(trial: Trial, arm: Arm, number: int) -> str:
    task = task_of(trial, number)
    return f"{number}. {task.text}\n\nTools:\n{arm.definitions(trial, task)}"


def call(trial: Trial, arm: Arm, number: int, tool: str, arguments: str) -> str:
    status, reply = arm.call(trial, task_of(trial, number), tool, arguments)
    trial.record(Try(arm.name, number, tool, arguments, status, reply))
    return reply
