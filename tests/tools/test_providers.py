"""Tool definitions against the limits that each provider documents. No provider's API is called."""

import re

import jsonschema
import pytest
from openai.types.responses import FunctionTool

from support.agent import CLOSED, MANAGER, OPEN, Agent, compact, create_tables, fits
from support.cases import merged
from support.sized_policies import many_resources, six_resources

NAME = re.compile(r"[a-z][a-z0-9_]{0,63}")
PORTABLE = {"type", "properties", "required", "items", "description", "enum", "anyOf", "additionalProperties"}
GEMINI = PORTABLE - {"additionalProperties"} | {"nullable", "format", "$ref", "$defs"}
STRICT = PORTABLE | {"$ref", "$defs"}


def named(parameters):
    conditions = [{"column": "note", "operator": "=", "value": {"parameter": name}} for name in parameters]
    plan = {
        "resource": "orders",
        "select": [{"column": "id"}],
        "filters": {"operator": "and", "conditions": conditions},
    }
    return {"description": "A named tool.", "parameters": parameters, "plan": plan}


def optional(count):
    return {f"p{index}": {"type": "string", "required": False} for index in range(count)}


def labelled(count, length):
    labels = [f"{index:0{length}}" for index in range(count)]
    return {"tools": {"labelled": named({"label": {"type": "string", "enum": labels}})}}


SOME_TOOLS = {"tools": {"plain": named({}), "some": named(optional(3) | {"note": {"type": "string"}})}}
WORDY = " ".join(f"é{index}" for index in range(900))
AWKWARD = ["", '12" record', "two\nlines", "rush"]
SIZED_TABLES = six_resources()[0]
POLICIES = {
    f"{name} {style}": base | {"toolset": {"style": style}}
    for name, base in {
        "closed": CLOSED | SOME_TOOLS,
        "open": OPEN,
        "six": six_resources()[1],
        "six open": six_resources(True)[1],
        "thirty": many_resources(30)[1],
    }.items()
    for style in ("two_tools", "per_resource", "table")
} | {
    "deep filters": CLOSED | {"toolset": {"filter_depth": 5, "detail": "enumerated"}},
    "30 tools": CLOSED | {"tools": {f"t{index}": named({}) for index in range(30)}},
    "40 optional parameters": CLOSED | {"tools": {f"t{index}": named(optional(5)) for index in range(8)}},
    "1,001 labels": CLOSED | labelled(1001, 4),
    "251 long labels": CLOSED | labelled(251, 60),
    "125,000 characters": CLOSED | labelled(50, 2500),
    "a long description": CLOSED | {"tools": {"wordy": named({}) | {"description": WORDY}}},
    "awkward labels": CLOSED | {"tools": {"awkward": named({"label": {"type": "string", "enum": AWKWARD}})}},
}


@pytest.fixture(scope="module")
def store(new_module_database):
    return create_tables(create_tables(new_module_database()), SIZED_TABLES)


@pytest.fixture(scope="module", params=POLICIES)
def listed(request, module_driver, store):
    """The definitions by provider and strictness."""
    agent = Agent(module_driver, store).load(POLICIES[request.param])
    providers = ("mcp", "openai", "openai-responses", "anthropic", "gemini")
    return {(each, strict): agent.definitions(MANAGER, each, strict) for each in providers for strict in (False, True)}


@pytest.fixture
def agent(module_driver, store):
    return Agent(module_driver, store)


def parts(schema, level=0):
    """Every schema within one, with the number of objects and arrays down to it."""
    level += schema.get("type") in ("object", "array")
    yield schema, level
    inner = [*schema.get("properties", {}).values(), *schema.get("anyOf", []), *schema.get("$defs", {}).values()]
    for part in inner + ([schema["items"]] if schema.get("items") else []):
        yield from parts(part, level)


def check_form(name, schema, keywords):
    assert NAME.fullmatch(name)
    assert schema["type"] == "object" and "anyOf" not in schema
    for part, _ in parts(schema):
        assert set(part) <= keywords
        assert isinstance(part.get("type", ""), str) and {"type", "anyOf", "$ref"} & set(part)
        assert all(NAME.fullmatch(key) for key in part.get("properties", {}))
        assert set(part.get("required", [])) <= set(part.get("properties", {}))
        assert (part.get("type") == "array") == ("items" in part)
        if "enum" in part:
            assert part["type"] == "string" and all(isinstance(value, str) for value in part["enum"])
            assert len(set(part["enum"])) == len(part["enum"]) > 0
            assert all(re.fullmatch(r'[^"\n]+', value) for value in part["enum"])
        if part.get("type") == "object" and "properties" not in part:
            assert part["additionalProperties"] is True
        if "$ref" in part:
            assert set(part) == {"$ref"} and part["$ref"].removeprefix("#/$defs/") in schema["$defs"]


