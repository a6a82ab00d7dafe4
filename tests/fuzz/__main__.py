"""Builds the fuzzers with clang, and runs each for some seconds of processor time.

Inputs that reached new code stay in FOLDER/corpus for the next run. One that breaks a promise is kept in FOLDER/found,
and `--replay FILE TARGET` runs it again.
"""

import argparse
import hashlib
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

from fuzz.seeds import dictionary, make_seeds
from support.cli import ROOT

# Each target, with the source folders that give its dictionary.
TARGETS = {
    "plans": ["syntax", "functions", "bind", "value"],
    "policies": ["policy", "bind", "value"],
    "times": ["value"],
    "cursors": ["gate"],
    "json_rpc": ["mcp", "tools", "syntax"],
    "trino_replies": ["engine/trino"],
}


def build(folder):
    options = ["-DCMAKE_CXX_COMPILER=clang++-19", "-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_UNITY_BUILD=ON"]
    options += ["-DCMAKE_CXX_FLAGS_DEBUG=-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS", "-DQUERYGATE_TESTS=ON"]
    options += ["-DQUERYGATE_SANITIZE=address,undefined,fuzzer-no-link"]
    subprocess.run(["cmake", "-S", ROOT, "-B", folder, "-G", "Ninja", "--log-level=WARNING", *options], check=True)
    subprocess.run(["cmake", "--build", folder, "-j", str(os.cpu_count()), "--target", "querygate_fuzz"], check=True)


def prepare(folder):
    """Makes the targets' working folder afresh."""
    worlds = folder / "worlds"
    shutil.rmtree(worlds, ignore_errors=True)
    worlds.mkdir(parents=True)
    (folder / "found").mkdir(exist_ok=True)
    for target, seeds in make_seeds(worlds).items():
        (folder / "corpus" / target).mkdir(parents=True, exist_ok=True)
        (worlds / target).mkdir()
        for seed in seeds:
            (worlds / target / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
        (worlds / f"{target}.dict").write_text(dictionary(TARGETS[target]))


def start(folder, target, arguments, log=None):
    # A policy can name any variable, so the targets see none but these.
    environment = {"QUERYGATE_FUZZ_TARGET": target, "UBSAN_OPTIONS": "print_stacktrace=1", "PATH": os.environ["PATH"]}
    if log:  # Noting where each block was allocated is slow. A replay does.
        environment["ASAN_OPTIONS"] = "malloc_context_size=0"
    program = folder / "tests" / "querygate_fuzz"
    return subprocess.Popen([program, *arguments], cwd=folder / "worlds", env=environment, stderr=log)


def processor_seconds(process):
    user, system = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def fuzz(folder, target, seconds):
    """Prints a line of figures, or the end of the log. True if nothing was found."""
    arguments = ["-max_len=8192", "-timeout=120", "-rss_limit_mb=2048", "-print_final_stats=1", "-print_funcs=0"]
    arguments += [
        f"-dict={target}.dict",
        f"-artifact_prefix={folder / 'found' / target}-",
        folder / "corpus" / target,
        target,
    ]
    log, used = folder / f"{target}.log", 0.0
    with log.open("w") as output, start(folder, target, arguments, output) as process:
        while used < seconds and process.poll() is None:
            used = processor_seconds(process)
            time.sleep(0.2)
        # libFuzzer then ends after the input at hand, and prints its figures.
        process.send_signal(signal.SIGUSR1)
    text = log.read_text(errors="replace")
    if process.returncode != 0:
        report = [line for line in text.splitlines() if not re.match(r'#\d+\t|"', line)]
        print(f"{target}: FAILED, see {log}", *report[-80:], sep="\n", flush=True)
        return False
    runs = int(re.findall(r"number_of_executed_units: (\d+)", text)[-1])
    edges = [int(count) for count in re.findall(r"cov: (\d+)", text)]
    print(f"{target}: {runs:,} inputs in {used:.0f} s, {edges[-1]:,} edges, nothing found", flush=True)
    return True


def main():
    parser = argparse.ArgumentParser(prog="python -m fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"of {', '.join(TARGETS)}; all by default")
    parser.add_argument("--seconds", type=float, default=600, help="for each target (default: 600)")
    parser.add_argument("--folder", type=Path, default=ROOT / "build-fuzz", help="to build and work in")
    parser.add_argument("--no-build", action="store_true", help="use the program as it is")
    parser.add_argument("--replay", type=Path, metavar="FILE", help="run this input once")
    options = parser.parse_args()
    if unknown := set(options.targets) - set(TARGETS):
        parser.error(f"there is no target {', '.join(sorted(unknown))}")
    if options.replay and len(options.targets) != 1:
        parser.error("--replay needs one target")
    folder = options.folder.resolve()
    if not options.no_build:
        build(folder)
    prepare(folder)
    if options.replay:
        return start(folder, options.targets[0], [options.replay.resolve()]).wait()
    passed = [fuzz(folder, target, options.seconds) for target in options.targets or TARGETS]
    return 0 if all(passed) else 1


sys.exit(main())
