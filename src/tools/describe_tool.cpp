#include <fmt/core.h>

#include <algorithm>

#include "contract/dictionary.hpp"
#include "contract/language_page.hpp"
#include "contract/overview.hpp"
#include "syntax/expander.hpp"
#include "tools/reply.hpp"
#include "tools/search.hpp"
#include "value/number.hpp"
#include "value/text.hpp"

namespace querygate::tools {
namespace {

/// These bound the tool list and its replies, however many resources there are.
constexpr std::size_t max_listing_bytes = 600;
constexpr std::size_t max_described_resources = 50;
constexpr std::size_t found_summary_bytes = 200;
constexpr std::size_t resources_per_page = 25;

std::string summary_line(const Resource& resource) {
  const std::string summary = clip(contract::one_line(resource.description), found_summary_bytes);
  return fmt::format("- {}{}{}\n", resource.name, summary.empty() ? "" : ": ", summary);
}

Result<std::string> resource_page(const ToolContext& context, const std::string& phrase, const Json& page_argument) {
  const auto found = trim(phrase).empty() ? context.resources() : search_resources(context, phrase);
  const std::string known = search_knowledge(context, phrase);
  if (found.empty())
    return known + "No resource matches. Try other words, or leave search out to page through all of them.\n";
  const std::size_t pages = (found.size() + resources_per_page - 1) / resources_per_page;
  const std::int64_t written =
      page_argument.is_null() || page_argument == Json("") ? 1 : parse_integer(page_argument.text()).value_or(0);
  const auto page = static_cast<std::size_t>(written);
  if (written < 1 || page > pages) {
    return refused_arguments(
        {{"page", "invalid_parameter", fmt::format("page is a whole number from 1 to {}.", pages)}});
  }
  std::string text =
      fmt::format("{}Resources: {}. Page {} of {}.\n", page == 1 ? known : "", found.size(), page, pages);
  for (std::size_t i = (page - 1) * resources_per_page; i < std::min(found.size(), page * resources_per_page); ++i) {
    text += summary_line(*found[i]);
  }
  return text;
}

/// `resource` and `resources` each take a name or a list of names.
Result<std::vector<const Resource*>> resources_named(const ToolContext& context, const Json& arguments) {
  std::vector<const Resource*> named;
  for (const char* key : {"resource", "resources"}) {
    Json sent = arguments[key];
    syntax::unwrap(sent);
    if (syntax::is_blank(sent)) continue;
    const Json::Array names = sent.is_array() ? sent.items() : Json::Array{sent};
    if (names.size() > max_described_resources || !std::ranges::all_of(names, &Json::is_string)) {
      return refused_arguments(
          {{key, "invalid_type", fmt::format("{} is a name, or a list of up to {}.", key, max_described_resources)}});
    }
    for (const Json& name : names) {
      named.push_back(find_offered_in_any_case(context.view, context.options.resources, name.text()));
      if (!named.back()) return unoffered_resource(context, "resource", name);
    }
  }
  return named;
}

Result<std::string> description_for(const ToolContext& context, const Result<Json>& arguments) {
  if (!arguments) return arguments.error();
  std::vector<Issue> issues;
  check_keys(*arguments, {"resource", "resources", "search", "page", "language", "functions", "values"}, "", issues);
  const Json& search = (*arguments)["search"];
  if (!search.is_null() && !search.is_string()) issues.push_back({"search", "invalid_type", "search is one string."});
  const auto wants = [&](const char* key) {
    const auto flag = syntax::is_blank((*arguments)[key]) ? Value(false) : convert((*arguments)[key], Type::boolean);
    if (!flag) issues.push_back({key, "invalid_type", fmt::format("{} is true or false.", key)});
    return flag == Value(true);
  };
  const bool wants_language = wants("language");
  const bool wants_functions = wants("functions");
  if (!issues.empty()) return refused_arguments(std::move(issues));
  const auto named = resources_named(context, *arguments);
  if (!named) return named.error();

  const View& view = context.view;
  const Offer& offer = context.options.resources;
  std::vector<std::string> parts;
  if (named->size() == 1 && (*arguments)["resource"].is_string()) {
    parts.push_back(contract::dictionary(view, *named->front(), offer));
  } else if (!named->empty()) {
    parts.push_back(contract::overview_of(view, *named, offer));
  }
  if (wants_language) parts.push_back(contract::language_page(view, offer));
  if (wants_functions) parts.push_back(contract::function_page(view, offer));
  if (!search.text().empty() || (parts.empty() && !syntax::is_blank((*arguments)["page"]))) {
    auto page = resource_page(context, search.text(), (*arguments)["page"]);
    if (!page) return page;
    parts.push_back(*std::move(page));
  }
  if (!parts.empty()) return join(parts, "\n");
  const auto whole = contract::whole_overview(view, offer);
  return whole ? *whole : contract::outline(view, offer);
}

}  // namespace

Tool describe_tool(const ToolContext& context) {
  const Json text = schema::of_type("string");
  Json::Object keys{{"resource", schema::any_of({text, schema::list_of(text)})}};
  keys.push_back({"values", schema::of_type("string", "RESOURCE.COLUMN: its commonest values, or those near search")});
  keys.push_back({"search", schema::of_type("string", "Without values: a question, to find what fits it")});
  std::string description = "Returns the columns and relations of every resource. Call it first, with no arguments.";
  if (!contract::whole_overview(context.view, context.options.resources)) {
    description = fmt::format(
        "Returns the columns and relations of the resources that you name. There are {}: search them, or call with no "
        "arguments for their names.",
        context.resources().size());
    keys.push_back({"page", schema::of_type("integer")});
  }
  if (const std::string names = join(names_of(context.resources()), ", "); names.size() <= max_listing_bytes)
    description += " Resources: " + names;
  if (contract::Abilities::of(context.view, context.resources()).full_language()) {
    keys.push_back({"language", schema::of_type("boolean", "Seldom needed")});
    keys.push_back({"functions", schema::of_type("boolean", "Lists them")});
  }
  return {std::string(describe_tool_name), description, schema::object_of(std::move(keys))};
}

ToolReply call_describe_tool(const ToolContext& context, const ToolCall& call) {
  const auto arguments = arguments_of(call);
  if (arguments && !syntax::is_blank((*arguments)["values"])) return call_for_values(context, call, *arguments);
  auto text = description_for(context, arguments);
  const Request request = call.request(context.options.resources);
  if (!text) return failed_reply(context, context.pipeline.refuse(std::move(text.error()), request));
  if (const Status noted = context.pipeline.note_described(*arguments, request); !noted)
    return failed_reply(context, noted.error());
  return {.text = *std::move(text), .is_json = false};
}

}  // namespace querygate::tools
