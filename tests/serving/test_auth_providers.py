"""The recipes of docs/sign-in.md, with tokens shaped as each provider's documents describe them."""

import json
import re
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import yaml

from support import cli
from support.driver import Driver
from support.issuer import Issuer, Key
from support.servers import free_port
from support.serving import IDS, IDS_OF, PATIENCE, shop_policy, token, write_policy
from support.typescript import CLIENTS
from support.workloads import where

PAGE = (cli.ROOT / "docs/sign-in.md").read_text().partition("## Providers")[2]
RECIPES = {name: yaml.safe_load(text) for name, text in re.findall(r"### (.+)\n(?s:.*?)```yaml\n((?s:.*?))```", PAGE)}
RSA, EC = Key("rsa", 2048), Key("ec")
API = "https://data.example.com/mcp"

# For each provider: its key, the claims of a user's access token, and the changes that make it another kind of token.
TOKENS = {
    "Auth0": (
        RSA,
        {"sub": "auth0|1", "aud": [API, "https://example.auth0.com/userinfo"], "azp": "app", "org_id": "2"}
        | {"scope": "openid data:read", "permissions": ["admin"]},
        [{"aud": "app"}, {"scope": "openid"}],
    ),
    "Clerk": (
        RSA,
        {"sub": "user_1", "azp": "https://app.example.com", "v": 2, "sid": "sess_1", "o": {"id": "2", "rol": "admin"}},
        [{"azp": "https://other.example.com"}, {"azp": None}, {"aud": "a JWT template's"}],
    ),
    "Cognito": (
        RSA,
        {"sub": "1", "client_id": "APP_CLIENT_ID", "token_use": "access", "scope": "openid", "tenant_id": "2"}
        | {"cognito:groups": ["admin"]},
        [{"client_id": None, "aud": "APP_CLIENT_ID", "token_use": "id"}, {"client_id": "other"}, {"token_use": "id"}],
    ),
    "Entra ID": (
        RSA,
        {"sub": "pairwise", "oid": "1", "tid": "2", "aud": "API_CLIENT_ID", "azp": "app", "ver": "2.0"}
        | {"scp": "Data.Read Other", "roles": ["admin"]},
        [{"aud": "00000003-0000-0000-c000-000000000000"}, {"scp": None}, {"oid": None}],
    ),
    "Keycloak": (
        RSA,
        {"sub": "1", "aud": [API, "account"], "azp": "app", "typ": "Bearer", "scope": "openid", "tenant_id": "2"}
        | {"realm_access": {"roles": ["admin", "offline_access"]}},
        [{"aud": "account"}, {"aud": None}, {"typ": "ID"}],
    ),
    "Supabase": (
        EC,
        {"sub": "1", "aud": "authenticated", "role": "authenticated", "is_anonymous": False}
        | {"app_metadata": {"tenant_id": 2, "roles": ["admin"]}, "user_metadata": {"tenant_id": 1}},
        [{"is_anonymous": True}, {"sub": None, "aud": None, "role": "service_role"}],
    ),
}


@pytest.fixture
def issuer():
    with Issuer(RSA, EC) as started:
        yield started


def with_jwt(shop, jwt, **settings):
    return shop_policy(shop, server={"auth": {"jwt": jwt}}, **settings)


def refusal_to_start(tmp_path, policy):
    done = cli.run("serve", "-p", write_policy(tmp_path, policy), "--listen", "127.0.0.1:0")
    assert done.returncode != 0
    return done.stderr


def test_every_recipe_has_its_tokens():
    assert list(RECIPES) == list(TOKENS)


