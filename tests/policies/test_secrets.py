"""Columns are redacted by the words in their names, and what a policy allows on them lapses."""

import json
import re

import pytest
import yaml

from support import cli
from support.driver import policy_text
from support.workloads import policy, resource, select, where

# A column is text unless its type follows a colon.
SECRETS = {
    "users": """accessToken AccessTokens ACCESSTOKEN2 refreshtoken tokens:json secrets twoFactorBackupCodes
        twofactorrecoverycodes two_factor_recovery_codes otp_backup_codes encrypted_otp_secret_iv sms_verification_code
        emailVerificationCode:integer confirmation_code email_change_token_new remember_digest tokenhash
        APIKey apikeys api_key_digest api_key_live privateKeyPem stripeKey passwd pwd_hash passphrase credentials:json
        secret_key_base security_answer SecurityStamp pin:integer pin_code otp:integer OTPs salt smtp_pass
        connectionString code_verifier access-token passHash keyMaterial""",
    "api_keys": "value hashed_value digest",
    "ApiToken": "hash",
    "password_resets": "code:integer",
    "verification": "value",
    "oauth_access_tokens": "id",
    "oauth2_provider_grant": "code",
    "DataProtectionKeys": "Xml",
    "sessions": "id payload",
    "django_session": "session_data",
    "decrypted_secrets": "content",
}
HARMLESS = {
    "users": """name tokens:integer input_tokens:integer outputTokens:integer promptTokens tokens_used token_count
        maxToken:integer costPerToken:number tokenExpiresAt:datetime token_type tokenId hasToken:integer
        otp_required_for_login:boolean secretary monkey keyword keyboard zipcode country_code sortKey
        publicKey idempotencyKey CustomerKey:integer o_orderkey boarding_pass tokenizer value hash code session_id""",
    "api_keys": "id name last_used_at:datetime status_code:integer permissions",
    "settings": "value",
    "oauth_clients": "id",
    "files": "content_hash",
    "tokens": "value:number symbol",
    "bookings": "confirmation_code",
    "addresses": "pin_code",
    "foods": "salt:number",
    "talk_sessions": "id title",
}
SAMPLES = {"integer": 7, "number": 1.5, "boolean": True, "datetime": "2026-01-01 00:00:00", "json": '["LEAK"]'}


def redacted_among(tables, database, driver):
    """The columns that come back redacted, and all of them."""
    resources, every = {}, set()
    for table, text in tables.items():
        columns = {name: kind or "string" for name, _, kind in (word.partition(":") for word in text.split())}
        database.create_table(table, columns, [[SAMPLES.get(kind, "LEAK") for kind in columns.values()]])
        resources[table] = {"scope": "public", "columns": {name: {} for name in columns}}
        every |= {(table, name) for name in columns}
    driver.load(policy(database.url, resources), check=True)
    shown = {(table, name): driver.rows(select(table, {"column": name, "as": "v"})) for table, name in every}
    return {place for place, rows in shown.items() if rows == [{"v": "[REDACTED]"}]}, every


def test_secrets_are_redacted_in_any_casing_and_number(new_database, driver):
    redacted, every = redacted_among(SECRETS, new_database("sqlite"), driver)
    assert every - redacted == set()


def test_counts_and_facts_about_secrets_stay_visible(new_database, driver):
    assert redacted_among(HARMLESS, new_database("sqlite"), driver)[0] == set()


@pytest.fixture
def accounts(database):
    columns = {"id": "integer", "name": "string", "accessToken": "string", "planKey": "string", "config": "json"}
    rows = [(1, "Ada", "LEAK-1234", "pro", '{"api": {"keys": "LEAK"}}'), (2, "Bo", "LEAK-0000", "free", "{}")]
    database.create_table("accounts", columns, rows, key="id")
    database.create_table("plans", {"planKey": "string"}, [("pro",), ("free",)], key="planKey")
    return database


def lapses(driver):
    done = cli.run("check", "-p", driver.policy_path)
    assert done.returncode == 0, done.stdout + done.stderr
    return re.findall(r':\d+:\d+: grant_lapsed: (?:The tool ")?([\w.]+)', done.stdout)


def codes(reply):
    return [each["code"] for each in reply["errors"]]


@pytest.mark.parametrize("grants", [{"filterable": True, "open": False}, {}, {"variants": [{"open": True}]}])
def test_a_grant_on_a_secret_lapses(accounts, driver, grants):
    driver.load(policy(accounts.url, {"accounts": resource("id", {"accessToken": grants})}), check=True)
    assert driver.rows(select("accounts", "accessToken")) == [{"accessToken": "[REDACTED]"}] * 2
    probe = select("accounts", "id", filters=where("accessToken", "starts_with", "LEAK-1"))
    assert codes(driver.run(probe)) == ["column_not_filterable"]
    assert lapses(driver) == ["accounts.accessToken"]


