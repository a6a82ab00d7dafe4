#include <fmt/core.h>

#include <algorithm>

#include "assertions/assertions.hpp"
#include "policy/yaml.hpp"
#include "value/json_compare.hpp"
#include "value/text.hpp"

namespace querygate::assertions {
namespace {

constexpr std::size_t longest_excerpt = 400;

ToolReply reply_to(const Assertion& assertion, const Toolset& toolset) {
  if (assertion.plan.is_null())
    return toolset.call(assertion.tool, assertion.arguments.dump(), assertion.caller, assertion.options);
  const auto answer = toolset.gate().run(assertion.plan.dump(), assertion.caller, assertion.options);
  if (answer) return {.text = answer->to_json(), .row_count = answer->rows.size()};
  return {.text = answer.error().to_json().dump(), .error = answer.error()};
}

/// A reply's row in the form that the assertion uses: with its names, or as bare values in select order.
Json row_in_form(const Json& row, const Json& columns, bool named) {
  if (row.is_object() == named) return row;
  Json formed = named ? Json::object() : Json::array();
  for (const Json::Member& member : row.members()) formed.push(member.value);
  for (std::size_t i = 0; i < row.items().size(); ++i) {
    formed.set(columns.is_object() ? columns.members().at(i).key : columns.items().at(i).text(), row.items()[i]);
  }
  return formed;
}

std::optional<std::string> compare_rows(const Assertion& assertion, const Json& result) {
  const Json::Array& expected = assertion.rows.items();
  Json::Array got;
  for (const Json& row : result["rows"].items())
    got.push_back(row_in_form(row, result["columns"], expected.empty() || expected[0].is_object()));
  const Json::Array wanted = comparable(expected).items();
  const Json::Array found = comparable(got).items();
  if (assertion.any_order ? std::ranges::is_permutation(wanted, found) : wanted == found) return std::nullopt;
  if (!assertion.any_order && wanted.size() == found.size()) {
    const auto index = static_cast<std::size_t>(std::ranges::mismatch(wanted, found).in1 - wanted.begin());
    return fmt::format("row {}: expected {}, got {}", index + 1, clip(to_yaml(expected[index]), longest_excerpt),
                       clip(to_yaml(got[index]), longest_excerpt));
  }
  return fmt::format("expected the {} rows {}, got the {} rows {}", expected.size(),
                     clip(to_yaml(expected), longest_excerpt), got.size(), clip(to_yaml(got), longest_excerpt));
}

void judge_rows(const Assertion& assertion, const ToolReply& reply, std::vector<std::string>& differences) {
  if (assertion.rows.is_null() && !assertion.row_count && !assertion.truncated) return;
  const auto result = Json::parse(reply.text);
  if (!result || !(*result)["rows"].is_array()) {
    differences.push_back("expected rows, got " + clip(reply.text, longest_excerpt));
    return;
  }
  if (const auto difference = assertion.rows.is_null() ? std::nullopt : compare_rows(assertion, *result))
    differences.push_back(*difference);
  if (const std::int64_t count = std::ssize((*result)["rows"].items()); assertion.row_count.value_or(count) != count) {
    differences.push_back(fmt::format("expected a row_count of {}, got {}", assertion.row_count.value_or(0), count));
  }
  if (const bool truncated = (*result)["truncated"].is_true(); assertion.truncated.value_or(truncated) != truncated) {
    differences.push_back(fmt::format("expected truncated to be {}", !truncated));
  }
}

void judge_refusal(const Assertion& assertion, const Error& error, Verdict& verdict) {
  std::vector<std::string> codes{std::string(name(error.failure))};
  for (const Issue& issue : error.issues) codes.push_back(issue.code);
  const auto given = [&](const std::string& code) { return std::ranges::count(codes, code) > 0; };
  if (!assertion.refused.empty() && std::ranges::all_of(assertion.refused, given)) return;
  verdict.inconclusive =
      error.failure == Failure::unavailable || error.failure == Failure::timeout || error.failure == Failure::cancelled;
  verdict.differences.push_back(fmt::format("expected {}, got {}",
                                            assertion.refused.empty() ? "an answer" : join(assertion.refused, ", "),
                                            join(codes, ", ")));
  const std::string account = error.describe();
  for (const std::string_view line : split(account, '\n')) verdict.differences.emplace_back(line);
}

/// A reply is JSON, in which a quote or a backslash of the text is escaped.
bool reply_holds(const ToolReply& reply, const std::string& text) {
  const std::string escaped = Json(text).dump();
  return contains(reply.text, text) || contains(reply.text, std::string_view(escaped).substr(1, escaped.size() - 2));
}

void judge_tools(const Assertion& assertion, const std::vector<std::string>& expected, const Toolset& toolset,
                 Verdict& verdict) {
  const auto definitions = toolset.definitions(assertion.caller);
  if (!definitions) {
    verdict.differences.push_back("expected tools, got " + definitions.error().message);
    return;
  }
  std::vector<std::string> offered;
  for (const Json& definition : definitions->items()) offered.push_back(definition["name"].text());
  if (!std::ranges::is_permutation(expected, offered)) {
    verdict.differences.push_back(
        fmt::format("expected the tools [{}], got [{}]", join(expected, ", "), join(offered, ", ")));
  }
}

}  // namespace

Verdict run(const Assertion& assertion, const Toolset& toolset) {
  Verdict verdict;
  if (assertion.tools) judge_tools(assertion, *assertion.tools, toolset, verdict);
  if (assertion.tools && assertion.plan.is_null() && assertion.tool.empty()) return verdict;

  const ToolReply reply = reply_to(assertion, toolset);
  if (reply.error) {
    judge_refusal(assertion, *reply.error, verdict);
  } else if (!assertion.refused.empty()) {
    verdict.differences.push_back(fmt::format("expected {}, got an answer: {}", join(assertion.refused, ", "),
                                              clip(reply.text, longest_excerpt)));
  } else {
    judge_rows(assertion, reply, verdict.differences);
  }
  for (const std::string& text : assertion.contains) {
    if (!reply_holds(reply, text)) verdict.differences.push_back("the reply does not contain " + quote(text));
  }
  for (const std::string& text : assertion.excludes) {
    if (reply_holds(reply, text)) verdict.differences.push_back("the reply contains " + quote(text));
  }
  return verdict;
}

}  // namespace querygate::assertions
