"""A plan of a known shape is not compiled again, and gives what compiling it would."""

import pytest

from support.workloads import policy, resource, select, where

ROWS = [
    (1, 1, "new", 10, "2026-03-01 23:30:00", "ann"),
    (2, 1, "paid", 20, "2026-03-02 10:00:00", "zoë"),
    (3, 2, "paid", 30, "2026-04-02 10:00:00", "bo"),
    (4, 2, "new", 40, None, "ann"),
    *((key, 3, "new", None if key < 9 else key, None, "cy") for key in range(5, 14)),
]
OWN = where("tenant_id", "=", {"caller": "tenant_id"})
SHARED = where("tenant_id", "in", {"caller": "shared"})
ADMIN = {"caller": "roles", "operator": "contains", "value": "admin"}
CALLER = {"tenant_id": "integer", "shared": ["integer"], "roles": ["string"], "zone": "string", "week": "string"}
ANN, BO, CY = ({"tenant_id": tenant, "roles": [], "zone": "UTC", "week": "monday"} for tenant in (1, 2, 3))


class Orders:
    def __init__(self, database, driver):
        self.database, self.driver = database, driver
        columns = {"id": "integer", "tenant_id": "integer", "state": "string", "total": "integer"}
        database.create_table("orders", columns | {"placed": "datetime", "buyer": "string"}, ROWS, key="id")
        self.load()

    def load(self, scope=OWN, secret="a secret for tests only", **columns):
        listed = {"state": {"enum": ["new", "paid"]}, "total": {}} | columns
        resources = {"orders": resource("id", "placed", "buyer", listed, scope=scope)}
        settings = {"timezone": {"caller": "zone"}, "calendar": {"week_starts": {"caller": "week"}}}
        settings |= {"cursor_secret": secret} if secret else {}
        self.driver.load(policy(self.database.url, resources, caller=CALLER, **settings), check=True)

    def ids(self, plan, caller=ANN, **options):
        reply = self.driver.run(plan, caller, **options)
        return reply.get("error") or [next(iter(row.values())) for row in reply["rows"]]

    def prepare(self, plan, caller=ANN, **options):
        """The second request is recorded, and the third is the first hit."""
        before = self.hits
        found = [self.ids(plan, caller, **options) for _ in range(3)]
        assert self.hits == before + 1 and found[0] == found[2]
        return found[0]

    @property
    def hits(self):
        return self.driver.request("prepared")


@pytest.fixture
def orders(new_database, driver):
    return Orders(new_database("sqlite"), driver)


def finding(*condition):
    return select("orders", "id", **{"filters": where(*condition)} if condition else {})


def test_a_hit_takes_its_values_and_its_caller_from_the_request(database, driver):
    orders = Orders(database, driver)
    assert orders.prepare(finding("total", "between", [5, 15])) == [1]
    assert orders.ids(finding("total", "between", [15, 3500])) == [2]
    assert orders.ids(finding("total", "between", [15, 35]), BO) == [3]
    assert orders.hits == 3


def test_a_hit_checks_its_values(orders):
    orders.prepare(finding("state", "=", "new"))
    assert [orders.ids(finding("state", "=", state)) for state in ("paid", "lost")] == [[2], "invalid_query_plan"]
    assert orders.ids(finding("state", "=", "new"), ANN | {"tenant_id": "x"}) == "caller_incomplete"


def test_a_hit_checks_the_values_that_a_column_allows(orders):
    orders.load(total={"selectable": False, "filterable": [">"], "filter_values": [15]})
    assert orders.prepare(finding("total", ">", 15)) == [2]
    assert orders.ids(finding("total", ">", 16)) == "invalid_query_plan"


def test_a_hit_follows_the_callers_tests_and_lists(orders):
    orders.load(scope={"operator": "or", "conditions": [ADMIN, SHARED]})
    assert len(orders.prepare(finding(), ANN | {"roles": ["admin"]})) == len(ROWS)
    assert orders.ids(finding(), ANN | {"shared": [1]}) == [1, 2]
    assert orders.ids(finding(), ANN | {"shared": [1, 2]}) == [1, 2, 3, 4]
    assert orders.ids(finding(), ANN | {"shared": []}) == []


def test_a_hit_has_the_callers_view(orders):
    orders.load(total={"visible_when": ADMIN})
    orders.prepare(finding("total", ">", 15), ANN | {"roles": ["admin"]})
    assert orders.ids(finding("total", ">", 15)) == "invalid_query_plan"


