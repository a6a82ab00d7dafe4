"""The OpenAPI document is valid, and the server does what it says."""

import subprocess
import sys
from pathlib import Path

import pytest
from openapi_spec_validator import OpenAPIV31SpecValidator

from support.serving import ANN, shop_policy

SETTINGS = """
# Whether a plan is accepted depends on the policy and the caller, which a public document cannot say.
[checks.positive_data_acceptance]
expected-statuses = ["2xx", "304", "404", "422"]

# Names that exist, so that generated plans get past the 404.
[parameters]
"path.resource" = "invoices"
"path.tool" = "query_data"
"""


def test_the_document_is_public_valid_and_silent_about_the_policy(server):
    reply = server.get("/ai-query/openapi.json", by=None)
    OpenAPIV31SpecValidator(reply.json).validate()
    assert "invoices" not in reply.text and "payroll" not in reply.text


@pytest.mark.parametrize("examples", [10, pytest.param(50, marks=pytest.mark.slow)])
def test_schemathesis_passes(serve, shop, tmp_path, examples):
    server = serve(shop_policy(shop, exports={}))
    (tmp_path / "schemathesis.toml").write_text(SETTINGS)
    command = [Path(sys.executable).parent / "schemathesis", "run", f"{server.url}/ai-query/openapi.json"]
    command += ["--url", server.url, "--header", f"Authorization: Bearer {ANN}", "--checks", "all", "--seed", "1"]
    command += ["--max-examples", str(examples), "--suppress-health-check", "too_slow", "--no-color"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=900, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    assert {"executed", "rejected", "validated"} <= {record["stage"] for record in server.audit()}
