#include <fmt/core.h>

#include <algorithm>

#include "bind/stored_argument.hpp"
#include "bind/stored_plan.hpp"
#include "contract/dictionary.hpp"
#include "tools/reply.hpp"
#include "value/text.hpp"
#include "value/window.hpp"

namespace querygate::tools {
namespace {

std::string written_form(const ToolParameter& parameter) {
  if (parameter.window) return fmt::format("{} (from now)", window_forms);
  if (parameter.period) return period_form(*parameter.period);
  if (parameter.type == Type::date) return "YYYY-MM-DD";
  if (parameter.type == Type::datetime) return "YYYY-MM-DD or YYYY-MM-DD HH:MM:SS";
  if (parameter.type == Type::time) return "HH:MM:SS";
  return parameter.type == Type::uuid ? "A UUID" : "";
}

/// Bounds and defaults go in the description, since not every provider takes their keywords.
Json parameter_schema(const ToolParameter& parameter) {
  const bool is_text = !is_numeric(parameter.type) && parameter.type != Type::boolean;
  Json form = schema::of_type(is_text ? "string" : spell(parameter.type));
  std::vector<std::string_view> labels;
  for (const Json& label : parameter.allowed) labels.emplace_back(label.text());
  std::vector<std::string> notes;
  if (!parameter.description.empty()) notes.push_back(contract::one_line(parameter.description));
  if (labels.empty()) {
    if (!written_form(parameter).empty()) notes.push_back(written_form(parameter));
  } else if (is_text) {
    form = schema::one_of_words(labels);
  } else {
    notes.push_back("One of " + join(labels, ", "));
  }
  if (!parameter.minimum.is_null()) notes.push_back("At least " + parameter.minimum.text());
  if (!parameter.maximum.is_null()) notes.push_back("At most " + parameter.maximum.text());
  if (!parameter.fallback.is_null())
    notes.push_back("Default: " +
                    (parameter.fallback.is_array() ? parameter.fallback.dump() : parameter.fallback.text()));
  for (std::string& note : notes) {
    if (!note.ends_with('.')) note += '.';
  }
  return schema::described(parameter.list ? schema::list_of(std::move(form)) : std::move(form), join(notes, " "));
}

/// It names only the tool's own parameters; the stored plan is not the agent's to see.
std::string hint_for_arguments(const NamedTool& tool, const Json& arguments) {
  const Json values = *read_arguments(tool, arguments);
  std::vector<std::string_view> droppable;
  for (const ToolParameter& parameter : tool.parameters) {
    if (!parameter.required && parameter.fallback.is_null() && values.find(parameter.name))
      droppable.emplace_back(parameter.name);
  }
  if (tool.parameters.empty()) return "No rows match.";
  return fmt::format("No rows match. Try other values{}{}.",
                     droppable.empty() ? "" : ", or leave out: ", join(droppable, ", "));
}

/// Nor is the stored plan the user's to see.
std::vector<contract::Clause> call_in_words(const NamedTool& tool, const Json& arguments) {
  std::vector<contract::Clause> words{{"Read", tool.description}};
  const Json values = *read_arguments(tool, arguments);
  for (const auto& [name, value] : values.members())
    words.push_back({"With", fmt::format("{} = {}", name, value.dump())});
  return words;
}

}  // namespace

bool is_offered(const ToolContext& context, const NamedTool& tool) {
  const auto& chosen = context.options.tools;
  if (chosen && std::ranges::count(*chosen, tool.name) == 0) return false;
  return context.view.can_use(tool, [&] { return tool_binds(context.view, tool); });
}

Tool named_tool(const NamedTool& tool) {
  Json::Object keys;
  std::vector<std::string_view> required;
  for (const ToolParameter& parameter : tool.parameters) {
    keys.push_back({parameter.name, parameter_schema(parameter)});
    if (parameter.required) required.emplace_back(parameter.name);
  }
  return {tool.name, tool.description, schema::object_of(std::move(keys), required)};
}

ToolReply call_named_tool(const ToolContext& context, const NamedTool& tool, const ToolCall& call) {
  const auto arguments = arguments_of(call);
  bool filled = false;
  const auto read = [&](const View&, Json& plan) -> Status {
    auto stored = arguments ? fill_stored_plan(tool, *arguments) : arguments;
    if (!stored) return stored.error();
    plan = *std::move(stored);
    filled = true;
    return Done{};
  };
  // The operator wrote the plan, so it may read any root resource that the caller can see.
  const Offer everything;
  Request request = context.request(call, everything);
  request.from_named_tool = true;
  auto answer = context.pipeline.run_encoded(read, request, context.options.rows);
  if (!answer) {
    Error& error = answer.error();
    if (filled && error.failure == Failure::invalid_query_plan)
      error.issues = blame_arguments(tool, *arguments, error.issues);
    return failed_reply(std::move(error));
  }
  // A named tool has no argument for a cursor.
  answer->start.next_cursor.clear();
  ToolReply reply =
      rows_reply(*answer, answer->to_json(), {answer->row_count == 0 ? hint_for_arguments(tool, *arguments) : ""});
  if (call.options.is_shown) reply.for_view = for_view(answer->start, call_in_words(tool, *arguments));
  return reply;
}

}  // namespace querygate::tools
