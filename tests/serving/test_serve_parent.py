"""`serve --for-parent`, and the npm package's client, which starts it."""

import base64
import contextlib
import json
import os
import subprocess
import urllib.error
import urllib.request

import pytest

from support import cli
from support.serving import ANN, IDS, IDS_OF, fill_shop, read_lines, shop_policy, write_policy
from support.workloads import PATIENCE, add_items, add_slow

pytestmark = pytest.mark.concurrent

KEY = "a-key-that-only-the-parent-and-this-test-know"


@pytest.fixture
def policy_file(new_database, tmp_path):
    database = fill_shop(new_database("sqlite"))
    database.create_table("many", {"id": "integer"}, [(id,) for id in range(3000)], key="id")
    policy = shop_policy(database, exports={"max_rows": 2500, "folder": "exported"})
    policy["resources"]["many"] = {"scope": "public", "columns": {"id": {}}}
    policy["resources"] |= add_items(database) | add_slow(database)
    return write_policy(tmp_path, policy)


@contextlib.contextmanager
def child(policy_file):
    command = [cli.BINARY, "serve", "--for-parent", "--listen", "127.0.0.1:0", "-p", policy_file]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        print(KEY, file=process.stdin, flush=True)
        yield json.loads(process.stderr.readline())["url"]
        process.stdin.close()
        assert process.wait(5 * PATIENCE) == 0


def ask(url, credential):
    body = json.dumps(IDS | {"resource": "invoices"}).encode()
    request = urllib.request.Request(f"{url}/ai-query/query", body, {"Authorization": f"Bearer {credential}"})
    try:
        return json.load(urllib.request.urlopen(request))["rows"]
    except urllib.error.HTTPError as error:
        return error.code


def test_only_the_parents_key_names_a_caller_and_the_server_ends_with_its_input(policy_file):
    south = base64.urlsafe_b64encode(b'{"tenant_id": 2}').decode()
    with child(policy_file) as url:
        assert ask(url, f"{KEY}.{south}") == IDS_OF[2]
        strangers = [f"{KEY}x.{south}", f".{south}", south, KEY, f"{KEY}.W10", ANN]
        assert [ask(url, credential) for credential in strangers] == [401] * len(strangers)


@pytest.mark.parametrize(
    ("key", "address", "words"), [("short", "127.0.0.1:0", "32 bytes"), (KEY, "0.0.0.0:0", "loopback")]
)
def test_a_parent_needs_a_long_key_and_loopback(policy_file, key, address, words):
    done = cli.run("serve", "--for-parent", "--listen", address, "-p", policy_file, stdin=f"{key}\n")
    assert done.returncode == 2 and words in done.stderr


def test_a_plan_that_names_its_own_resource_gets_only_those_on_offer(serve, shop):
    server = serve(shop_policy(shop, toolset={"style": "none"}))
    assert server.post("/ai-query/query", IDS | {"resource": "invoices"}).refusal == (422, "invalid_query_plan")


def test_the_npm_client_runs_pages_exports_aborts_and_outlives_its_child(policy_file, node):
    program = cli.ROOT / "tests/clients/package_client.js"
    settings = os.environ | {"QUERYGATE_PROGRAM": str(cli.BINARY)}
    done = subprocess.run(
        [node, program, policy_file], env=settings, capture_output=True, text=True, timeout=120, start_new_session=True
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == [[row["id"] for row in IDS_OF[tenant]] for tenant in (1, 2)]
    records = read_lines(policy_file.parent / "audit.jsonl")
    assert records[-1]["error"]["error"] == "cancelled" and records[-1]["caller"] == {"id": "zoë", "tenant_id": 1}
