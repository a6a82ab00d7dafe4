"""`check`: load errors, risks, stored plans, columns that come and go, a caller's access, and what an edit widens."""

import json
import re

import pytest

from support import cli
from support.driver import policy_text
from support.invoices import NORTH, Invoices
from support.workloads import policy, resource, where

OWN_TENANT = where("tenant_id", "=", {"caller": "tenant_id"})
ADMIN = {"caller": "roles", "operator": "contains", "value": "admin"}
SUPPORT = ADMIN | {"value": "support"}
NAME_BY_ROLE = {"variants": [{"when": ADMIN, "open": True}, {"when": SUPPORT, "mask": "last_4"}]}
THRESHOLDS = {"filterable": [">", "<"], "filter_values": [0, 100]}
REMOVE = object()


@pytest.fixture
def shop(tmp_path):
    return Invoices(tmp_path)


def findings(output):
    """Each finding's code and subject."""
    return re.findall(r"^\S+:\d+:\d+: (\w+): (\S+): ", output, re.MULTILINE)


def edit(shop, path, value):
    with shop.editing() as part:
        *parents, last = path.split(".")
        for key in parents:
            part = part.setdefault(key, {})
        if value is REMOVE:
            del part[last]
        else:
            part[last] = value


def check(folder, settings, *options, status=0):
    (folder / "querygate.yaml").write_text(policy_text(settings))
    done = cli.run("check", *options, cwd=folder)
    assert done.returncode == status, done.stdout + done.stderr
    return done


def test_a_warning_has_its_place_and_fails_only_a_strict_check(shop):
    first, summary = shop.run("check").stdout.splitlines()
    assert first.startswith("querygate.yaml:23:7: filter_only: invoices.internal_margin: ")
    assert summary == "querygate.yaml fits the database: 6 resources, 0 named tools, 1 warning."
    shop.run("check", "--strict", status=1)
    edit(shop, "resources.invoices.columns.internal_margin", REMOVE)
    shop.run("check", "--strict")


def test_every_load_error_comes_with_its_place_and_a_suggestion(shop):
    text = shop.policy_file.read_text()
    shop.policy_file.write_text(text.replace("soft_delete", "soft_delet").replace("  country:", "  contry:"))
    heading, first, second = shop.run("check", status=2).stderr.splitlines()
    assert heading == "querygate: querygate.yaml has 2 errors."
    assert re.fullmatch(r'  line 12, column 5: .* Did you mean "soft_delete"\?', first)
    assert re.fullmatch(r'  line 35, column 7: .* Did you mean "country"\?', second)


@pytest.mark.parametrize(
    ("path", "value", "code", "subject"),
    [
        ("customers.scope", "public", "public_tenant_table", "customers"),
        ("invoice_lines.scope", "public", "public_child_table", "invoice_lines"),
        ("customers.scope", "none", "no_rows", "customers"),
        ("invoices.soft_delete", "issued_at", "no_rows", "invoices"),
        ("products.columns", REMOVE, "no_columns", "products"),
        ("invoices.soft_delete", REMOVE, "deleted_rows_visible", "invoices"),
        ("invoices.relations.lines.many", False, "to_one_not_unique", "invoices.lines"),
        ("invoices.relations.tags.many", False, "to_one_not_unique", "invoices.tags"),
        ("customers.columns.portal_token.redact", False, "secret_exposed", "customers.portal_token"),
        ("invoice_lines.columns.quantity.selectable", False, "aggregate_only", "invoice_lines.quantity"),
        ("invoices.columns.internal_margin.sortable", True, "order_only", "invoices.internal_margin"),
        ("customers.computed.org.term", {"column": "tenant_id"}, "reads_unlisted", "customers.org"),
    ],
)
def test_a_risk(shop, path, value, code, subject):
    edit(shop, "resources.invoices.columns.internal_margin.filterable", REMOVE)
    edit(shop, f"resources.{path}", value)
    assert findings(shop.run("check").stdout) == [(code, subject)]


