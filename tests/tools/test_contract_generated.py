"""Generated plans that the gate accepts fit the standalone JSON Schema, under an independent validator."""

import itertools
import json
import re

import jsonschema

from model.rig import Rig
from model.trials import with_plans, worlds


def test_accepted_plans_fit_the_schema_of_their_resource(new_database, tmp_path):
    rig, checked = Rig(new_database(), tmp_path / "rig"), 0
    try:
        for world in itertools.islice(worlds("schemas"), 8):
            roots = [each["name"] for each in rig.request("resources", world)["resources"]]
            schemas = {name: rig.request("contract", world, resource=name)["schema"] for name in roots}
            for trial in with_plans(world):
                # The root may be a step, or absent. The first resource that the plan names then stands for it.
                named = [trial.plan.get("resource"), *re.findall(r'"resource": "(\w+)"', json.dumps(trial.plan))]
                if "error" not in rig.request("explain", trial):
                    validator = jsonschema.Draft202012Validator(next(schemas[name] for name in named if name in roots))
                    assert validator.is_valid(trial.plan), f"{trial.seed}: {json.dumps(trial.plan)}"
                    checked += 1
    finally:
        rig.close()
    assert checked > 100
