"""The command line of eval/trial."""

import argparse
import datetime as dt
import sys
from pathlib import Path

from evaluation import Unusable, instant
from trials import asking
from trials.arms import ARMS
from trials.folder import Trial


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="eval/trial", description="Lets a model answer questions with the tools.")
    commands = parser.add_subparsers(dest="command", required=True)
    start = commands.add_parser("start", help="choose a round's questions, and draft their policies")
    asks = [commands.add_parser(arm.command, help=f"a model's one command, with {arm.name}") for arm in ARMS]
    score = commands.add_parser("score", help="list refusals and misses, then the figures")
    for command in (start, *asks, score):
        command.add_argument("folder", metavar="TRIAL", type=Path, help="the trial's own folder")
    start.add_argument("sources", metavar="DIR", type=Path, nargs="+", help="questions and data, as for eval/run")
    start.add_argument("--count", type=positive, default=60, help="questions in a round (default: 60)")
    start.add_argument("--round", type=positive, default=1, help="rounds of one seed and count share no question")
    start.add_argument("--seed", type=int, default=1)
    start.add_argument("--knowledge", action="store_true", help="move instructions and glossaries into the policy")
    start.add_argument("--questions", metavar="FILE", type=Path, help="other questions about the same databases")
    now = dt.datetime.now(dt.UTC).replace(microsecond=0)
    start.add_argument("--now", type=instant, default=now, help="the clock, for plans and gold SQL (ISO 8601)")
    for ask, arm in zip(asks, ARMS, strict=True):
        ask.set_defaults(arm=arm)
        ask.add_argument("number", metavar="N", type=int, nargs="?", help="a question; without it, all are listed")
        ask.add_argument("tool", metavar="TOOL", nargs="?", help="a tool; without it, their definitions are printed")
        ask.add_argument("arguments", metavar="JSON", nargs="?", default="{}", help="its arguments; - reads them")
    return parser.parse_args()


def respond(given: argparse.Namespace) -> str:
    # Imported late: a model asks hundreds of times, and asking needs neither sqlglot nor a driver.
    if given.command == "start":
        from trials import choosing

        choice = choosing.Choice(given.count, given.round, given.seed, given.knowledge, given.questions)
        return choosing.start(given.folder, given.sources, choice, given.now)
    trial = Trial.open(given.folder)
    if given.command == "score":
        from trials import scoring

        return "\n".join(scoring.report(trial))
    if given.number is None:
        return asking.listing(trial)
    if given.tool is None:
        return asking.definitions(trial, given.arm, given.number)
    arguments = sys.stdin.read() if given.arguments == "-" else given.arguments
    return asking.call(trial, given.arm, given.number, given.tool, arguments)


def main() -> int:
    try:
        print(respond(parse_arguments()))
    except (Unusable, OSError) as error:
        print(f"eval/trial: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
