"""The console's page through an operator's longer tasks."""
# ruff: noqa: F401, F811

import json
import re
from pathlib import Path

import pytest
import yaml
from playwright.sync_api import expect

from support.console import running
from support.console_page import button, card, cells, console, editor, field, new_page, page, run, shop, show, write
from support.invoices import NORTH, REVENUE
from support.serving import write_policy
from support.workloads import account, eventually, policy, resource, select, where


def test_a_scope_through_another_resource_tells_tenants_apart_and_refuses(page):
    page.locator(".map .box", has_text="invoice_lines").click()
    scope = card(page, "invoice_lines").get_by_role("definition").first
    expect(scope.locator(".dot")).to_have_class("dot scoped")
    for unfit in ("", "one"):
        field(page, "tenant_id").fill(unfit)
        expect(scope.locator(".dot")).to_have_class("dot refused")
        field(page, "tenant_id").fill("1")
        expect(scope).to_contain_text("a visible row of invoices (where tenant_id = 1)")
    show(page, "Compare")
    field(page, "tenant_id", "Against").fill("2")
    expect(cells(page, "Side by side").get_by_text("of invoices (where tenant_id = 2)")).to_have_count(2)


def test_a_compared_plan_is_shown_with_its_differing_rows_and_zones(page, shop):
    with shop.editing() as edited:
        edited["caller"]["zone"] = "string"
        edited["timezone"] = {"caller": "zone"}
    field(page, "zone").fill("Asia/Tokyo")
    write(page, {"resource": "customers", "select": ["country"]})
    shop.execute("UPDATE customers SET country = CASE WHEN id = 1 THEN 'FR' ELSE 'US' END")
    show(page, "Compare")
    field(page, "tenant_id", "Against").fill("2")
    field(page, "zone", "Against").fill("UTC")
    expect(card(page, "The editor's plan")).to_contain_text('"country"')
    expect(cells(page, "Side by side").first).to_have_text("Asia/Tokyo")
    button(page, "Run the editor's plan as both").click()
    expect(card(page, "The caller's rows").locator("tr[data-differs=true]").first).to_have_text("FR")
    expect(card(page, "The caller's rows")).to_contain_text("Time zone: Asia/Tokyo")
    expect(card(page, "The other caller's rows")).to_contain_text("Time zone: UTC. The other has all of these.")


def test_a_table_chosen_in_a_large_map_is_in_view_with_all_its_arrows(page, shop):
    with shop.editing() as edited:
        for n in range(130):
            targets = {f"to_{m}": {"resource": f"r{m}", "match": {"id": "id"}} for m in {129, (n + 1) % 60} if n < 60}
            edited["resources"][f"r{n}"] = {"table": "tags", "scope": "public", "relations": targets}
    finder, chosen = page.get_by_label("Find a resource"), page.locator(".map .box[data-chosen=true]")
    finder.fill("r129")
    finder.press("Enter")
    expect(chosen).to_contain_text("r129")
    expect(chosen).to_be_in_viewport(ratio=1)
    expect(page.locator(".map .arrow[data-chosen=true]")).to_have_count(60)
    before = chosen.bounding_box()
    page.mouse.move(before["x"] + 5, before["y"] + 5)
    page.mouse.down()
    page.mouse.move(before["x"] - 95, before["y"] + 5, steps=3)
    page.mouse.up()
    assert eventually(lambda: chosen.bounding_box()["x"] == pytest.approx(before["x"] - 100, abs=2))
    button(page, "Zoom in").click()
    assert eventually(lambda: chosen.bounding_box()["width"] > before["width"] * 1.3)
    button(page, "Fit").click()
    page.locator(".map .box", has_text="r59").click()
    expect(finder).to_have_value("")
    expect(card(page, "Resources").locator("[aria-current=true]")).to_contain_text("r59")
    expect(card(page, "Resources").locator("[aria-current=true]")).to_be_in_viewport()


