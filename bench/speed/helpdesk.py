"""A help desk with skewed tenants, text and uuid keys, and the indexes that its queries need."""

from evaluation.databases import Database

TICKETS = 40_000
TABLES = """
CREATE TABLE people (id {uuid} PRIMARY KEY, tenant_id {text} NOT NULL, name {text} NOT NULL, team {text} NOT NULL);
CREATE TABLE projects (id {uuid} PRIMARY KEY, tenant_id {text} NOT NULL, name {text} NOT NULL);
CREATE TABLE members (project_id {uuid}, person_id {uuid}, PRIMARY KEY (person_id, project_id));
CREATE TABLE tickets (id bigint PRIMARY KEY, tenant_id {text} NOT NULL, project_id {uuid} NOT NULL, owner_id {uuid},
  code {text} NOT NULL, title {text} NOT NULL, status {text} NOT NULL, hours decimal(8, 2) NOT NULL, custom {json},
  opened_at {instant} NOT NULL, deleted_at {instant});
CREATE TABLE replies (id bigint PRIMARY KEY, tenant_id {text} NOT NULL, ticket_id bigint NOT NULL,
  author_id {uuid} NOT NULL, minutes integer NOT NULL, sent_at {instant} NOT NULL)"""
INDEXES = {
    "people": ["tenant_id"],
    "projects": ["tenant_id"],
    "members": ["project_id"],
    "tickets": [
        "tenant_id, opened_at, id",
        "tenant_id, status, opened_at",
        "tenant_id, code",
        "tenant_id, id",
        "project_id, opened_at",
        "owner_id, status",
    ],
    "replies": ["ticket_id", "tenant_id, sent_at", "author_id"],
}
POSTGRES_INDEXES = """CREATE EXTENSION pg_trgm; CREATE INDEX ON tickets USING gin (title gin_trgm_ops);
CREATE INDEX ON tickets ((custom ->> 'order'))"""
SPELLINGS = {
    "postgres": {"uuid": "uuid", "text": "text", "json": "jsonb", "instant": "timestamptz"},
    "mysql": {"uuid": "char(36)", "text": "varchar(80)", "json": "json", "instant": "datetime(6)"},
}
PROJECTS, PEOPLE = 1000, 2000


def uuid_of(kind: int, number: int) -> str:
    return f"{number:08}-0000-4000-8000-{kind:012}"


def fill(database: Database, tickets: int) -> None:
    """Of 100 tenants, the first has a tenth of all rows and the last a two-hundredth."""
    postgres = database.engine == "postgres"

    def uuid(kind: int, number: str) -> str:
        text = f"concat(lpad(concat({number}), 8, '0'), '{uuid_of(kind, 0)[8:]}')"
        return f"CAST({text} AS uuid)" if postgres else text

    def tenant(project: str) -> str:
        return f"concat('tenant-', floor(({project}) * ({project}) / {PROJECTS * PROJECTS // 100}))"

    def instant(count: int) -> str:
        seconds = f"floor(n * {2 * 365 * 86400 / count:.3f})"
        start = "TIMESTAMP '2024-01-01 00:00:00'"
        return f"{start} + {seconds} * INTERVAL '1 second'" if postgres else f"{start} + INTERVAL {seconds} SECOND"

    def insert(table: str, count: int, *values: str) -> None:
        places = range(len(str(count - 1)))
        number = " + ".join(f"d{place}.d * {10**place}" for place in places)
        numbers = f"SELECT {number} AS n FROM {', '.join(f'digits d{place}' for place in places)}"
        database.query(
            f"INSERT INTO {table} SELECT {', '.join(values)} FROM ({numbers}) n WHERE n < {count} ORDER BY n"
        )

    database.run_script(TABLES.format(**SPELLINGS[database.engine]) + "; CREATE TABLE digits (d decimal(12))")
    database.insert("digits", [[digit] for digit in range(10)])
    project, its_project = f"mod(n, {PROJECTS})", f"mod(floor(n / 2), {PROJECTS})"
    insert("people", PEOPLE, uuid(1, "n"), tenant(project), "concat('Person ', n)", "concat('team ', mod(n, 7))")
    insert("projects", PROJECTS, uuid(2, "n"), tenant("n"), "concat('Project ', n)")
    insert("members", 3 * PEOPLE, uuid(2, f"mod(floor(n / 3) + mod(n, 3), {PROJECTS})"), uuid(1, "floor(n / 3)"))
    custom = f"{'jsonb_build_object' if postgres else 'json_object'}('order', concat('PO-', n))"
    status = "CASE mod(n, 23) WHEN 0 THEN 'open' WHEN 1 THEN 'waiting' WHEN 2 THEN 'waiting' ELSE 'closed' END"
    texts = ["concat('T-', n)", "concat('Trouble with ', 'e', mod((n + 1) * 7919317513, 999999999989))", status]
    owner = f"CASE WHEN mod(n, 11) > 0 THEN {uuid(1, f'mod(n, {PEOPLE})')} END"
    deleted = f"CASE WHEN mod(n, 47) = 1 THEN {instant(tickets)} END"
    links = [tenant(project), uuid(2, project), owner]
    insert("tickets", tickets, "n", *links, *texts, "mod(n, 397) / 4.0", custom, instant(tickets), deleted)
    author = uuid(1, f"{its_project} + {PROJECTS} * mod(n, 2)")
    insert("replies", 2 * tickets, "n", tenant(its_project), "floor(n / 2)", author, "mod(n, 61)", instant(2 * tickets))
    for table, indexes in INDEXES.items():
        for number, columns in enumerate(indexes):
            database.query(f"CREATE INDEX {table}_{number} ON {table} ({columns})")
    if postgres:
        database.run_script(POSTGRES_INDEXES)
        database.query("VACUUM")
    database.analyze()
