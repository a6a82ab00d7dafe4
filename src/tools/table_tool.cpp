#include <fmt/core.h>

#include <algorithm>

#include "contract/dictionary.hpp"
#include "tools/reply.hpp"
#include "tools/value_hint.hpp"
#include "value/number.hpp"
#include "value/text.hpp"

// `query_table`, a flat spelling of a plan for small models.
namespace querygate::tools {
namespace {

constexpr std::int64_t default_table_limit = 10;

/// A list may arrive as JSON text, and one item may stand for a list.
Json::Array items_sent(const Json& value) {
  if (value.is_null() || value == Json("") || value == Json::object()) return {};
  if (const std::string_view text = trim(value.text()); text.starts_with('[') || text.starts_with('{')) {
    if (const auto parsed = Json::parse(text)) return items_sent(*parsed);
  }
  return value.is_array() ? value.items() : Json::Array{value};
}

/// The binder reads numbers and booleans from text, except against an enum.
Json as_label(const Column* column, const Json& value) {
  if (!column || !column->enumeration) return value;
  if (value.is_array()) {
    Json labels = Json::array();
    for (const Json& item : value.items()) labels.push(as_label(column, item));
    return labels;
  }
  for (const auto& entry : column->enumeration->entries) {
    if (value.is_scalar() && entry.label.text() == value.text()) return entry.label;
  }
  return value;
}

Json table_select(const View& view, const Resource& table, const Json& sent) {
  Json::Array names = items_sent(sent);
  if (names.empty() || (names == Json::Array{"*"} && !view.column(table, "*"))) {
    names.clear();
    for (const Column* column : view.columns(table)) {
      if (column->grants.selectable && !column->is_measure) names.emplace_back(column->name);
    }
  }
  Json select = Json::array();
  for (const Json& name : names) select.push(Json::object({{"column", name}}));
  return select;
}

Json table_conditions(const View& view, const Resource& table, const Json& sent, std::vector<Issue>& issues) {
  Json conditions = Json::array();
  for (const Json& entry : items_sent(sent)) {
    const std::string path = fmt::format("where.{}", conditions.items().size());
    if (!entry.is_object()) {
      issues.push_back({path, "invalid_type", R"(Expected an object, such as {"column": "…", "value": "…"}.)"});
      break;
    }
    check_keys(entry, {"column", "operator", "value"}, path + '.', issues);
    const Json op = entry["operator"].is_null() || entry["operator"] == Json("") ? Json("=") : entry["operator"];
    const bool takes_list = list_takers.has(parse_word<Operator>(op.text()).value_or(Operator::equal));
    Json value = as_label(view.column(table, entry["column"].text()),
                          takes_list ? Json(items_sent(entry["value"])) : entry["value"]);
    if (value == Json("") && (op == Json("is_null") || op == Json("is_not_null"))) value = Json();
    conditions.push(Json::object({{"column", entry["column"]}, {"operator", op}, {"value", value}}));
  }
  return conditions;
}

Result<Json> table_plan(const ToolContext& context, const View& view, const ToolCall& call) {
  const auto arguments = arguments_of(call);
  if (!arguments) return arguments.error();
  const Resource* table = find_offered(view, context.options.resources, (*arguments)["table"].text());
  if (!table) return unoffered_resource(context, "table", (*arguments)["table"]);
  std::vector<Issue> issues;
  check_keys(*arguments, {"table", "columns", "where", "limit"}, "", issues);
  Json plan =
      Json::object({{"resource", table->name}, {"select", table_select(view, *table, (*arguments)["columns"])}});
  plan.set("filters", Json::object({{"operator", "and"},
                                    {"conditions", table_conditions(view, *table, (*arguments)["where"], issues)}}));
  const Json& limit = (*arguments)["limit"];
  if (const auto whole = parse_integer(limit.text())) {
    plan.set("limit", *whole);
  } else {
    plan.set("limit",
             limit.is_null() || limit == Json("") ? Json(std::min(default_table_limit, table->max_limit)) : limit);
  }
  if (!issues.empty()) return refused_arguments(std::move(issues));
  return plan;
}

/// From a path in the plan to one in the arguments.
std::string table_path(const std::string& path) {
  const auto steps = split(path, '.');
  if (steps[0] == "select") return steps.size() > 1 ? fmt::format("columns.{}", steps[1]) : "columns";
  constexpr std::string_view conditions = "filters.conditions";
  if (steps[0] == "filters") return path.starts_with(conditions) ? "where" + path.substr(conditions.size()) : "where";
  return path;
}

std::string table_result(const Answer& answer, RowForm form) {
  Json result = Json::object();
  if (form == RowForm::arrays) result.set("columns", Json::list(names_of(answer.columns)));
  Json rows = Json::array();
  for (const Json::Array& values : answer.rows) {
    Json::Object members;
    for (std::size_t i = 0; form == RowForm::objects && i < values.size(); ++i)
      members.push_back({answer.columns[i].name, values[i]});
    rows.push(form == RowForm::objects ? Json(std::move(members)) : Json(values));
  }
  return result.set("count", answer.rows.size()).set("truncated", answer.truncated).set("rows", std::move(rows)).dump();
}

}  // namespace

Tool table_tool(const ToolContext& context) {
  Grants own;
  WordSet<Type> types;
  for (const Resource* table : context.resources()) {
    for (const Column* column : context.view.columns(*table)) {
      if (column->is_measure || column->grants.operators.empty()) continue;
      own.operators = own.operators | column->grants.operators;
      types.add(column->type);
    }
  }
  Json::Object keys{{"table", schema::one_of_words(names_of(context.resources()))},
                    {"columns", schema::described(schema::list_of(schema::of_type("string")), "Default: all")}};
  if (!own.operators.empty()) {
    const Json condition =
        schema::object_of({{"column", schema::of_type("string")},
                           {"operator", schema::described(schema::one_of_words(own.operators.spelled()), "Default: =")},
                           {"value", schema::operand(own.operators, types)}},
                          {"column"});
    keys.push_back({"where", schema::described(schema::list_of(condition), "All must hold")});
  }
  keys.push_back({"limit", schema::of_type("integer", fmt::format("Default: {}", default_table_limit))});
  return {
      std::string(table_tool_name),
      "Reads rows from one table. " + std::string(trim(contract::table_dictionary(context.view, context.resources()))),
      schema::object_of(std::move(keys), {"table"})};
}

ToolReply call_table_tool(const ToolContext& context, const ToolCall& call) {
  const auto read = [&](const View& view, Json& plan) -> Status {
    auto made = table_plan(context, view, call);
    if (!made) return made.error();
    plan = *std::move(made);
    return Done{};
  };
  auto answer = context.pipeline.run_encoded(read, context.request(call, context.options.resources), std::nullopt);
  if (!answer) {
    for (Issue& issue : answer.error().issues) {
      if (issue.code != "unknown_key") issue.path = table_path(issue.path);
    }
    return failed_reply(context, std::move(answer.error()));
  }
  const auto sent = [&] {
    const auto plan = table_plan(context, context.view, call);
    return plan && !(*plan)["filters"]["conditions"].items().empty() ? *plan : Json();
  };
  return rows_reply(*answer, table_result(answer->start, context.options.rows),
                    hint_for_answer(context, call, context.options.resources, answer->start, sent));
}

}  // namespace querygate::tools
