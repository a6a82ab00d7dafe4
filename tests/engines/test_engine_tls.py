"""TLS by the URL's usual options. A proxy shows whether rows really travel encrypted."""

import pytest

from support.certificates import Authority
from support.proxy import Proxy
from support.workloads import ALL_ITEMS, ITEMS, add_items, policy

# MySQL's name for a mode, and PostgreSQL's.
MODES = {
    "DISABLED": "disable",
    "PREFERRED": "prefer",
    "REQUIRED": "require",
    "VERIFY_CA": "verify-ca",
    "VERIFY_IDENTITY": "verify-full",
}
# The server's certificate is for the first alone.
NAMED, UNNAMED = "127.0.0.1", "127.0.0.2"


@pytest.fixture(scope="module")
def secured(server_engine, private_servers, new_module_database):
    database = new_module_database(server_engine, private_servers[server_engine])
    return database, add_items(database)


@pytest.fixture(scope="module")
def roots(authority, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stranger")
    return {"ours": authority.certificate, "stranger": Authority(folder).certificate, "absent": folder / "absent.crt"}


def options(engine, mode, root=None):
    names = ("sslmode", "sslrootcert") if engine == "postgres" else ("ssl-mode", "ssl-ca")
    values = (MODES.get(mode, mode) if engine == "postgres" else mode, root)
    return "&".join(f"{name}={value}" for name, value in zip(names, values, strict=True) if value)


def outcome(driver, database, resources, host, url_options):
    with Proxy(database.server, host) as proxy:
        reply = driver.load(policy(proxy.url(database, url_options), resources))
        if "error" in reply:
            assert database.server.password not in str(reply)
            assert database.name.encode() not in proxy.requests, "It logged in without TLS"
            assert any(word in reply["detail"].lower() for word in ("ssl", "tls", "certificate")), reply
            return "refused"
        assert driver.rows(ALL_ITEMS) == ITEMS
        return "plain" if b"bolt" in proxy.replies else "encrypted"


@pytest.mark.parametrize(
    ("mode", "root", "host", "expected"),
    [
        (None, None, NAMED, "encrypted"),
        ("DISABLED", None, NAMED, "plain"),
        ("PREFERRED", None, UNNAMED, "encrypted"),
        ("REQUIRED", None, UNNAMED, "encrypted"),
        ("VERIFY_CA", "ours", NAMED, "encrypted"),
        ("VERIFY_CA", "ours", UNNAMED, "encrypted"),
        ("VERIFY_CA", "stranger", NAMED, "refused"),
        ("VERIFY_CA", "absent", NAMED, "refused"),
        ("VERIFY_CA", None, NAMED, "refused"),
        ("VERIFY_IDENTITY", "ours", NAMED, "encrypted"),
        ("VERIFY_IDENTITY", "ours", UNNAMED, "refused"),
        ("VERIFY_IDENTITY", "stranger", NAMED, "refused"),
        ("VERIFY_IDENTITY", None, NAMED, "refused"),
        ("VERIFY_IDENTTY", "ours", NAMED, "refused"),
    ],
)
def test_each_mode_keeps_its_promise(secured, roots, driver, mode, root, host, expected):
    database, resources = secured
    assert outcome(driver, database, resources, host, options(database.engine, mode, roots.get(root))) == expected


@pytest.mark.parametrize("engine", ["postgres", "mariadb"])
@pytest.mark.parametrize(
    ("mode", "expected"), [("PREFERRED", "plain"), ("REQUIRED", "refused"), ("VERIFY_IDENTITY", "refused")]
)
def test_a_server_without_tls(database, roots, driver, mode, expected):
    offer = "SHOW ssl" if database.engine == "postgres" else "SELECT @@have_ssl"
    if database.query(offer)[0][0] in ("on", "YES"):
        pytest.skip("The server that the environment names offers TLS")
    root = roots["ours"] if mode == "VERIFY_IDENTITY" else None
    assert outcome(driver, database, add_items(database), NAMED, options(database.engine, mode, root)) == expected
