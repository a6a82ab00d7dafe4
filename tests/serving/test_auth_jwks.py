"""Tokens under an issuer's public keys, from a file or a URL."""

import base64
import json

import pytest

from support import cli
from support.capped import Cap
from support.issuer import Issuer, Key, jwks
from support.proxy import FAULTS, Proxy
from support.serving import IDS_OF, shop_policy, soon, token, write_policy

OLD, NEW = Key("old"), Key("new")


def trusting(shop, server=None, **keys):
    jwt = {"issuer": "shop", "audience": "querygate", "claims": {"tenant_id": "org"}} | keys
    return shop_policy(shop, server={"auth": {"jwt": jwt}} | (server or {}))


@pytest.fixture
def issuer():
    with Issuer(OLD) as started:
        yield started


@pytest.fixture
def publish(tmp_path):
    def write(document):
        (tmp_path / "draft.json").write_text(json.dumps(document))
        return (tmp_path / "draft.json").replace(tmp_path / "jwks.json").name

    return write


def test_every_algorithm_is_verified(serve, shop, publish):
    rsa, curves = Key("rsa", 2048), [Key(name, name) for name in ("P-256", "P-384", "P-521", "Ed25519", "Ed448")]
    server = serve(trusting(shop, jwks_file=publish(jwks(rsa, *curves))))
    tokens = [rsa.sign(f"{family}{bits}") for family in ("RS", "PS") for bits in (256, 384, 512)]
    for signed in [*tokens, *(key.sign() for key in curves), rsa.sign(headers={})]:
        assert server.query(by=signed).rows == IDS_OF[1]
        changed = signed[:-9] + ("A" if signed[-9] != "A" else "B") + signed[-8:]
        for bad in (changed, signed[:-20], signed + "AAAA"):
            assert server.query(by=bad).status == 401


def test_a_key_serves_only_what_it_was_published_for(serve, shop, publish, issuer):
    rsa, cipher, stranger = Key("rsa", 2048), Key("cipher"), Key("stranger")
    secret = {"kty": "oct", "kid": "shared", "k": "QUFB" * 16}
    keys = [rsa.jwk | {"alg": "RS256"}, cipher.jwk | {"use": "enc"}, secret, {"kty": "OKP"}]
    server = serve(trusting(shop, jwks_file=publish({"keys": keys})))
    issuer.keys = [stranger]
    assert server.query(by=rsa.sign()).status == 200
    for signed in (
        rsa.sign("PS256"),
        cipher.sign(),
        token(key="A" * 48, headers={"kid": "shared"}),
        token(key=rsa.jwk["n"], headers={"kid": "rsa"}),
        stranger.sign(headers={"kid": "rsa"}),
        stranger.sign(headers={"jwk": stranger.jwk, "jku": issuer.jwks_url}),
    ):
        assert server.query(by=signed).status == 401
    assert issuer.fetches == 0


def test_a_file_is_read_again_when_it_changes(serve, shop, publish):
    server = serve(trusting(shop, jwks_file=publish(jwks(OLD))))
    old = OLD.sign()
    assert server.query(by=old).status == 200
    publish("broken")
    assert soon(lambda: server.log("jwks_failed"))
    assert server.query(by=old).status == 200
    publish(jwks(NEW))
    assert server.query(by=NEW.sign()).status == 200
    assert server.query(by=old).status == 401


def test_a_url_is_cached_and_a_new_key_works_at_once(serve, shop, issuer):
    server = serve(trusting(shop, jwks_url=issuer.jwks_url))
    assert [server.query(by=OLD.sign(sub=f"user{n}")).status for n in range(5)] == [200] * 5
    assert issuer.fetches == 1
    issuer.keys = [OLD, NEW]
    together = server.background.map(lambda n: server.query(by=NEW.sign(sub=f"user{n}")).status, range(10))
    assert list(together) == [200] * 10
    assert server.query(by=OLD.sign()).status == 200
    assert issuer.fetches == 2


def test_unknown_keys_do_not_flood_the_issuer(serve, shop, issuer):
    server = serve(trusting(shop, jwks_url=issuer.jwks_url))
    assert {server.query(by=NEW.sign(headers={"kid": f"k{n}"})).status for n in range(40)} == {401}
    assert issuer.fetches < 8


def test_a_withdrawn_key_ends_its_tokens(serve, shop, issuer):
    server = serve(trusting(shop, jwks_url=issuer.jwks_url, jwks_cache_seconds=1))
    signed = OLD.sign()
    assert server.query(by=signed).status == 200
    issuer.keys = [NEW]
    assert soon(lambda: server.query(by=signed).status == 401)


