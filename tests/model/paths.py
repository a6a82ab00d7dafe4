"""What the dotted names of one plan, or one relation test, refer to."""

import copy
import functools
from dataclasses import dataclass, field

from .memo import remembered
from .tree import nodes
from .view import is_many, listing


@dataclass
class Step:
    """A `with` entry, already run."""

    aliases: list
    rows: list


@dataclass
class Level:
    """A frame is one combination of rows, as a dict from a tuple of relation names to a row or None.

    The root's key is `()`, a join's is `(NAME,)`, and a link's ends in "pivot".
    """

    access: object
    steps: dict
    sources: dict
    aliases: dict = field(default_factory=dict)

    def source(self, prefix):
        """The name of the resource or step at a prefix."""
        if prefix in self.sources:
            return self.sources[prefix]
        if prefix[-1] == "pivot":
            return self.relation(prefix[:-1])["via"]["resource"]
        return self.relation(prefix)["resource"]

    def relation(self, prefix):
        return self.access.resources[self.source(prefix[:-1])]["relations"][prefix[-1]]

    def to_many(self, prefix):
        """The to-many relations on the way to a prefix, parents first."""
        parts = [prefix[:length] for length in range(1, len(prefix) + 1)]
        return [p for p in parts if p not in self.sources and p[-1] != "pivot" and is_many(self.relation(p))]

    def row(self, frame, prefix):
        if prefix not in frame:
            found = self.access.related(self.source(prefix[:-1]), self.row(frame, prefix[:-1]), prefix[-1])
            assert len(found) <= 1
            frame[prefix] = found[0][1] if found else None
        return frame[prefix]

    def expand(self, frames, prefix):
        """A left join along a to-many relation."""
        source = self.source(prefix[:-1])
        return [
            {**frame, prefix: target, (*prefix, "pivot"): link}
            for frame in frames
            for link, target in self.access.related(source, self.row(frame, prefix[:-1]), prefix[-1]) or [(None, None)]
        ]

    def has_column(self, path):
        prefix, name = split(path)
        source = self.source(prefix) if self.sources else None
        if source is None or source in self.steps:
            return source is not None and name in self.steps[source].aliases
        resource = self.access.resources[source]
        return bool(listing(resource, name)[0]) or name in resource["computed"] or name in resource["measures"]

    def measure(self, path):
        """The aggregate that a path names, spelled from this level's root, or None."""
        prefix, name = split(path)
        resource = self.access.resources.get(self.source(prefix)) if self.sources else None
        if not resource or name not in resource["measures"]:
            return None
        return rebased(resource["measures"][name]["term"], prefix)


@functools.lru_cache(10_000)
def split(path):
    *prefix, name = path.split(".")
    return tuple(prefix), name


@remembered(100)
def rebased(term, prefix):
    term = copy.deepcopy(term)
    for node in nodes(term):
        if node.get("function") == "count" and "args" not in node:
            node.setdefault("column", "id")
        if "column" in node:
            node["column"] = ".".join([*prefix, node["column"]])
    return term
