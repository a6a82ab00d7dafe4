#include "auth/rate_limiter.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace querygate::auth {
namespace {

/// One of the limits that count by the hour.
struct Hourly {
  std::int64_t RateLimits::* limit;
  std::int64_t Amounts::* amount;
  /// How many of the amount's units make one of the limit's.
  std::int64_t scale;
  std::string_view words;

  [[nodiscard]] std::int64_t of(const Account& account) const { return account.limits->*limit * scale; }
  [[nodiscard]] OverLimit exceeded(const Account& account, std::chrono::seconds wait) const {
    return {fmt::format("This {} may {}.", account.kind, fmt::format(fmt::runtime(words), account.limits->*limit)),
            std::max(wait, std::chrono::seconds(1))};
  }
};
constexpr auto hourly = std::to_array<Hourly>({
    {&RateLimits::rows_per_hour, &Amounts::rows, 1, "read {} rows an hour"},
    {&RateLimits::seconds_per_hour, &Amounts::microseconds, 1'000'000, "use the database for {} seconds an hour"},
});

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

std::optional<OverLimit> RateLimiter::begin(Accounts accounts, bool reads) {
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  if (uses_.size() >= forget_at_) forget_idle(now);
  for (const Account& account : accounts) {
    const Use& use = uses_[account.key];
    const RateLimits& limits = *account.limits;
    for (std::size_t i = 0; reads && i < hourly.size(); ++i) {
      if (const auto wait = use.budgets[i].used.wait_until_under(hourly[i].of(account), now); wait.count() > 0)
        return hourly[i].exceeded(account, wait);
    }
    if (const auto wait = use.requests.wait_until_under(limits.per_minute, now); wait.count() > 0)
      return OverLimit{fmt::format("This {} may make {} requests a minute.", account.kind, limits.per_minute), wait};
    if (limits.concurrent > 0 && use.under_way >= limits.concurrent)
      return OverLimit{
          fmt::format("This {} may have {} {} under way at once.", account.kind, limits.concurrent, account.counted)};
  }
  for (const Account& account : accounts) {
    Use& use = uses_[account.key];
    ++use.under_way;
    if (account.limits->per_minute > 0) use.requests.add(1, now);
  }
  return std::nullopt;
}

Result<Amounts, OverLimit> RateLimiter::reserve(Accounts accounts, Amounts most, Clock::time_point give_up_at,
                                                const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  Amounts granted;
  std::optional<OverLimit> refusal;
  // False while the outcome depends on what running requests give back.
  const auto decide = [&] {
    granted = most;
    refusal.reset();
    for (const Account& account : accounts) {
      for (std::size_t i = 0; i < hourly.size(); ++i) {
        const Budget& budget = uses_[account.key].budgets[i];
        const std::int64_t limit = hourly[i].of(account);
        const std::int64_t left = limit - budget.used.sum(Clock::now()) - budget.reserved;
        if (limit == 0 || left >= granted.*hourly[i].amount) continue;
        granted.*hourly[i].amount = left;
        if (left > 0 && budget.reserved == 0) continue;
        refusal = hourly[i].exceeded(account, budget.used.wait_until_under(limit, Clock::now()));
        return budget.reserved == 0;
      }
    }
    return true;
  };
  settled_.wait_until(lock, stop, give_up_at, decide);
  if (refusal) return *refusal;
  for (const Account& account : accounts) {
    for (std::size_t i = 0; i < hourly.size(); ++i) uses_[account.key].budgets[i].reserved += granted.*hourly[i].amount;
  }
  return granted;
}

Amounts RateLimiter::left(Accounts accounts, Amounts most) {
  const std::scoped_lock lock(mutex_);
  for (const Account& account : accounts) {
    for (std::size_t i = 0; i < hourly.size(); ++i) {
      const std::int64_t unused = hourly[i].of(account) - uses_[account.key].budgets[i].used.sum(Clock::now());
      if (hourly[i].of(account) > 0) most.*hourly[i].amount = std::min(most.*hourly[i].amount, unused);
    }
  }
  return most;
}

std::optional<OverLimit> RateLimiter::spend(Accounts accounts, Amounts amounts) {
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  for (const Account& account : accounts) {
    for (std::size_t i = 0; i < hourly.size(); ++i) {
      const Budget& spent = uses_[account.key].budgets[i];
      const std::int64_t allowed = hourly[i].of(account);
      if (allowed > 0 && spent.used.sum(now) + spent.reserved + amounts.*hourly[i].amount > allowed)
        return hourly[i].exceeded(account, {});
    }
  }
  for (const Account& account : accounts) count(account, amounts);
  return std::nullopt;
}

void RateLimiter::count(const Account& account, Amounts used) {
  for (std::size_t i = 0; i < hourly.size(); ++i) {
    if (hourly[i].of(account) > 0 && used.*hourly[i].amount > 0)
      uses_[account.key].budgets[i].used.add(used.*hourly[i].amount, Clock::now());
  }
}

void RateLimiter::end(Accounts accounts, Amounts reserved, Amounts used) {
  const std::scoped_lock lock(mutex_);
  for (const Account& account : accounts) {
    Use& use = uses_[account.key];
    --use.under_way;
    for (std::size_t i = 0; i < hourly.size(); ++i) use.budgets[i].reserved -= reserved.*hourly[i].amount;
    count(account, used);
  }
  if (reserved.rows > 0) settled_.notify_all();
}

/// Only a caller with nothing counted is forgotten, so traffic from many other callers cannot reset a limit.
void RateLimiter::forget_idle(Clock::time_point now) {
  std::erase_if(uses_, [&](const auto& entry) {
    const Use& use = entry.second;
    return use.under_way == 0 && use.requests.is_empty(now) &&
           std::ranges::all_of(use.budgets, [&](const Budget& budget) { return budget.used.is_empty(now); });
  });
  forget_at_ = (uses_.size() * 2) + 1024;
}

}  // namespace querygate::auth