@pytest.mark.parametrize("provider", TOKENS)
def test_a_recipe_takes_its_providers_access_tokens_and_no_others(serve, shop, issuer, provider):
    key, claims, others = TOKENS[provider]
    jwt = dict(RECIPES[provider]["jwt"])
    path = urlsplit(jwt["issuer"]).path
    jwt["issuer"] = issuer.url + path
    issuer.documents[f"{path.rstrip('/')}/.well-known/openid-configuration"] = {
        "issuer": jwt["issuer"],
        "jwks_uri": issuer.jwks_url,
    }
    if "jwks_url" in jwt:
        jwt["jwks_url"] = issuer.jwks_url
    server = serve(with_jwt(shop, jwt))
    claims = {"iss": jwt["issuer"], "aud": None, "org": None} | claims
    assert server.query(by=key.sign(**claims)).rows == IDS_OF[2]
    assert server.query(resource="payroll", by=key.sign(**claims)).rows == [{"id": 1}]
    for change in others:
        assert server.query(by=key.sign(**claims | change)).status in (401, 403), change
    if provider == "Entra ID":
        asked = jwt["advertised_scopes"]
        assert server.get("/.well-known/oauth-protected-resource/mcp").json["scopes_supported"] == asked
        assert f'scope="{asked[0]}"' in server.query(by=None).headers["WWW-Authenticate"]


@pytest.mark.parametrize(
    ("metadata", "words"),
    [
        ({"issuer": "https://other.example.com"}, 'calls itself "https://other.example.com"'),
        ({"jwks_uri": "http://keys.invalid/jwks"}, "no jwks_uri that uses https"),
        (None, "Cannot fetch the metadata"),
    ],
)
def test_an_issuers_metadata_must_be_its_own_and_safe(shop, issuer, tmp_path, metadata, words):
    url = f"{issuer.url}/realm"
    if metadata:
        own = {"issuer": url, "jwks_uri": issuer.jwks_url}
        issuer.documents["/.well-known/oauth-authorization-server/realm"] = own | metadata
    assert words in refusal_to_start(tmp_path, with_jwt(shop, {"issuer": url, "audience": "querygate"}))


@pytest.mark.parametrize(
    ("jwt", "words"),
    [
        ({"audience": None}, "client_ids"),
        ({"audience": "", "client_ids": []}, "client_ids"),
        ({"claims": {"tenant_id": {"claim": "org", "default": 1}}}, "may not choose rows"),
        ({"claims": {"id": {"claim": "oid", "default": "nobody"}}}, "cannot have a default"),
        ({"claims": {"roles": {"default": "member"}}}, "Expected a list of string"),
        ({"secret": None, "issuer": "http://login.invalid"}, "must use https"),
    ],
)
def test_a_mistake_names_its_cause(shop, tmp_path, jwt, words):
    policy = shop_policy(shop)
    policy["server"]["auth"]["jwt"] |= jwt
    assert words in refusal_to_start(tmp_path, policy)


def test_a_default_cannot_name_a_tenants_database(shop, tmp_path):
    policy = shop_policy(
        shop, source={"url": shop.url, "per_caller": {"database": "{tenant_id}", "sample": {"tenant_id": 1}}}
    )
    policy["server"]["auth"]["jwt"]["claims"] = {"tenant_id": {"default": 1}}
    assert "may not choose the tenant" in refusal_to_start(tmp_path, policy)


def has(role):
    return {"caller": "roles", "operator": "contains", "value": role}


def group(operator, *conditions):
    return {"operator": operator, "conditions": list(conditions)}


@pytest.fixture
def with_defaults(serve, shop):
    """Its resources differ in how they test the caller's roles, teams and tier."""
    policy = shop_policy(shop, timezone={"caller": "zone"}, tools={})
    policy["caller"] |= {"teams": ["integer"], "tier": "string", "zone": "string"}
    policy["server"]["auth"]["jwt"]["claims"] |= {
        "roles": {"claim": "groups", "default": []},
        "teams": {"default": [], "separator": ","},
        "tier": {"default": "free"},
        "zone": {"default": "UTC"},
    }
    invoices = policy["resources"]["invoices"]
    own, in_teams = invoices["scope"], where("tenant_id", "in", {"caller": "teams"})
    rules = {
        "admin_or_own": {"scope": group("or", has("admin"), own)},
        "teams_or_own": {"scope": group("or", in_teams, own)},
        "free": {"visible_when": {"caller": "tier", "operator": "=", "value": "free"}},
        "unbanned": {"scope": group("and", group("not", has("banned")), own)},
        "outside_teams": {"scope": group("not", in_teams)},
        "not_in_teams": {"scope": in_teams | {"operator": "not_in"}},
        "shown_unless_banned": {"visible_when": group("not", has("banned"))},
        "not_trial": {"visible_when": {"caller": "tier", "operator": "!=", "value": "trial"}},
    }
    policy["resources"] = {name: invoices | rule for name, rule in rules.items()}
    server = serve(policy)
    return lambda **claims: {name for name in rules if server.query(IDS, name, by=token(**claims)).json.get("rows")}


