#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>
#include <set>
#include <stdexcept>

#include "engine/sqlite/amount.hpp"
#include "value/text.hpp"

// Each state takes rows in, lets the oldest out again for a moving window, and gives its value at any time.
namespace querygate {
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
    if (const auto number = Amount::of(arguments[0])) values_.push_back(static_cast<double>(number->real));
    fraction_ = std::clamp(Amount::of(arguments[1]).value_or(Amount()).real, 0.0L, 1.0L);
  }
  void remove(const Arguments& arguments) {
    if (Amount::of(arguments[0])) values_.pop_front();
  }

  [[nodiscard]] Returned value() const {
    if (values_.empty()) return {};
    std::vector<double> values(values_.begin(), values_.end());
    const long double place = fraction_ * (values.size() - 1);
    const auto below = values.begin() + static_cast<std::ptrdiff_t>(place);
    std::ranges::nth_element(values, below);
    if (place == std::floor(place)) return *below;
    return static_cast<double>(*below +
                               ((place - std::floor(place)) * (*std::min_element(below + 1, values.end()) - *below)));
  }

 private:
  std::deque<double> values_;
  long double fraction_ = 0;
};

class JoinedText {
 public:
  void add(const Arguments& arguments) {
    if (!std::holds_alternative<std::string_view>(arguments[0])) return;
    bytes_ += arguments.text(0).size() + separator.size();
    // An aggregate sees only rows in scope, so this error tells of no others. It is reported as `plan_too_large`.
    if (bytes_ > most_bytes) throw std::length_error("too many bytes in one join_text");
    texts_.emplace(arguments.text(0));
  }
  void remove(const Arguments& arguments) {
    if (!std::holds_alternative<std::string_view>(arguments[0])) return;
    bytes_ -= arguments.text(0).size() + separator.size();
    texts_.extract(std::string(arguments.text(0)));
  }
  [[nodiscard]] Returned value() const { return texts_.empty() ? Returned() : join(texts_, separator); }

 private:
  static constexpr std::string_view separator = ", ";
  static constexpr std::size_t most_bytes = std::size_t{16} << 20U;
  std::multiset<std::string> texts_;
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
    within_sqlite(context, [&] { give(context, std::unique_ptr<State>(&state_of<State>(context))->value()); });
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

}  // namespace querygate
