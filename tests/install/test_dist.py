"""The files of `make dist`, each in a root of its own that has no compiler and none of querygate's libraries."""

import hashlib
import json
import re
import shutil
import subprocess
import tarfile
import zipfile
from pathlib import Path
from urllib.request import Request, urlopen

import pytest

from support.cli import ROOT
from support.invoices import NORTH, NORTH_REVENUE, REVENUE, Invoices
from support.servers import TOOLS, free_port
from support.workloads import ALL_ITEMS, ITEMS, add_items, policy

pytestmark = [pytest.mark.slow, pytest.mark.dist, pytest.mark.postgres, pytest.mark.mysql]

DIST = ROOT / "dist"
PROGRAM = "querygate-*-linux-*[!z]"
# What the manylinux standard and Node.js expect of any system.
BASE = r"ld-linux|lib(c|m|dl|rt|util|pthread|resolv|gcc_s|stdc\+\+|z)\.so"


def one(pattern):
    (file,) = DIST.glob(pattern)
    return file


def bootstrap(suite, target, *options):
    """Installs a release of Debian with little more than a shell."""
    subprocess.run(["mmdebstrap", "--quiet", "--skip=check/empty", *options, suite, target], check=True)


class Root:
    """It starts empty. The example is in /work, and the release's files are in /dist."""

    def __init__(self, folder):
        self.folder, self.work, self.binds = folder / "root", Invoices(folder / "work").folder, []
        self.folder.mkdir()

    def add_runtime(self, prefix):
        """A folder from conda-forge, and the C and C++ libraries."""
        self.binds += ["--ro-bind", prefix, prefix, "--setenv", "PATH", f"{prefix}/bin:/bin"]
        listed = subprocess.check_output(["/sbin/ldconfig", "-p"], text=True)
        files = [path for name, path in re.findall(r"(\S+) .* => (\S+)", listed) if re.match(BASE, name)]
        # The scripts that uv writes call the last two.
        programs = ["/bin/sh", "/usr/bin/env", "/bin/realpath", "/bin/dirname"]
        for file in [*files, *Path("/lib64").glob("ld-*"), *programs]:
            self.binds += ["--ro-bind", file, file]

    def attempt(self, *command, stdin="", cwd="/work"):
        sandbox = ["bwrap", "--bind", self.folder, "/", "--dev", "/dev", "--proc", "/proc", "--clearenv", *self.binds]
        sandbox += ["--dir", "/tmp", "--bind", self.work, "/work", "--ro-bind", DIST, "/dist", "--chdir", cwd]
        sandbox += ["--setenv", "HOME", "/tmp", "--unshare-user", "--uid", "1000", "--die-with-parent"]
        return subprocess.run([*sandbox, *command], input=stdin, capture_output=True, text=True, timeout=300)

    def run(self, *command, **options):
        done = self.attempt(*command, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout


@pytest.fixture
def root(tmp_path):
    return Root(tmp_path)


@pytest.fixture
def program():
    return f"/dist/{one(PROGRAM).name}"


@pytest.fixture
def does_the_main_job(root, new_database, private_servers, authority):
    """On SQLite, and on both kinds of server over TLS. Leaves a policy for each server in /work."""
    shutil.copy(authority.certificate, root.work / "ca.pem")
    options = {"postgres": "sslmode=verify-full&sslrootcert=/work/ca.pem", "mysql": "ssl-ca=/work/ca.pem"}
    for engine, tls in options.items():
        database = new_database(engine, private_servers[engine])
        settings = policy(database.server.url(database.name, options=tls), add_items(database))
        (root.work / f"{engine}.yaml").write_text(json.dumps(settings))

    def check(*program):
        assert json.loads(root.run(*program, "query", REVENUE, *NORTH))["rows"] == NORTH_REVENUE
        for engine in options:
            answer = root.run(*program, "query", "-p", f"{engine}.yaml", "-", stdin=json.dumps(ALL_ITEMS))
            assert json.loads(answer)["rows"] == ITEMS

    return check


def test_the_program_needs_only_the_kernel_and_says_what_else_is_missing(root, program, does_the_main_job):
    does_the_main_job(program)
    settings = json.loads((root.work / "mysql.yaml").read_text())
    settings["source"] = settings["source"].replace("ssl-ca=/work/ca.pem", "ssl-mode=VERIFY_IDENTITY")
    assert "Install ca-certificates" in root.attempt(program, "check", "-p", "-", stdin=json.dumps(settings)).stderr
    # This is where Red Hat keeps them.
    (root.folder / "etc/pki/tls/certs").mkdir(parents=True)
    shutil.copy(root.work / "ca.pem", root.folder / "etc/pki/tls/certs/ca-bundle.crt")
    settings["timezone"] = "Asia/Tokyo"
    assert "Install tzdata" in root.attempt(program, "check", "-p", "-", stdin=json.dumps(settings)).stderr
    root.binds += ["--ro-bind", "/usr/share/zoneinfo", "/usr/share/zoneinfo"]
    assert "fits the database" in root.run(program, "check", "-p", "-", stdin=json.dumps(settings))


def test_the_program_runs_on_debian_11(root, program, does_the_main_job):
    """Its C library must get along with that system's older modules, which look up hosts and users."""
    bootstrap("bullseye", root.folder, "--variant=essential", "--include=ca-certificates,tzdata,libnss-myhostname")
    (root.folder / "etc/nsswitch.conf").write_text("passwd: compat\ngroup: compat\nhosts: myhostname\n")
    does_the_main_job(program)
    shutil.copy(root.work / "ca.pem", root.folder / "etc/ssl/certs/ca-certificates.crt")
    for engine, before, after in [
        ("mysql", "ssl-ca=/work/ca.pem", "ssl-mode=VERIFY_IDENTITY"),
        ("postgres", "verify-full", "verify-ca"),
    ]:
        settings = json.loads((root.work / f"{engine}.yaml").read_text()) | {"timezone": "Asia/Tokyo"}
        settings["source"] = settings["source"].replace(before, after)
        if engine == "postgres":
            settings["source"] = settings["source"].replace("127.0.0.1", "localhost")
        assert "fits the database" in root.run(program, "check", "-p", "-", stdin=json.dumps(settings))


def test_the_program_unpacks_again_what_was_cleaned_away(root, program, does_the_main_job):
    root.run(program, "--version")
    next(root.folder.glob("tmp/**/loader")).unlink()
    next(root.folder.glob("tmp/**/libpq.so.5")).write_bytes(b"")
    does_the_main_job(program)


def test_the_program_loads_duckdb(root, program, new_database):
    database = new_database("duckdb")
    settings = policy("duckdb:/work/items.duckdb", add_items(database))
    shutil.copy(database.path, root.work / "items.duckdb")
    root.binds += [
        "--ro-bind",
        TOOLS / "duckdb",
        "/duckdb",
        "--setenv",
        "QUERYGATE_DUCKDB_LIBRARY",
        "/duckdb/libduckdb.so",
    ]
    assert "fits the database" in root.run(program, "check", "-p", "-", stdin=json.dumps(settings))


def test_the_program_unpacks_nowhere_that_others_can_write(root, program):
    (root.folder / "tmp/.cache/querygate-1000").mkdir(parents=True)
    (root.folder / "tmp/.cache/querygate-1000").chmod(0o777)
    root.run(program, "--version")
    assert [path.relative_to(root.folder).parts[1] for path in root.folder.glob("tmp/**/loader")] == ["querygate-1000"]


def test_the_program_unpacks_nowhere_that_runs_no_programs(tmp_path):
    (tmp_path / "noexec").mkdir()
    script = 'mount -t tmpfs -o noexec none noexec && XDG_CACHE_HOME="$PWD/noexec" HOME="$PWD" "$0" --version'
    subprocess.run(["unshare", "-rm", "sh", "-c", script, one(PROGRAM)], cwd=tmp_path, check=True)
    assert len(list(tmp_path.glob(".cache/*/*/loader"))) == 1


def test_the_wheel(root, does_the_main_job):
    wheel = one("querygate-*-cp312-abi3-manylinux*.whl")
    assert any(name.endswith("/LICENSES.txt") for name in zipfile.ZipFile(wheel).namelist())
    root.add_runtime(TOOLS / "python")
    root.run("python", "-m", "venv", "/venv")
    root.run("/venv/bin/pip", "install", "--no-index", f"/dist/{wheel.name}")
    does_the_main_job("/venv/bin/querygate")
    for engine in ("postgres", "mysql"):
        program = f"import sqlite3, ssl, querygate; print(querygate.Gate.load('{engine}.yaml').run({ALL_ITEMS}).rows)"
        assert root.run("/venv/bin/python", "-c", program) == f"{ITEMS}\n"
    assert "querygate 0." in root.run(
        "uvx", "--offline", "--python", "3.12", "--from", f"/dist/{wheel.name}", "querygate", "--version"
    )


def test_the_npm_packages(root, does_the_main_job):
    client, holder = one("querygate-[0-9]*.tgz"), one("querygate-linux-*.tgz")
    for package in client, holder:
        with tarfile.open(package) as archive:
            assert "scripts" not in json.load(archive.extractfile("package/package.json"))
    root.add_runtime(TOOLS / "node")
    (root.work / "package.json").write_text('{"type": "module"}')
    root.run("npm", "install", "--offline", f"/dist/{client.name}", f"/dist/{holder.name}")
    does_the_main_job("npx", "--offline", "querygate")
    program = f"const gate = await (await import('querygate')).start('postgres.yaml'), plan = {json.dumps(ALL_ITEMS)};"
    program += "console.log(JSON.stringify((await gate.run(plan, {})).rows))"
    assert json.loads(root.run("node", "--input-type=module", "-e", program)) == ITEMS


def test_the_debian_package(root, does_the_main_job):
    package = shutil.copy(one("querygate_*.deb"), root.folder.parent)
    hooks = "--hook-dir=/usr/share/mmdebstrap/hooks/file-mirror-automount"
    bootstrap("bookworm", root.folder, "--variant=essential", hooks, f"--include={package}")
    does_the_main_job("/usr/bin/querygate")
    for script in (
        "bash-completion/completions/querygate",
        "zsh/vendor-completions/_querygate",
        "fish/vendor_completions.d/querygate.fish",
    ):
        assert "for-parent" in (root.folder / "usr/share" / script).read_text()


def test_the_image_serves_the_compose_example_without_privileges(tmp_path, new_database):
    """Buildah needs no Docker engine. The base is Debian 12 as mmdebstrap installs it, so no registry is asked."""
    buildah = ["buildah", "--root", tmp_path / "images", "--runroot", tmp_path / "run", "--storage-driver", "vfs"]

    def output(*words):
        return subprocess.check_output([*buildah, *words], text=True, timeout=600).strip()

    bootstrap("bookworm", tmp_path / "base.tar", "--variant=apt")
    base = output("from", "scratch")
    output("add", base, tmp_path / "base.tar", "/")
    output("commit", "--rm", base, "docker.io/library/debian:12-slim")
    output("bud", "--isolation=chroot", "--pull-never", "-f", ROOT / "packaging/Dockerfile", "-t", "built", DIST)
    image = json.loads(output("inspect", "--type=image", "built"))["OCIv1"]["config"]

    example, database = ROOT / "examples/compose", new_database("postgres")
    database.execute((example / "schema.sql").read_text())
    inside = ["run", "--isolation=chroot", f"--volume={example}/querygate.yaml:/etc/querygate/querygate.yaml:ro"]
    inside += [f"--env=DATABASE_URL={database.url}", f"--env=JWT_SECRET={'s' * 32}"]
    inside += [output("from", "--pull-never", "built"), "--"]
    assert output(*inside, "id", "-u") == "10001"
    token = output(*inside, "querygate", "token", "--caller", '{"id": "u7", "tenant_id": 1}')
    address = f"127.0.0.1:{free_port()}"
    serve = [word.replace("0.0.0.0:8080", address) for word in image["Entrypoint"] + image["Cmd"]]
    with subprocess.Popen([*buildah, *inside, *serve], stderr=subprocess.PIPE, text=True) as server:
        try:
            assert '"listening"' in (said := server.stderr.readline()), said
            plan, headers = b'{"select": [["sum", "total"]]}', {"Authorization": f"Bearer {token}"}
            answer = urlopen(Request(f"http://{address}/ai-query/orders/query", plan, headers))
            assert json.load(answer)["rows"] == [{"sum_total": 155.5}]
        finally:
            server.terminate()
    output("rm", "--all")


def test_the_checksums_and_licences_cover_everything():
    sums = {name: digest for digest, name in map(str.split, (DIST / "SHA256SUMS").read_text().splitlines())}
    files = [file for file in DIST.iterdir() if file.name != "SHA256SUMS"]
    assert sums == {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in files}
    licences = (DIST / "LICENSES.txt").read_text()
    assert all(name in licences for name in ("libc6", "libpq5", "libssl3", "libcli11-dev", "nanobind", "preact"))
