#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <numeric>
#include <stdexcept>

#include "engine/sqlite/amount.hpp"
#include "value/text.hpp"

// Each state takes rows in, lets the oldest out again for a moving window, and gives its value at any time.
namespace querygate::sqlite {
namespace {

template <bool mean>
class Total {
 public:
  void add(const Arguments& arguments) { change(arguments, 1); }
  void remove(const Arguments& arguments) { change(arguments, -1); }

  [[nodiscard]] Returned value() const {
    if (count_ == 0) return {};
    if (!mean && fractions_ == 0) return whole_number(millionths_ / Amount::scale);
    if (!mean && inexact_ == 0) return quotient(millionths_, Amount::scale);
    return static_cast<double>(((static_cast<long double>(millionths_) / Amount::scale) + rest_) / (mean ? count_ : 1));
  }

 private:
  void change(const Arguments& arguments, int sign) {
    const auto number = Amount::of(arguments[0]);
    if (!number) return;
    count_ += sign;
    if (!number->is_integer) fractions_ += sign;
    if (number->millionths) {
      millionths_ += sign * *number->millionths;
    } else {
      inexact_ += sign;
      rest_ = inexact_ == 0 ? 0 : rest_ + (sign * number->real);
    }
  }

  Amount::Wide millionths_ = 0;
  long double rest_ = 0;
  std::int64_t count_ = 0;
  std::int64_t fractions_ = 0;
  std::int64_t inexact_ = 0;
};

/// Sums are taken about the first value, which keeps their precision when the spread is small beside the values.
class Deviation {
 public:
  void add(const Arguments& arguments) { change(arguments, 1); }
  void remove(const Arguments& arguments) { change(arguments, -1); }

  [[nodiscard]] Returned value() const {
    if (count_ < 2) return {};
    return static_cast<double>(std::sqrt(std::max(0.0L, squares_ - (sum_ * sum_ / count_)) / (count_ - 1)));
  }

 private:
  void change(const Arguments& arguments, int sign) {
    const auto number = Amount::of(arguments[0]);
    if (!number) return;
    if (count_ == 0) {
      origin_ = number->real;
      sum_ = squares_ = 0;
    }
    const long double distance = number->real - origin_;
    count_ += sign;
    sum_ += sign * distance;
    squares_ += sign * distance * distance;
  }

  long double origin_ = 0;
  long double sum_ = 0;
  long double squares_ = 0;
  std::int64_t count_ = 0;
};

class Percentile {
 public:
  void add(const Arguments& arguments) {
    if (const auto number = Amount::of(arguments[0])) {
      held_.grow(sizeof(double));
      values_.push_back(static_cast<double>(number->real));
    }
    fraction_ = std::clamp(Amount::of(arguments[1]).value_or(Amount()).real, 0.0L, 1.0L);
  }
  void remove(const Arguments& arguments) {
    if (!Amount::of(arguments[0])) return;
    values_.pop_front();
    held_.shrink(sizeof(double));
  }

  [[nodiscard]] Returned value() const {
    const HeldMemory copy(values_.size() * sizeof(double));
    std::vector<double> values(values_.begin(), values_.end());
    return pick(values);
  }
  /// No row is let out after this, so the values need no copy to keep their order.
  Returned last_value() { return pick(values_); }

 private:
  template <typename Values>
  [[nodiscard]] Returned pick(Values& values) const {
    if (values.empty()) return {};
    const long double place = fraction_ * (values.size() - 1);
    const auto below = values.begin() + static_cast<std::ptrdiff_t>(place);
    std::ranges::nth_element(values, below);
    if (place == std::floor(place)) return *below;
    return static_cast<double>(*below +
                               ((place - std::floor(place)) * (*std::min_element(below + 1, values.end()) - *below)));
  }

