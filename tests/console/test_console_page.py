"""The console's page in Chromium."""
# ruff: noqa: F401, F811

import json
import os
import re

import pytest
import yaml
from playwright.sync_api import expect

from support import cli
from support.console import MARKUP
from support.console_page import button, card, cells, console, editor, field, new_page, page, run, shop, show, write
from support.invoices import NORTH, REVENUE, SOUTH
from support.workloads import eventually, select, where


def test_the_link_lets_one_browser_in(page, new_page, console):
    assert page.url == console.origin + "/"
    field(page, "tenant_id").fill("2")
    page.reload()
    expect(card(page, "invoices")).to_contain_text("rows where tenant_id = 2")
    assert page.context.cookies() == []
    second = new_page()
    second.goto(console.link)
    expect(second.get_by_role("heading")).to_have_text("This browser has not been let in")
    console.stop()
    expect(page.get_by_role("alert")).to_contain_text("no longer answers")


def test_a_callers_access(page, shop):
    expect(page.locator(".map .name")).to_have_text(list(yaml.safe_load(shop.policy_file.read_text())["resources"]))
    expect(page.locator(".map .arrow")).to_have_count(7)
    expect(card(page, "invoices")).to_contain_text("rows where tenant_id = 1, except deleted ones")
    expect(card(page, "invoices")).to_contain_text("customer_notes (this agent is never told)")
    weight = sum(len(json.dumps(tool, separators=(",", ":"))) for tool in shop.json("tools", *NORTH))
    expect(card(page, "Tools")).to_contain_text(f"{weight:,} bytes")
    field(page, "roles").press_sequentially("sales, support")
    expect(cells(page, "invoices").get_by_text("customer_notes")).to_be_visible()
    field(page, "tenant_id").fill("one")
    expect(field(page, "tenant_id")).to_have_attribute("aria-invalid", "true")
    page.locator(".map .box", has_text="products").click()
    expect(card(page, "products")).to_contain_text("all rows")


def test_two_callers_side_by_side(page):
    write(page, select("invoices", {"function": "count"}))
    show(page, "Compare")
    field(page, "tenant_id", "Against").fill("1")
    expect(card(page, "Side by side")).to_contain_text("Both callers have the same")
    field(page, "roles", "Against").fill("support")
    expect(cells(page, "Side by side")).to_have_text(["hidden", "select"])
    field(page, "tenant_id", "Against").fill("2")
    expect(cells(page, "Side by side").nth(1)).to_contain_text("tenant_id = 2")
    button(page, "Run the editor's plan as both").click()
    expect(cells(page, "The caller's rows")).to_have_text(["7"])
    expect(cells(page, "The other caller's rows")).to_have_text(["4"])


def test_a_variant_is_shown_and_run_as_its_caller_has_it(page, shop):
    support = {"caller": "roles", "operator": "contains", "value": "support"}
    with shop.editing() as policy:
        invoices = policy["resources"]["invoices"]
        invoices["columns"]["customer_notes"] = {
            "filterable": True,
            "variants": [{"when": support}, {"mask": "last_4"}],
        }
        invoices["computed"] = {"shout": {"term": {"function": "upper", "column": "customer_notes"}}}
    expect(card(page, "invoices")).to_contain_text("customer_notes, shout (this agent is never told)")
    field(page, "roles").fill("[]")
    expect(card(page, "invoices").get_by_role("row", name="customer_notes")).to_contain_text("****1234")
    write(page, select("invoices", "customer_notes", filters={"column": "customer_notes", "operator": "is_not_null"}))
    show(page, "Compare")
    field(page, "tenant_id", "Against").fill("1")
    field(page, "roles", "Against").fill("support")
    masked = [re.compile("Masked"), "select, filter", "select (Computed from masked values.)", "select"]
    expect(cells(page, "Side by side")).to_have_text(masked)
    button(page, "Run the editor's plan as both").click()
    expect(cells(page, "The caller's rows")).to_have_text(["****ies.", "****sit."])
    expect(cells(page, "The other caller's rows")).to_have_text(["Wants paper copies.", "Disputes the second visit."])


