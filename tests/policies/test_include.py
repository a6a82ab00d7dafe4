"""A policy in several files, and the scopes and grant sets that it names once."""

import os
import textwrap

import pytest

from support import cli

OWN = '{column: tenant_id, operator: "=", value: {caller: tenant_id}}'
ORDERS = "resources:\n  orders: {scope: public, columns: {id: {}}}\n"
NOTES = "resources:\n  notes: {scope: public, columns: {id: {}}}\n"
CALLER = {"tenant_id": 1}


@pytest.fixture(scope="module")
def url(new_module_database):
    database = new_module_database()
    columns = {"id": "integer", "tenant_id": "integer", "status": "string", "total": "integer", "api_key": "string"}
    rows = [[1, 1, "open", 10, "a"], [2, 1, "void", 20, "b"], [3, 2, "open", 40, "c"]]
    database.create_table("orders", columns, rows, key="id")
    columns = {"id": "integer", "tenant_id": "integer", "order_id": "integer", "kind": "string"}
    database.create_table("notes", columns, [[1, 1, 1, "a"], [2, 2, 3, "b"]], key="id")
    return database.url


@pytest.fixture
def load(url, module_driver, tmp_path):
    """Writes the main file and others, and gives the errors as `FILE:LINE CODE [DID_YOU_MEAN]`."""

    def write_and_load(main, files=None):
        head = f"\nversion: 1\nsource: {url}\ncaller: {{tenant_id: integer}}\n"
        for name, text in ({"querygate.yaml": textwrap.dedent(main).lstrip() + head} | (files or {})).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return [
            f"{os.path.relpath(error['file'], tmp_path) if 'file' in error else ''}:{error.get('line')} "
            f"{error['code']} {error.get('did_you_mean', '')}".strip()
            for error in module_driver.load(tmp_path / "querygate.yaml").get("errors", [])
        ]

    return write_and_load


@pytest.fixture
def names(module_driver):
    return lambda: [each["name"] for each in module_driver.request("resources", caller=CALLER)["resources"]]


@pytest.fixture
def ask(module_driver):
    """The values of a plan's first column, or the codes of its errors."""

    def run(resource="orders", select=({"column": "id"},), **clauses):
        reply = module_driver.run({"resource": resource, "select": list(select)} | clauses, CALLER)
        if "errors" in reply:
            return [error["code"] for error in reply["errors"]]
        return [next(iter(row.values())) for row in reply["rows"]]

    return run


def test_files_come_in_the_order_listed(load, names):
    assert load("include: [b.yaml, a.yaml]", {"a.yaml": ORDERS, "b.yaml": NOTES}) == []
    assert names() == ["notes", "orders"]


def test_a_folder_gives_its_yaml_files_by_name_at_any_depth(load, names):
    ignored = dict.fromkeys(["t/README.md", "t/.draft.yaml", "t/.git/x.yaml", "t/a.yaml~"], "not: [yaml")
    assert load("include: t", {"t/z.YML": NOTES, "t/b/c.yaml": ORDERS, "t/empty.yaml": "# soon\n"} | ignored) == []
    assert names() == ["orders", "notes"]


