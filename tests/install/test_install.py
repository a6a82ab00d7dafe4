"""Each way of installing, into a folder outside the checkout, and a scoped query from there."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest

from support import cli
from support.invoices import EXAMPLE, NORTH, NORTH_REVENUE, REVENUE, Invoices
from support.servers import missing

pytestmark = pytest.mark.slow

JOBS = str(os.cpu_count())
# The library is compiled twice more here, so without optimisation.
UNOPTIMISED = ["-GNinja", "-DCMAKE_BUILD_TYPE=None", "-DCMAKE_UNITY_BUILD=ON"]
PROJECT = """
cmake_minimum_required(VERSION 3.22)
project(outside LANGUAGES CXX)
{finding}
add_executable(embed embed.cpp)
target_link_libraries(embed PRIVATE querygate::querygate)
"""
LOADER = """
#include <iostream>
#include <querygate/querygate.hpp>
int main(int, char** arguments) { std::cout << querygate::Gate::load(arguments[1]).error().describe(); }
"""


def run(*command, cwd=None):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-5000:] + done.stderr[-5000:]
    return done.stdout


def needed_libraries(program):
    return re.findall(r"\(NEEDED\).*\[(.*)\]", run("readelf", "--dynamic", program))


@pytest.fixture
def invoices(tmp_path):
    return Invoices(tmp_path / "invoices")


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The checkout as it stands, committed to a repository of its own."""
    folder = tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=cli.ROOT).split("\0"):
        if (cli.ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(cli.ROOT / name, folder / name)
    git = ["git", "-c", "user.name=tests", "-c", "user.email=tests@example.com", "-c", "commit.gpgsign=false"]
    for step in ["init", "--initial-branch=main"], ["add", "."], ["commit", "-m", "The checkout"]:
        run(*git, *step, cwd=folder)
    return folder


def check_program(program, invoices):
    assert json.loads(run(program, "query", REVENUE, *NORTH, cwd=invoices.folder))["rows"] == NORTH_REVENUE


def check_library(folder, finding, invoices, *options):
    """Builds the embedding example as a project of its own, and gives the build folder."""
    folder.mkdir(exist_ok=True)
    shutil.copy(EXAMPLE / "embed.cpp", folder)
    (folder / "CMakeLists.txt").write_text(PROJECT.format(finding=finding))
    run("cmake", "-S", folder, "-B", folder / "build", *UNOPTIMISED, *options)
    run("cmake", "--build", folder / "build", "-j", JOBS)
    north, auditor, stranger = map(json.loads, run(folder / "build/embed", invoices.database_file).splitlines())
    assert (north["rows"], auditor["rows"]) == ([{"paid": 1062.5}], [{"paid": 3812.5}])
    assert stranger["error"] == "caller_incomplete"
    return folder / "build"


def check_prefix(prefix, invoices):
    check_program(prefix / "bin/querygate", invoices)
    for file in prefix.glob("lib*/**/*.cmake"):
        assert not re.search(
            f"{re.escape(str(cli.ROOT))}|{re.escape(str(cli.BUILD))}|CLI11|Boost|cjose", file.read_text()
        )
    finding = "find_package(querygate 0.1 REQUIRED)"
    build = check_library(invoices.folder.parent / "outside", finding, invoices, f"-DCMAKE_PREFIX_PATH={prefix}")
    assert f"querygate_DIR:PATH={prefix}/" in (build / "CMakeCache.txt").read_text()


def test_cmake_install_gives_a_prefix_that_can_be_moved(tmp_path, invoices):
    run("cmake", "--install", cli.BUILD, "--prefix", tmp_path / "first")
    check_prefix((tmp_path / "first").rename(tmp_path / "moved"), invoices)


def test_the_tarball(tmp_path, invoices):
    run("cpack", "-G", "TGZ", "-B", tmp_path, cwd=cli.BUILD)
    (tarball,) = tmp_path.glob("querygate-*.tar.gz")
    run("tar", "-xzf", tarball, cwd=tmp_path)
    check_prefix(tmp_path / tarball.name.removesuffix(".tar.gz"), invoices)


def test_the_debian_packages(tmp_path, invoices):
    """They are unpacked and not installed, so that the test leaves the system as it is."""
    if not shutil.which("dpkg-shlibdeps"):
        missing("dpkg-shlibdeps", "install dpkg-dev")
    run("cpack", "-G", "DEB", "-B", tmp_path, cwd=cli.BUILD)
    (program,), (library,) = tmp_path.glob("querygate_*.deb"), tmp_path.glob("libquerygate-dev_*.deb")
    assert "Inst querygate " in run("apt-get", "install", "--simulate", "--reinstall", program, library)
    for package in program, library:
        run("dpkg-deb", "--extract", package, tmp_path / "root")
    check_prefix(tmp_path / "root/usr", invoices)

    def supplied_by_dependencies(package):
        names = re.findall(r"(?:^|, )([\w.+-]+)", run("dpkg-deb", "--field", package, "Depends"))
        return {path.rpartition("/")[2] for path in run("dpkg-query", "--listfiles", *names).splitlines()}

    assert {
        *needed_libraries(tmp_path / "root/usr/bin/querygate"),
        "Kolkata",
        "libpq.so.5",
        "libmariadb.so.3",
        "libcurl.so.4",
    } <= supplied_by_dependencies(program)
    (linked,) = re.findall(r"LINK_LIBRARIES = (.*)", (tmp_path / "outside/build/build.ninja").read_text())
    libraries = re.findall(r"(?:/lib|-l)([\w.-]+?)(?:\.so[\d.]*)?(?= |$)", linked.replace("libquerygate.a", ""))
    assert {"sqlite3", "cctz", "fmt"} <= set(libraries)
    supplied = supplied_by_dependencies(library)
    assert [name for name in libraries if supplied.isdisjoint({f"lib{name}.so", f"lib{name}.a"})] == []


def test_fetch_content_builds_the_library_alone_without_the_engines_left_out(tmp_path, repository, invoices):
    finding = f"""
        include(FetchContent)
        FetchContent_Declare(querygate GIT_REPOSITORY {repository.as_uri()} GIT_TAG main)
        set(QUERYGATE_POSTGRES OFF)
        set(QUERYGATE_MYSQL OFF)
        set(QUERYGATE_TRINO OFF)
        FetchContent_MakeAvailable(querygate)
        add_executable(loader loader.cpp)
        target_link_libraries(loader PRIVATE querygate::querygate)
        add_library(unrelated OBJECT unrelated.cpp)
    """
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "loader.cpp").write_text(LOADER)
    (outside / "unrelated.cpp").write_text("")
    build = check_library(outside, finding, invoices, "-DCMAKE_BUILD_TYPE=")

    cache = (build / "CMakeCache.txt").read_text()
    assert "CMAKE_BUILD_TYPE:STRING=\n" in cache
    assert re.findall("CLI11|Boost|CJOSE|LIBPQ|MARIADB|NPM|\nCPACK_|GTest", cache) == []
    assert not (build / "compile_commands.json").exists()
    assert not [path for path in build.rglob("querygate") if path.is_file()]
    commands = run("ninja", "-C", build, "-t", "commands", "embed", "unrelated").splitlines()
    own = [line for line in commands if re.search(r"-o CMakeFiles/(embed|unrelated)\.dir", line)]
    assert len(own) == 2 and not re.search(r" -W| -DQUERYGATE|querygate-src/src", " ".join(own))
    run("cmake", "--install", build, "--prefix", tmp_path / "prefix")
    assert not (tmp_path / "prefix").exists()

    assert not re.search("libpq|mariadb", str(needed_libraries(build / "embed")))
    for engine in "postgres", "mysql", "trino":
        with invoices.editing() as policy:
            policy["source"] = f"{engine}://reader@127.0.0.1:1/shop"
        assert f"Build it with -DQUERYGATE_{engine.upper()}=ON." in run(build / "loader", invoices.policy_file)


