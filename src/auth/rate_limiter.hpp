#pragma once

#include <array>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <span>
#include <unordered_map>

#include "policy/settings.hpp"

namespace querygate::auth {

struct OverLimit {
  std::string message;
  std::chrono::seconds retry_after{1};
};

/// A caller, or all the callers of one tenant.
struct Account {
  std::string key;
  const RateLimits* limits = nullptr;
  /// `caller` or `tenant`, for messages.
  std::string_view kind;
  /// What it counts, for messages.
  std::string_view counted = "requests";
};

/// What requests that read use up by the hour.
struct Amounts {
  std::int64_t rows = 0;
  std::int64_t microseconds = 0;
};

/// What each account has used of its limits. A request counts in all of its accounts, or in none. The limits are passed
/// in each time, so the counts survive a reload. Thread-safe.
class RateLimiter {
 public:
  using Accounts = std::span<const Account>;

  /// Counts a request as under way, unless it is over a limit. Only one that `reads` is held to the hourly ones.
  [[nodiscard]] std::optional<OverLimit> begin(Accounts accounts, bool reads);
  /// Sets aside what a request under way may use: `most`, or what is left of the hour's. If that depends on requests
  /// that are running, it waits for them, until `give_up_at` or a stop.
  [[nodiscard]] Result<Amounts, OverLimit> reserve(Accounts accounts, Amounts most,
                                                   std::chrono::steady_clock::time_point give_up_at,
                                                   const std::stop_token& stop);
  /// For a request that reserves nothing, and pays as it goes: how much of `most` is left of the hour's.
  [[nodiscard]] Amounts left(Accounts accounts, Amounts most);
  /// Counts the amounts as used, unless they are more than is left.
  [[nodiscard]] std::optional<OverLimit> spend(Accounts accounts, Amounts amounts);
  /// Follows each `begin` that succeeded.
  void end(Accounts accounts, Amounts reserved, Amounts used);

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

  struct Budget {
    std::int64_t reserved = 0;
    Tally used{std::chrono::hours(1)};
  };
  struct Use {
    std::int64_t under_way = 0;
    Tally requests{std::chrono::minutes(1)};
    /// One for each member of `Amounts`.
    std::array<Budget, 2> budgets;
  };

  void count(const Account& account, Amounts used);
  void forget_idle(Clock::time_point now);

  std::mutex mutex_;
  std::condition_variable_any settled_;
  std::unordered_map<std::string, Use> uses_;
  std::size_t forget_at_ = 0;
};

}  // namespace querygate::auth
