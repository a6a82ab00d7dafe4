"""`${NAME}` works in every setting that differs between environments."""

import hashlib
import re

import pytest

from support import cli
from support.serving import IDS_OF, SECRET, shop_policy, token, write_policy
from support.workloads import policy, resource, select

VARIABLES = {
    "QG_ISSUER": "https://login.staging.example",
    "QG_STAGE": "staging",
    "QG_ORIGINS": "https://one.example, https://two.example",
    "QG_KEY_HASH": hashlib.sha256(b"qg_staging").hexdigest(),
    "QG_TENANT": "2",
    "QG_ROLES": "admin,staff",
    "QG_METRICS": "false",
    "QG_ROWS": "2",
    "QG_ZONE": "Europe/Berlin",
    "QG_COST": "1e9",
}


@pytest.fixture
def staged(shop):
    key = {"name": "job", "sha256": "${QG_KEY_HASH}", "caller": {"tenant_id": "${QG_TENANT}", "roles": "${QG_ROLES}"}}
    jwt = {"secret": SECRET, "issuer": "${QG_ISSUER}", "audience": "gate-${QG_STAGE}", "claims": {"tenant_id": "org"}}
    server = {
        "auth": {"jwt": jwt, "api_keys": [key]},
        "public_url": "https://${QG_STAGE}.example",
        "allowed_origins": ["${QG_ORIGINS}"],
        "metrics": "${QG_METRICS}",
    }
    limits = {"max_rows": "${QG_ROWS}", "max_cost": "${QG_COST}"}
    return shop_policy(shop, server=server, limits=limits, timezone="${QG_ZONE}")


def test_a_server_takes_its_settings_from_the_environment(staged, serve, monkeypatch):
    for name, value in VARIABLES.items():
        monkeypatch.setenv(name, value)
    server = serve(staged)
    ann = token(iss=VARIABLES["QG_ISSUER"], aud="gate-staging")
    assert server.query(by=ann).rows == IDS_OF[1][:2]
    assert server.query(by=token(iss="${QG_ISSUER}", aud="gate-staging")).status == 401
    assert server.query(by="qg_staging").rows == IDS_OF[2]
    assert server.query(by="qg_staging", resource="payroll").rows == [{"id": 1}]
    origins = ["https://one.example", "https://two.example", "https://three.example"]
    assert [server.query(by=ann, headers={"Origin": each}).status for each in origins] == [200, 200, 403]
    metadata = server.get("/.well-known/oauth-protected-resource", by=None).json
    assert metadata["resource"].startswith("https://staging.example")
    assert server.get("/metrics", by=None).status == 404


@pytest.mark.parametrize("unset", VARIABLES)
def test_an_unset_variable_is_the_only_error(staged, tmp_path, unset):
    write_policy(tmp_path, staged)
    done = cli.run("check", cwd=tmp_path, env=VARIABLES | {unset: ""})
    errors = done.stderr.splitlines()[1:]
    assert done.returncode == 2 and errors
    assert all(re.match(rf"  line \d+, column \d+: .*variable {unset} is not set", line) for line in errors), errors


@pytest.mark.parametrize(
    ("name", "value", "place"),
    [("QG_ROWS", "many", "max_rows"), ("QG_METRICS", "yes", "metrics"), ("QG_ORIGINS", "a,", "allowed_origins")],
)
def test_a_variable_that_does_not_fit_names_its_setting(staged, tmp_path, name, value, place):
    write_policy(tmp_path, staged)
    done = cli.run("check", cwd=tmp_path, env=VARIABLES | {name: value})
    assert (done.returncode, place in done.stderr) == (2, True)


def test_a_schema_reads_the_environment_and_a_grant_does_not(server_engine, new_database, tmp_path):
    database = new_database(server_engine)
    database.create_table("items", {"id": "integer"}, [(7,)], key="id")
    env = {"QG_SCHEMA": "public" if server_engine == "postgres" else database.name, "QG_OPEN": "true"}
    write_policy(tmp_path, policy(database.url, {"items": resource("id", schema="${QG_SCHEMA}")}))
    plan = str(select("items", "id")).replace("'", '"')
    assert cli.run("query", "-", "--format", "csv", stdin=plan, cwd=tmp_path, env=env).stdout.split() == ["id", "7"]
    write_policy(tmp_path, policy(database.url, {"items": resource("id", open="${QG_OPEN}")}))
    assert "Expected true or false" in cli.run("check", cwd=tmp_path, env=env).stderr