def test_the_wheel(tmp_path, repository, invoices):
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    scripts = tmp_path / "venv/bin"
    settings = ["cmake.build-type=None", "cmake.define.QUERYGATE_CONSOLE=OFF", "build-dir=build"]
    settings = [f"--config-settings={setting}" for setting in settings]
    run(scripts / "pip", "wheel", *settings, "--wheel-dir", tmp_path, repository)
    (wheel,) = tmp_path.glob("querygate-*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert {re.sub(r"-.*\.", ".", name.split("/")[0]) for name in archive.namelist()} <= {
            "querygate",
            "querygate.data",
            "querygate.dist-info",
        }
    run(scripts / "pip", "install", "--no-index", wheel)
    shutil.rmtree(repository / "build")

    check_program(scripts / "querygate", invoices)
    (invoices.folder / "app.py").write_text(
        "import importlib.metadata, querygate\n"
        "assert importlib.metadata.version('querygate') == querygate.__version__\n"
        f"answer = querygate.Gate.load('querygate.yaml').run(open('{REVENUE}').read(), caller={{'tenant_id': 1}})\n"
        "print(repr(answer.rows[1]['revenue']))\n"
    )
    assert run(scripts / "python", "app.py", cwd=invoices.folder) == "Decimal('207.5')\n"
    run(
        sys.executable,
        "-m",
        "mypy",
        "--strict",
        "--python-executable",
        scripts / "python",
        "app.py",
        cwd=invoices.folder,
    )
