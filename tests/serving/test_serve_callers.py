"""Who counts as one caller, and what callers can do to each other's limits, calls and waits."""

import pytest

from support.serving import IDS, IDS_OF, LEGACY, query_call, shop_policy, soon, token

ONE_A_MINUTE = {"rate_limit": {"per_minute": 1}}


def is_caller(column, attribute):
    return {"column": column, "operator": "=", "value": {"caller": attribute}}


def policy_with(shop, attributes, condition, **server):
    """The shop, with more attributes, each from the claim of its name, and another way to see an invoice."""
    policy = shop_policy(shop, server=ONE_A_MINUTE | server)
    policy["caller"] |= attributes
    policy["server"]["auth"]["jwt"]["claims"] |= {name: name for name in attributes}
    invoices = policy["resources"]["invoices"]
    invoices["scope"] = {"operator": "or", "conditions": [invoices["scope"], condition]}
    return policy


def test_two_tenants_with_one_sub_have_their_own_limits(serve, shop):
    server = serve(shop_policy(shop, server=ONE_A_MINUTE))
    assert [server.query(by=token("admin", org)).rows for org in (1, 2)] == [IDS_OF[1], IDS_OF[2]]
    assert [server.query(by=token("admin", org)).status for org in (1, 2, "1")] == [429] * 3


@pytest.mark.parametrize(
    ("attribute", "kind", "condition", "values"),
    [
        ("hats", ["string"], {"column": "note", "operator": "in", "value": {"caller": "hats"}}, [["a"], ["b"]]),
        ("hat", "string", {"caller": "hat", "operator": "=", "value": "admin"}, ["clerk", "admin"]),
        ("active_role", "string", is_caller("note", "active_role"), ["clerk", "admin"]),
        ("ceiling", "integer", {"column": "total", "operator": "<", "value": {"caller": "ceiling"}}, [1, 2]),
    ],
    ids=["list", "tested", "matched", "ranked"],
)
def test_another_role_gives_no_fresh_limits(serve, shop, attribute, kind, condition, values):
    server = serve(policy_with(shop, {attribute: kind}, condition))
    assert [server.query(by=token(**{attribute: value})).status for value in values] == [200, 429]


def test_a_uuid_is_one_tenant_however_it_is_spelt(serve, shop):
    server = serve(policy_with(shop, {"firm": "uuid"}, is_caller("note", "firm")))
    firms = ["0a" * 16, "0A0A0A0A-0A0A-0A0A-0A0A-0A0A0A0A0A0A", "0b" * 16]
    assert [server.query(by=token(firm=firm)).status for firm in firms] == [200, 429, 200]


def test_a_policy_may_name_what_identifies_a_caller(serve, shop):
    server = serve(policy_with(shop, {"hat": "string"}, is_caller("note", "hat"), identity=["tenant_id"]))
    callers = [token(org=1, hat="a"), token(org=1, hat="b"), token(org=2, hat="b")]
    assert [server.query(by=caller).status for caller in callers] == [200, 429, 200]


@pytest.mark.parametrize(("name", "words"), [("tenant", "tenant_id"), ("roles", "A list cannot identify")])
def test_an_identity_takes_declared_attributes_with_one_value(shop, driver, name, words):
    reply = driver.load(shop_policy(shop, server={"identity": [name]}))
    assert reply["error"] == "invalid_policy" and words in reply["detail"]


def test_a_namesake_in_another_tenant_cannot_cancel_a_call(serve, turnstile):
    server = serve(turnstile.policy())
    calls = [
        server.background.submit(server.mcp, "tools/call", query_call("held"), revision=LEGACY, id=7, by=token(org=org))
        for org in (1, 2)
    ]
    assert turnstile.holds(2)
    server.mcp("notifications/cancelled", {"requestId": 7}, revision=LEGACY, id=None, by=token(org=2, roles=["admin"]))
    assert turnstile.holds(1) and calls[1].result().text == ""
    turnstile.open()
    assert calls[0].result().json["result"]["isError"] is False


def test_eight_slow_callers_do_not_delay_a_quick_one(serve, turnstile):
    server = serve(turnstile.policy())
    held = []
    for number in range(8):
        held += [server.background.submit(server.query, IDS, "held", by=token(f"slow{number}")) for _ in range(8)]
        assert turnstile.holds(8 + number)
        assert soon(lambda queued=7 * number: server.metric("querygate_requests_queued") == queued)
    assert server.query().rows == IDS_OF[1]
    assert not any(each.done() for each in held)
    turnstile.open()
    assert {each.result().status for each in held} == {200}


def test_a_newcomer_goes_before_a_caller_that_was_served(serve, turnstile):
    server = serve(turnstile.policy(server={"workers": 1}))
    replies = [server.background.submit(server.query, IDS, "held")]
    assert turnstile.holds(1)
    for queued, caller in enumerate((token(), token("new")), 1):
        replies.append(server.background.submit(server.query, by=caller))
        assert soon(lambda queued=queued: server.metric("querygate_requests_queued") == queued)
    turnstile.open()
    assert [reply.result().status for reply in replies] == [200] * 3
    assert [record["caller"]["id"] for record in server.audit()] == ["ann", "new", "ann"]


def test_an_answer_stops_at_the_rows_that_are_left(serve, shop):
    server = serve(shop_policy(shop, server={"rate_limit": {"rows_per_hour": 5}}))
    assert server.query().json["truncated"] is False
    last = server.query()
    assert last.rows == IDS_OF[1][:2] and last.json["truncated"] is True
    assert server.query().refusal == (429, "rate_limited")


@pytest.mark.parametrize(("max_rows", "running"), [(1000, 1), (1, 3)])
def test_requests_at_once_get_the_hours_rows_and_no_more(serve, turnstile, max_rows, running):
    limits = {"timeout_ms": 60_000, "max_rows": max_rows}
    server = serve(turnstile.policy(limits=limits, server={"rate_limit": {"rows_per_hour": 3}}))
    held = [server.background.submit(server.query, IDS, "held") for _ in range(8)]
    assert soon(lambda: server.metric("querygate_requests_running") == 8) and turnstile.holds(running)
    turnstile.open()
    replies = sorted((each.result() for each in held), key=lambda reply: reply.status)
    assert [reply.rows for reply in replies[:3]] == [[{"id": 1}]] * 3
    assert [reply.refusal for reply in replies[3:]] == [(429, "rate_limited")] * 5
    assert all(int(reply.headers["Retry-After"]) > 3000 for reply in replies[3:])
    assert sum(record.get("row_count") or 0 for record in server.audit()) == 3
