#include <algorithm>

#include "policy/loader.hpp"

namespace querygate {
namespace {

/// A text may read the environment, and a list may come from one variable.
Json load_attribute_value(const Setting& entry, const Attribute* attribute) {
  const auto reads_variable = [](const Json& value) { return contains(value.text(), "${"); };
  const Json& written = entry.json();
  if (!attribute || (!reads_variable(written) && std::ranges::none_of(written.items(), reads_variable))) return written;
  if (attribute->list || written.is_array()) return Json::list(entry.texts());
  return attribute->type == Type::boolean ? Json(entry.flag(false)) : Json(entry.text());
}

ApiKey load_api_key(const Loader& loader, const Setting& setting) {
  setting.allow({"name", "sha256", "caller"});
  ApiKey key{.sha256 = lower(setting["sha256"].required().text())};
  if (setting["sha256"] &&
      (key.sha256.size() != 64 || key.sha256.find_first_not_of("0123456789abcdef") != std::string::npos)) {
    setting["sha256"].fail("invalid_value",
                           "Expected the key's SHA-256 as 64 hex digits; `querygate token --api-key NAME` makes one.");
  }
  for (const Setting& entry : setting["caller"].entries()) {
    const Attribute* attribute = loader.policy.attribute(entry.key());
    key.caller.set(entry.key(), load_attribute_value(entry, attribute));
    if (!attribute || entry.key() == "id") {
      entry.fail_at_key("unknown_name", "Expected an attribute declared under caller; the key's name is its id.",
                        suggest(entry.key(), names_of(loader.policy.attributes)));
    } else if (!attribute->of(key.caller)) {
      entry.fail("invalid_value",
                 fmt::format("Expected {}{}.", attribute->list ? "a list of " : "", spell(attribute->type)));
    }
  }
  key.caller.set("id", setting["name"].required().text());
  return key;
}

std::vector<std::string> load_identity(const Policy& policy, const Setting& setting) {
  std::vector<std::string> names;
  for (const Setting& item : setting.items()) {
    const Attribute* attribute = policy.attribute(names.emplace_back(item.text()));
    if (!attribute && names.back() != "id") {
      item.fail("unknown_name", fmt::format("Declare {} under caller first.", quote(names.back())),
                suggest(names.back(), names_of(policy.attributes)));
    } else if (attribute && attribute->list) {
      item.fail("invalid_value",
                "A list cannot identify a caller. Name an attribute with one value, such as the tenant.");
    }
  }
  return names;
}

RateLimits load_rate(const Setting& rate, std::int64_t concurrent) {
  return {rate["per_minute"].count(0, 0, 1'000'000'000), rate["concurrent"].count(concurrent, 0, 1'000'000),
          rate["rows_per_hour"].count(0, 0, 1'000'000'000'000), rate["seconds_per_hour"].count(0, 0, 1'000'000'000)};
}

void load_rates(Policy& policy, const Setting& rate) {
  rate.allow({"per_minute", "concurrent", "rows_per_hour", "seconds_per_hour", "per_tenant"});
  policy.server.rate = load_rate(rate, 8);
  const Setting of_tenant = rate["per_tenant"];
  if (!of_tenant) return;
  of_tenant.allow({"by", "per_minute", "concurrent", "rows_per_hour", "seconds_per_hour"});
  policy.server.tenant_rate = load_rate(of_tenant, 0);
  policy.server.tenant_by = load_identity(policy, of_tenant["by"]);
}

}  // namespace

void load_server(Loader& loader, const Setting& server) {
  server.allow({"prefix", "public_url", "auth", "rate_limit", "allowed_origins", "allowed_hosts", "tls", "workers",
                "queue", "max_connections", "max_body_bytes", "read_timeout_ms", "idle_timeout_ms", "metrics",
                "identity"});
  ServerSettings& settings = loader.policy.server;
  const std::string prefix = server["prefix"].text(settings.prefix);
  auto steps = split(prefix, '/');
  std::erase(steps, "");
  if (steps.empty() || !std::ranges::all_of(steps, is_resource_name) || !std::ranges::all_of(steps, is_ascii)) {
    server["prefix"].fail("invalid_value", "Expected a path such as ai-query or api/v1.");
  }
  settings.prefix = join(steps, "/");
  settings.public_url = server["public_url"].text();
  while (settings.public_url.ends_with('/')) settings.public_url.pop_back();
  if (server["public_url"] && !settings.public_url.starts_with("https://") &&
      !settings.public_url.starts_with("http://")) {
    server["public_url"].fail("invalid_value",
                              "Expected the address that clients use, such as https://data.example.com.");
  }

  const Setting auth = server["auth"];
  auth.allow({"jwt", "api_keys", "authorization_servers"});
  if (auth["jwt"]) settings.jwt = load_jwt(loader, auth["jwt"]);
  for (const Setting& key : auth["api_keys"].items()) settings.api_keys.push_back(load_api_key(loader, key));
  settings.authorization_servers = auth["authorization_servers"].texts();
  settings.allowed_origins = server["allowed_origins"].texts();
  settings.allowed_hosts = server["allowed_hosts"].texts();

  if (const Setting tls = server["tls"]) {
    tls.allow({"certificate", "key"});
    settings.certificate_file = tls["certificate"].required().file(loader.document.directory);
    settings.key_file = tls["key"].required().file(loader.document.directory);
  }
  if (server["identity"]) settings.identity = load_identity(loader.policy, server["identity"]);
  load_rates(loader.policy, server["rate_limit"]);
  settings.workers = server["workers"].count(settings.workers, 1, 1000);
  settings.queue = server["queue"].count(settings.queue, 0, 1'000'000);
  settings.max_connections = server["max_connections"].count(settings.max_connections, 1, 1'000'000);
  settings.max_body_bytes = server["max_body_bytes"].count(settings.max_body_bytes, 1024, 1 << 24);
  settings.read_timeout_ms = server["read_timeout_ms"].count(settings.read_timeout_ms, 10, 600'000);
  settings.idle_timeout_ms = server["idle_timeout_ms"].count(settings.idle_timeout_ms, 10, 86'400'000);
  settings.metrics = server["metrics"].flag(true);
}

}  // namespace querygate
