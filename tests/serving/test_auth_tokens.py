"""Tokens under a shared secret, API keys, and the `token` command."""

import base64
import json
import time

import jwt
import pytest
import yaml

from support import cli
from support.serving import ANN, API_KEY, IDS, IDS_OF, QUERY, SECRET, shop_policy, soon, token, write_policy

NOW = int(time.time())
GUARDED = [
    ("POST", QUERY),
    ("POST", "/ai-query/invoices/validate"),
    ("GET", "/ai-query/invoices/contract"),
    ("GET", "/ai-query/resources"),
    ("GET", "/ai-query/tools"),
    ("POST", "/ai-query/tools/invoice_ids/call"),
    ("POST", "/mcp"),
]


def with_jwt(shop, caller=None, **settings):
    policy = shop_policy(shop)
    policy["server"]["auth"]["jwt"] |= settings
    policy["caller"] |= caller or {}
    return policy


def with_other_claims(signed, **claims):
    header, payload, signature = signed.split(".")
    changed = json.dumps(json.loads(base64.urlsafe_b64decode(payload + "==")) | claims).encode()
    return ".".join([header, base64.urlsafe_b64encode(changed).decode().rstrip("="), signature])


@pytest.mark.parametrize(("method", "path"), GUARDED)
def test_every_route_with_data_needs_a_credential(server, method, path):
    reply = server.request(method, f"{path}?access_token={ANN}", {"token": ANN}, by=None)
    assert reply.refusal == (401, "unauthenticated")
    metadata = f"{server.url}/.well-known/oauth-protected-resource/mcp"
    assert reply.headers["WWW-Authenticate"] == f'Bearer realm="querygate", resource_metadata="{metadata}"'


BAD_TOKENS = {
    "other secret": (token(key=SECRET[::-1]), "signature"),
    "changed claims": (with_other_claims(ANN, org=2), "signature"),
    "short signature": (ANN[:-11], "signature"),
    "no signature": (ANN.rsplit(".", 1)[0] + ".", "neither"),
    "unsigned": (token(key=None, algorithm="none") + "AAAA", "algorithm"),
    "unlisted algorithm": (token(algorithm="HS512"), "algorithm"),
    "critical extension": (token(headers={"crit": ["x"], "x": 1}), "extension"),
    "expired": (token(exp=NOW - 60), "expired"),
    "no expiry": (token(exp=None), "expiry"),
    "expiry as text": (token(exp="9999999999"), "expiry"),
    "not yet": (token(nbf=NOW + 86400), "not valid yet"),
    "other issuer": (token(iss="shop2"), "issuer"),
    "no issuer": (token(iss=None), "issuer"),
    "other audience": (token(aud=["billing", "querygate2"]), "audience"),
    "no audience": (token(aud=None), "audience"),
    "no subject": (token(sub=None), "subject"),
    "empty subject": (token(sub=""), "subject"),
    "repeated claim": (jwt.PyJWS().encode(b'{"org": 1, "org": 2}', SECRET), "distinct"),
    "not a token": ("a.b.c", "neither"),
    "unknown key": (API_KEY + "x", "neither"),
}


@pytest.mark.parametrize("case", BAD_TOKENS)
def test_a_bad_token_is_refused_with_its_reason(server, case):
    credential, reason = BAD_TOKENS[case]
    reply = server.query(by=credential)
    assert reply.refusal == (401, "unauthenticated") and reason in reply.json["message"]
    assert 'error="invalid_token"' in reply.headers["WWW-Authenticate"]


def test_good_tokens_in_their_usual_spellings(server):
    for signed in (token(aud=["billing", "querygate"]), token(exp=time.time() - 1), token(nbf=time.time() + 5)):
        assert server.query(by=signed).rows == IDS_OF[1]
    assert server.query(headers={"Authorization": f"bearer  {ANN}"}).rows == IDS_OF[1]


def test_a_token_that_was_accepted_still_expires(serve, shop):
    server = serve(with_jwt(shop, leeway_seconds=0))
    signed = token(exp=time.time() + 3)
    assert server.query(by=signed).status == 200
    assert soon(lambda: server.query(by=signed).status == 401)


def test_listed_algorithms_are_the_only_ones(serve, shop):
    server = serve(with_jwt(shop, algorithms=["HS384", "HS512"]))
    assert [server.query(by=token(algorithm=name)).status for name in ("HS256", "HS384", "HS512")] == [401, 200, 200]


def test_claims_may_be_nested_or_named_by_a_url(serve, shop):
    claims = {"tenant_id": "https://shop.example/app.org.id", "roles": "realm_access.roles", "grants": "scope"}
    server = serve(with_jwt(shop, {"grants": ["string"]}, claims=claims))
    given = {"https://shop.example/app": {"org": {"id": 2}}, "realm_access": {"roles": ["admin"]}, "scope": "a b"}
    signed = token(email="ann@shop.example", **given)
    reply = server.query(by=signed)
    assert reply.rows == IDS_OF[2]
    assert server.record_of(reply)["caller"] == {"id": "ann", "tenant_id": 2, "roles": ["admin"], "grants": ["a", "b"]}
    assert server.query(resource="payroll", by=signed).status == 200


