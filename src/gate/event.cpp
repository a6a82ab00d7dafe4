#include "plan/syntax.hpp"
#include "querygate/events.hpp"
#include "value/time.hpp"

namespace querygate {
namespace {

/// An issue's message may repeat a value from the plan.
Json error_record(const Error& error, bool with_values) {
  Json record = error.to_json();
  record.erase("request_id");
  if (!with_values && !error.issues.empty()) {
    Json issues = Json::array();
    for (const Issue& issue : error.issues) issues.push(Json::object({{"path", issue.path}, {"code", issue.code}}));
    record.set("errors", std::move(issues)).erase("message");
  }
  if (!error.detail.empty()) record.set("detail", error.detail);
  return record;
}

}  // namespace

std::string_view name(Stage stage) {
  constexpr std::array names{"validated", "rejected", "executed", "failed"};
  return names.at(static_cast<std::size_t>(stage));
}

Json Event::to_json(bool with_values) const {
  Json::Object record;
  record.reserve(16);
  const auto add_text = [&](const char* key, const std::string& text) {
    if (!text.empty()) record.push_back({key, text});
  };
  const Instant instant{std::chrono::floor<std::chrono::microseconds>(time.time_since_epoch()).count()};
  add_text("time", spell_instant(instant, 0));
  record.push_back({"stage", name(stage)});
  add_text("request_id", request_id);
  add_text("traceparent", traceparent);
  record.push_back({"caller", caller.attributes()});
  if (with_values) add_text("prompt", prompt);
  add_text("tool", tool);
  if (with_values ? !plan.is_null() : plan.is_object()) record.push_back({"plan", with_values ? plan : shape_of(plan)});
  add_text("sql", statement.sql);
  if (with_values && !statement.sql.empty()) record.push_back({"bindings", statement.bindings});
  if (stage == Stage::executed) {
    record.push_back({"row_count", row_count});
    record.push_back({"truncated", truncated});
  }
  record.push_back({"duration_ms", std::chrono::duration<double, std::milli>(duration).count()});
  add_text("policy", policy_fingerprint);
  if (error) record.push_back({"error", error_record(*error, with_values)});
  return record;
}

}  // namespace querygate
