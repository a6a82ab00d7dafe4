#include "assertions/assertions.hpp"
#include "policy/setting.hpp"
#include "policy/yaml.hpp"
#include "value/clock.hpp"
#include "value/file.hpp"

namespace querygate::assertions {
namespace {

void read_caller_and_clock(const Setting& setting, Assertion& assertion) {
  if (const Setting caller = setting["caller"]) {
    assertion.caller = Caller();
    for (const Setting& attribute : caller.entries()) assertion.caller.set(attribute.key(), attribute.json());
  }
  if (const Setting now = setting["now"]) {
    assertion.options.now = parse_clock(now.text());
    if (!assertion.options.now) now.fail("invalid_value", std::string(clock_forms));
  }
}

void read_expectations(const Setting& setting, Assertion& assertion) {
  assertion.rows = setting["rows"].json();
  if (setting["rows"] && !assertion.rows.is_array())
    setting["rows"].fail("invalid_type", "Expected a list of rows, or [] for none.");
  for (const Setting& row : assertion.rows.is_array() ? setting["rows"].items() : std::vector<Setting>()) {
    if (!row.json().is_object() && !row.json().is_array())
      row.fail("invalid_type", "A row is a mapping of names to values, or a list of values.");
  }
  assertion.any_order = setting["any_order"].flag(false);
  if (setting["row_count"]) assertion.row_count = setting["row_count"].count(0, 0, 10'000'000);
  if (setting["truncated"]) assertion.truncated = setting["truncated"].flag(false);
  assertion.refused = setting["refused"].texts();
  assertion.contains = setting["contains"].texts();
  assertion.excludes = setting["excludes"].texts();
  if (setting["tools"]) assertion.tools = setting["tools"].texts();

  const bool expects_rows = setting["rows"] || assertion.row_count || assertion.truncated;
  const bool expects_reply =
      expects_rows || !assertion.refused.empty() || !assertion.contains.empty() || !assertion.excludes.empty();
  const bool asks = setting["plan"] || setting["call"];
  if (expects_rows && !assertion.refused.empty()) {
    setting["refused"].fail_at_key("invalid_value", "A refusal has no rows. Expect one or the other.");
  } else if (asks && !expects_reply) {
    setting.fail("missing_key", "Say what to expect: rows, row_count, truncated, refused, contains or excludes.");
  } else if (!asks && (expects_reply || !assertion.tools)) {
    setting.fail("missing_key", "Say what to do: give a plan, or call a tool.");
  }
}

Assertion read_assertion(const Setting& setting, Assertion assertion) {
  setting.allow({"name", "caller", "now", "plan", "call", "arguments", "rows", "any_order", "row_count", "truncated",
                 "refused", "contains", "excludes", "tools"});
  // An empty key may come from wrong indentation, and would then test nothing.
  for (const Json::Member& member : setting.json().members())
    static_cast<void>(setting[member.key].required("Give a value, or remove the key."));
  assertion.name = setting["name"].text("unnamed");
  assertion.position = setting.position();
  read_caller_and_clock(setting, assertion);
  assertion.plan = setting["plan"].json();
  assertion.tool = setting["call"].text();
  assertion.arguments = setting["arguments"] ? setting["arguments"].json() : Json::object();
  if (setting["plan"] && setting["call"]) setting["call"].fail_at_key("invalid_value", "Give plan or call, not both.");
  if (setting["arguments"] && !setting["call"])
    setting["arguments"].fail_at_key("invalid_value", "arguments needs call, which names the tool.");
  read_expectations(setting, assertion);
  return assertion;
}

}  // namespace

Result<std::vector<Assertion>> read(const std::string& file, const Caller& caller, const RunOptions& defaults) {
  const auto text = read_file(file, max_yaml_bytes);
  if (!text) return text.error();
  Error error{.failure = Failure::invalid_usage, .message = fmt::format("{} is not a valid test file.", file)};
  const auto document = parse_yaml(*text);
  if (!document) {
    error.issues.push_back(document.error());
    return error;
  }

  const Setting root(*document, error.issues);
  root.allow({"caller", "now", "tests"});
  Assertion shared{.caller = caller, .options = defaults};
  read_caller_and_clock(root, shared);
  std::vector<Assertion> assertions;
  if (root["tests"].json().items().empty()) {
    root["tests"].fail("missing_key", "Expected a list of one or more tests.");
  } else {
    for (const Setting& test : root["tests"].items()) assertions.push_back(read_assertion(test, shared));
  }
  if (!error.issues.empty()) return error;
  return assertions;
}

}  // namespace querygate::assertions
