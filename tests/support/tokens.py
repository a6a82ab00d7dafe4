"""Counts tokens of o200k_base with the gpt-tokenizer package, which `scripts/setup node` installs."""

import json
import subprocess
from pathlib import Path

CLIENTS = Path(__file__).parents[1] / "clients"
COUNT = """
const { countTokens } = require("gpt-tokenizer/encoding/o200k_base");
const texts = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(texts.map((text) => countTokens(text, { disallowedSpecial: new Set() }))));
"""


def count_tokens(texts):
    command = ["node", "--input-type=commonjs", "-e", COUNT]
    return json.loads(subprocess.check_output(command, input=json.dumps(list(texts)), text=True, cwd=CLIENTS))