def test_masks_and_fixed_thresholds_are_named_and_completed(page, shop):
    with shop.editing() as policy:
        columns = policy["resources"]["invoices"]["columns"]
        columns["internal_margin"] = {"filterable": [">"], "filter_values": [0, 100]}
        columns["customer_notes"] = {"mask": "last_4"}
    for column, badges in {
        "internal_margin": ["filter (>)", "only with 0, 100"],
        "customer_notes": ["select", "masked: last_4"],
    }.items():
        expect(card(page, "invoices").get_by_role("row", name=column).locator(".badge")).to_have_text(badges)
    write(page, '{"resource": "invoices", "filters": {"column": "internal_margin", "operator": ">", "value": }}')
    for key in ("ArrowLeft", "ArrowLeft", "Control+Space"):
        page.keyboard.press(key)
    expect(page.locator(".cm-completionLabel")).to_have_text(["0", "100"])


def test_errors_are_marked_at_their_place_and_mended(page, shop):
    write(page, json.loads((shop.folder / "refused.json").read_text()) | {"sort": ["-oewd"], "limt": 5})
    expect(page.locator(".cm-lintRange-error")).to_have_text(['"totals"', '"Sent"', '"-oewd"', '"limt"'])
    editor(page).press("Control+Home")
    page.keyboard.press("F8")
    page.wait_for_function("() => getSelection().toString() === '\"totals\"'")
    for mended in ("limit", "total", "sent", "-owed"):
        button(page, f'Use "{mended}"').click()
    expect(card(page, "In plain words")).to_contain_text('rows where status is "sent"')
    expect(card(page, "In plain words")).to_contain_text("owed descending")
    expect(page.locator(".cm-lintRange-error")).to_have_count(0)
    expect(card(page, "SQL")).to_contain_text("tenant_id")
    assert not shop.audit_file.exists()


def test_completion_offers_what_this_caller_may_write(page):
    start = '{"resource": "invoices", '
    for text, offers in {
        '{"resource": "|"}': "customers invoices products",
        start + '"select": ["status", "cust|"]}': "customer.",
        start + '"select": [["coun|"]]}': "count count_distinct",
        start + '"select": [["sum", "|"]]}': "total customer. lines. tags.",
        start + '"select": [["sum", "total", {"as": "owed"}]], "sort": ["-ow|"]}': "owed",
        start + '"filters": [["total", ">", 1], ["status", "|"]]}': "= in",
        start + '"filters": ["or", ["status", "in", ["paid", |]]]}': "draft paid sent void",
        start + '"filters": ["lines", "|"]}': "all any none",
        start + '"filters": ["customer", "any", ["cou|"]]}': "country",
        start + '"select": [{"column": "cust|"}]}': "customer.",
        start + '"select": [{"column": "lines.product.|"}]}': "id name price type",
        start + '"select": [{"function": "|", "column": "total"}]}': "avg max min sum",
        start + '"select": [{"column": "total", "as": "owed"}], "sort": [{"column": "ow|"}]}': "owed",
        start + '"filters": {"operator": "|", "column": "status"}}': "= in",
        start + '"filters": {"column": "status", "operator": "in", "value": ["paid", |]}}': "draft paid sent void",
        start + '"filters": {"relation": "customer", "filters": {"column": "|"}}}': "country name invoices.",
        start + '"group_by": [{"column": "issued_at", "bucket": |}]}': "day month quarter year",
        start + '"sort": [{"dir|"}]}': "direction",
    }.items():
        write(page, text.replace("|", ""))
        for _ in text.split("|")[1]:
            page.keyboard.press("ArrowLeft")
        page.keyboard.press("Control+Space")
        expect(page.locator(".cm-completionLabel")).to_have_text(offers.split())
        page.keyboard.press("Escape")


