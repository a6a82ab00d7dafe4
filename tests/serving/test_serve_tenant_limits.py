"""Limits for all the callers of a tenant together, and budgets of database time."""

import time

from support import cli
from support.serving import ANN, BOB, IDS_OF, shop_policy, token, write_policy
from support.workloads import SLOW, add_items, add_slow

AMY = token("amy", "1")


def limited(shop, **rate_limit):
    return shop_policy(shop, server={"rate_limit": rate_limit})


def test_a_tenants_callers_share_its_requests_and_keep_their_own(serve, shop):
    server = serve(limited(shop, per_minute=2, per_tenant={"per_minute": 3}))
    replies = [server.query(by=caller) for caller in (ANN, ANN, ANN, AMY, AMY, BOB)]
    assert [reply.status for reply in replies] == [200, 200, 429, 200, 429, 200]
    assert [replies[n].json["message"].split()[1] for n in (2, 4)] == ["caller", "tenant"]
    assert server.record_of(replies[4])["error"]["error"] == "rate_limited"


def test_a_tenants_callers_share_its_rows_however_many_ask_at_once(serve, shop):
    server = serve(limited(shop, per_tenant={"rows_per_hour": 10}))
    asked = [server.background.submit(server.query, by=token(f"user{n}")) for n in range(20)]
    assert sum(len(each.result().json.get("rows", [])) for each in asked) == 10
    assert (server.query(by=AMY).status, server.query(by=BOB).rows) == (429, IDS_OF[2])


def test_a_tenant_has_only_so_many_requests_under_way(serve, turnstile):
    server = serve(turnstile.policy(server={"rate_limit": {"per_tenant": {"concurrent": 1}}}))
    held = server.background.submit(server.query, resource="held")
    assert turnstile.holds(1)
    assert (server.query(by=AMY).status, server.query(by=BOB).status) == (429, 200)
    turnstile.open()
    assert held.result().status == server.query(by=AMY).status == 200


def test_a_statement_gets_only_the_time_that_is_left(serve, new_database):
    database = new_database()
    resources = add_items(database) | add_slow(database)
    rates = {"seconds_per_hour": 100, "per_tenant": {"by": "tenant_id", "seconds_per_hour": 1}}
    server = serve(shop_policy(database, resources=resources, tools={}, server={"rate_limit": rates}))
    started = time.monotonic()
    asked = [server.background.submit(server.query, SLOW, "slow", by=token(f"user{n}")) for n in range(3)]
    assert sorted(each.result().refusal[1] for each in asked) == ["rate_limited", "rate_limited", "timeout"]
    assert time.monotonic() - started < 30, "the policy's own timeout is a minute"
    assert "database for 1 seconds" in server.query(resource="items", by=AMY).json["message"]
    assert server.query(resource="items", by=BOB).status == server.get("/ai-query/resources", by=AMY).status == 200


def test_it_must_be_clear_which_attribute_names_the_tenant(shop, tmp_path):
    policy = limited(shop, per_tenant={"per_minute": 3})
    policy["resources"]["invoices"]["scope"] = "public"
    done = cli.run("serve", "-p", write_policy(tmp_path, policy), "--listen", "127.0.0.1:0")
    assert done.returncode == 2 and "by: tenant_id" in done.stderr