def test_warnings_closed_parts_and_knowledge_are_shown(page, shop):
    show(page, "Audit")
    expect(page.get_by_label("Warnings").get_by_text(re.compile(r"\d+ warnings?:.*filter_only"))).to_be_in_viewport()
    support = {"caller": "roles", "operator": "contains", "value": "support"}
    with shop.editing() as edited:
        edited["notes"] = ["Prices exclude tax.", {"text": "Refunds need a reason.", "visible_when": support}]
        edited["examples"] = [
            {"question": "How many products?", "plan": {"resource": "products", "select": [["count"]]}}
        ]
    show(page, "Access")
    expect(card(page, "Knowledge").get_by_role("listitem")).to_have_text([re.compile("tax"), re.compile("How many")])
    shop.execute("ALTER TABLE customers RENAME COLUMN tenant_id TO owner")
    # A request that fails makes the gate look at the schema sooner.
    write(page, select("customers", "name"))
    page.keyboard.press("Control+Enter")
    expect(page.get_by_label("Closed parts")).to_contain_text("resources.customers")
    show(page, "Access")
    expect(page.locator(".map .box", has_text="customers")).to_have_count(0)


def test_a_long_result_is_paged_copied_and_downloaded(page, shop):
    shop.execute("UPDATE products SET name = '=' || id")
    run(page, {"resource": "products", "select": ["name"], "limit": 2})
    result = card(page, "Result")
    with page.expect_download() as download:
        button(result, "Download").click()
    assert download.value.suggested_filename == "first-2-rows.csv"
    assert Path(download.value.path()).read_text() == "name\n'=1\n'=2\n"
    button(result, "Next page").click()
    expect(cells(page).nth(2)).to_have_text("=3")
    button(result, "Copy").click()
    expect(button(result, "Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()").split()[:4] == ["name", "'=1", "'=2", "'=3"]


def test_the_draft_and_the_callers_outlast_a_record_and_a_restart(page, new_page, console, shop):
    field(page, "id").fill("kept")
    run(page, select("products", "name"))
    write(page, '{"resource": "half written')
    show(page, "Audit")
    page.get_by_label("Search the records").fill("ID: kept · tenant_id: 1 products")
    cells(page, "Requests").first.click()
    button(page, "Open in the editor").click()
    expect(editor(page)).to_contain_text("products")
    page.get_by_label("Earlier drafts").select_option(index=1)
    expect(editor(page)).to_have_text('{"resource": "half written')
    state = shop.folder / "state" / "querygate"
    assert eventually(lambda: any(b'["{\\"resource\\": \\"half' in file.read_bytes() for file in state.glob("*.json")))
    console.stop()
    with running(shop.folder) as again:
        second = new_page()
        second.goto(again.link)
        show(second, "Plan")
        expect(editor(second)).to_have_text('{"resource": "half written')
        expect(second.get_by_label("Known callers").first).to_contain_text("id: kept · tenant_id: 1")


def test_a_key_is_never_plotted_whatever_its_name(page):
    run(page, {"resource": "products", "select": ["name", {"column": "id", "as": "number"}, "price"]})
    expect(page.get_by_role("img", name="Bar chart of price by name")).to_be_visible()
    expect(page.get_by_label("The figure to chart")).to_have_count(0)


def test_typing_on_after_a_completion_doubles_no_closer(page):
    write(page, '{"resource": "products", }')
    page.keyboard.press("ArrowLeft")
    page.keyboard.type('"sel')
    expect(page.locator("[aria-selected] > .cm-completionLabel")).to_have_text("select")
    page.locator(".cm-completionLabel").first.click()
    page.keyboard.type('name"]}')
    expect(editor(page)).to_have_text('{"resource": "products", "select": ["name"]}')


def test_a_narrow_window_and_a_wide_result_stay_readable(page):
    columns = [{"column": "issued_at", "as": f"day_{n}"} for n in range(14)]
    run(page, {"resource": "invoices", "select": columns})
    assert card(page, "Result").bounding_box()["width"] > 1200
    page.set_viewport_size({"width": 390, "height": 800})
    assert cells(page).first.bounding_box()["height"] < 40
    for tab in ("Access", "Compare", "Plan", "Audit"):
        show(page, tab)
        assert eventually(lambda: page.evaluate("document.documentElement.scrollWidth") <= 390), tab
    expect(cells(page, "Requests").get_by_text("id: north · tenant_id: 1")).to_be_in_viewport(ratio=1)


def test_as_a_tool_gives_parameters_of_the_columns_own_kinds(console, shop):
    with shop.editing() as edited:
        edited["resources"]["invoices"]["columns"]["issued_at"]["open"] = True
    month = {"column": "issued_at", "bucket": "month"}
    filters = [[month, "=", "2026-01"], ["total", ">", 100], ["status", "in", ["paid"]]]
    plan, caller = {"resource": "invoices", "select": ["total"], "filters": filters}, json.loads(NORTH[1])
    asking = console.enter()
    assert eventually(lambda: "words" in asking.ask("check", caller=caller, plan=plan))
    for name in ("My tool", "query_data"):
        assert "will not do" in asking.ask("tool", 400, caller=caller, plan=plan, name=name)["message"]
    tools = yaml.safe_load(asking.ask("tool", caller=caller, plan=plan, name="big", parameters=True)["yaml"])
    assert tools["big"]["parameters"] == {
        "issued_at": {"type": "month"},
        "total": {"type": "number"},
        "status": {"type": ["string"], "enum": ["draft", "sent", "paid", "void"]},
    }
    with shop.editing() as edited:
        edited["tools"] = tools
    arguments = {"issued_at": "2026-01", "total": 100.5, "status": ["paid"]}
    rows = shop.json("call", "big", json.dumps(arguments), *NORTH)["rows"]
    assert rows == json.loads(shop.query(plan, *NORTH).stdout)["rows"] != []
    refused = shop.json("call", "big", json.dumps(arguments | {"issued_at": "2026-01-15"}), *NORTH, status=1)
    assert "A month such as 2026-08" in refused["errors"][0]["message"]


@pytest.mark.postgres
def test_row_security_and_tenant_schemas_on_postgresql(new_page, new_database, tmp_path):
    database = new_database("postgres")
    for tenant in (1, 2):
        notes = f"tenant_{tenant}.notes"
        database.execute(
            f"CREATE SCHEMA tenant_{tenant}",
            f"CREATE TABLE {notes} AS SELECT 'of {tenant}' AS body, unnest(ARRAY['ann', 'bob']) AS author",
            f"ALTER TABLE {notes} ENABLE ROW LEVEL SECURITY",
            f"CREATE POLICY own ON {notes} USING (author = current_setting('app.user', true))",
            f"GRANT USAGE ON SCHEMA tenant_{tenant} TO PUBLIC",
            f"GRANT SELECT ON {notes} TO PUBLIC",
        )
    with account(database) as (user, password):
        url = database.server.url(database.name, user=user, password=password)
        source = {"url": url, "session": {"settings": {"app.user": {"caller": "id"}}}}
        source["per_caller"] = {"schema": "tenant_{tenant_id}", "sample": {"tenant_id": 1}}
        resources = {"notes": resource("body", "author", scope="database")}
        write_policy(tmp_path, policy(source, resources, caller={"tenant_id": "integer"}))
        with running(tmp_path, "--caller", '{"tenant_id": 2}') as started:
            page = new_page()
            page.goto(started.link)
            expect(card(page, "notes").locator(".dot")).to_have_class("dot refused")
            field(page, "id").fill("ann")
            expect(card(page, "notes")).to_contain_text("row security admits it in this tenant's own table")
            expect(card(page, "Time zone and connection").get_by_role("definition")).to_have_text(
                ["UTC", "tenant_2", "ann"]
            )
            run(page, select("notes", "body", "author"))
            expect(cells(page)).to_have_text(["of 2", "ann"])
            expect(card(page, "SQL")).to_contain_text("$1")
            show(page, "Access")
            field(page, "tenant_id").fill("3")
            expect(page.get_by_role("alert")).to_contain_text('"tenant_3" is no tenant')
