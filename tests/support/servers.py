"""Throw-away database servers on loopback.

Their defaults are hostile on purpose (time zone, date style, SQL mode), so every test also shows that these change
nothing.
"""

import contextlib
import os
import pwd
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

import psycopg
import pymysql
import pytest

TOOLS = Path(os.environ.get("QUERYGATE_TOOLS") or f"/var/tmp/querygate-tools-{os.getuid()}")
SERVER_ENGINES = ("postgres", "mysql", "mariadb")
DRIVER_ERRORS = (psycopg.Error, pymysql.Error)


def missing(what, advice):
    """Skips the test, or fails it in CI, where everything is required."""
    message = f"{what} is missing: {advice}"
    if os.environ.get("CI") == "true":
        pytest.fail(message, pytrace=False)
    pytest.skip(message)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def find_program(name, folders, advice):
    found = shutil.which(name, path=os.pathsep.join(map(str, folders)))
    return found or missing(name, advice)


def system_folders():
    return [*os.get_exec_path(), "/usr/sbin"]


def scratch_folder():
    """Memory, where there is plenty: a disk can take half a minute to free a server's files."""
    memory = Path("/dev/shm")
    roomy = os.access(memory, os.W_OK) and shutil.disk_usage(memory).free > 4 * 2**30
    return memory if roomy and "TMPDIR" not in os.environ else None


class Server:
    """A running server, and an account that may create databases and accounts on it."""

    def __init__(self, engine, url):
        parts = urlsplit(url)
        self.engine = engine
        self.scheme = "postgres" if engine == "postgres" else "mysql"
        self.host = parts.hostname
        self.port = parts.port or (5432 if engine == "postgres" else 3306)
        self.user = unquote(parts.username or "")
        self.password = unquote(parts.password or "")

    def url(self, database="", *, user=None, password=None, host=None, port=None, options=""):
        user = quote(self.user if user is None else user, safe="")
        password = quote(self.password if password is None else password, safe="")
        account = f"{user}:{password}" if password else user
        url = f"{self.scheme}://{account}@{host or self.host}:{port or self.port}/{database}"
        return f"{url}?{options}" if options else url

    def connect(self, database=None):
        """An autocommit session in UTC with standard SQL: double quotes for names, no backslash escapes."""
        account = {"host": self.host, "port": self.port, "user": self.user, "password": self.password}
        if self.engine == "postgres":
            connection = psycopg.connect(**account, dbname=database or "postgres", autocommit=True, connect_timeout=20)
            connection.execute("SET TimeZone = 'UTC'; SET DateStyle = 'ISO, YMD'; SET IntervalStyle = postgres")
            connection.execute("SET extra_float_digits = 1")
            return connection
        setup = (
            "SET time_zone = '+00:00', lc_time_names = 'en_US', div_precision_increment = 4, "
            "sql_mode = 'ANSI_QUOTES,PIPES_AS_CONCAT,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES'"
        )
        return pymysql.connect(**account, database=database, autocommit=True, charset="utf8mb4", init_command=setup)

    def execute(self, *statements):
        """Runs statements outside any test's database, and returns the rows of the last."""
        with contextlib.closing(self.connect()) as connection, connection.cursor() as cursor:
            for statement in statements:
                cursor.execute(statement)
            return list(cursor.fetchall()) if cursor.description else []


