#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "policy/tenancy.hpp"
#include "querygate/caller.hpp"
#include "syntax/path_map.hpp"

// The parts of a policy that configure the gate and its adapters, as opposed to what may be read.
namespace querygate {

struct Source {
  std::string name;
  const Capabilities* engine = &no_engine;
  /// A file's path, or else the whole URL, which may hold a password.
  std::string address;
  /// For a file: the settings that its URL gives the engine.
  std::vector<std::pair<std::string, std::string>> options;
  /// The schemas that the URL names in place of the account's `search_path`.
  std::vector<std::string> schemas;
  /// See `Catalog::encoding`.
  std::string encoding;
  std::size_t pool_size = 16;
  std::chrono::milliseconds pool_wait{2000};
  std::optional<double> max_cost;
  /// Zero means no limit.
  std::int64_t max_scan_bytes = 0;
  Session session;
  std::optional<PerCaller> per_caller;
  /// With `per_caller`, the schema or database that this copy of the source stands for. In a policy it is the sample's.
  std::string tenant;

  [[nodiscard]] bool is_per(PerCaller::Kind kind) const { return per_caller && per_caller->kind == kind; }
};

struct Limits {
  std::int64_t timeout_ms = 5000;
  std::int64_t max_rows = 1000;
  std::int64_t max_result_bytes = 262'144;
  std::int64_t relation_depth = 2;
  std::int64_t filter_depth = 10;
  std::int64_t filter_nodes = 250;
  std::int64_t max_offset = 100'000;
  std::int64_t max_vector_scan = 200'000;
  /// For all the look-ups behind one hint. Zero turns them off.
  std::int64_t hint_timeout_ms = 500;
  /// What one statement may take of this process. A server's are its own affair.
  std::int64_t max_memory_bytes = std::int64_t{48} << 20U;
  std::int64_t max_temp_bytes = std::int64_t{384} << 20U;
};

struct ExportSettings {
  std::int64_t max_rows = 1'000'000;
  std::int64_t timeout_ms = 300'000;
  /// Of the values, whatever the format.
  std::int64_t max_bytes = std::int64_t{1} << 29U;
  std::vector<std::size_t> visibility;
  /// Where the export tool writes its files, when no server gives links.
  std::string folder;
  std::int64_t link_seconds = 900;
  /// Without it a link is readable.
  std::string link_secret;
  /// A link works without a credential.
  bool plain_links = false;
};

struct AuditSettings {
  static constexpr std::string_view standard_output = "-";
  std::string file;
  bool sync = false;
  bool values = true;

  [[nodiscard]] bool is_to_file() const { return !file.empty() && file != standard_output; }
};

/// A text in which `${NAME}` is filled from the environment. A missing variable is an error only where the text is
/// used, so that `query` runs without the secrets that only `serve` needs.
struct Secret {
  std::string value;
  std::optional<Issue> problem;
};

struct Embedder {
  std::string name;
  Secret url;
  Secret api_key;
  std::string model;
  std::optional<std::int64_t> dimensions;
  std::chrono::milliseconds timeout{10'000};
  int retries = 2;
};

struct TracingSettings {
  /// Where spans are posted.
  std::string url;
  /// Whole lines.
  std::vector<std::string> headers;
  std::string service_name;
  /// The share of requests without a `traceparent` that are traced.
  double sample = 1;
};

struct ClaimMapping {
  std::string attribute;
  std::string claim;
  /// What parts the items of a list that comes as one string.
  std::string separator;
};

struct JwtSettings {
  Secret secret;
  Secret jwks_url;
  std::string jwks_file;
  std::string issuer;
  /// A token must fit each of these two that is given, and at least one is.
  std::string audience;
  std::vector<std::string> client_ids;
  std::vector<std::string> algorithms;
  std::vector<std::string> scopes;
  /// What clients are told to ask the issuer for.
  std::vector<std::string> advertised_scopes;
  /// Claims, and the value that each must have.
  Json required;
  std::vector<ClaimMapping> claims;
  /// No key is configured, so the issuer's own metadata says where they are.
  bool discovers_keys = false;
  std::int64_t leeway_seconds = 30;
  std::int64_t jwks_cache_seconds = 600;
};

struct ApiKey {
  std::string sha256;
  Caller caller;
};

/// Zero means no limit.
struct RateLimits {
  std::int64_t per_minute = 0;
  std::int64_t concurrent = 0;
  std::int64_t rows_per_hour = 0;
  std::int64_t seconds_per_hour = 0;
};

struct ServerSettings {
  std::string prefix = "ai-query";
  std::string public_url;
  std::optional<JwtSettings> jwt;
  std::vector<ApiKey> api_keys;
  std::vector<std::string> authorization_servers;
  std::vector<std::string> allowed_origins;
  std::vector<std::string> allowed_hosts;
  std::string certificate_file;
  std::string key_file;
  /// The caller attributes that tell apart callers with one id. If absent, they follow from the scopes.
  std::optional<std::vector<std::string>> identity;
  RateLimits rate;
  /// For all the callers of one tenant together.
  std::optional<RateLimits> tenant_rate;
  /// The attributes that name a tenant. If there are none, the one that identifies callers beside their id does.
  std::vector<std::string> tenant_by;
  std::int64_t workers = 32;
  std::int64_t queue = 1024;
  std::int64_t max_connections = 10'000;
  std::int64_t max_body_bytes = 524'288;
  std::int64_t read_timeout_ms = 10'000;
  std::int64_t idle_timeout_ms = 75'000;
  bool metrics = true;
};

struct ToolParameter {
  std::string name;
  std::string description;
  Type type = Type::string;
  bool window = false;
  /// For a text that names a period, as results spell it.
  std::optional<Bucket> period;
  bool list = false;
  bool required = true;
  Json::Array allowed;
  Json minimum;
  Json maximum;
  Json fallback;
};

/// A stored plan in which `{parameter: NAME}` stands for a value or the limit.
struct NamedTool {
  std::string name;
  std::string description;
  std::vector<ToolParameter> parameters;
  /// In the long form.
  Json plan;
  std::vector<std::size_t> visibility;
  syntax::PathMap paths;
};

}  // namespace querygate