def objects_in(schema):
    return [part for part, _ in parts(schema) if part.get("type") == "object"]


def test_mcp_gets_the_portable_subset(listed):
    assert listed["mcp", True] == listed["mcp", False]
    assert len({tool["name"] for tool in listed["mcp", False]}) == len(listed["mcp", False]) > 0
    for tool in listed["mcp", False]:
        check_form(tool["name"], tool["inputSchema"], PORTABLE)
        assert '"additionalProperties":false' not in compact(tool)
        assert tool["annotations"] == {"readOnlyHint": True, "idempotentHint": True, "openWorldHint": False}
    jsonschema.Draft202012Validator.check_schema(listed["mcp", False][-1]["inputSchema"])


def test_openai(listed):
    assert not any(tool["function"]["strict"] for tool in listed["openai", False])
    for tool in listed["openai", False] + listed["openai", True]:
        function = tool["function"]
        assert tool["type"] == "function" and set(function) == {"name", "description", "parameters", "strict"}
        schema = function["parameters"]
        check_form(function["name"], schema, STRICT)
        if not function["strict"]:
            continue
        assert '"items":{}' not in compact(schema)
        for each in objects_in(schema):
            assert each["additionalProperties"] is False and each["required"] == list(each["properties"])
        names = [key for each in objects_in(schema) for key in each["properties"]]
        enums = [part["enum"] for part, _ in parts(schema) if "enum" in part]
        assert max(level for _, level in parts(schema)) <= 10
        assert len(names) <= 5000 and sum(map(len, enums)) <= 1000
        assert len("".join([*names, *schema.get("$defs", {}), *map("".join, enums)])) <= 120_000
        assert all(len("".join(values)) <= 15_000 for values in enums if len(values) > 250)


def test_openai_responses_gets_the_same_functions_in_its_own_form(listed):
    for strict in (False, True):
        tools = listed["openai-responses", strict]
        assert tools == [tool["function"] | {"type": "function"} for tool in listed["openai", strict]]
        assert not any(FunctionTool.model_validate(tool, strict=True).model_extra for tool in tools)


def test_anthropic(listed):
    assert not any("strict" in tool for tool in listed["anthropic", False])
    for tool in listed["anthropic", False] + listed["anthropic", True]:
        assert set(tool) - {"strict"} == {"name", "description", "input_schema"}
        check_form(tool["name"], tool["input_schema"], PORTABLE)
    strict = [tool["input_schema"] for tool in listed["anthropic", True] if tool.get("strict")]
    objects = [each for schema in strict for each in objects_in(schema)]
    assert len(strict) <= 20 and all(each["additionalProperties"] is False for each in objects)
    assert sum(len(each["properties"]) - len(each.get("required", [])) for each in objects) <= 24
    assert sum("anyOf" in part for schema in strict for part, _ in parts(schema)) <= 16


def test_gemini(listed):
    for tool in listed["gemini", False] + listed["gemini", True]:
        assert set(tool) - {"name", "description"} in (set(), {"parameters"}, {"parametersJsonSchema"})
        if "parameters" in tool:
            check_form(tool["name"], tool["parameters"], GEMINI)
            assert all(each["properties"] for each in objects_in(tool["parameters"]))
        schema = tool.get("parameters") or tool.get("parametersJsonSchema", {})
        assert max(level for _, level in parts(schema)) <= 32 and "$ref" not in compact(schema)


def test_every_provider_gets_the_same_tools(listed):
    told = {key: [tool.get("function", tool) for tool in tools] for key, tools in listed.items()}
    assert len({compact([tool["name"] for tool in tools]) for tools in told.values()}) == 1
    assert len({compact([tool["description"] for tool in told[key]]) for key in told if not key[1]}) == 1
    assert max(len(tool["description"].encode()) for tools in told.values() for tool in tools) <= 1024


def test_a_long_description_goes_on_in_the_schema(agent):
    tool = agent.load(POLICIES["a long description"]).tools()["wordy"]
    assert f"{tool['description'].splitlines()[0]} {tool['inputSchema']['description']}".startswith(WORDY)


def test_awkward_labels_are_still_told_and_enforced(agent):
    label = agent.load(POLICIES["awkward labels"]).tools()["awkward"]["inputSchema"]["properties"]["label"]
    assert compact(AWKWARD) in label["description"]
    assert agent.column("awkward", {"label": "rush"}) == [4]
    assert agent.call("awkward", {"label": "first"})["errors"][0]["code"] == "value_not_in_enum"


def strict_names(agent, provider):
    tools = [tool.get("function", tool) for tool in agent.definitions(MANAGER, provider, strict=True)]
    return [tool["name"] for tool in tools if tool.get("strict")]