class LocalServer(Server):
    """A server of our own, in a temporary folder. `tls` is a pair of files: certificate and key."""

    stop_signal = signal.SIGTERM

    def __init__(self, engine, tls=None):
        super().__init__(engine, f"//qg:{secrets.token_hex(12)}@127.0.0.1:{free_port()}")
        self.tls = tls
        self.process = None
        self.folder = None
        # The servers refuse to run as root.
        self.owner = pwd.getpwnam("nobody") if os.getuid() == 0 else None

    def initialize(self):
        raise NotImplementedError

    def command(self):
        raise NotImplementedError

    def create(self):
        self.folder = Path(tempfile.mkdtemp(prefix=f"querygate-{self.engine}-", dir=scratch_folder()))
        try:
            self._hand_over(self.folder)
            if self.tls:
                self.write("server.crt", self.tls[0].read_text())
                self.write("server.key", self.tls[1].read_text())
            self.initialize()
            self.start()
        except BaseException:
            self.remove()
            raise
        return self

    def start(self):
        self.process = self._spawn(self.command())
        deadline = time.monotonic() + 120
        while True:
            try:
                self.connect().close()
                return
            except DRIVER_ERRORS as error:
                if self.process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"{self.engine} did not start: {error}\n{self.log()[-3000:]}") from error
                time.sleep(0.05)

    def stop(self):
        """Shuts down in good order."""
        if self.running:
            self.process.send_signal(self.stop_signal)
            self.process.wait(120)

    def kill(self):
        """Ends the server at once, as a crash would."""
        if self.running:
            self.process.kill()
            self.process.wait()

    def restart(self):
        self.stop()
        self.start()

    def remove(self):
        self.kill()
        shutil.rmtree(self.folder, ignore_errors=True)

    @property
    def running(self):
        return self.process is not None and self.process.poll() is None

    def write(self, name, text):
        path = self.folder / name
        path.write_text(text)
        path.chmod(0o600)
        self._hand_over(path)
        return path

    def run(self, *command):
        if self._spawn(command).wait(300) != 0:
            raise RuntimeError(f"{command[0]} failed:\n{self.log()[-3000:]}")

    def _hand_over(self, path):
        if self.owner:
            os.chown(path, self.owner.pw_uid, self.owner.pw_gid)

    def _spawn(self, command):
        account = {"user": self.owner.pw_uid, "group": self.owner.pw_gid, "extra_groups": []} if self.owner else {}
        with (self.folder / "log").open("ab") as log:
            return subprocess.Popen(
                command,
                cwd=self.folder,
                env={"PATH": os.defpath + ":/usr/sbin", "HOME": str(self.folder), "LC_ALL": "C"},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                **account,
            )

    def log(self):
        return (self.folder / "log").read_text(errors="replace")


class Postgres(LocalServer):
    stop_signal = signal.SIGINT

    def __init__(self, tls=None, installed="postgres"):
        super().__init__("postgres", tls)
        folders = [TOOLS / installed / "bin", *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)]
        advice = "install PostgreSQL with pgvector, or put micromamba on PATH and run `make test`"
        self.programs = Path(
            find_program("initdb", folders + system_folders(), f"{advice}, or set QUERYGATE_TEST_POSTGRES")
        ).parent

    def initialize(self):
        account = ["-U", self.user, "--pwfile", self.write("password", self.password), "-A", "password"]
        self.run(self.programs / "initdb", "-D", "data", *account, "-E", "UTF8", "--locale=C.UTF-8", "--no-sync")

    def command(self):
        settings = {
            "listen_addresses": self.host,
            "port": self.port,
            "unix_socket_directories": self.folder,
            "fsync": "off",
            "full_page_writes": "off",
            "autovacuum": "off",
            "max_connections": 200,
            "shared_buffers": "64MB",
            "TimeZone": "Pacific/Chatham",
            "DateStyle": "SQL, DMY",
            "IntervalStyle": "sql_standard",
            "bytea_output": "escape",
            "extra_float_digits": -3,
        }
        if self.tls:
            settings |= {
                "ssl": "on",
                "ssl_cert_file": self.folder / "server.crt",
                "ssl_key_file": self.folder / "server.key",
            }
        return [self.programs / "postgres", "-D", "data", *(f"--{name}={value}" for name, value in settings.items())]

    def kill(self):
        # Sessions are processes of their own and would outlive SIGKILL. SIGQUIT aborts them all, without a checkpoint.
        if self.running:
            self.process.send_signal(signal.SIGQUIT)
            self.process.wait(60)


class MysqlFamily(LocalServer):
    HOSTILE_MODE = "ANSI_QUOTES,PIPES_AS_CONCAT,NO_BACKSLASH_ESCAPES,HIGH_NOT_PRECEDENCE,PAD_CHAR_TO_FULL_LENGTH"

    def storage_options(self):
        # A server that starts deletes the temporary tables in its tmpdir, those of other servers too.
        folders = [f"--datadir={self.folder}/data", f"--tmpdir={self.folder}"]
        return ["--no-defaults", *folders, "--innodb-buffer-pool-size=64M"]

    def server_options(self):
        accounts = (
            f"CREATE USER IF NOT EXISTS {self.user}@'%' IDENTIFIED BY '{self.password}';\n"
            f"GRANT ALL ON *.* TO {self.user}@'%' WITH GRANT OPTION;\n"
            "DROP USER IF EXISTS root@localhost;\n"
        )
        tls = [f"--ssl-cert={self.folder}/server.crt", f"--ssl-key={self.folder}/server.key"] if self.tls else []
        return [
            *self.storage_options(),
            *tls,
            f"--bind-address={self.host}",
            f"--port={self.port}",
            f"--socket={self.folder}/socket",
            f"--pid-file={self.folder}/pid",
            f"--init-file={self.write('accounts.sql', accounts)}",
            "--skip-name-resolve",
            "--skip-log-bin",
            "--performance-schema=OFF",
            "--innodb-flush-log-at-trx-commit=0",
            "--innodb-flush-method=nosync",
            "--innodb-doublewrite=0",
            "--innodb-file-per-table=0",
            "--max-connections=200",
            "--character-set-server=utf8mb4",
            "--default-time-zone=+12:45",
            "--lc-time-names=de_DE",
            "--default-week-format=2",
            "--div-precision-increment=0",
        ]