def test_risks_of_masks_and_thresholds(new_database, tmp_path):
    database = new_database()
    columns = {"id": "integer", "email": "string", "pay": "integer", "profile": "json", "ssn_secret": "string"}
    database.create_table("people", columns, key="id")
    guessable = {"variants": [{"when": ADMIN, "selectable": False, "filterable": [">"]}, THRESHOLDS]}
    people = {
        "scope": "public",
        "columns": {
            "email": {"mask": "email"},
            "pay": guessable,
            "ssn_secret": {"redact": False, "mask": "last_4"},
            "phone": {"from": "profile", "path": ["phone"], "mask": "last_4"},
        },
    }
    settings = policy(database.url, {"people": people}, caller={"roles": ["string"]})
    assert findings(check(tmp_path, settings).stdout) == [("filter_only", "people.pay")]
    for roles, warned in [(["admin"], True), ([], False)]:
        access = check(tmp_path, settings, "--access", "--caller", json.dumps({"roles": roles})).stdout
        assert ("risk in people.pay" in access) == warned

    people["columns"] |= {"pay": THRESHOLDS, "profile": {}}
    people["relations"] = {"namesakes": {"resource": "people", "many": True, "match": {"email": "email"}}}
    settings["resources"]["directory"] = resource("email", table="people")
    assert findings(check(tmp_path, settings).stdout) == [
        ("shown_elsewhere", "people.email"),
        ("shown_elsewhere", "people.phone"),
        ("whole_json", "people.profile"),
        ("relation_hidden", "people.namesakes"),
    ]


def test_risks_that_come_from_the_catalog(database, tmp_path):
    database.create_table("teams", {"id": "integer", "tenant_id": "integer", "code": "integer"}, key="id")
    database.execute("CREATE VIEW codes AS SELECT code FROM teams")
    relations = {
        "by_id": {"resource": "teams", "match": {"code": "id"}},
        "by_code": {"resource": "teams", "match": {"code": "code"}},
    }
    settings = policy(database.url, {"teams": resource("id"), "codes": resource("code", relations=relations)})
    assert findings(check(tmp_path, settings).stdout) == [
        ("public_tenant_table", "teams"),
        ("no_key", "codes"),
        ("to_one_not_unique", "codes.by_code"),
    ]
    settings |= {"caller": {"tenant_id": "integer"}, "limits": {"max_cost": 1000}}
    settings["resources"]["teams"]["scope"] = OWN_TENANT
    code = "cost_estimate" if database.server else "no_cost_estimate"
    assert f"querygate.yaml: {code}: " in check(tmp_path, settings).stdout


def test_columns_that_appear_and_leave(database, tmp_path):
    database.create_table("items", {"id": "integer", "name": "string", "cost": "integer"}, key="id")
    database.create_table("others", {"id": "integer"}, key="id")
    settings = policy(database.url, {"items": resource("id", "name")})
    snapshot = ("--snapshot", "columns.json")
    check(tmp_path, settings, *snapshot, "--update-snapshot")
    recorded = json.loads((tmp_path / "columns.json").read_text())
    assert recorded == {"version": 1, "columns": {"items": ["cost", "id", "name"]}}
    assert "0 changes since columns.json." in check(tmp_path, settings, *snapshot).stdout

    database.execute("ALTER TABLE items ADD COLUMN weight integer", "ALTER TABLE items DROP COLUMN cost")
    unlisted = re.findall("^unlisted: (.*)", check(tmp_path, settings, "--unlisted").stdout, re.MULTILINE)
    assert unlisted == ["items: weight", "others: the whole table"]
    settings["resources"]["others"] = resource("id")
    assert findings(check(tmp_path, settings, *snapshot, status=1).stdout) == [
        ("column_appeared", "items.weight"),
        ("column_left", "items.cost"),
        ("not_in_snapshot", "others"),
    ]
    check(tmp_path, settings, *snapshot, "--update-snapshot")
    check(tmp_path, settings, *snapshot)

    database.execute("ALTER TABLE items RENAME COLUMN name TO names", "DROP TABLE others")
    errors = check(tmp_path, settings, status=2).stderr
    assert 'no column "name". Did you mean "names"?' in errors and 'no table or view "others"' in errors


@pytest.mark.parametrize("file", ["querygate.yaml", "refused.json", "invoices.db"])
def test_an_update_replaces_nothing_but_a_snapshot(shop, file):
    before = (shop.folder / file).read_bytes()
    assert "not a snapshot" in shop.run("check", "--snapshot", file, "--update-snapshot", status=2).stderr
    assert (shop.folder / file).read_bytes() == before


@pytest.mark.parametrize(
    "options",
    [
        ["--snapshot", "absent"],
        ["--snapshot", "absent/x", "--update-snapshot"],
        ["--plans", "absent"],
        ["--against", "absent"],
    ],
)
def test_a_missing_file_is_no_pass(shop, options):
    assert "No such file" in shop.run("check", *options, status=2).stderr


