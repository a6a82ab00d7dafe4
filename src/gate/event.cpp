#include <algorithm>

#include "gate/audit_file.hpp"
#include "gate/without_values.hpp"
#include "querygate/events.hpp"
#include "value/time.hpp"

namespace querygate {
namespace {

Json error_record(const Error& error) {
  Json record = error.to_json();
  record.erase("request_id");
  if (!error.detail.empty()) record.set("detail", error.detail);
  return record;
}

bool nests_beyond(const Json& value, int levels) {
  if (!value.is_array() && !value.is_object()) return false;
  const auto too_deep = [&](const Json& part) { return nests_beyond(part, levels - 1); };
  return levels == 0 || std::ranges::any_of(value.items(), too_deep) ||
         std::ranges::any_of(value.members(), too_deep, &Json::Member::value);
}

/// Calls `add(key, value)` for each member of the record, in order.
template <typename Add>
void list_members(const Event& event, bool with_values, Add add) {
  const auto add_text = [&](std::string_view key, const std::string& text) {
    if (!text.empty()) add(key, text);
  };
  // What would make the record too deep to read back goes in as text.
  const auto add_tree = [&](std::string_view key, const Json& tree) {
    nests_beyond(tree, Json::max_depth - 1) ? add(key, tree.dump()) : add(key, tree);
  };
  const Instant instant{std::chrono::floor<std::chrono::microseconds>(event.time.time_since_epoch()).count()};
  const auto filter = with_values ? std::nullopt : std::optional<ValueFilter>(event);
  add("time", spell_instant(instant, 0));
  add("stage", name(event.stage));
  add_text("request_id", event.request_id);
  add_text("traceparent", event.traceparent);
  add_tree("caller", event.caller.attributes());
  if (with_values) add_text("prompt", event.prompt);
  add_text("tool", filter ? filter->tool() : event.tool);
  if (with_values && !event.plan.is_null()) add_tree("plan", event.plan);
  if (filter && event.plan.is_object()) add_tree("plan", filter->plan());
  if (with_values && !event.arguments.is_null()) add_tree("arguments", event.arguments);
  add_text("sql", event.statement.sql);
  if (with_values && !event.statement.sql.empty()) add("bindings", event.statement.bindings);
  add_text("export", event.export_format);
  if (event.stage == Stage::executed || (event.stage == Stage::failed && !event.export_format.empty())) {
    add("row_count", event.row_count);
    add("truncated", event.truncated);
  }
  add("duration_ms", std::chrono::duration<double, std::milli>(event.duration).count());
  add_text("policy", event.policy_fingerprint);
  if (event.error) add("error", filter ? filter->error(*event.error) : error_record(*event.error));
}

}  // namespace

std::string_view name(Stage stage) {
  constexpr std::array names{"validated", "rejected", "executed", "failed", "described", "started"};
  return names.at(static_cast<std::size_t>(stage));
}

Json Event::to_json(bool with_values) const {
  Json::Object record;
  list_members(*this, with_values,
               [&](std::string_view key, const Json& value) { record.push_back({std::string(key), value}); });
  return record;
}

std::string audit_line(const Event& event, bool with_values) {
  std::string line;
  line.reserve(1024);
  list_members(event, with_values, [&](std::string_view key, const Json& value) {
    line.append(line.empty() ? "{\"" : ",\"").append(key).append("\":");
    value.append_to(line);
  });
  line += "}\n";
  return line;
}

}  // namespace querygate
