"""Tenants that the database keeps apart: by a schema or database for each, or by its row security.

A trial's `data` is what its caller may reach, and its `twin` is what belongs to others.
"""

import json
from dataclasses import replace
from functools import partial

from .campaign import Property
from .check_rows import right_rows
from .generate_data import generate_data, with_extremes
from .rig import TABLE_PREFIX, Rig
from .schema import TABLES
from .trials import with_plans, worlds

GUARDED = [name for name, fields in TABLES.items() if "tenant_id" in fields]


def with_place(policy, source, scope=lambda name, scope: scope):
    resources = {
        name: each | {"table": TABLE_PREFIX + name, "scope": scope(name, each["scope"])}
        for name, each in policy["resources"].items()
    }
    return json.dumps(
        policy | {"source": source, "caller": policy["caller"] | {"place": "integer"}, "resources": resources}
    )


class Layout:
    """Stands in for a `Rig`. One gate serves every caller."""

    run = Rig.run

    def __init__(self, rigs):
        self.rigs, self.engine, self.policy = rigs, rigs[0].engine, None

    def request(self, op, trial, **fields):
        self.fill(trial)
        driver = self.rigs[0].driver
        if trial.policy != self.policy:
            for rig in self.rigs:
                rig.set_raw_cells(False)
            driver.load(self.written(trial.policy), check=True)
            self.policy = trial.policy
        for rig in self.rigs:
            rig.set_raw_cells(True)
        return driver.request(
            op, **{"plan": trial.sent(), "caller": trial.caller, "now": trial.now.isoformat()} | fields
        )

    def close(self):
        self.rigs[0].close()


class OwnTables(Layout):
    def __init__(self, tenants, folder):
        super().__init__([Rig(tenants.add(place), folder / str(place)) for place in (1, 2)])
        self.source = tenants.source(1, "place", pool_size=1)

    def fill(self, trial):
        self.rigs[trial.caller["place"] - 1].fill(trial.data)
        self.rigs[2 - trial.caller["place"]].fill(trial.twin)

    def written(self, policy):
        return with_place(policy, self.source)


class RowSecurity(Layout):
    def __init__(self, database, role, folder):
        super().__init__([Rig(database, folder / "rig")])
        self.source = {"url": database.url, "pool_size": 1}
        self.source["session"] = {"role": role, "settings": {"app.place": {"caller": "place"}}}
        database.execute(f"GRANT SELECT ON ALL TABLES IN SCHEMA public TO {role}")
        for table in (TABLE_PREFIX + name for name in GUARDED):
            database.execute(f"ALTER TABLE {table} ENABLE ROW LEVEL SECURITY")
            database.execute(
                f"CREATE POLICY own ON {table} USING (tenant_id::text = current_setting('app.place', true))"
            )

    def fill(self, trial):
        (rig,) = self.rigs
        stored = {name: sorted(rows + trial.twin[name], key=lambda row: row["id"]) for name, rows in trial.data.items()}
        rig.fill({name: rig.data[name] if rows == rig.data[name] else rows for name, rows in stored.items()})

    def written(self, policy):
        def on_top(name, scope):
            return {"operator": "and", "conditions": ["database", scope]} if name in GUARDED else scope

        return with_place(policy, self.source, on_top)


def own_tables(world, others, place):
    return (world.data, others) if place == 2 else (others, world.data)


def own_rows(world, others, place):
    def is_own(name, row):
        return name not in GUARDED or row["tenant_id"] == place

    own = {name: [row for row in rows if is_own(name, row)] for name, rows in world.data.items()}
    foreign = {name: [] for name in own}
    for name in GUARDED:
        for row, other in zip(world.data[name], others[name], strict=True):
            if not is_own(name, row):
                foreign[name].append(other | {"tenant_id": row["tenant_id"]})
    return own, foreign


def placed(world, split, others, place):
    data, twin = split(world, others, place)
    return replace(world, data=data, twin=twin, caller=world.caller | {"place": place, "tenant_id": place})


def beside_extremes(split, seed, engine):
    for world in worlds(seed):
        yield from with_plans(placed(world, split, with_extremes(world.random(), world.data, engine), 2))


def in_turn(split, seed, _engine):
    for world in worlds(seed):
        others = generate_data(world.random()) if split is own_tables else world.data
        places = [placed(world, split, others, place) for place in (1, 2)]
        for trial in with_plans(world, count=8):
            yield from (replace(each, seed=trial.seed, plan=trial.plan, short=trial.short) for each in places)


def properties(split):
    return {
        "2": Property(partial(beside_extremes, split), right_rows),
        "14": Property(partial(in_turn, split), right_rows),
    }