class Mysql(MysqlFamily):
    def __init__(self, tls=None, installed="mysql"):
        super().__init__("mysql", tls)
        # Only ours: a `mysqld` on PATH is often MariaDB.
        advice = "put micromamba on PATH and run `make test`, or set QUERYGATE_TEST_MYSQL"
        self.program = find_program("mysqld", [TOOLS / installed / "bin"], advice)

    def initialize(self):
        self.run(self.program, *self.storage_options(), "--innodb-flush-method=nosync", "--initialize-insecure")

    def command(self):
        return [self.program, *self.server_options(), "--mysqlx=OFF", f"--sql-mode={self.HOSTILE_MODE}"]


class Mariadb(MysqlFamily):
    def __init__(self, tls=None):
        super().__init__("mariadb", tls)
        advice = "install MariaDB (`make test` does, with apt), or set QUERYGATE_TEST_MARIADB"
        self.program = find_program("mariadbd", system_folders(), advice)
        self.installer = find_program("mariadb-install-db", system_folders(), advice)

    def initialize(self):
        self.run(self.installer, *self.storage_options(), "--skip-test-db", "--skip-name-resolve")

    def command(self):
        mode = f"--sql-mode={self.HOSTILE_MODE},EMPTY_STRING_IS_NULL"
        return [self.program, *self.server_options(), "--debug-no-sync", mode]


class PgBouncer(LocalServer):
    """Transaction pooling in front of `target`, with `size` server connections for all of its clients."""

    def __init__(self, target, size=2):
        super().__init__("postgres")
        self.program = find_program("pgbouncer", system_folders(), "install the package pgbouncer")
        self.target, self.size = target, size
        self.user, self.password = target.user, target.password

    def initialize(self):
        self.write("users.txt", f'"{self.user}" "{self.password}"\n')
        self.write(
            "pgbouncer.ini",
            f"[databases]\n* = host={self.target.host} port={self.target.port}\n"
            f"[pgbouncer]\nlisten_addr = {self.host}\nlisten_port = {self.port}\nunix_socket_dir =\n"
            f"auth_type = {'plain' if self.password else 'trust'}\nauth_file = users.txt\n"
            f"pool_mode = transaction\ndefault_pool_size = {self.size}\nserver_round_robin = 1\n",
        )

    def command(self):
        return [self.program, "pgbouncer.ini"]


def start(engine, tls=None):
    """A new private server. The caller must `remove` it."""
    return {"postgres": Postgres, "mysql": Mysql, "mariadb": Mariadb}[engine](tls).create()


def start_oldest(engine):
    """The same, of the version that `scripts/setup oldest` installs."""
    installed = f"{engine}-oldest"
    if not (TOOLS / installed / "bin").is_dir():
        missing(f"The oldest {engine}", "put micromamba on PATH and run `scripts/setup oldest`")
    return {"postgres": Postgres, "mysql": Mysql}[engine](installed=installed).create()


class Servers:
    """One server per engine, started on first use.

    Unless they are `private`, QUERYGATE_TEST_<ENGINE> may hold the URL of an existing server to use instead.
    """

    def __init__(self, private=False, tls=None):
        self.private, self.tls = private, tls
        self._known = {}

    def __getitem__(self, engine):
        if engine not in self._known:
            url = None if self.private else os.environ.get(f"QUERYGATE_TEST_{engine.upper()}")
            self._known[engine] = Server(engine, url) if url else start(engine, self.tls)
        return self._known[engine]

    def close(self):
        for server in self._known.values():
            if isinstance(server, LocalServer):
                server.remove()
