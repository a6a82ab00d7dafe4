"""Takes away one guard at a time, in a scratch copy of the source, and expects the tests that it names to fail.

All mutants are compiled into one unoptimised program, each behind a switch. Their tests must first pass with every
switch off.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

from mutants.guard import is_library_test, node_id, read_mutants, with_switches
from support.cli import ROOT


def copy_source(folder, mutants):
    """Writes only the files that differ, so that a later build is short."""
    wanted = {path.relative_to(ROOT): path.read_text() for path in (ROOT / "src").rglob("*.[ch]pp")}
    for file in {mutant.file for mutant in mutants}:
        wanted[Path(file)] = with_switches(wanted[Path(file)], [each for each in mutants if each.file == file])
    for path in list((folder / "src").rglob("*.[ch]pp")):
        if path.relative_to(folder) not in wanted:
            path.unlink()
    for file, text in wanted.items():
        if not (folder / file).exists() or (folder / file).read_text() != text:
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / file).write_text(text)
    for path in ROOT.iterdir():
        if not path.name.startswith(("build", ".")) and not (folder / path.name).exists():
            (folder / path.name).symlink_to(path)


def build(folder):
    options = ["-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_CXX_FLAGS_DEBUG=-O0", "-DCMAKE_UNITY_BUILD=ON"]
    options += ["-DQUERYGATE_TESTS=ON", "-G", "Ninja", "--log-level=WARNING"]
    targets = ["querygate_cli", "querygate_driver", "querygate_library_tests"]
    subprocess.run(["cmake", "-S", folder, "-B", folder / "build", *options], check=True)
    subprocess.run(["cmake", "--build", folder / "build", "-j", str(os.cpu_count()), "--target", *targets], check=True)


def outcomes(folder, tests, engine, mutant=""):
    """For each test, what its runs came to: a set of `passed`, `failure`, `error` and `skipped`."""
    settings = {"QUERYGATE_BUILD": str(folder / "build"), "QUERYGATE_ENGINES": engine, "QUERYGATE_MUTANT": mutant}
    library = [test for test in tests if is_library_test(test)]
    nodes = {test: node_id(test, engine) for test in tests if test not in library}
    report, commands = folder / "report.xml", []
    if library:
        program = folder / "build" / "tests" / "querygate_library_tests"
        commands.append([program, f"--gtest_filter={':'.join(library)}", f"--gtest_output=xml:{report}"])
    if nodes:
        commands.append([sys.executable, "-m", "pytest", "-q", "--tb=short", f"--junitxml={report}", *nodes.values()])
    found = {test: set() for test in tests}
    with (folder / "logs" / f"{mutant or 'none on ' + engine}.log").open("w") as log:
        for command in commands:
            report.unlink(missing_ok=True)
            subprocess.run(command, cwd=ROOT, env=os.environ | settings, stdout=log, stderr=log, check=False)
            for run in ElementTree.parse(report).iter("testcase") if report.exists() else []:
                name = run.get("name")
                names = {name, name.partition("[")[0], f"{run.get('classname')}.{name}"}
                names.add(name.removeprefix(f"test_case[{engine}-")[:-1])
                for test in names & set(tests):
                    found[test] |= {part.tag for part in run} & {"failure", "error", "skipped"} or {"passed"}
    return found


def main():
    parser = argparse.ArgumentParser(prog="python -m mutants", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="WORDS", help="only the mutants with one of these in their name")
    parser.add_argument("--folder", type=Path, default=ROOT / "build-mutants", help="for the copy and its build")
    parser.add_argument("--no-build", action="store_true", help="use the program as it is")
    options = parser.parse_args()
    folder, mutants = options.folder.resolve(), read_mutants()
    chosen = [mutant for mutant in mutants if any(words in mutant.name for words in options.names or [""])]
    if not chosen:
        parser.error("no mutant has such a name")
    (folder / "logs").mkdir(parents=True, exist_ok=True)
    if not options.no_build:
        copy_source(folder, mutants)
        build(folder)

    for engine in sorted({mutant.engine for mutant in chosen}):
        tests = sorted({test for mutant in chosen if mutant.engine == engine for test in mutant.tests})
        if unsound := [test for test, came in outcomes(folder, tests, engine).items() if came != {"passed"}]:
            sys.exit(f"With no mutant, these do not pass on {engine}: {', '.join(unsound)}. See {folder / 'logs'}.")
    survivors = 0
    for mutant in chosen:
        found = outcomes(folder, mutant.tests, mutant.engine, mutant.name)
        blind = [test for test, came in found.items() if "failure" not in came]
        survivors += bool(blind)
        print(f"SURVIVED  {mutant.name}: {', '.join(blind)}" if blind else f"caught    {mutant.name}", flush=True)
    print(f"{len(chosen) - survivors} of {len(chosen)} mutants were caught by every test that they name.")
    return 1 if survivors else 0


sys.exit(main())