def test_stored_plans_that_an_edit_breaks(shop):
    assert "0 of 3 plans refused." in shop.run("check", "--plans", "plans").stdout
    edit(shop, "resources.invoices.columns.total.aggregatable", ["avg"])
    output = shop.run("check", "--plans", "plans", status=1).stdout
    broken = re.findall(r"^plans/(\S+): broken_plan", output, re.MULTILINE)
    assert broken == ["revenue_by_month.json", "unpaid_by_customer.json"]
    assert "select.1.0" in output


def test_stored_plans_for_one_caller(shop):
    (shop.folder / "plans" / "notes.json").write_text(
        '{"resource": "invoices", "select": [{"column": "customer_notes"}]}'
    )
    shop.run("check", "--plans", "plans")
    assert "1 of 4 plans refused." in shop.run("check", "--plans", "plans", *NORTH, status=1).stdout


def test_access_in_plain_words(shop):
    lines = shop.run("check", "--access", *NORTH).stdout.splitlines()
    assert {
        "  rows: where tenant_id = 1, except deleted ones",
        "  status: select, filter (= in), group",
        "  internal_margin: filter (> <), but not select",
        "  hidden: customer_notes",
        "invoice_lines (through relations only)",
        "  rows: where its invoice is a visible row of invoices (where tenant_id = 1)",
    } <= set(lines)
    assert any(line.startswith("  risk in invoices.internal_margin") for line in lines)


@pytest.mark.parametrize(
    ("roles", "line"),
    [
        (["admin"], "  name: select, filter, sort, group, aggregate, compute"),
        (["support"], "  name: select, under the mask last_4"),
        ([], "  hidden: name"),
    ],
)
def test_access_shows_the_callers_variant(shop, roles, line):
    edit(shop, "resources.customers.columns.name", NAME_BY_ROLE)
    edit(shop, "resources.invoices.columns.internal_margin", THRESHOLDS)
    lines = shop.run("check", "--access", "--caller", json.dumps({"tenant_id": 1, "roles": roles})).stdout.splitlines()
    assert {line, "  internal_margin: filter (> <) only with [0,100], but not select"} <= set(lines)


@pytest.mark.parametrize(("role", "origin"), [("admin", ""), ("support", ", computed from masked values")])
def test_access_says_what_is_computed_from_masked_values(shop, role, origin):
    edit(shop, "resources.customers.columns.name", NAME_BY_ROLE)
    edit(shop, "resources.customers.computed", {"loud": {"term": {"function": "upper", "column": "name"}}})
    edit(shop, "resources.customers.measures", {"last": {"term": {"function": "max", "column": "name"}}})
    lines = shop.run("check", "--access", "--caller", json.dumps({"tenant_id": 1, "roles": [role]})).stdout.splitlines()
    assert {f"  loud: select{origin}", f"  last: measure{origin}"} <= set(lines)


@pytest.mark.parametrize(
    ("caller", "rows"),
    [
        ({"roles": ["admin"]}, "all"),
        ({"roles": [], "tenant_id": 2}, "where tenant_id = 2"),
        (
            {"roles": []},
            "where tenant_id = the caller's tenant_id (it is missing or mistyped, so requests are refused)",
        ),
    ],
)
def test_access_settles_tests_of_the_caller(shop, caller, rows):
    edit(shop, "resources.customers.scope", {"operator": "or", "conditions": [ADMIN, OWN_TENANT]})
    assert f"\ncustomers\n  rows: {rows}\n" in shop.run("check", "--access", "--caller", json.dumps(caller)).stdout


@pytest.mark.parametrize(
    ("path", "value", "widening"),
    [
        ("resources.customers.scope", "public", "Now: all"),
        ("resources.customers.scope", {"operator": "or", "conditions": [ADMIN, OWN_TENANT]}, "admin"),
        ("resources.customers.scope.operator", "!=", "!="),
        ("resources.invoices.scope", "public", "invoice_lines: Rows"),
        ("resources.invoices.soft_delete", REMOVE, "Deleted rows"),
        ("resources.invoices.open", True, "open to joins"),
        ("resources.tags.root", True, "start from it"),
        ("resources.tenants", resource("name"), "A new resource"),
        ("resources.customers.columns.tenant_id", {}, "A new column"),
        ("resources.invoices.columns.internal_margin.selectable", True, "New grants: select"),
        ("resources.invoices.columns.customer_notes", {}, "Callers before"),
        ("resources.customers.relations.invoices.with_deleted", True, "deleted rows"),
        ("resources.customers.relations.invoices.match", {"id": "id"}, "changed relation"),
        ("limits.max_rows", 5000, "rose from 1000 to 5000"),
        ("audit", REMOVE, "no longer audited"),
    ],
)
def test_an_edit_that_widens(shop, path, value, widening):
    (shop.folder / "plans" / "old.yaml").write_text(shop.policy_file.read_text())
    edit(shop, path, value)
    output = shop.run("check", "--against", "plans/old.yaml", status=1).stdout
    assert re.search(f"widened: .*{widening}", output), output


