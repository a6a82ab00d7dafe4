"""A folder of Parquet files as a source."""

import json
import os

import pytest

from support import cli, duckdb_file
from support.workloads import eventually, policy, resource, select, where

pytestmark = pytest.mark.duckdb

SALES = select("sales", "amount", sort=[{"column": "amount"}])


def write(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.parent / ".unfinished"
    with duckdb_file.connect() as connection:
        connection.execute(f"COPY ({rows}) TO '{unfinished}' (FORMAT parquet)")
    os.replace(unfinished, path)


def add_sale(lake, tenant, amount):
    write(lake / "sales" / f"tenant_id={tenant}" / "part.parquet", f"SELECT {amount} AS amount")


@pytest.fixture
def lake(tmp_path):
    write(tmp_path / "lake" / "regions.parquet", "SELECT 1 AS id, 'north' AS name")
    add_sale(tmp_path / "lake", 1, 10)
    add_sale(tmp_path / "lake", 7, 70)
    return tmp_path / "lake"


def load(driver, lake, kind="integer"):
    sales = resource("amount", scope=where("tenant_id", "=", {"caller": "tenant_id"}))
    resources = {"sales": sales, "regions": resource("name")}
    return driver.load(policy(f"duckdb:{lake}/", resources, caller={"tenant_id": kind}))


def amounts(driver, tenant):
    reply = driver.run(SALES, {"tenant_id": tenant})
    return reply.get("error") or [row["amount"] for row in reply["rows"]]


def test_init_drafts_files_and_partitioned_folders(lake, tmp_path):
    (lake / "_SUCCESS").touch()
    assert cli.run("init", "--open", "duckdb:lake/", cwd=tmp_path).returncode == 0
    assert cli.run("check", cwd=tmp_path).returncode == 0
    done = cli.run("query", "-", stdin=json.dumps(SALES), cwd=tmp_path)
    assert json.loads(done.stdout)["rows"] == [{"amount": 10}, {"amount": 70}]


@pytest.mark.parametrize(("kind", "tenants"), [("integer", [1, 7, 9]), ("string", ["1", "7", "x"])])
def test_a_scope_on_a_partition_opens_only_the_tenants_files(lake, driver, kind, tenants):
    add_sale(lake, tenants[2], 90)
    (lake / "sales" / f"tenant_id={tenants[2]}" / "part.parquet").write_text("no Parquet")
    assert load(driver, lake, kind) == {"ok": True}
    assert [amounts(driver, tenant) for tenant in tenants] == [[10], [70], "unavailable"]
    assert f"tenant_id={tenants[2]}/part.parquet" in driver.run(SALES, {"tenant_id": tenants[2]})["detail"]


def test_partitions_that_are_one_number_stay_apart(lake, driver):
    add_sale(lake, "007", 7007)
    assert load(driver, lake, "string") == {"ok": True}
    assert [amounts(driver, tenant) for tenant in ("7", "007")] == [[70], [7007]]


def test_such_a_partition_widens_no_running_scope(lake, driver):
    assert load(driver, lake) == {"ok": True}
    assert amounts(driver, 7) == [70]
    add_sale(lake, "007", 7007)
    assert amounts(driver, 7) in ("unavailable", "invalid_plan")


def test_new_and_replaced_files_are_read_at_once(lake, driver):
    assert load(driver, lake) == {"ok": True}
    assert [amounts(driver, tenant) for tenant in (7, 8)] == [[70], []]
    add_sale(lake, 7, 71)
    add_sale(lake, 8, 80)
    assert [amounts(driver, tenant) for tenant in (7, 8)] == [[71], [80]]


def test_a_broken_file_is_named_and_can_be_mended(lake, driver):
    whole = (lake / "regions.parquet").read_bytes()
    (lake / "regions.parquet").write_bytes(whole[:-9])
    assert "regions.parquet" in load(driver, lake)["detail"]
    (lake / "regions.parquet").write_bytes(whole)
    assert eventually(lambda: load(driver, lake) == {"ok": True})


def test_a_link_leads_nowhere(lake, driver, tmp_path):
    write(tmp_path / "outside.parquet", "SELECT 666 AS amount")
    (lake / "sales" / "tenant_id=7" / "more.parquet").symlink_to(tmp_path / "outside.parquet")
    assert load(driver, lake) == {"ok": True}
    assert amounts(driver, 7) == [70]


def test_a_files_name_is_no_pattern_and_no_sql(lake, driver):
    write(lake / "re*.parquet", "SELECT 'star' AS name")
    write(lake / 'it\'s "odd".parquet', "SELECT 'odd' AS name")
    resources = {"star": resource("name", table="re*"), "odd": resource("name", table='it\'s "odd"')}
    driver.load(policy(f"duckdb:{lake}/", resources), check=True)
    assert [driver.rows(select(name, "name")) for name in resources] == [[{"name": "star"}], [{"name": "odd"}]]
