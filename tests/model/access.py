"""Which rows a caller may read: scopes, soft deletes and relations."""

from zoneinfo import ZoneInfo

from .clock import Clock
from .operators import holds
from .values import Doubtful, connect, plain, quantify
from .view import caller_passes


class Access:
    def __init__(self, policy, data, caller, now):
        self.resources = policy["resources"]
        self.data = data
        self.caller = caller

        def setting(value):
            return caller[value["caller"]] if isinstance(value, dict) else value

        calendar = {key: setting(value) for key, value in policy.get("calendar", {}).items()}
        self.clock = Clock(now, ZoneInfo(setting(policy.get("timezone", "UTC"))), **calendar)
        self._rows = {}
        self._indexes = {}
        self._related = {}
        self._verdicts = {}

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

    def related(self, name, row, relation_name, scoped=True, helps=True):
        """The (link, target) pairs that a relation reaches from a row. Only many-to-many has links.

        `helps` is whether a pair that is found could show more. If not, a pair that is in doubt counts.
        """
        key = (id(row), name, relation_name, scoped, helps)
        if key not in self._related:
            # The row is kept, so that no other can take its identity.
            self._related[key] = (self._follow(name, row, relation_name, scoped, helps), row)
        return self._related[key][0]

    def _follow(self, name, row, relation_name, scoped, helps):
        relation = self.resources[name]["relations"][relation_name]
        if row is None or not self.admits(relation.get("when", "public"), name, row, helps):
            return []

        def hop(source, spec, match):
            values, target = {other: plain(source[own]) for own, other in match.items()}, spec["resource"]
            with_deleted = spec.get("with_deleted", False)
            rows = self.having(values, target, scoped, with_deleted or not helps)
            if not with_deleted:
                marker = self.resources[target].get("soft_delete")
                rows = [row for row in rows if isinstance(row.get(marker), Doubtful | None)]
            return [row for row in rows if self.admits(spec.get("scope", "public"), target, row, helps)]

        if via := relation.get("via"):
            return [(link, target) for link in hop(row, via, via["from"]) for target in hop(link, relation, via["to"])]
        return [(None, target) for target in hop(row, relation, relation["match"])]

    def reached(self, name, row, path):
        """The resource at the end of a list of relations, and its rows that this row leads a plan to."""
        rows = [row]
        for step in path:
            rows = [target for each in rows for _, target in self.related(name, each, step)]
            name = self.resources[name]["relations"][step]["resource"]
        return name, rows

    def admits(self, rule, name, row, positive=True):
        """A test of a doubtful value admits as little as it can: it is false where `positive`, and true elsewhere."""
        if isinstance(rule, str):
            return rule == "public"
        if "conditions" in rule:
            inside = positive != (rule["operator"] == "not")
            return connect(rule["operator"], [self.admits(part, name, row, inside) for part in rule["conditions"]])
        if "caller" in rule:
            return caller_passes(rule, self.caller)
        if "through" in rule:
            target = self.resources[name]["relations"][rule["through"]]["resource"]
            return self._quantified("any", [rule["through"]], self.resources[target]["scope"], name, row, positive)
        if "relation" in rule:
            path, filters = rule["relation"].split("."), rule.get("filters", "public")
            return self._quantified(rule["operator"], path, filters, name, row, positive)
        *path, column = rule["column"].split(".")
        if path:
            return self._quantified("any", path, rule | {"column": column}, name, row, positive)
        if isinstance(row[column], Doubtful):
            return not positive
        return holds(rule["operator"], row[column], self._filled(rule.get("value")), self.clock, bytewise=True)

    def _quantified(self, operator, path, filters, name, row, positive):
        relation = self.resources[name]["relations"][path[0]]
        if any(isinstance(row[own], Doubtful) for own in relation.get("match") or relation["via"]["from"]):
            return not positive
        pairs = self.related(name, row, path[0], scoped=False, helps=positive == (operator == "any"))
        target, inside = relation["resource"], positive != (operator == "none")
        if path[1:]:
            onward = "all" if operator == "all" else "any"
            truths = [self._quantified(onward, path[1:], filters, target, each, inside) for _, each in pairs]
        else:
            truths = [self._verdict(filters, target, each, inside) for _, each in pairs]
        return quantify(operator, truths)

    def _verdict(self, rule, name, row, positive):
        key = (id(rule), id(row), name, positive)
        if key not in self._verdicts:
            self._verdicts[key] = (self.admits(rule, name, row, positive), rule, row)
        return self._verdicts[key][0]

    def _filled(self, value):
        if isinstance(value, list):
            return [self._filled(item) for item in value]
        return self.caller[value["caller"]] if isinstance(value, dict) else value
