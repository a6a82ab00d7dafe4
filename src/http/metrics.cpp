#include "http/metrics.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "value/file.hpp"
#include "value/number.hpp"
#include "value/text.hpp"

namespace querygate::http {
namespace {

std::optional<std::int64_t> resident_bytes() {
  const auto text = read_file("/proc/self/statm", 200);
  const auto fields = split(text ? std::string_view(*text) : "", ' ');
  const auto pages = fields.size() > 1 ? parse_integer(fields[1]) : std::nullopt;
  return pages ? std::optional(*pages * ::sysconf(_SC_PAGESIZE)) : std::nullopt;
}

/// Prometheus's text format, in which the samples of a family follow its help and type.
class Exposition {
 public:
  Exposition& family(std::string_view name, std::string_view type, std::string_view help) {
    name_ = name;
    text += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name, help, type);
    return *this;
  }
  void sample(auto value, std::string_view labels = {}, std::string_view suffix = {}) {
    text += fmt::format("{}{}{} {}\n", name_, suffix, labels.empty() ? "" : fmt::format("{{{}}}", labels), value);
  }
  std::string text;

 private:
  std::string_view name_;
};

}  // namespace

void Metrics::count_request(std::string_view route, const Response& response, double seconds) {
  const std::scoped_lock lock(mutex_);
  RouteCounts& counts = routes_[route];
  ++counts.by_status[response.status];
  ++counts.by_duration.at(static_cast<std::size_t>(std::ranges::lower_bound(bounds, seconds) - bounds.begin()));
  counts.seconds += seconds;
  if (!response.error_code.empty()) ++errors_[response.error_code];
  rows_ += response.row_count;
}

void Metrics::count_reload(bool succeeded) {
  const std::scoped_lock lock(mutex_);
  ++(succeeded ? reloads_ : failed_reloads_);
}

std::string Metrics::render(const Gauges& gauges) const {
  Exposition out;
  out.family("querygate_connections", "gauge", "Open client connections.").sample(gauges.connections);
  out.family("querygate_requests_running", "gauge", "Requests that hold a worker.").sample(gauges.running);
  out.family("querygate_requests_queued", "gauge", "Requests that wait for a worker.").sample(gauges.queued);
  out.family("querygate_policy_info", "gauge", "The policy in force.")
      .sample(1, fmt::format(R"(fingerprint="{}")", gauges.policy_fingerprint));
  out.family("querygate_degraded_parts", "gauge", "Parts of the policy that are closed, as they do not fit the schema.")
      .sample(gauges.degraded_parts);
  if (const auto bytes = resident_bytes()) {
    out.family("process_resident_memory_bytes", "gauge", "Resident memory.").sample(*bytes);
  }

  const std::scoped_lock lock(mutex_);
  out.family("querygate_rows_total", "counter", "Rows returned.").sample(rows_);
  out.family("querygate_policy_reloads_total", "counter", "Attempts to reload the policy.");
  out.sample(reloads_, R"(result="ok")");
  out.sample(failed_reloads_, R"(result="failed")");
  out.family("querygate_errors_total", "counter", "Refusals and failures, those inside MCP replies included.");
  for (const auto& [code, count] : errors_) out.sample(count, fmt::format(R"(code="{}")", code));
  out.family("querygate_requests_total", "counter", "Requests answered.");
  for (const auto& [route, counts] : routes_) {
    for (const auto& [status, count] : counts.by_status) {
      out.sample(count, fmt::format(R"(route="{}",status="{}")", route, status));
    }
  }
  out.family("querygate_request_duration_seconds", "histogram", "From a request's last byte to its response.");
  for (const auto& [route, counts] : routes_) {
    const std::string label = fmt::format(R"(route="{}")", route);
    std::uint64_t total = 0;
    for (std::size_t index = 0; index <= bounds.size(); ++index) {
      total += counts.by_duration.at(index);
      const std::string bound = index < bounds.size() ? fmt::format("{}", bounds.at(index)) : "+Inf";
      out.sample(total, fmt::format(R"({},le="{}")", label, bound), "_bucket");
    }
    out.sample(counts.seconds, label, "_sum");
    out.sample(total, label, "_count");
  }
  return out.text;
}

}  // namespace querygate::http
