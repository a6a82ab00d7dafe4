"""A large database and its policy: tables of 50 columns, shared among 20 teams, whose relations form cycles."""

TEAMS = 20
TYPES = {"label": "string", "amount": "decimal", "day": "date", "count": "integer"}
GRANTS = {
    "label": 'filterable: ["=", in], groupable: true',
    "amount": "aggregatable: [sum, avg], sortable: true",
    "day": "filterable: [between], groupable_by: [month, year]",
    "count": "open: true",
}
KEYS = ["id", "tenant_id", "next_id", "far_id"]
COLUMNS = {f"{kind}_{index}": kind for index, kind in zip(range(46), list(TYPES) * 12, strict=False)}
OWN_TENANT = '{column: tenant_id, operator: "=", value: {caller: tenant_id}}'

PLAN = {
    "resource": "table_0",
    "select": [{"column": "next.label_0"}, {"function": "sum", "column": "amount_1", "as": "total"}],
    "filters": {"column": "day_2", "operator": "between", "value": ["2026-01-01", "2026-06-30"]},
    "group_by": [{"column": "next.label_0"}],
    "sort": [{"column": "total", "direction": "desc"}],
}
MISTYPED = {
    "resource": PLAN | {"resource": "tabel_0"},
    "path": {"resource": "table_0", "select": [{"column": "next.far.previous.next.nxet.lable_44"}]},
}


def create_tables(database, size):
    columns = dict.fromkeys(KEYS, "integer") | {name: TYPES[kind] for name, kind in COLUMNS.items()}
    for index in range(size):
        database.create_table(f"table_{index}", columns, key="id")


def resource_text(index, size, named):
    team = f"{{caller: teams, operator: contains, value: team{index % TEAMS}}}"
    columns = [f"{name}: {{{f'grants: {kind}' if named else GRANTS[kind]}}}" for name, kind in COLUMNS.items()]
    relations = {
        "next": f"table_{(index + 1) % size}, match: {{next_id: id}}",
        "previous": f"table_{(index - 1) % size}, many: true, match: {{id: next_id}}",
        "far": f"table_{index * 7 % size}, match: {{far_id: id}}",
    }
    lines = [
        f"scope: {'own_tenant' if named else OWN_TENANT}",
        *([f"visible_when: {team}"] if index % 2 == 1 and index > 10 else []),
        "columns:",
        *(f"  {name}: {{}}" for name in KEYS[:-1]),
        f"  far_id: {{visible_when: {team}}}",
        *(f"  {column}" for column in columns),
        "measures: {total: {term: {function: sum, column: amount_1}}}",
        "relations:",
        *(f"  {name}: {{resource: {rest}}}" for name, rest in relations.items()),
    ]
    return f"  table_{index}:\n" + "".join(f"    {line}\n" for line in lines)


def write_policy(folder, url, size, named=True):
    """A main file, and one file for each team. Without `named`, every scope and grant is written out."""
    (folder / "teams").mkdir(parents=True)
    for team in range(TEAMS):
        resources = "".join(resource_text(index, size, named) for index in range(team, size, TEAMS))
        (folder / "teams" / f"team{team}.yaml").write_text(f"resources:\n{resources}")
    path = folder / "querygate.yaml"
    path.write_text(
        f"version: 1\nsource: {url}\ncaller: {{tenant_id: integer, teams: [string]}}\nlimits: {{relation_depth: 6}}\n"
        f"include: teams\nscopes:\n  own_tenant: {OWN_TENANT}\ngrants:\n"
        + "".join(f"  {kind}: {{{grants}}}\n" for kind, grants in GRANTS.items())
    )
    return path