def test_unlisting_a_masked_column_widens_the_terms_over_it(shop):
    edit(shop, "resources.customers.computed", {"shout": {"term": {"function": "upper", "column": "name"}}})
    edit(shop, "resources.customers.columns.name", {"mask": "last_4"})
    old = shop.policy_file.read_text()
    with shop.editing() as policy:
        del policy["resources"]["customers"]["columns"]["name"]
        policy.pop("tools", None)
    output = shop.run("check", "--against", "-", stdin=old, status=1).stdout
    assert "widened: customers.shout: It now reads customers.name whole" in output


def by_role(*variants):
    return {"variants": list(variants)}


READS, MASKED = NAME_BY_ROLE["variants"]


@pytest.mark.parametrize(
    ("before", "after", "widening"),
    [
        ({"mask": "email"}, {}, "no longer has the mask email"),
        ({"mask": "email"}, {"mask": "last_4"}, "no longer has the mask email"),
        ({}, {"mask": "email"}, None),
        (THRESHOLDS, THRESHOLDS | {"filter_values": [0, 50]}, r'New filter values: \["50"\]'),
        (THRESHOLDS, {"selectable": False, "filterable": [">"]}, "any value"),
        (THRESHOLDS, THRESHOLDS | {"filter_values": [100]}, None),
        (NAME_BY_ROLE, NAME_BY_ROLE, None),
        (NAME_BY_ROLE, by_role(READS), None),
        (NAME_BY_ROLE, by_role(READS | {"mask": "email"}, MASKED), None),
        ({"open": True}, NAME_BY_ROLE, None),
        (NAME_BY_ROLE, by_role(READS, {"when": SUPPORT}), "support.*now get: select"),
        (NAME_BY_ROLE, by_role(READS, MASKED, {"mask": "last_4"}), "now get: select, under the mask last_4"),
        (by_role(MASKED, READS), NAME_BY_ROLE, "admin.*now get: select, filter"),
        (NAME_BY_ROLE, {"mask": "last_4"}, "Callers: all"),
    ],
)
def test_an_edit_of_masks_thresholds_or_variants(shop, before, after, widening):
    edit(shop, "resources.customers.columns.name", before)
    old = shop.policy_file.read_text()
    edit(shop, "resources.customers.columns.name", after)
    output = shop.run("check", "--against", "-", stdin=old, status=1 if widening else 0).stdout
    assert re.search(f"widened: customers.name: .*{widening}" if widening else "0 widenings", output), output


def test_edits_that_only_narrow(shop):
    old = shop.policy_file.read_text()
    edit(
        shop, "resources.invoices.scope", {"operator": "and", "conditions": [where("status", "=", "paid"), OWN_TENANT]}
    )
    edit(shop, "resources.invoices.columns.total.aggregatable", ["sum"])
    edit(shop, "resources.invoices.relations.tags", REMOVE)
    edit(shop, "resources.products.visible_when", ADMIN)
    edit(shop, "resources.products.description", "Things for sale.")
    edit(shop, "limits.max_rows", 10)
    assert "0 widenings" in shop.run("check", "--against", "-", stdin=old).stdout


def test_an_edit_in_an_included_file_is_never_missed(shop):
    for folder, scope in [(shop.folder, where("id", ">", 0)), (shop.folder / "plans", OWN_TENANT)]:
        settings = policy("sqlite:invoices.db", {"customers": resource("name", scope="own")}, include="scopes.yaml")
        (folder / "querygate.yaml").write_text(policy_text(settings | {"caller": {"tenant_id": "integer"}}))
        (folder / "scopes.yaml").write_text(policy_text({"scopes": {"own": scope}}))
    assert "Now: where id > 0" in shop.run("check", "--against", "plans/querygate.yaml", status=1).stdout
    old = shop.policy_file.read_text()
    assert "Both policies include" in shop.run("check", "--against", "-", stdin=old, status=2).stderr


def test_an_audit_file_that_cannot_be_written_is_a_warning(new_database, tmp_path):
    database = new_database()
    database.create_table("t", {"id": "integer"}, key="id")
    for file, warned in [("audit.jsonl", False), ("absent/audit.jsonl", True)]:
        done = check(tmp_path, policy(database.url, {"t": resource("id")}, audit={"file": file}))
        assert ("audit_not_writable" in done.stdout) == warned
    assert not (tmp_path / "audit.jsonl").exists()