@pytest.mark.parametrize("org", ["1 OR 1=1", 1.5, True, [1, 2], {"id": 1}])
def test_a_claim_of_the_wrong_type_gives_no_rows(server, org):
    assert server.query(by=token(org=org)).refusal == (403, "caller_incomplete")


def test_only_mapped_claims_become_attributes(server):
    assert server.query(by=token(org=None, tenant_id=1)).refusal == (403, "caller_incomplete")
    assert server.query(resource="payroll", by=token(roles="not an admin")).status == 404


def test_a_missing_scope_is_403(serve, shop):
    server = serve(with_jwt(shop, scopes=["data:read"]))
    reply = server.mcp("tools/list", by=token(scope="data:readonly"))
    assert reply.refusal == (403, "insufficient_scope")
    assert all(part in reply.headers["WWW-Authenticate"] for part in ('"insufficient_scope"', 'scope="data:read"'))
    for signed in (token(scope="openid data:read"), token(scp=["data:read"])):
        assert server.query(by=signed).status == 200


def test_an_api_key_is_its_caller_until_it_is_removed(serve, shop):
    server = serve(shop_policy(shop))
    for reply in (server.query(by=API_KEY), server.query(by=None, headers={"X-API-Key": API_KEY})):
        assert reply.rows == IDS_OF[2]
        assert server.record_of(reply)["caller"] == {"id": "reports", "tenant_id": 2}
    (entry,) = server.policy["server"]["auth"].pop("api_keys")
    assert server.query(by=entry["sha256"]).status == 401
    server.edit(server.policy)
    assert server.query(by=API_KEY).status == 401


def test_a_new_secret_ends_the_old_tokens(serve, shop):
    server = serve(shop_policy(shop))
    assert server.query().status == 200
    server.edit(with_jwt(shop, secret=SECRET[::-1]))
    assert (server.query().status, server.query(by=token(key=SECRET[::-1])).status) == (401, 200)


def test_the_token_command_mints_what_the_server_takes(serve, shop):
    server = serve(with_jwt(shop, claims={"tenant_id": "app.org", "roles": "roles"}, scopes=["read"]))
    done = cli.run("token", "-p", server.policy_file, "--caller", '{"id": "u7", "tenant_id": 2}', "--expires-in", 90)
    claims = jwt.decode(done.stdout.strip(), SECRET, ["HS256"], audience="querygate", issuer="shop")
    assert (claims["sub"], claims["exp"] - claims["iat"]) == ("u7", 90)
    assert server.query(by=done.stdout.strip()).rows == IDS_OF[2]
    unmapped = cli.run("token", "-p", server.policy_file, "--caller", '{"tenant": 2}')
    assert (unmapped.returncode, unmapped.stdout) == (2, "") and "tenant" in unmapped.stderr


def test_the_token_command_makes_an_api_key_and_its_entry(serve, shop):
    done = cli.run("token", "--api-key", "nightly", "--caller", '{"tenant_id": 1}')
    key, entries = done.stdout.strip(), yaml.safe_load(done.stderr.split("\n", 1)[1])
    assert key not in done.stderr
    server = serve(shop_policy(shop, server={"auth": {"api_keys": entries}}))
    assert server.query(by=key).rows == IDS_OF[1]
    assert server.get("/.well-known/oauth-protected-resource").status == 404


def test_a_fixed_caller_needs_no_credential(serve, shop):
    server = serve(shop_policy(shop, server={"auth": None}), "--caller", '{"tenant_id": 2}')
    assert server.post(QUERY, IDS, by=None).rows == server.query(by=ANN).rows == IDS_OF[2]


CALLER = ["--caller", '{"tenant_id": 1}']
JWT = {"issuer": "shop", "audience": "querygate"}


@pytest.mark.parametrize(
    ("settings", "arguments", "cause"),
    [
        ({"auth": None}, [], "server.auth"),
        ({"auth": None}, [*CALLER, "--listen", "0.0.0.0:0"], "loopback"),
        ({"auth": None, "allowed_origins": ["*"]}, CALLER, "any web page"),
        ({}, CALLER, "bypass"),
        ({"auth": {"jwt": JWT | {"secret": "short"}}}, [], "32 bytes"),
        ({"auth": {"jwt": JWT | {"secret": "${QUERYGATE_UNSET}"}}}, [], "QUERYGATE_UNSET"),
        ({"auth": {"jwt": {"secret": SECRET, "issuer": "shop"}}}, [], "audience"),
        ({"auth": {"jwt": JWT | {"secret": SECRET, "algorithms": ["none"]}}}, [], "algorithms"),
        ({"auth": {"jwt": JWT | {"jwks_file": "absent.json"}}}, [], "absent.json"),
        ({}, ["--listen", "8080"], "HOST:PORT"),
    ],
)
def test_serve_refuses_to_start(shop, tmp_path, settings, arguments, cause):
    listen = [] if "--listen" in arguments else ["--listen", "127.0.0.1:0"]
    done = cli.run("serve", "-p", write_policy(tmp_path, shop_policy(shop, server=settings)), *listen, *arguments)
    assert done.returncode == 2 and cause in done.stderr
