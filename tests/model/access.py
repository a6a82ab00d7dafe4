"""Which rows a caller may read: scopes, soft deletes and relations."""

from zoneinfo import ZoneInfo

from .clock import Clock
from .operators import holds
from .values import connect, quantify
from .view import caller_passes


class Access:
    def __init__(self, policy, data, caller, now):
        self.resources = policy["resources"]
        self.data = data
        self.caller = caller
        zone = policy.get("timezone", "UTC")
        self.clock = Clock(now, ZoneInfo(caller[zone["caller"]] if isinstance(zone, dict) else zone))
        self._rows = {}
        self._indexes = {}
        self._related = {}

    def rows(self, name, scoped=True, with_deleted=False):
        key = (name, scoped, with_deleted)
        if key not in self._rows:
            resource = self.resources[name]
            deleted_at = None if with_deleted else resource.get("soft_delete")
            self._rows[key] = [
                row
                for row in self.data[resource.get("table", name)]
                if row.get(deleted_at) is None and (not scoped or self.admits(resource["scope"], name, row))
            ]
        return self._rows[key]

    def having(self, values, name, scoped, with_deleted):
        """The rows whose columns equal `values`. A null equals nothing."""
        key = (name, scoped, with_deleted, *values)
        if key not in self._indexes:
            index = {}
            for row in self.rows(name, scoped, with_deleted):
                index.setdefault(tuple(row[column] for column in values), []).append(row)
            self._indexes[key] = index
        return [] if None in values.values() else self._indexes[key].get(tuple(values.values()), [])

    def related(self, name, row, relation_name, scoped=True):
        """The (link, target) pairs that a relation reaches from a row. Only many-to-many has links."""
        key = (id(row), name, relation_name, scoped)
        if key not in self._related:
            # The row is kept, so that no other can take its identity.
            self._related[key] = (self._follow(name, row, relation_name, scoped), row)
        return self._related[key][0]

    def _follow(self, name, row, relation_name, scoped):
        relation = self.resources[name]["relations"][relation_name]
        if row is None or not self.admits(relation.get("when", "public"), name, row):
            return []

        def hop(source, spec, match):
            values = {other: source[own] for own, other in match.items()}
            targets = self.having(values, spec["resource"], scoped, spec.get("with_deleted", False))
            return [row for row in targets if self.admits(spec.get("scope", "public"), spec["resource"], row)]

        if via := relation.get("via"):
            return [(link, target) for link in hop(row, via, via["from"]) for target in hop(link, relation, via["to"])]
        return [(None, target) for target in hop(row, relation, relation["match"])]

    def reached(self, name, row, path, scoped=True):
        """The resource at the end of a list of relations, and its rows that this row leads to."""
        rows = [row]
        for step in path:
            rows = [target for each in rows for _, target in self.related(name, each, step, scoped)]
            name = self.resources[name]["relations"][step]["resource"]
        return name, rows

    def admits(self, rule, name, row):
        if isinstance(rule, str):
            return rule == "public"
        if "conditions" in rule:
            return connect(rule["operator"], [self.admits(part, name, row) for part in rule["conditions"]])
        if "caller" in rule:
            return caller_passes(rule, self.caller)
        if "through" in rule:
            return bool(self.related(name, row, rule["through"]))
        if "relation" in rule:
            target, rows = self.reached(name, row, rule["relation"].split("."), scoped=False)
            return quantify(rule["operator"], [self.admits(rule.get("filters", "public"), target, r) for r in rows])
        path, _, column = rule["column"].rpartition(".")
        if path:
            return self.admits({"relation": path, "operator": "any", "filters": {**rule, "column": column}}, name, row)
        return holds(rule["operator"], row[column], self._filled(rule.get("value")), self.clock, bytewise=True)

    def _filled(self, value):
        if isinstance(value, list):
            return [self._filled(item) for item in value]
        return self.caller[value["caller"]] if isinstance(value, dict) else value