def test_the_keyboard_alone_goes_from_a_resource_to_its_audit_record(page):
    keys = page.keyboard

    def tab_to(target):
        for _ in range(30):
            keys.press("Tab")
            if target.evaluate("element => element === document.activeElement"):
                return
        pytest.fail(f"Tab does not reach {target}")

    def pick(typed, label):
        keys.type(typed)
        expect(page.locator("[aria-selected] > .cm-completionLabel")).to_have_text(label)
        # The editor ignores a key that comes right after its list opens.
        page.wait_for_timeout(100)
        keys.press("Enter")

    tab_to(card(page, "Resources").get_by_role("button").first)
    keys.press("ArrowDown")
    tab_to(button(card(page, "customers"), "Start a plan"))
    keys.press("Enter")
    expect(editor(page)).to_be_focused()
    expect(editor(page)).to_contain_text('"resource": "customers"')
    keys.press("Control+a")
    keys.press("Delete")
    pick("{res", "resource")
    pick("inv", "invoices")
    pick(", sel", "select")
    pick("cus", "customer.")
    pick("cou", "country")
    expect(editor(page)).to_have_text('{"resource": "invoices", "select": ["customer.country"]}')
    keys.press("Control+Enter")
    expect(cells(page)).to_have_count(7)
    tab_to(page.get_by_role("group", name="Rows"))
    keys.press("Alt+3")
    keys.press("ArrowRight")
    tab_to(cells(page, "Requests").get_by_role("button"))
    keys.press("Enter")
    expect(card(page, "Record")).to_contain_text('"tool": "querygate console"')
    tab_to(button(page, "As a tool…"))
    keys.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("get_invoices:")
    keys.press("Escape")
    expect(button(page, "As a tool…")).to_be_focused()


def test_a_chart_appears_only_where_the_result_suits_one(page, shop):
    by_two = select("invoices", "status", "issued_at", {"function": "count"}) | {
        "group_by": [{"column": "status"}, {"column": "issued_at", "bucket": "month"}]
    }
    for plan, chart in [
        ((shop.folder / "plans/units_by_product_type.json").read_text(), "Bar chart of units by type"),
        (select("invoices", "status", "total"), None),
        (by_two, "Line chart of count by issued_at"),
        (select("invoices", "issued_at", "invoice_id"), None),
    ]:
        run(page, plan)
        expect(page.locator("canvas")).to_have_count(1 if chart else 0)
        if chart:
            expect(page.get_by_role("img", name=chart)).to_be_visible()
    field(page, "tenant_id").fill("2")
    expect(card(page, "Result")).to_contain_text("out of date")


def test_stop_ends_the_statement(page, shop):
    endless = shop.add_endless_view()
    with shop.editing() as policy:
        policy["limits"] = {"timeout_ms": 600_000}
    write(page, endless)
    expect(card(page, "In plain words")).to_contain_text("endless")
    with page.expect_request("**/api/run"):
        page.keyboard.press("Control+Enter")
    # A run that is stopped before it has left the browser has no record, so let two later polls come back first.
    for _ in range(2):
        page.wait_for_event("response")
    button(page, "Stop").click()
    expect(card(page, "Result")).to_contain_text("The run was stopped.")
    assert eventually(lambda: shop.audit_file.exists() and shop.records())
    assert shop.records()[0]["error"]["error"] == "cancelled"
    page.keyboard.press("Control+Enter")
    expect(card(page, "Result")).to_contain_text("Running")
    expect(card(page, "Result")).not_to_contain_text("stopped")


def test_markup_stays_text_in_rows_descriptions_errors_and_audit_records(page, shop):
    def stays_text(where):
        expect(where).to_contain_text(MARKUP)
        assert page.locator("#planted").count() == 0

    shop.execute(f"UPDATE customers SET name = '{MARKUP}' WHERE id = 3")
    with shop.editing() as policy:
        policy["resources"]["invoices"]["description"] = MARKUP
        policy["resources"]["invoices"]["columns"]["total"] |= {"description": MARKUP, "unit": MARKUP}
    stays_text(card(page, "invoices").locator(".note"))
    stays_text(card(page, "invoices").get_by_role("table"))
    run(page, (shop.folder / "plans/unpaid_by_customer.json").read_text())
    stays_text(cells(page).first)
    stays_text(page.locator("figcaption"))
    caller = json.dumps({"id": MARKUP, "tenant_id": 1})
    shop.query(select(MARKUP, "total"), "--caller", caller, "--prompt", MARKUP, status=1)
    show(page, "Audit")
    stays_text(cells(page, "Requests").nth(2))
    cells(page, "Requests").first.click()
    stays_text(page.locator("blockquote"))
    button(page, "Open in the editor").click()
    expect(field(page, "id")).to_have_value(MARKUP)
    expect(card(page, "Errors")).to_contain_text("<img id=planted")
    shop.policy_file.write_text(json.dumps({MARKUP: 1}))
    stays_text(page.get_by_role("alert"))