@pytest.mark.parametrize("name", [name for name in POLICIES if "labels" not in name and "characters" not in name])
def test_every_ordinary_tool_can_be_strict_for_openai(agent, name):
    agent.load(POLICIES[name])
    assert strict_names(agent, "openai") == list(agent.tools(MANAGER))


def test_a_tool_is_strict_right_up_to_the_limits(agent):
    assert "labelled" in strict_names(agent.load(CLOSED | labelled(1000, 4)), "openai")
    assert "labelled" in strict_names(agent.load(CLOSED | labelled(250, 61)), "openai")
    assert len(strict_names(agent.load(POLICIES["30 tools"]), "anthropic")) == 20
    four = ["describe_query_resource", "t0", "t1", "t2", "t3"]
    assert strict_names(agent.load(POLICIES["40 optional parameters"]), "anthropic") == four
    assert strict_names(agent.load(POLICIES["closed table"]), "anthropic") == ["query_table", "plain", "some"]


def as_decoded(value, schema, root):
    """The ways in which a decoder held to a strict schema could write a value: with null for every absent key."""
    if "$ref" in schema:
        yield from as_decoded(value, root["$defs"][schema["$ref"].split("/")[-1]], root)
    elif "anyOf" in schema:
        for alternative in schema["anyOf"]:
            yield from as_decoded(value, alternative, root)
    elif isinstance(value, dict | list):
        if isinstance(value, list) and schema["type"] == "array":
            inner = [(item, schema["items"]) for item in value]
        elif isinstance(value, dict) and schema["type"] == "object" and set(value) <= set(schema["properties"]):
            inner = [(value.get(key), part) for key, part in schema["properties"].items()]
        else:
            return
        written = [next(as_decoded(item, part, root), ...) for item, part in inner]
        if ... not in written:
            yield written if isinstance(value, list) else dict(zip(schema["properties"], written, strict=True))
    elif fits(value, schema):
        yield value


def check_strict_call(agent, name, arguments):
    tools = agent.definitions(MANAGER, "openai", strict=True)
    (schema,) = [tool["function"]["parameters"] for tool in tools if tool["function"]["name"] == name]
    written = next(as_decoded(arguments, schema, schema))
    assert fits(written, schema) and "null" in compact(written)
    assert agent.text(name, written) == agent.text(name, arguments)


def group(operator, *conditions):
    return {"operator": operator, "conditions": list(conditions)}


NO_NOTE, PAID = {"column": "note", "operator": "is_null"}, {"column": "status", "operator": "in", "value": ["paid"]}
TOTALS = {
    "select": [{"column": "placed_at"}, {"function": "sum", "column": "total", "as": "sales"}, {"function": "count"}],
    "filters": group("and", PAID, group("or", NO_NOTE, group("not", PAID))),
    "group_by": [{"column": "placed_at", "bucket": "month"}],
    "having": [{"column": "sales", "operator": ">", "value": 1}],
    "sort": [{"column": "sales"}],
}
BUYERS = {"relation": "orders", "operator": "any", "filters": PAID}


@pytest.mark.parametrize(
    ("style", "name", "arguments"),
    [
        ("two_tools", "query_data", TOTALS | {"resource": "orders"}),
        (
            "two_tools",
            "query_data",
            {"resource": "customers", "select": [{"column": "name"}], "filters": group("and", BUYERS)},
        ),
        ("per_resource", "query_orders", TOTALS),
        ("table", "query_table", {"table": "orders", "where": [NO_NOTE, {"column": "gift", "value": True}]}),
        ("none", "some", {"note": "rush"}),
    ],
)
def test_a_call_in_openais_strict_form_means_the_same(agent, style, name, arguments):
    check_strict_call(agent.load(merged(CLOSED | SOME_TOOLS, {"toolset": {"style": style}})), name, arguments)


def test_the_full_language_can_be_written_in_openais_strict_form(agent):
    agent.load(OPEN)
    total, key = {"column": "total"}, {"column": "customer_id"}
    rank = {"function": "rank", "over": {"partition_by": [key], "sort": [total]}, "as": "place"}
    mean = {"resource": "orders", "select": [{"function": "avg", "column": "total"}]}
    size = {"cases": [{"when": PAID, "then": total}], "else": {"value": 0}, "as": "paid"}
    for plan in [
        {"select": [key, rank], "qualify": {"column": "place", "operator": "=", "value": 1}},
        {"select": [size], "filters": total | {"operator": ">", "right": {"plan": mean}}},
        {"select": [key], "sort": [key], "limit": 1, "with_ties": True},
        {"with": [{"as": "mean", "plan": mean}], "resource": "mean", "select": [{"column": "avg_total"}]},
        {"select": [total], "combine": [{"operator": "union", "plan": mean}]},
    ]:
        check_strict_call(agent, "query_data", {"resource": "orders"} | plan)
    check_strict_call(agent, "describe_query_resource", {"resource": "orders"})
