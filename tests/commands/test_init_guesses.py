"""What `init` works out beyond the catalog: undeclared relations, memberships, and what a policy lacks."""

import pytest
import yaml

from support import cli

# As Rails writes it, with no foreign key.
SCHEMA = [
    "CREATE TABLE users (id integer PRIMARY KEY, name varchar(20), password_digest varchar(20))",
    "CREATE TABLE teams (id integer PRIMARY KEY, name varchar(20), owner_id integer)",
    "CREATE TABLE memberships (id integer PRIMARY KEY, user_id integer NOT NULL, team_id integer NOT NULL, "
    "role varchar(9))",
    "CREATE TABLE messages (id integer PRIMARY KEY, user_id integer NOT NULL, team_id integer NOT NULL, "
    "role varchar(9), body text)",
    "CREATE TABLE companies (id integer PRIMARY KEY, team_id integer NOT NULL, stripe_user_id integer)",
    "CREATE TABLE people (id integer PRIMARY KEY, employer_company_id integer NOT NULL, "
    "subject_id integer, subject_type varchar(9))",
    "CREATE TABLE drafts (id integer PRIMARY KEY, user_id integer NOT NULL, person_id integer)",
    "CREATE TABLE currencies (id integer PRIMARY KEY)",
    "INSERT INTO users VALUES (1, 'Ann', 'x'), (2, 'Bob', 'x'), (3, 'Cy', 'x')",
    "INSERT INTO teams VALUES (1, 'red', 1), (2, 'blue', 2), (3, 'green', 3)",
    "INSERT INTO memberships VALUES (1, 1, 1, 'admin'), (2, 1, 2, 'member'), (3, 2, 2, 'admin'), (4, 3, 3, 'admin')",
    "INSERT INTO messages VALUES (1, 1, 3, 'user', 'from before Ann left'), (2, 2, 2, 'user', 'hello')",
    "INSERT INTO companies VALUES (1, 1, 9001), (2, 2, 9002), (3, 3, 1)",
    "INSERT INTO people VALUES (1, 1, 1, 'Team'), (2, 3, 1, 'User')",
    "INSERT INTO currencies VALUES (1)",
]


@pytest.fixture
def app(engine, new_database):
    database = new_database(engine)
    database.execute(*SCHEMA)
    return database


def drafted(database, *options):
    done = cli.run("init", database.url, "-o", "-", *options)
    assert done.returncode == 0, done.stderr
    return done.stdout.replace("${QUERYGATE_DATABASE_URL}", database.url)


def test_relations_are_guessed_from_names_and_borne_out_by_rows(app):
    text = drafted(app)
    resources = yaml.safe_load(text)["resources"]
    parents = {
        name: [key for key, each in resource.get("relations", {}).items() if not each.get("many")]
        for name, resource in resources.items()
    }
    assert {name: parents[name] for name in ("teams", "companies", "people", "drafts")} == {
        "teams": [],
        "companies": ["team"],
        "people": ["employer_company"],
        "drafts": ["user", "person"],
    }
    assert all(line.endswith("# guessed") for line in text.splitlines() if "match:" in line)
    assert "match:" not in drafted(app, "--no-sample")


def test_a_scoped_draft_works_at_once_through_memberships(app, driver):
    app.execute("INSERT INTO drafts VALUES (1, 1, NULL), (2, 2, NULL)", "UPDATE drafts SET person_id = 99")
    text = drafted(app, "--scoped")
    driver.load(text, check=True)

    def seen_by(user):
        plans = {name: {"resource": name, "select": "id", "sort": "id"} for name in yaml.safe_load(text)["resources"]}
        return {
            name: [row["id"] for row in driver.request("run", plan=plan, caller={"user_id": user})["rows"]]
            for name, plan in plans.items()
        }

    assert seen_by(1) == {
        "users": [1],
        "teams": [1, 2],
        "memberships": [1, 2, 3],
        "messages": [2],
        "companies": [1, 2],
        "people": [1],
        "drafts": [1],
        "currencies": [],
    }
    assert seen_by(3) == {
        "users": [3],
        "teams": [3],
        "memberships": [4],
        "messages": [1],
        "companies": [3],
        "people": [2],
        "drafts": [],
        "currencies": [],
    }
    assert "password" not in text


def test_owners_and_members_in_good_standing_see_a_team(app, driver):
    app.execute(
        "ALTER TABLE teams ADD COLUMN user_id integer",
        "ALTER TABLE memberships ADD COLUMN status varchar(9)",
        "ALTER TABLE memberships ADD COLUMN revoked_on date",
        "UPDATE teams SET user_id = 2 WHERE id = 1",
        "UPDATE memberships SET status = CASE WHEN id = 2 THEN 'pending' ELSE 'active' END",
        "UPDATE memberships SET revoked_on = '2026-01-01' WHERE id = 4",
        "CREATE TABLE likes (id integer PRIMARY KEY, user_id integer NOT NULL, item_id integer, item_type varchar(9))",
    )
    text = drafted(app, "--scoped")
    driver.load(text, check=True)
    plan = {"resource": "teams", "select": "id", "sort": "id"}
    seen = [driver.request("run", plan=plan, caller={"user_id": user})["rows"] for user in (1, 2, 3)]
    assert seen == [[{"id": 1}], [{"id": 1}, {"id": 2}], []]
    assert yaml.safe_load(text)["resources"]["likes"]["scope"] == "none"


def test_a_table_that_only_looks_like_a_membership_is_not_taken_for_one(app):
    app.execute("DROP TABLE memberships")
    draft = yaml.safe_load(drafted(app))
    assert draft["caller"] == {"team_id": "integer"}
    assert draft["scopes"] == {"own_team": {"column": "team_id", "operator": "=", "value": {"caller": "team_id"}}}
    assert draft["resources"]["messages"]["scope"] == draft["resources"]["companies"]["scope"] == "own_team"


def test_update_prints_only_what_is_new_in_the_policys_own_terms(app, tmp_path, driver):
    app.execute("DROP TABLE memberships")
    text = drafted(app, "--scoped").replace("own_team", "mine").replace("      body:", "      # body:")
    text = text.replace("resource: companies", "resource: firms").replace(
        "\n  companies:\n", "\n  firms:\n    table: companies\n"
    )
    (tmp_path / "querygate.yaml").write_text(text)
    done = cli.run("init", "--update", "--scoped", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, "")

    app.execute(
        "ALTER TABLE messages ADD COLUMN is_deleted boolean",
        "CREATE TABLE deals (id integer PRIMARY KEY, team_id integer, company_id integer, api_token varchar(9))",
    )
    added = yaml.safe_load(cli.run("init", "--update", "--scoped", cwd=tmp_path).stdout)["resources"]
    assert added["messages"] == {"soft_delete": "is_deleted", "columns": {"is_deleted": {"type": "boolean"}}}
    assert list(added["firms"]["relations"]) == ["deals"]
    deals = added["deals"]
    assert (deals["scope"], list(deals["columns"]), deals["relations"]["company"]["resource"]) == (
        "mine",
        ["id", "team_id", "company_id"],
        "firms",
    )
    policy = yaml.safe_load(text)
    policy["resources"]["deals"] = deals
    driver.load(policy, check=True)
