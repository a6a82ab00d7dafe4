"""An exception for each outcome of the gate."""

import json
from dataclasses import dataclass, fields
from typing import Any


@dataclass(frozen=True)
class Issue:
    """One mistake in a plan or a policy. Codes and paths are stable; the wording of `message` is not."""

    path: str
    code: str
    message: str
    did_you_mean: str | None = None
    file: str | None = None
    """Set where the mistake is in a file that the policy includes."""
    line: int | None = None
    column: int | None = None

    def __str__(self) -> str:
        line = f"line {self.line}, column {self.column}" if self.line else None
        position = ", ".join(filter(None, [self.file, line]))
        text = ": ".join(filter(None, [position, self.path, self.message]))
        return f'{text} Did you mean "{self.did_you_mean}"?' if self.did_you_mean else text


class Error(Exception):
    """`str`, `repr`, `args` and `to_json()` are safe to show to an agent. `detail` and `__cause__` are not."""

    def __init__(self, reply: dict[str, Any], detail: str = "", request_id: str = "") -> None:
        super().__init__(reply)
        self.code: str = reply["error"]
        self.message: str = reply["message"]
        self.issues = tuple(
            Issue(**{part.name: issue.get(part.name) for part in fields(Issue)}) for issue in reply["errors"]
        )
        self.detail = detail
        """The cause, for the operator only: it may hold table names and a driver's words."""
        self.request_id = request_id

    def __str__(self) -> str:
        return "\n  ".join([self.message, *(line for line in map(str, self.issues) if line != self.message)])

    def to_json(self) -> str:
        """`{error, message, errors}`, as the command line and the HTTP API give it."""
        return json.dumps(self.args[0], ensure_ascii=False, separators=(",", ":"))


class Refused(Error):
    """The gate would not run the request."""


class InvalidPlan(Refused):
    """The plan has mistakes, which `issues` lists."""


class UnknownResource(Refused):
    """The resource does not exist, or is hidden from the caller."""


class UnknownTool(Refused):
    """The caller has no tool of that name."""


class TooCostly(Refused):
    """The plan is past the source's limit of cost."""


class NotApproved(Refused):
    """The `approve` hook said no."""


class CallerIncomplete(Refused):
    """A scope needs an attribute that the caller lacks."""


class Failed(Error):
    """The request could not be completed, and gave no rows."""


class Timeout(Failed):
    """The statement was stopped at its time limit."""


class Cancelled(Failed):
    """The statement was stopped on request."""


class Unavailable(Failed):
    """The database, the embedder, the audit file or a hook failed."""


class InvalidPolicy(Error):
    """The policy has mistakes, which `issues` lists with their lines."""


class InvalidUsage(Error):
    """The program gave a bad option, caller or file name."""


_CLASSES: dict[str, type[Error]] = {
    "invalid_query_plan": InvalidPlan,
    "unknown_resource": UnknownResource,
    "unknown_tool": UnknownTool,
    "too_costly": TooCostly,
    "not_approved": NotApproved,
    "caller_incomplete": CallerIncomplete,
    "timeout": Timeout,
    "cancelled": Cancelled,
    "unavailable": Unavailable,
    "invalid_policy": InvalidPolicy,
    "invalid_usage": InvalidUsage,
}


def read_error(reply: dict[str, Any], detail: str, request_id: str) -> Error:
    return _CLASSES.get(reply["error"], Error)(reply, detail, request_id)