@pytest.mark.parametrize(("redact", "shown"), [(False, "LEAK-1234"), (True, "[REDACTED]")])
def test_redact_settles_it(accounts, driver, redact, shown):
    driver.load(policy(accounts.url, {"accounts": resource("id", {"accessToken": {"redact": redact}})}), check=True)
    assert driver.rows(select("accounts", "accessToken", filters=where("id", "=", 1))) == [{"accessToken": shown}]
    assert lapses(driver) == []


@pytest.mark.parametrize("listed", [[], [{"accessToken": {"open": False}}]])
def test_terms_and_tools_over_a_secret_lapse(accounts, driver, listed):
    computed = {
        "loud": {"term": {"function": "upper", "column": "accessToken"}},
        "quiet": {"term": {"function": "lower", "column": "loud"}},
        "greeting": {"term": {"function": "upper", "column": "name"}},
    }
    measures = {"greatest": {"term": {"function": "max", "column": "accessToken"}}}
    tools = {
        "shout": {"description": "Tokens.", "plan": select("accounts", "loud")},
        "greet": {"description": "Names.", "plan": select("accounts", "greeting")},
    }
    entry = resource("id", "name", *listed, computed=computed, measures=measures)
    driver.load(policy(accounts.url, {"accounts": entry}, tools=tools, toolset={"style": "none"}), check=True)
    for name in ("loud", "quiet", "greatest"):
        assert codes(driver.run(select("accounts", name))) == ["unknown_column"]
    assert driver.rows(select("accounts", "greeting")) == [{"greeting": "ADA"}, {"greeting": "BO"}]
    assert [tool["name"] for tool in json.loads(cli.run("tools", "-p", driver.policy_path).stdout)] == ["greet"]
    assert lapses(driver) == ["accounts.loud", "accounts.quiet", "accounts.greatest", "shout"]


def test_scopes_keys_and_relations_still_use_a_secret(accounts, driver):
    same = {"same": {"resource": "accounts", "match": {"accessToken": "accessToken"}}}
    scope = where("accessToken", "starts_with", "LEAK")
    entry = resource("name", scope=scope, key=["accessToken"], relations=same)
    driver.load(policy(accounts.url, {"accounts": entry}), check=True)
    # In the order of the key, Bo would come first.
    assert driver.rows(select("accounts", "same.name")) == [{"same_name": "Ada"}, {"same_name": "Bo"}]


def test_a_mask_stays_and_the_whole_value_goes(accounts, driver):
    variants = [{"when": {"caller": "id", "operator": "=", "value": "root"}}, {"mask": "last_4"}]
    driver.load(policy(accounts.url, {"accounts": resource("id", {"accessToken": {"variants": variants}})}), check=True)
    plan = select("accounts", "accessToken", filters=where("id", "=", 1))
    assert driver.rows(plan, {"id": "root"}) == [{"accessToken": "[REDACTED]"}]
    assert driver.rows(plan, {"id": "ann"}) == [{"accessToken": "****1234"}]


def test_an_alias_and_a_json_path_count(accounts, driver):
    entry = resource("id", {"name": {"as": "apiSecrets"}, "first": {"from": "config", "path": ["api", "keys"]}})
    driver.load(policy(accounts.url, {"accounts": entry}), check=True)
    assert driver.rows(select("accounts", "apiSecrets", "first", limit=1)) == [
        {"apiSecrets": "[REDACTED]", "first": "[REDACTED]"}
    ]


def test_a_key_that_identifies_rows_stays_visible(accounts, driver):
    link = {"plan": {"resource": "plans", "match": {"planKey": "planKey"}}}
    resources = {"accounts": resource("id", "planKey", relations=link), "plans": resource("planKey")}
    driver.load(policy(accounts.url, resources), check=True)
    assert driver.rows(select("accounts", "planKey", "plan.planKey", limit=1)) == [
        {"planKey": "pro", "plan_planKey": "pro"}
    ]


def test_an_open_draft_leaves_out_a_key_that_is_a_secret(new_database, tmp_path):
    database = new_database("sqlite")
    database.execute(
        "CREATE TABLE authtoken_token (key TEXT PRIMARY KEY, user_id INTEGER)",
        "CREATE TABLE django_session (session_key TEXT PRIMARY KEY, session_data TEXT, expire_date DATETIME)",
        "CREATE TABLE visits (id INTEGER PRIMARY KEY, session_id TEXT REFERENCES django_session, input_tokens INT)",
    )
    draft = yaml.safe_load(cli.run("init", database.url, "--open", "-o", "-").stdout)
    assert {name: list(each["columns"]) for name, each in draft["resources"].items()} == {
        "authtoken_token": ["user_id"],
        "django_session": ["expire_date"],
        "visits": ["id", "input_tokens"],
    }
    draft["resources"]["django_session"]["columns"]["session_data"] = {"redact": False}
    (tmp_path / "querygate.yaml").write_text(policy_text(draft))
    assert re.findall(r"secret_exposed: (\S+):", cli.run("check", cwd=tmp_path).stdout) == [
        "django_session.session_data"
    ]
