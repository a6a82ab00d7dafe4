#include <fmt/core.h>

#include "tools/look_up.hpp"
#include "tools/reply.hpp"
#include "value/text.hpp"

// The describe tool's `values`.
namespace querygate::tools {
namespace {

constexpr std::size_t values_listed = 20;

Result<ValueSource> source_named(const ToolContext& context, const ToolCall& call, const Json& arguments) {
  std::vector<Issue> issues;
  check_keys(arguments, {"values", "search", "resource", "resources", "page", "language", "functions"}, "", issues);
  if (!arguments["search"].is_null() && !arguments["search"].is_scalar())
    issues.push_back({"search", "invalid_type", "search is one string."});
  // Models also give the resource by itself.
  const std::string& written = arguments["values"].text();
  const std::string& beside = arguments["resource"].text();
  const std::string whole = beside.empty() || written.starts_with(beside + '.') ? written : beside + '.' + written;
  const std::size_t dot = whole.find('.');
  if (dot == std::string::npos) issues.push_back({"values", "invalid_type", "values is one string: RESOURCE.COLUMN."});
  if (!issues.empty()) return refused_arguments(std::move(issues));

  const Offer& offer = context.options.resources;
  ValueSource source{find_offered_in_any_case(context.view, offer, whole.substr(0, dot)), whole.substr(dot + 1)};
  if (!source.root) return unoffered_resource(context, "values", whole.substr(0, dot));
  source.column = column_at(context.view, *source.root, source.path);
  if (!source.column) {
    // The binder words this refusal, with its suggestion.
    const Json plan = Json::object(
        {{"resource", source.root->name}, {"select", Json::array({Json::object({{"column", source.path}})})}});
    const std::string text = plan.dump();
    const auto explained = context.pipeline.explain(plan_from_text(text), call.request(offer));
    if (explained || explained.error().issues.empty())
      return refused_arguments({{"values", "unknown_column", "There is no such column."}});
    Issue issue = explained.error().issues[0];
    issue.path = "values";
    if (!issue.did_you_mean.empty()) issue.did_you_mean.insert(0, source.root->name + '.');
    return refused_arguments({std::move(issue)});
  }
  const Type type = source.column->type;
  if (source.column->shows_values() && type != Type::json && type != Type::vector && type != Type::binary)
    return source;
  return refused_arguments(
      {{"values", "column_not_selectable", fmt::format("The values of {} cannot be listed.", quote(source.path))}});
}

}  // namespace

ToolReply call_for_values(const ToolContext& context, const ToolCall& call, const Json& arguments) {
  const Offer& offer = context.options.resources;
  const auto source = source_named(context, call, arguments);
  if (!source) return failed_reply(context, context.pipeline.refuse(source.error(), call.request(offer)));
  const std::string search(trim(arguments["search"].text()));
  const LookUp look_up(context, call, offer, call.tool,
                       call.options.timeout.value_or(std::chrono::milliseconds(context.view.limits().timeout_ms)));
  auto found =
      look_up.values(*source, search.empty() ? std::vector<std::string>() : std::vector{search}, values_listed);
  if (!found) {
    for (Issue& issue : found.error().issues) issue.path = "values";
    return failed_reply(std::move(found.error()));
  }
  Json reply = Json::object({{"complete", found->complete}});
  if (!search.empty() && found->near == 0)
    reply.set("hint", found->cut_short ? "Not all could be read. None that was is near the search."
                                       : "None is near the search.");
  reply.set("notice", values_notice).set("values", found->values);
  return {.text = reply.dump(), .row_count = found->values.size()};
}

}  // namespace querygate::tools