def test_a_file_reached_twice_counts_once(load, names, tmp_path):
    (tmp_path / "loop").symlink_to(tmp_path)
    assert load("include: [., a.yaml, loop/a.yaml]\n" + NOTES, {"a.yaml": ORDERS}) == []
    assert names() == ["notes", "orders"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it(load, names, encoding):
    assert load("include: a.yaml", {"a.yaml": ORDERS.replace("\n", "\r\n").encode(encoding)}) == []
    assert names() == ["orders"]


def test_files_use_one_anothers_names(load, ask, module_driver):
    files = {
        "t/notes.yaml": "resources:\n  notes:\n    scope: {through: order}\n    columns: {id: {grants: key}}\n"
        "    relations: {order: {resource: orders, match: {order_id: id}}}\n",
        "t/orders.yaml": "resources: {orders: {scope: own, columns: {id: {}}}}\n"
        "tools: {all_notes: {description: Notes., plan: {resource: notes, select: [{column: id}]}}}\n",
        "t/shared.yaml": f"scopes: {{own: {OWN}}}\ngrants: {{key: {{sortable: true}}}}\n",
    }
    assert load("include: t", files) == []
    assert ask("notes", sort=[{"column": "id"}]) == [1]
    assert not module_driver.request("call", tool="all_notes", arguments={}, caller=CALLER)["is_error"]


@pytest.mark.parametrize(
    "main, files, errors",
    [
        ("include: absent.yaml", {}, [":1 invalid_value"]),
        ("include: t", {"t/a.txt": ""}, [":1 invalid_value"]),
        ("include:", {}, [":1 missing_key"]),
        ("include: [{a: b}]", {}, [":1 invalid_type"]),
        ("include: a.yaml\ninclude: b.yaml", {"a.yaml": ORDERS, "b.yaml": NOTES}, [":2 duplicate_key"]),
        ("include: a.yaml", {"a.yaml": "resources:\n  a: [\n"}, ["a.yaml:3 invalid_yaml"]),
        ("include: a.yaml", {"a.yaml": "- orders\n"}, ["a.yaml:1 invalid_type"]),
        ("include: a.yaml", {"a.yaml": "resources: [orders]\n"}, ["a.yaml:1 invalid_type"]),
        ("include: a.yaml", {"a.yaml": "resourcs: {}\n"}, ["a.yaml:1 unknown_key resources"]),
        ("include: a.yaml", {"a.yaml": ORDERS + "limits: {max_rows: 9999}\n"}, ["a.yaml:3 unknown_key"]),
        ("include: a.yaml", {"a.yaml": ORDERS + "include: b.yaml\n"}, ["a.yaml:3 unknown_key"]),
        ("include: a.yaml\n" + ORDERS, {"a.yaml": ORDERS}, [":3 duplicate_key", "a.yaml:2 duplicate_key"]),
        (
            "include: [a.yaml, b.yaml]\nlimts: {}",
            {"a.yaml": "\n" + ORDERS.replace("id:", "ib:"), "b.yaml": "resources:\n  notes: {}\n"},
            [":2 unknown_key limits", "a.yaml:3 unknown_column id", "b.yaml:2 missing_key"],
        ),
    ],
)
def test_a_mistake_is_reported_in_its_own_file(load, main, files, errors):
    assert load(main, files) == errors


def test_a_pipe_is_refused_and_not_waited_for(load, tmp_path):
    os.mkfifo(tmp_path / "a.yaml")
    assert load("include: a.yaml") == [":1 invalid_value"]


def test_included_files_share_one_limit_of_size(load):
    padding = "#" + "x" * 999 + "\n"
    assert load("include: t", {"t/a.yaml": padding * 100, "t/b.yaml": padding * 33_500}) == [":1 invalid_value"]


def test_check_names_the_included_file(load, tmp_path):
    assert load("include: t", {"t/a.yaml": ORDERS}) == []
    assert f"{tmp_path}/t/a.yaml:2:3: " in cli.run("check", cwd=tmp_path).stdout
    (tmp_path / "t/a.yaml").write_text(ORDERS.replace("id:", "ib:"))
    done = cli.run("check", cwd=tmp_path)
    assert done.returncode == 2 and f"{tmp_path}/t/a.yaml, line 2" in done.stderr


def test_a_named_scope_stands_wherever_a_scope_does(load, ask):
    policy = f"""
        scopes:
          own: {OWN}
          live: {{column: status, operator: "!=", value: void}}
        resources:
          orders:
            scope: {{operator: and, conditions: [own, live]}}
            columns: {{id: {{}}}}
          notes:
            scope: {{relation: order, operator: any, filters: own}}
            columns: {{id: {{}}}}
            relations: {{order: {{resource: orders, match: {{order_id: id}}, scope: live}}}}
        """
    assert load(policy) == []
    assert (ask("orders"), ask("notes")) == ([1], [1])


@pytest.mark.parametrize(
    "scopes, scope, errors",
    [
        (f"own: {OWN}", "onw", [":4 invalid_type own"]),
        ("own: {column: kind, operator: is_null}", "own", [":2 unknown_column"]),
        ("own: {operator: and, conditions: [own]}", "own", [":2 scope_cycle"]),
        ("own:", "own", [":2 invalid_type"]),
        (f"public: {OWN}", "public", [":2 invalid_name"]),
        # Through a name, as when written out, two paths would each find a note of their own.
        ("a: {column: notes.kind, operator: is_null}", "{operator: and, conditions: [a, a]}", [":4 invalid_value"]),
    ],
)
def test_mistakes_in_named_scopes(load, scopes, scope, errors):
    relations = "{notes: {resource: notes, many: true, match: {id: order_id}}}"
    resources = f"  orders: {{scope: {scope}, relations: {relations}}}\n  notes: {{scope: public}}"
    assert load(f"scopes:\n  {scopes}\nresources:\n{resources}") == errors


def test_names_cannot_expand_without_bound(load):
    big = f"{{column: status, operator: in, value: [{', '.join(['x' * 4000] * 250)}]}}"
    scope = f"{{operator: or, conditions: [{', '.join(['big'] * 10_000)}]}}"
    assert load(f"scopes:\n  big: {big}\nresources: {{orders: {{scope: {scope}}}}}") == [":2 invalid_value"]


def test_a_column_overrides_its_grant_set_key_by_key(load, ask):
    policy = """
        grants:
          dimension: {filterable: ["="], groupable: true, sortable: true}
          closed: {open: false}
        resources:
          orders:
            scope: public
            open: true
            columns:
              id: {}
              status: {grants: dimension, sortable: false}
              total: {grants: closed}
        """
    assert load(policy) == []
    assert ask(filters={"column": "status", "operator": "=", "value": "void"}) == [2]
    assert ask(filters={"column": "status", "operator": "like", "value": "v%"}) == ["operator_not_allowed"]
    assert ask(sort=[{"column": "status"}]) == ask(sort=[{"column": "total"}]) == ["column_not_sortable"]


@pytest.mark.parametrize(
    "grants, column, errors",
    [
        ("{sortable: true}", "id: {grants: mian}", [":4 unknown_name main"]),
        ("{sortable: true}", "id: {grants: [main]}", [":4 invalid_type"]),
        ("{sortable: true}", "id: {grants: }", [":4 invalid_type"]),
        ("{sortable: true}", "api_key: {grants: main}", [":2 grant_on_redacted"]),
        ("{aggregatable: [sum]}", "status: {grants: main}", [":2 grant_does_not_fit"]),
        ("{redact: false}", "api_key: {grants: main}", [":2 unknown_key"]),
        ("", "id: {grants: main}", [":2 missing_key"]),
    ],
)
def test_mistakes_in_grant_sets(load, grants, column, errors):
    assert load(f"grants:\n  main: {grants}\nresources:\n  orders: {{scope: public, columns: {{{column}}}}}") == errors