def test_keys_and_reloads_outlast_an_outage_of_the_issuer(serve, shop, issuer):
    server = serve(trusting(shop, jwks_url=issuer.jwks_url, jwks_cache_seconds=1))
    issuer.down = True
    assert soon(lambda: server.log("jwks_failed"))
    server.edit(server.policy | {"limits": {"max_rows": 1}})
    assert server.query(by=OLD.sign()).rows == IDS_OF[1][:1]


@pytest.mark.parametrize("fault", ["reset", "hanging", pytest.param("slow", marks=pytest.mark.slow)])
def test_a_fault_on_the_way_to_the_issuer_holds_up_only_unknown_keys(serve, shop, issuer, fault):
    with Proxy(issuer) as proxy:
        server = serve(trusting(shop, jwks_url=f"http://{proxy.host}:{proxy.port}/jwks", jwks_cache_seconds=1))
        with proxy.failing(**FAULTS[fault]):
            issuer.keys = [OLD, NEW]
            unknown = server.background.submit(server.query, by=NEW.sign())
            assert server.query(by=OLD.sign()).rows == IDS_OF[1]
            assert fault == "reset" or not unknown.done()
            assert unknown.result().status == 401
            assert soon(lambda: server.log("jwks_failed"))
        assert soon(lambda: server.query(by=NEW.sign()).status == 200)


def test_a_jwks_beyond_a_megabyte_is_not_taken(serve, shop, issuer):
    large = Key("large")
    large.jwk["padding"] = "x" * (2**20 - 1000)
    issuer.keys = [large]
    server = serve(trusting(shop, jwks_url=issuer.jwks_url))
    issuer.keys = [large] * 30 + [NEW]
    with Cap(server.process).holding():
        assert [server.query(by=key.sign()).status for key in (NEW, large)] == [401, 200]
    assert soon(lambda: server.log("jwks_failed")) and "larger than" in server.log("jwks_failed")[0]["cause"]


def test_serve_does_not_start_without_usable_keys(shop, tmp_path, issuer, publish):
    def refusal(**keys):
        done = cli.run("serve", "-p", write_policy(tmp_path, trusting(shop, **keys)), "--listen", "127.0.0.1:0")
        assert done.returncode in (2, 3)
        return done.stderr

    assert "2048" in refusal(jwks_file=publish(jwks(Key("weak", 1024))))
    issuer.down = True
    assert "500" in refusal(jwks_url=issuer.jwks_url)
    with Issuer(OLD, host="127.0.0.15") as unlisted:
        assert "https" in refusal(jwks_url=unlisted.jwks_url)
        assert "https" in refusal(jwks_url=unlisted.jwks_url.replace("//", "//localhost:1@"))
        assert unlisted.fetches == 0


def test_protected_resource_metadata(serve, shop, publish):
    keys = {"jwks_file": publish(jwks(OLD)), "issuer": "https://login.example", "scopes": ["read"]}
    server = serve(trusting(shop, {"public_url": "https://data.example/"}, **keys))
    for path in ("/.well-known/oauth-protected-resource", "/.well-known/oauth-protected-resource/mcp"):
        metadata = server.get(path, by=None, headers={"Host": "data.example"}).json
        assert metadata["resource"] == "https://data.example/mcp"
        assert (metadata["authorization_servers"], metadata["scopes_supported"]) == ([keys["issuer"]], ["read"])
    challenge = server.mcp("tools/list", by=None).headers["WWW-Authenticate"]
    assert 'resource_metadata="https://data.example/.well-known/oauth-protected-resource/mcp"' in challenge


def test_keys_on_loopback_never_come_through_a_proxy(serve, shop, issuer, monkeypatch):
    with Issuer(NEW) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        assert serve(trusting(shop, jwks_url=issuer.jwks_url)).query(by=OLD.sign()).status == 200


def test_an_ec_signature_has_one_length(serve, shop, issuer):
    server = serve(trusting(shop, jwks_url=issuer.jwks_url))
    signed, _, signature = OLD.sign().rpartition(".")
    longer = base64.urlsafe_b64encode(base64.urlsafe_b64decode(signature + "==") + b"x").decode().rstrip("=")
    assert [server.query(by=f"{signed}.{each}").status for each in (signature, longer)] == [200, 401]


def test_a_secret_is_as_long_as_its_hash(shop, tmp_path):
    policy = write_policy(tmp_path, trusting(shop, secret="s" * 63, algorithms=["HS256", "HS512"]))
    assert "64 bytes" in cli.run("token", "-p", policy, "--caller", '{"id": "ann"}').stderr
