#pragma once

#include <array>
#include <map>
#include <mutex>

#include "http/message.hpp"

namespace querygate::http {

struct Gauges {
  std::size_t connections = 0;
  std::size_t running = 0;
  std::size_t queued = 0;
  std::string_view policy_fingerprint;
  std::size_t degraded_parts = 0;
};

/// Prometheus metrics. Labels are constants, so they reveal no caller and no resource. Thread-safe.
class Metrics {
 public:
  /// `route` must be a literal.
  void count_request(std::string_view route, const Response& response, double seconds);
  void count_reload(bool succeeded);
  [[nodiscard]] std::string render(const Gauges& gauges) const;

 private:
  static constexpr std::array bounds{0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1., 2.5, 5., 10.};
  struct RouteCounts {
    std::map<int, std::uint64_t> by_status;
    std::array<std::uint64_t, bounds.size() + 1> by_duration{};
    double seconds = 0;
  };

  mutable std::mutex mutex_;
  std::map<std::string_view, RouteCounts> routes_;
  std::map<std::string_view, std::uint64_t> errors_;
  std::uint64_t rows_ = 0;
  std::uint64_t reloads_ = 0;
  std::uint64_t failed_reloads_ = 0;
};

}  // namespace querygate::http
