"""The safe boundary between an AI agent and a database. Start with `Gate.load`."""

from querygate._answer import Answer, Column, Contract, Explanation
from querygate._errors import (
    CallerIncomplete,
    Cancelled,
    Error,
    Failed,
    InvalidPlan,
    InvalidPolicy,
    InvalidUsage,
    Issue,
    NotApproved,
    Refused,
    Timeout,
    TooCostly,
    Unavailable,
    UnknownResource,
    UnknownTool,
)
from querygate._gate import Gate
from querygate._hooks import Event, Hooks
from querygate._native import version as __version__
from querygate._options import Caller, Plan, RunOptions
from querygate._toolset import ToolReply, Toolset

__all__ = [
    "Answer",
    "Caller",
    "CallerIncomplete",
    "Cancelled",
    "Column",
    "Contract",
    "Error",
    "Event",
    "Explanation",
    "Failed",
    "Gate",
    "Hooks",
    "InvalidPlan",
    "InvalidPolicy",
    "InvalidUsage",
    "Issue",
    "NotApproved",
    "Plan",
    "Refused",
    "RunOptions",
    "Timeout",
    "TooCostly",
    "ToolReply",
    "Toolset",
    "Unavailable",
    "UnknownResource",
    "UnknownTool",
    "__version__",
]