def test_a_hit_has_the_requests_clock_zone_and_calendar(orders):
    today, week = finding("placed", "within", "today"), finding("placed", "within", "this_week")
    now = {"now": "2026-03-02T12:00:00Z"}
    assert orders.prepare(today, now="2026-03-01T12:00:00Z") == [1]
    assert orders.ids(today, **now) == orders.ids(week, **now) == [2]
    assert orders.hits == 3
    assert orders.ids(today, ANN | {"zone": "Europe/Berlin"}, **now) == [1, 2]
    assert orders.ids(week, ANN | {"week": "sunday"}, **now) == [1, 2]


def test_a_plan_that_shows_the_clock_is_not_prepared(orders):
    days = ["2026-03-01", "2026-03-02", "2026-03-03"]
    plan = select("orders", {"function": "today"}, limit=1)
    assert [orders.ids(plan, now=f"{day}T12:00:00Z")[0] for day in days] == days


def test_a_value_that_the_compiler_reads_is_pinned_and_stays_with_its_caller(orders):
    def plus(amount):
        return select("orders", {"function": "add", "args": [{"column": "total"}, {"value": amount}]})

    assert orders.prepare(plus(1)) == [11, 21]
    assert (orders.ids(plus(1), BO), orders.ids(plus(2)), orders.hits) == ([31, 41], [12, 22], 1)


def test_whether_two_values_are_equal_is_pinned(orders):
    def split(shown, grouped):
        one, other = (
            {"cases": [{"when": where("total", ">", at), "then": {"column": "state"}}]} for at in (shown, grouped)
        )
        return select("orders", one | {"as": "state_if_large"}, group_by=[other])

    assert len(orders.prepare(split(15, 15))) == 2
    assert orders.ids(split(15, 16)) == "invalid_query_plan"


def test_the_size_of_a_value_is_guarded(orders):
    def many(text):
        return finding("buyer", "in", [f"{text}{number}" for number in range(40)])

    orders.prepare(many("x"))
    assert (orders.ids(many("y")), orders.hits) == ([], 2)
    assert (orders.ids(many("y" * 100)), orders.hits) == ([], 2)


@pytest.mark.parametrize("engine", ["postgres"])
def test_a_value_that_needs_other_sql_gets_it(database, driver):
    orders = Orders(database, driver)
    assert orders.prepare(finding("buyer", "contains", "AN")) == [1]
    assert orders.ids(finding("buyer", "contains", "OË")) == [2]


@pytest.mark.parametrize("engine", ["duckdb"])
def test_a_value_with_as_many_parameters_and_other_sql_gets_it(database, driver):
    """A decimal is cast to a type that is just wide enough for it."""
    database.create_table("t", {"id": "integer", "n": "decimal(9, 2)"}, [(1, 1)], key="id")
    driver.load(policy(database.url, {"t": resource("id", "n")}), check=True)
    found = [driver.rows(select("t", "id", filters=where("n", "<", bound))) for bound in (1.5, 1.5, 1.5, 12.5)]
    assert found == [[{"id": 1}]] * 4


@pytest.mark.parametrize("engine", ["mysql"])
def test_a_text_that_its_column_cannot_hold_gets_other_sql(database, driver):
    database.create_table("t", {"id": "integer", "name": "varchar(9) CHARACTER SET latin1"}, [(1, "a")], key="id")
    driver.load(policy(database.url, {"t": resource("id", "name")}), check=True)
    found = [driver.rows(select("t", "id", filters=where("name", "=", name))) for name in "aaaж"]
    assert found == [[{"id": 1}]] * 3 + [[]]


@pytest.mark.parametrize("secret", ["a secret for tests only", None])
def test_later_pages_take_their_place_from_their_cursor(orders, secret):
    orders.load(secret=secret)
    plan, found = select("orders", "id", sort=[{"column": "total"}], limit=1), []
    while plan:
        page = orders.driver.run(plan, CY)
        found += [row["id"] for row in page["rows"]]
        last, plan = plan, "next_cursor" in page and plan | {"cursor": page["next_cursor"]}
    assert sorted(found) == list(range(5, 14))
    assert orders.hits >= 4 if secret else orders.hits == 0
    assert orders.ids(last, CY | {"id": "other"}) == "invalid_query_plan"


def test_the_row_cap_is_part_of_the_key(orders):
    assert orders.prepare(finding()) == [1, 2]
    assert orders.ids(finding(), max_rows=1) == [1]


def test_old_shapes_make_room_for_new_ones(orders):
    orders.prepare(finding())
    for number in range(60):
        wide = finding("buyer", "in", ["x" * 2000] * 12) | {"limit": number + 1}
        assert [orders.ids(wide) for _ in range(2)] == [[], []]
    assert (orders.ids(finding()), orders.hits) == ([1, 2], 1)