  std::deque<double> values_;
  HeldMemory held_;
  long double fraction_ = 0;
};

class JoinedText {
 public:
  void add(const Arguments& arguments) {
    if (!std::holds_alternative<std::string_view>(arguments[0])) return;
    bytes_ += arguments.text(0).size() + separator.size();
    // An aggregate sees only rows in scope, so this error tells of no others. It is reported as `plan_too_large`.
    if (bytes_ > most_bytes) throw std::length_error("too many bytes in one join_text");
    const auto [entry, is_new] = counts_.try_emplace(std::string(arguments.text(0)));
    ++entry->second;
    if (is_new) held_.grow(entry->first.size() + entry_bytes);
  }
  void remove(const Arguments& arguments) {
    if (!std::holds_alternative<std::string_view>(arguments[0])) return;
    bytes_ -= arguments.text(0).size() + separator.size();
    const auto entry = counts_.find(arguments.text(0));
    if (entry == counts_.end() || --entry->second > 0) return;
    held_.shrink(entry->first.size() + entry_bytes);
    counts_.erase(entry);
  }
  [[nodiscard]] Returned value() const {
    if (counts_.empty()) return {};
    const HeldMemory result(bytes_);
    std::string joined;
    joined.reserve(bytes_);
    for (const auto& [text, count] : counts_) {
      for (std::size_t i = 0; i < count; ++i) joined.append(text).append(separator);
    }
    joined.resize(joined.size() - separator.size());
    return joined;
  }

 private:
  static constexpr std::string_view separator = ", ";
  static constexpr std::size_t most_bytes = std::size_t{16} << 20U;
  /// What the map and the allocator add to a text.
  static constexpr std::size_t entry_bytes = 96;
  std::map<std::string, std::size_t, std::less<>> counts_;
  HeldMemory held_;
  std::size_t bytes_ = 0;
};

/// SQLite keeps a pointer for each group, and always makes the final call, which frees the state.
template <typename State>
State& state_of(sqlite3_context* context) {
  auto** slot = static_cast<State**>(sqlite3_aggregate_context(context, sizeof(State*)));
  if (!slot) throw std::bad_alloc();
  if (!*slot) *slot = std::make_unique<State>().release();
  return **slot;
}

/// Frees the state, so that it is gone before SQLite copies the value.
template <typename State>
Returned last_value_of(std::unique_ptr<State> state) {
  if constexpr (requires { state->last_value(); }) {
    return state->last_value();
  } else {
    return state->value();
  }
}

template <typename State>
bool add_aggregate(sqlite3* handle, const char* name, int arguments) {
  const auto step = [](sqlite3_context* context, int count, sqlite3_value** values) {
    within_sqlite(context, [&] { state_of<State>(context).add({context, count, values}); });
  };
  const auto inverse = [](sqlite3_context* context, int count, sqlite3_value** values) {
    within_sqlite(context, [&] { state_of<State>(context).remove({context, count, values}); });
  };
  const auto current = [](sqlite3_context* context) {
    within_sqlite(context, [&] { give(context, state_of<State>(context).value()); });
  };
  const auto last = [](sqlite3_context* context) {
    within_sqlite(context, [&] {
      const Returned value = last_value_of(std::unique_ptr<State>(&state_of<State>(context)));
      give(context, value);
    });
  };
  return sqlite3_create_window_function(handle, name, arguments, SQLITE_UTF8 | SQLITE_DETERMINISTIC, nullptr, step,
                                        last, current, inverse, nullptr) == SQLITE_OK;
}

}  // namespace

bool add_aggregates(sqlite3* handle) {
  return add_aggregate<Total<false>>(handle, "qg_sum", 1) && add_aggregate<Total<true>>(handle, "qg_avg", 1) &&
         add_aggregate<Deviation>(handle, "qg_stddev", 1) && add_aggregate<Percentile>(handle, "qg_percentile", 2) &&
         add_aggregate<JoinedText>(handle, "qg_join_text", 1);
}

}  // namespace querygate::sqlite