def test_a_default_serves_no_negated_test(with_defaults):
    assert with_defaults() == {"admin_or_own", "teams_or_own", "free"}
    assert len(with_defaults(groups=[], teams=[], tier="free")) == 8


def test_a_claim_that_the_issuer_withholds_gets_no_default(with_defaults):
    for overage in ({"_claim_names": {"groups": "src1"}}, {"hasgroups": True}):
        assert with_defaults(**overage) == {"teams_or_own", "free"}


def test_a_lone_string_is_a_list_of_one_unless_it_could_be_several(with_defaults):
    assert "unbanned" in with_defaults(groups="member")
    for several in ("banned", "member,banned", "member banned", '["banned"]'):
        assert "unbanned" not in with_defaults(groups=several)
    assert "outside_teams" in with_defaults(teams="2, 3")


def test_every_zone_that_a_browser_can_report_is_known(node, new_database, tmp_path):
    """Newer distributions keep the former names in a package that is not installed by default."""
    script = "console.log(JSON.stringify(Intl.supportedValuesOf('timeZone')))"
    reported = json.loads(subprocess.check_output([node, "-e", script]))
    current = [
        line.split("\t")[2] for line in Path("/usr/share/zoneinfo/zone.tab").read_text().splitlines() if line[0] != "#"
    ]
    for name in current:
        (tmp_path / "zones" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "zones" / name).symlink_to(f"/usr/share/zoneinfo/{name}")
    database = new_database()
    database.create_table("t", {"at": "datetime"}, [["2026-06-01 23:00:00"]])
    resources = {"t": {"scope": "public", "open": True, "columns": {"at": {}}}}
    with Driver(tmp_path, env={"TZDIR": str(tmp_path / "zones")}) as own:
        own.load(
            {
                "version": 1,
                "source": database.url,
                "caller": {"zone": "string"},
                "timezone": {"caller": "zone"},
                "resources": resources,
            },
            check=True,
        )
        plan = {"resource": "t", "select": ["at"]}
        assert "Asia/Calcutta" in reported
        assert [name for name in [*reported, "GMT", "US/Eastern"] if "error" in own.run(plan, {"zone": name})] == []
        assert own.rows(plan, {"zone": "Asia/Calcutta"}) == own.rows(plan, {"zone": "Asia/Kolkata"})


@pytest.mark.slow
def test_the_official_client_signs_in_through_a_real_openid_provider(node, serve, shop):
    """It finds the provider, registers, logs in, consents, exchanges its code and calls a tool."""
    url = f"http://127.0.0.1:{free_port()}"
    command = [node, CLIENTS / "openid_provider.js", url]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as provider:
        try:
            while (line := provider.stdout.readline()) and line != "listening\n":
                pass
            jwt = {"issuer": url, "audience": "unknown yet", "scopes": ["data:read"], "claims": {"tenant_id": "org"}}
            server = serve(with_jwt(shop, jwt))
            server.edit(with_jwt(shop, jwt | {"audience": f"{server.url}/mcp"}))
            call = json.dumps({"name": "invoice_ids", "arguments": {}})
            result = subprocess.check_output(
                [node, CLIENTS / "sign_in.js", f"{server.url}/mcp", "bob", call], timeout=PATIENCE
            )
        finally:
            provider.kill()
    assert json.loads(result)["structuredContent"]["rows"] == IDS_OF[2]
    assert server.audit()[-1]["caller"] == {"id": "bob", "tenant_id": 2}
