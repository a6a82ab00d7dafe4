#include <filesystem>

#include "policy/loader.hpp"
#include "value/number.hpp"

namespace querygate {
namespace {

using std::chrono::milliseconds;

std::optional<double> load_cost(const Setting& setting, std::optional<double> fallback) {
  if (!setting) return fallback;
  const auto cost = setting.json().is_string() ? parse_real(setting.text()) : setting.json().real();
  if (!cost || *cost <= 0)
    setting.fail("invalid_value", "Expected a number above 0, in the engine's own units of cost.");
  return cost;
}

void add_source(Loader& loader, std::string name, const Setting& setting, std::optional<double> max_cost) {
  const bool detailed = setting.json().is_object();
  if (detailed)
    setting.allow({"url", "pool_size", "pool_wait_ms", "max_cost", "max_scan_bytes", "session", "per_caller"});
  const Setting url = detailed ? setting["url"] : setting;
  const std::string text = url.required("It is the URL of the database.").expanded();
  auto parsed = loader.services.read_url(text, loader.document.directory);
  if (!parsed && url.json().is_scalar() && !url.secret().problem) url.fail("invalid_value", parsed.error());
  Source source = parsed ? *parsed : Source();
  source.name = std::move(name);
  source.pool_size = static_cast<std::size_t>(setting["pool_size"].count(16, 1, 1000));
  source.pool_wait = milliseconds(setting["pool_wait_ms"].count(2000, 0, 600'000));
  source.max_cost = load_cost(setting["max_cost"], max_cost);
  source.max_scan_bytes = setting["max_scan_bytes"].count(0, 1, 1LL << 62);
  if (parsed && setting["max_scan_bytes"] && !source.engine->limits_scanned_bytes) {
    setting["max_scan_bytes"].fail_at_key(
        "invalid_value", fmt::format("{} cannot limit the bytes that a statement scans.", source.engine->name));
  }
  loader.policy.sources.push_back(std::move(source));
}

void load_attributes(Policy& policy, const Setting& caller) {
  constexpr WordSet scalar_types{Type::string, Type::integer,  Type::number, Type::boolean,
                                 Type::date,   Type::datetime, Type::uuid};
  for (const Setting& entry : caller.entries()) {
    const std::vector<Setting> types = entry.items();
    if (types.size() != 1 || !types[0]) {
      entry.fail("invalid_value", "Expected a type, such as integer, or a list of one, such as [string].");
      continue;
    }
    policy.attributes.push_back(
        {entry.key(), types[0].word(scalar_types).value_or(Type::string), entry.json().is_array()});
  }
  if (!policy.attribute("id")) policy.attributes.push_back({.name = "id"});
}

/// Reads `{caller: NAME}`.
std::string load_text_attribute(const Policy& policy, const Setting& setting) {
  setting.allow({"caller"});
  std::string name = setting["caller"].required().text();
  const Attribute* attribute = policy.attribute(name);
  if (!attribute || attribute->list || attribute->type != Type::string)
    setting["caller"].fail_unknown("caller attribute of type string", names_of(policy.attributes));
  return name;
}

void load_calendar(Policy& policy, const Setting& calendar) {
  calendar.allow({"week_starts", "year_starts"});
  const auto load = [&](const Setting& setting, auto named, int& fixed, std::string& attribute, const char* expected) {
    if (setting.json().is_object()) {
      attribute = load_text_attribute(policy, setting);
    } else if (const std::optional<int> number = setting ? named(setting.text()) : fixed) {
      fixed = *number;
    } else {
      setting.fail("invalid_value", fmt::format("Expected the English name of {}, or {{caller: NAME}}.", expected));
    }
  };
  CalendarSettings& made = policy.calendar;
  load(calendar["week_starts"], weekday_named, made.fixed.week_start, made.week_attribute, "a day, such as sunday");
  load(calendar["year_starts"], month_named, made.fixed.year_start, made.year_attribute, "a month, such as april");
  made.has_fiscal_year = static_cast<bool>(calendar["year_starts"]);
}

void load_zone(Policy& policy, const Setting& timezone) {
  if (timezone.json().is_object()) {
    policy.zone_attribute = load_text_attribute(policy, timezone);
    if (!Zone::find("Europe/Berlin")) timezone.fail("invalid_value", Zone::expectation());
  } else if (const auto zone = Zone::find(timezone.text("UTC"))) {
    policy.zone = *zone;
  } else {
    timezone.fail("invalid_value", Zone::expectation());
  }
}

void load_limits(Limits& limits, const Setting& setting) {
  setting.allow({"timeout_ms", "max_rows", "max_result_bytes", "relation_depth", "filter_depth", "filter_nodes",
                 "max_offset", "max_vector_scan", "max_memory_bytes", "max_temp_bytes", "max_cost", "hint_timeout_ms"});
  limits.hint_timeout_ms = setting["hint_timeout_ms"].count(limits.hint_timeout_ms, 0, 86'400'000);
  limits.timeout_ms = setting["timeout_ms"].count(limits.timeout_ms, 1, 86'400'000);
  limits.max_rows = setting["max_rows"].count(limits.max_rows, 1, 10'000'000);
  limits.max_result_bytes = setting["max_result_bytes"].count(limits.max_result_bytes, 256, 1LL << 31);
  limits.relation_depth = setting["relation_depth"].count(limits.relation_depth, 0, 10);
  limits.filter_depth = setting["filter_depth"].count(limits.filter_depth, 1, 20);
  limits.filter_nodes = setting["filter_nodes"].count(limits.filter_nodes, 1, 1000);
  limits.max_offset = setting["max_offset"].count(limits.max_offset, 0, 1'000'000'000);
  limits.max_vector_scan = setting["max_vector_scan"].count(limits.max_vector_scan, 1, 1'000'000'000);
  limits.max_memory_bytes = setting["max_memory_bytes"].count(limits.max_memory_bytes, 1LL << 23, 1LL << 50);
  limits.max_temp_bytes = setting["max_temp_bytes"].count(limits.max_temp_bytes, 0, 1LL << 50);
}

AuditSettings load_audit(const Setting& setting, const std::string& directory) {
  setting.allow({"file", "sync", "values"});
  const std::string written = setting["file"].required().text();
  const bool is_stream = written == AuditSettings::standard_output || written == "/dev/stdout";
  return {is_stream ? std::string(AuditSettings::standard_output) : setting["file"].file(directory),
          setting["sync"].flag(false), setting["values"].flag(true)};
}

TracingSettings load_tracing(const Setting& setting) {
  setting.allow({"endpoint", "headers", "service_name", "sample"});
  TracingSettings tracing{
      .url = setting["endpoint"].required("It is the collector's address for OTLP over HTTP.").text(),
      .service_name = setting["service_name"].text("querygate")};
  if (setting["endpoint"] && !tracing.url.starts_with("http://") && !tracing.url.starts_with("https://"))
    setting["endpoint"].fail("invalid_value", "Expected an address such as http://localhost:4318.");
  while (tracing.url.ends_with('/')) tracing.url.pop_back();
  if (!tracing.url.ends_with("/v1/traces")) tracing.url += "/v1/traces";
  for (const Setting& header : setting["headers"].entries())
    tracing.headers.push_back(fmt::format("{}: {}", header.key(), header.required().text()));
  tracing.sample = parse_real(setting["sample"].text("1")).value_or(-1);
  if (!(tracing.sample >= 0) || tracing.sample > 1)
    setting["sample"].fail("invalid_value", "Expected a share from 0 to 1.");
  return tracing;
}

Embedder load_embedder(const Setting& setting) {
  setting.allow({"url", "model", "api_key", "dimensions", "timeout_ms", "retries"});
  Embedder embedder{.name = setting.key(), .url = setting["url"].secret(), .api_key = setting["api_key"].secret()};
  embedder.model = setting["url"] ? setting["model"].required().text() : setting["model"].text();
  if (setting["dimensions"]) embedder.dimensions = setting["dimensions"].count(1, 1, 16'000);
  embedder.timeout = milliseconds(setting["timeout_ms"].count(10'000, 1, 600'000));
  embedder.retries = static_cast<int>(setting["retries"].count(2, 0, 10));
  return embedder;
}

}  // namespace

void load_sources(Loader& loader, const Setting& root) {
  const auto max_cost = load_cost(root["limits"]["max_cost"], std::nullopt);
  if (!root["sources"]) {
    add_source(loader, "default", root["source"], max_cost);
    return;
  }
  for (const Setting& entry : root["sources"].entries()) add_source(loader, entry.key(), entry, max_cost);
  if (root["source"] && !find_named(loader.policy.sources, root["source"].json().text())) {
    root["source"].fail("unknown_name", fmt::format("Beside sources, source names the default one: {}.",
                                                    join(names_of(loader.policy.sources), ", ")));
  }
}

void load_settings(Loader& loader, const Setting& root) {
  Policy& policy = loader.policy;
  load_attributes(policy, root["caller"]);
  load_zone(policy, root["timezone"]);
  load_calendar(policy, root["calendar"]);
  load_limits(policy.limits, root["limits"]);
  if (root["audit"]) policy.audit = load_audit(root["audit"], loader.document.directory);
  if (root["tracing"]) policy.tracing = load_tracing(root["tracing"]);
  policy.cursor_secret = root["cursor_secret"].expanded();
  if (!policy.cursor_secret.empty() && policy.cursor_secret.size() < 16) {
    root["cursor_secret"].fail("invalid_value", "A cursor secret needs 16 characters or more.");
  }
  for (const Setting& entry : root["embedders"].entries()) policy.embedders.push_back(load_embedder(entry));
}

}  // namespace querygate
