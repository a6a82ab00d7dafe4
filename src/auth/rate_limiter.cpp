#include "auth/rate_limiter.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace querygate::auth {
namespace {

OverLimit over_rows(const RateLimits& limits, std::chrono::seconds wait) {
  return {fmt::format("This caller may read {} rows an hour.", limits.rows_per_hour),
          std::max(wait, std::chrono::seconds(1))};
}

}  // namespace

void RateLimiter::Tally::add(std::int64_t amount, Clock::time_point now) {
  if (slices_.empty() || now - slices_.back().opened >= period_ / 60) {
    std::erase_if(slices_, [&](const Slice& slice) { return slice.lapses <= now; });
    slices_.push_back({.opened = now});
  }
  slices_.back().lapses = now + period_;
  slices_.back().amount += amount;
}

std::int64_t RateLimiter::Tally::sum(Clock::time_point now) const {
  std::int64_t total = 0;
  for (const Slice& slice : slices_) total += slice.lapses > now ? slice.amount : 0;
  return total;
}

std::chrono::seconds RateLimiter::Tally::wait_until_under(std::int64_t limit, Clock::time_point now) const {
  std::int64_t total = 0;
  for (auto slice = slices_.rbegin(); limit > 0 && slice != slices_.rend() && slice->lapses > now; ++slice) {
    total += slice->amount;
    if (total >= limit) return std::chrono::ceil<std::chrono::seconds>(slice->lapses - now);
  }
  return {};
}

std::optional<OverLimit> RateLimiter::begin(const std::string& caller, const RateLimits& limits, bool reads) {
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  if (uses_.size() >= forget_at_) forget_idle(now);
  Use& use = uses_[caller];
  if (const auto wait = use.rows.wait_until_under(limits.rows_per_hour, now); reads && wait.count() > 0) {
    return over_rows(limits, wait);
  }
  if (const auto wait = use.requests.wait_until_under(limits.per_minute, now); wait.count() > 0) {
    return OverLimit{fmt::format("This caller may make {} requests a minute.", limits.per_minute), wait};
  }
  if (limits.concurrent > 0 && use.under_way >= limits.concurrent) {
    return OverLimit{fmt::format("This caller may have {} requests under way at once.", limits.concurrent)};
  }
  ++use.under_way;
  if (limits.per_minute > 0) use.requests.add(1, now);
  return std::nullopt;
}

Result<std::int64_t, OverLimit> RateLimiter::reserve_rows(const std::string& caller, const RateLimits& limits,
                                                          std::int64_t most, Clock::time_point give_up_at,
                                                          const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  // A caller with a request under way is not forgotten, so this outlives the wait.
  Use& use = uses_[caller];
  const auto left = [&] { return limits.rows_per_hour - use.rows.sum(Clock::now()) - use.reserved_rows; };
  const bool is_known =
      rows_settled_.wait_until(lock, stop, give_up_at, [&] { return use.reserved_rows == 0 || left() >= most; });
  const std::int64_t rows = is_known ? std::min(most, left()) : 0;
  if (rows <= 0) return over_rows(limits, use.rows.wait_until_under(limits.rows_per_hour, Clock::now()));
  use.reserved_rows += rows;
  return rows;
}

void RateLimiter::end(const std::string& caller, const RateLimits& limits, std::int64_t reserved, std::size_t rows) {
  const std::scoped_lock lock(mutex_);
  Use& use = uses_[caller];
  --use.under_way;
  use.reserved_rows -= reserved;
  if (reserved > 0) rows_settled_.notify_all();
  if (limits.rows_per_hour > 0 && rows > 0) use.rows.add(static_cast<std::int64_t>(rows), Clock::now());
}

/// Only a caller with nothing counted is forgotten, so traffic from many other callers cannot reset a limit.
void RateLimiter::forget_idle(Clock::time_point now) {
  std::erase_if(uses_, [&](const auto& entry) {
    return entry.second.under_way == 0 && entry.second.requests.is_empty(now) && entry.second.rows.is_empty(now);
  });
  forget_at_ = (uses_.size() * 2) + 1024;
}

}  // namespace querygate::auth
