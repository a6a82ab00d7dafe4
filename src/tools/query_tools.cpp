#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "contract/dictionary.hpp"
#include "contract/grammar.hpp"
#include "contract/language_page.hpp"
#include "contract/tool_schema.hpp"
#include "syntax/tidy.hpp"
#include "tools/reply.hpp"
#include "tools/value_hint.hpp"
#include "value/digest.hpp"
#include "value/letters.hpp"
#include "value/text.hpp"

// The tools that take a plan: `query_data`, and `query_<resource>`.
namespace querygate::tools {
namespace {

constexpr std::size_t max_tool_name = 64;
constexpr std::size_t max_before_digest = max_tool_name - 9;
constexpr std::string_view resource_tool_prefix = "query_";
constexpr std::size_t max_resource_enum_bytes = 200;
/// A model cannot break a strict schema, so there it is worth more bytes to say which operators each column takes.
constexpr std::size_t strict_tie_budget = 8000;
/// Deeper filters would exceed OpenAI's ten levels of nesting.
constexpr int deepest_strict_filter = 3;

bool names_step(const Json& plan) {
  return std::ranges::any_of(
      plan["with"].items(), [&](const Json& step) { return same_letters(step["as"].text(), plan["resource"].text()); });
}

/// `own` is the resource that the tool supplies, if it does.
ToolReply run_plan(const ToolContext& context, const ToolCall& call, const Offer& offer, const Resource* own) {
  const auto read = [&](const View& /*view*/, Json& plan) -> Status {
    auto sent = arguments_of(call);
    if (!sent) return sent.error();
    plan = *std::move(sent);
    if (own) plan.set("resource", own->name);
    return Done{};
  };
  Request request = context.request(call, offer);
  request.admit = [&](const View& view, const Json& plan) -> Status {
    const Json& name = plan["resource"];
    const bool may_lack_it = name.is_null() && std::ranges::any_of(context.resources(), &Resource::open);
    if (may_lack_it || names_step(plan) || find_offered_in_any_case(view, offer, name.text())) return Done{};
    return unoffered_resource(context, "resource", name);
  };
  auto answer = context.pipeline.run_encoded(read, request, context.options.rows);
  if (!answer) return failed_reply(context, std::move(answer.error()));
  const auto sent = [&] {
    auto plan = read_tidy_plan(call.arguments);
    if (plan && own) plan->json.set("resource", own->name);
    return plan ? std::move(plan->json) : Json();
  };
  ToolReply reply =
      rows_reply(*answer, answer->to_json(),
                 answer->row_count > 1 ? Hint() : hint_for_answer(context, call, offer, answer->start, sent));
  if (call.options.is_shown) {
    const Json plan = sent();
    reply.for_view = for_view(answer->start, contract::plan_in_words(*syntax::parse(plan).plan.node, true));
  }
  return reply;
}

/// An enum of the resources, unless that is long or a plan may name one of its own steps here.
Json resource_argument(const ToolContext& context, const contract::Abilities& can) {
  const auto names = names_of(context.resources());
  const bool listed = !can.open && join(names, "\",\"").size() <= max_resource_enum_bytes;
  return listed ? schema::one_of_words(names) : schema::of_type("string");
}

Tool plan_tool(const ToolContext& context, contract::Roots roots, contract::ToolSchemaOptions options, bool strict) {
  options.filter_depth = context.options.filter_depth;
  Tool tool{.schema = contract::tool_schema(context.view, roots, options)};
  if (strict) {
    options.strict = true;
    options.filter_depth = std::min(options.filter_depth, deepest_strict_filter);
    for (const std::size_t budget : {strict_tie_budget, std::size_t{0}}) {
      options.tie_budget = budget;
      tool.strict_schemas.push_back(contract::tool_schema(context.view, roots, options));
    }
  }
  return tool;
}

/// Providers take only lowercase letters, digits and `_`.
auto name_in_tool(const Resource& resource) {
  return resource.name | std::views::transform([](char c) { return c == '-' ? '_' : lower(c); }) |
         std::views::filter([](char c) { return is_letter(c) || is_digit(c) || c == '_'; });
}

}  // namespace

Tool query_tool(const ToolContext& context, bool strict) {
  const contract::Abilities can = contract::Abilities::of(context.view, context.resources());
  const contract::ToolSchemaOptions options{.detail = context.options.detail.value_or(SchemaDetail::generic),
                                            .resource = resource_argument(context, can)};
  Tool tool = can.full_language() ? Tool() : plan_tool(context, context.resources(), options, strict);
  tool.name = query_tool_name;
  tool.description = tool.strict_description =
      fmt::format("Runs a read-only query. First get the columns from {}. A column may be a path: relation.column.",
                  describe_tool_name);
  if (can.full_language() && strict)
    tool.strict_schemas = {contract::grammar_schema(can, contract::Spellings::canonical)};
  if (can.full_language() || options.detail == SchemaDetail::generic) {
    tool.schema = contract::short_tool_schema(can, options.resource);
    tool.description = "Runs a read-only query, such as\n" + std::string(trim(contract::language_primer(can)));
  }
  return tool;
}

ToolReply call_query_tool(const ToolContext& context, const ToolCall& call) {
  return run_plan(context, call, context.options.resources, nullptr);
}

// A name that is too long, loses characters or clashes with another ends in a digest.
std::vector<std::string> resource_tool_names(const View& view, const std::vector<const Resource*>& resources) {
  std::vector<std::string> names;
  std::map<std::string, int, std::less<>> uses;
  for (const NamedTool* tool : view.tools()) ++uses[tool->name];
  for (const Resource* resource : resources) {
    std::string& name = names.emplace_back(resource_tool_prefix);
    std::ranges::copy(name_in_tool(*resource), std::back_inserter(name));
    ++uses[name];
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::string& written = resources[i]->name;
    if (names[i].size() > max_tool_name || !is_ascii(written) || (uses[names[i]] > 1 && !names[i].ends_with(written)))
      names[i] = names[i].substr(0, max_before_digest) + '_' + sha256_hex(written).substr(0, 8);
  }
  return names;
}

// Only resources whose names start as the tool's does can own it, or clash with its owner. So only those are named.
const Resource* resource_of_tool(const ToolContext& context, std::string_view tool) {
  if (!tool.starts_with(resource_tool_prefix)) return nullptr;
  const std::string_view start = tool.substr(0, max_before_digest).substr(resource_tool_prefix.size());
  std::vector<const Resource*> alike;
  for (const Resource* root : context.view.roots()) {
    auto name = name_in_tool(*root);
    const auto [in_name, in_start] = std::ranges::mismatch(name, start);
    if (in_name != name.end() && in_start != start.end()) continue;
    if (find_offered(context.view, context.options.resources, root->name)) alike.push_back(root);
  }
  const std::vector<std::string> names = resource_tool_names(context.view, alike);
  const auto found = std::ranges::find(names, tool);
  return found == names.end() ? nullptr : alike[static_cast<std::size_t>(found - names.begin())];
}

Tool resource_tool(const ToolContext& context, const Resource& resource, std::string name, bool strict) {
  Tool tool = plan_tool(context, std::array{&resource},
                        {.detail = context.options.detail.value_or(SchemaDetail::enumerated)}, strict);
  tool.name = std::move(name);
  tool.description = trim(contract::dictionary(context.view, resource, context.options.resources));
  return tool;
}

ToolReply call_resource_tool(const ToolContext& context, const Resource& resource, const ToolCall& call) {
  return run_plan(context, call, std::vector{resource.name}, &resource);
}

}  // namespace querygate::tools