def test_a_policy_edit_and_its_errors_appear_by_themselves(page, shop):
    text = shop.policy_file.read_text()
    shop.policy_file.write_text(text.replace("sortable", "sortble", 1))
    expect(page.get_by_role("alert")).to_contain_text(re.compile(r'querygate.yaml:14:28.*Did you mean "sortable"'))
    run(page, select("invoices", "status"))
    shop.policy_file.write_text(text.replace("status: {", "status: {as: state, "))
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(button(page, 'Use "state"')).to_be_visible()
    expect(card(page, "Result")).to_contain_text("out of date")


def test_a_record_opens_with_its_own_caller_and_digits_and_is_copied_as_a_tool(page, shop):
    big = 2**53 + 1
    shop.execute(f"UPDATE invoices SET tenant_id = {big}, total = {big} WHERE id = 9")
    plan = select("invoices", "total", filters=where("total", "between", [big, big]))
    shop.query(plan, "--caller", json.dumps({"tenant_id": big}))
    show(page, "Audit")
    cells(page, "Requests").first.click()
    button(page, "Open in the editor").click()
    expect(field(page, "tenant_id")).to_have_value(str(big))
    expect(editor(page)).to_contain_text(f"[{big}, {big}]")
    page.keyboard.press("Control+Enter")
    expect(cells(page)).to_have_text([str(big)])
    button(page, "As a tool…").click()
    button(page.get_by_role("dialog"), "Copy").click()
    expect(button(page, "Copied")).to_be_visible()
    with shop.editing() as policy:
        policy["tools"] = yaml.safe_load(page.evaluate("navigator.clipboard.readText()"))
    rows = shop.json("call", "get_invoices", '{"total_from": 1000, "total_to": 2000}', *SOUTH)["rows"]
    assert rows == [{"total": 1250}]


def test_a_big_audit_file_and_a_big_policy_keep_the_page_small(page, shop):
    line = json.dumps({"stage": "executed", "request_id": "r", "prompt": "question %d.", "sql": "x" * 900}) + "\n"
    shop.audit_file.write_text("".join(line % number for number in range(20_000)))
    show(page, "Audit")
    prompts = card(page, "Requests").locator("bdi")
    expect(prompts).to_have_text([f"question {number}." for number in range(19_999, 19_949, -1)])
    button(page, "Older").click()
    expect(prompts).to_have_text([f"question {number}." for number in range(19_949, 19_899, -1)])
    page.get_by_label("Search the records").fill("question 3.")
    expect(prompts).to_have_text(["question 3."])

    with shop.editing() as policy:
        for n in range(500):
            relations = {"next": {"resource": f"r{(n + 1) % 500}", "match": {"id": "id"}}}
            policy["resources"][f"r{n}"] = {"table": "tags", "scope": "public", "relations": relations}
    show(page, "Access")
    page.get_by_label("Find a resource").fill("r499")
    card(page, "Resources").get_by_role("button").click()
    expect(card(page, "Map")).to_contain_text("nearest to r499")
    expect(page.locator(".map .box")).to_have_count(16)


def test_light_and_dark_and_the_picture_in_the_manual(page, shop):
    """QUERYGATE_WRITE_MANUAL=1 remakes docs/console.png."""
    run(page, (shop.folder / REVENUE).read_text())
    expect(cells(page)).to_have_text(["2026-01", "675", "2026-02", "207.5", "2026-03", "180"])
    expect(card(page, "In plain words")).to_contain_text("the sum of total as revenue")
    if os.environ.get("QUERYGATE_WRITE_MANUAL"):
        page.set_viewport_size({"width": 1280, "height": 900})
        button(page, "Format").click()
        page.keyboard.press("Control+Enter")
        page.mouse.click(640, 22)
        page.wait_for_timeout(1000)
        page.screenshot(path=cli.ROOT / "docs" / "console.png")
    expect(card(page, "Plan")).to_have_css("background-color", "rgb(255, 255, 255)")
    page.emulate_media(color_scheme="dark")
    expect(card(page, "Plan")).to_have_css("background-color", "rgb(22, 28, 34)")
    button(page, "Switch between light and dark").click()
    expect(card(page, "Plan")).to_have_css("background-color", "rgb(255, 255, 255)")
