"""The tools of one agent, in each provider's form."""

import operator
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Unpack, get_args

from querygate._errors import Error, read_error
from querygate._native import Handle
from querygate._options import Caller, Plan, RunOptions, request_fields, well_formed
from querygate._runner import Runner

# Each in the order of its enum in the C++ headers.
Style = Literal["two_tools", "per_resource", "table", "none"]
Detail = Literal["enumerated", "generic"]
RowForm = Literal["objects", "arrays"]
Provider = Literal["mcp", "openai", "anthropic", "gemini", "openai-responses"]


@dataclass(frozen=True)
class ToolReply:
    text: str
    """What goes back to the model: JSON, or a dictionary as plain text."""
    is_json: bool
    row_count: int
    error: Error | None
    """Set when `text` reports a refusal or a failure."""

    def __str__(self) -> str:
        return self.text


class Toolset:
    """A refusal or a failure is a reply for the model, and raises nothing."""

    def __init__(self, runner: Runner, changes: dict[str, object]) -> None:
        """Use `Gate.toolset`."""
        self._runner = runner
        self._fields = {"toolset": changes}
        runner.ask(Handle.check_toolset, request_fields(None) | self._fields)

    def definitions(
        self, provider: Provider = "mcp", caller: Caller | None = None, *, strict: bool = False
    ) -> list[Any]:
        """The tools that this caller could use, as the provider's SDK takes them."""
        form = {"provider": _place("provider", provider, Provider), "strict": bool(strict)}
        return list(self._runner.ask(Handle.definitions, request_fields(caller) | self._fields | form))

    def instructions(self, caller: Caller | None = None) -> str:
        """The policy's top-level notes that this caller may read, for a system prompt."""
        return str(self._runner.ask(Handle.instructions, request_fields(caller)))

    def call(
        self, name: str, arguments: Plan | None, caller: Caller | None = None, **options: Unpack[RunOptions]
    ) -> ToolReply:
        return _read_reply(self._runner.ask(Handle.call, self._calling(name, caller, options), arguments))

    async def acall(
        self, name: str, arguments: Plan | None, caller: Caller | None = None, **options: Unpack[RunOptions]
    ) -> ToolReply:
        """`call` on another thread. Cancelling it stops the statement in the database."""
        fields = self._calling(name, caller, options)
        return _read_reply(await self._runner.ask_off_loop(Handle.call, fields, arguments))

    def dispatch(
        self, provider: Provider, call: object, caller: Caller | None = None, **options: Unpack[RunOptions]
    ) -> Any:
        """Takes a model's tool call, as the SDK's object or as a dict, and gives the result in the provider's form."""
        name, arguments, wrap = _unwrap(provider, call)
        return wrap(self.call(name, arguments, caller, **options))

    async def adispatch(
        self, provider: Provider, call: object, caller: Caller | None = None, **options: Unpack[RunOptions]
    ) -> Any:
        name, arguments, wrap = _unwrap(provider, call)
        return wrap(await self.acall(name, arguments, caller, **options))

    def for_langchain(self, caller: Caller | None = None, **options: Unpack[RunOptions]) -> list[Any]:
        """This caller's tools, for LangChain's `create_agent`."""
        from langchain_core.tools import StructuredTool

        def as_tool(definition: dict[str, Any]) -> StructuredTool:
            name = definition["name"]

            def call(**arguments: Any) -> str:
                return self.call(name, arguments, caller, **options).text

            return StructuredTool(
                name=name,
                description=definition["description"],
                args_schema=definition["inputSchema"],
                func=call,
                coroutine=self._awaited(name, caller, options),
            )

        return [as_tool(definition) for definition in self.definitions("mcp", caller)]

    def for_pydantic_ai(self, caller: Caller | None = None, **options: Unpack[RunOptions]) -> list[Any]:
        """This caller's tools, for Pydantic AI's `Agent`."""
        from pydantic_ai import Tool

        return [
            Tool.from_schema(
                self._awaited(each["name"], caller, options), each["name"], each["description"], each["inputSchema"]
            )
            for each in self.definitions("mcp", caller)
        ]

    def _awaited(self, name: str, caller: Caller | None, options: RunOptions) -> Callable[..., Awaitable[str]]:
        async def call(**arguments: Any) -> str:
            return (await self.acall(name, arguments, caller, **options)).text

        return call

    def _calling(self, name: str, caller: Caller | None, options: RunOptions) -> dict[str, object]:
        return request_fields(caller, **options) | self._fields | {"tool": well_formed(name)}


def toolset_changes(
    style: Style | None,
    resources: Sequence[str] | None,
    tools: Sequence[str] | None,
    detail: Detail | None,
    filter_depth: int | None,
    rows: RowForm | None,
    max_reply_bytes: int | None,
) -> dict[str, object]:
    changes: dict[str, object] = {}
    for key, word, words in [("style", style, Style), ("detail", detail, Detail), ("rows", rows, RowForm)]:
        if word is not None:
            changes[key] = _place(key, word, words)
    for key, names in [("resources", resources), ("tools", tools)]:
        if isinstance(names, str):
            raise TypeError(f"{key} takes a list of names.")
        if names is not None:
            changes[key] = list(names)
    for key, number in (("filter_depth", filter_depth), ("max_reply_bytes", max_reply_bytes)):
        if number is not None:
            changes[key] = min(max(operator.index(number), 0), 2**31 - 1)
    return changes


def _place(key: str, word: str, words: object) -> int:
    if word not in get_args(words):
        raise ValueError(f"{key} is {word!r}, and must be one of: {', '.join(get_args(words))}.")
    return get_args(words).index(word)


def _read_reply(record: dict[str, Any]) -> ToolReply:
    error = record["error"] and read_error(**record["error"])
    return ToolReply(record["text"], record["is_json"], record["row_count"], error)


def _field(holder: object, *path: str) -> Any:
    for key in path:
        holder = holder.get(key) if isinstance(holder, Mapping) else getattr(holder, key, None)
    return holder


def _unwrap(provider: Provider, call: object) -> tuple[str, Any, Callable[[ToolReply], dict[str, Any]]]:
    """Gives the tool's name, its arguments, and what puts a reply in the provider's form."""
    _place("provider", provider, Provider)
    inner = _field(call, "function") if provider == "openai" else call
    name, call_id = _field(inner, "name"), _field(call, "call_id" if provider == "openai-responses" else "id")
    key = {"anthropic": "input", "gemini": "args"}.get(provider, "arguments")
    if not isinstance(name, str):
        raise TypeError(f"This {type(call).__name__} is no tool call in the form of {provider}: it names no tool.")
    # Another provider's arguments would be missed, and a tool would run without its optional filters.
    if any(_field(inner, other) is not None for other in {"input", "args", "arguments"} - {key}):
        raise TypeError(f"This {type(call).__name__} is no tool call in the form of {provider}, which has {key!r}.")

    def wrap(reply: ToolReply) -> dict[str, Any]:
        failed = reply.error is not None
        match provider:
            case "openai":
                return {"role": "tool", "tool_call_id": call_id, "content": reply.text}
            case "openai-responses":
                return {"type": "function_call_output", "call_id": call_id, "output": reply.text}
            case "anthropic":
                return {"type": "tool_result", "tool_use_id": call_id, "content": reply.text, "is_error": failed}
            case "gemini":
                response = {"name": name, "response": {"error" if failed else "output": reply.text}}
                return {"function_response": response | ({"id": call_id} if call_id else {})}
            case "mcp":
                return {"content": [{"type": "text", "text": reply.text}], "isError": failed}

    return name, _field(inner, key), wrap
