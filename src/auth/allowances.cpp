#include "auth/allowances.hpp"

#include <fmt/core.h>

namespace querygate {

void Allowances::Tally::add(std::int64_t amount, Clock::time_point now) {
  if (slices_.empty() || now - slices_.back().opened >= period_ / 60) {
    std::erase_if(slices_, [&](const Slice& slice) { return slice.lapses <= now; });
    slices_.push_back({.opened = now});
  }
  slices_.back().lapses = now + period_;
  slices_.back().amount += amount;
}

std::chrono::seconds Allowances::Tally::wait_until_under(std::int64_t limit, Clock::time_point now) const {
  std::int64_t sum = 0;
  for (auto slice = slices_.rbegin(); limit > 0 && slice != slices_.rend() && slice->lapses > now; ++slice) {
    sum += slice->amount;
    if (sum >= limit) return std::chrono::ceil<std::chrono::seconds>(slice->lapses - now);
  }
  return {};
}

std::optional<OverLimit> Allowances::begin(const std::string& caller, const RateLimits& limits, bool reads) {
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  if (uses_.size() >= forget_at_) forget_idle(now);
  Use& use = uses_[caller];
  if (const auto wait = use.rows.wait_until_under(limits.rows_per_hour, now); reads && wait.count() > 0) {
    return OverLimit{fmt::format("This caller may read {} rows an hour.", limits.rows_per_hour), wait};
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

void Allowances::end(const std::string& caller, const RateLimits& limits, std::size_t rows) {
  const std::scoped_lock lock(mutex_);
  Use& use = uses_[caller];
  --use.under_way;
  if (limits.rows_per_hour > 0 && rows > 0) use.rows.add(static_cast<std::int64_t>(rows), Clock::now());
}

/// Only a caller with nothing counted is forgotten, so a crowd of others cannot reset anyone's limit.
void Allowances::forget_idle(Clock::time_point now) {
  std::erase_if(uses_, [&](const auto& entry) {
    return entry.second.under_way == 0 && entry.second.requests.is_empty(now) && entry.second.rows.is_empty(now);
  });
  forget_at_ = (uses_.size() * 2) + 1024;
}

}  // namespace querygate
