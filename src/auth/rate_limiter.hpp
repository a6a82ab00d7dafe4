#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <unordered_map>

#include "policy/settings.hpp"

namespace querygate::auth {

struct OverLimit {
  std::string message;
  std::chrono::seconds retry_after{1};
};

/// What each caller has used of its limits. The limits are passed in each time, so the counts survive a reload.
/// Thread-safe.
class RateLimiter {
 public:
  /// Counts a request as under way, unless it is over a limit. Only one that `reads` is held to the limit on rows.
  [[nodiscard]] std::optional<OverLimit> begin(const std::string& caller, const RateLimits& limits, bool reads);
  /// Sets aside the rows that a request under way may give: `most`, or what is left of the hour's. If that depends on
  /// the caller's running requests, it waits for them, until `give_up_at` or a stop.
  [[nodiscard]] Result<std::int64_t, OverLimit> reserve_rows(const std::string& caller, const RateLimits& limits,
                                                             std::int64_t most,
                                                             std::chrono::steady_clock::time_point give_up_at,
                                                             const std::stop_token& stop);
  /// Follows each `begin` that succeeded.
  void end(const std::string& caller, const RateLimits& limits, std::int64_t reserved, std::size_t rows);

 private:
  using Clock = std::chrono::steady_clock;

  /// A sum over a sliding period, kept in 60 slices. An amount counts for the whole period, and at most a slice more.
  class Tally {
   public:
    explicit Tally(std::chrono::seconds period) : period_(period) {}
    void add(std::int64_t amount, Clock::time_point now);
    [[nodiscard]] std::int64_t sum(Clock::time_point now) const;
    /// Zero when the sum is under the limit now.
    [[nodiscard]] std::chrono::seconds wait_until_under(std::int64_t limit, Clock::time_point now) const;
    [[nodiscard]] bool is_empty(Clock::time_point now) const { return slices_.empty() || slices_.back().lapses <= now; }

   private:
    struct Slice {
      Clock::time_point opened;
      Clock::time_point lapses;
      std::int64_t amount = 0;
    };
    std::chrono::seconds period_;
    std::vector<Slice> slices_;
  };

  struct Use {
    std::int64_t under_way = 0;
    std::int64_t reserved_rows = 0;
    Tally requests{std::chrono::minutes(1)};
    Tally rows{std::chrono::hours(1)};
  };

  void forget_idle(Clock::time_point now);

  std::mutex mutex_;
  std::condition_variable_any rows_settled_;
  std::unordered_map<std::string, Use> uses_;
  std::size_t forget_at_ = 0;
};

}  // namespace querygate::auth
