#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

// The closed sets of words that policies and plans share.
namespace querygate {

/// `binary` and `untyped` come from the catalog only. `untyped` is a column that declares no type.
enum class Type : std::uint8_t {
  string,
  integer,
  number,
  boolean,
  date,
  datetime,
  time,
  uuid,
  json,
  vector,
  binary,
  untyped,
  /// A length of time. Inside a statement it is a number of seconds.
  interval
};

enum class Operator : std::uint8_t {
  equal,
  not_equal,
  greater,
  less,
  at_least,
  at_most,
  like,
  in,
  not_in,
  between,
  is_null,
  is_not_null,
  within,
  not_like,
  contains,
  starts_with,
  ends_with,
  search,
  has,
  has_any,
  has_all,
};

enum class Aggregate : std::uint8_t { sum, avg, min, max, count, count_distinct };
enum class Bucket : std::uint8_t { day, week, month, quarter, year, hour, fiscal_quarter, fiscal_year };
enum class Connective : std::uint8_t { all, any, negation };
enum class Quantifier : std::uint8_t { any, none, all };
enum class SetOperator : std::uint8_t { merge, append, intersect, except };

struct Direction {
  bool descending = false;
  bool nulls_first = false;
  bool operator==(const Direction&) const = default;
};

template <typename Word>
struct Spelling;

template <>
struct Spelling<Type> {
  static constexpr auto words =
      std::to_array<std::string_view>({"string", "integer", "number", "boolean", "date", "datetime", "time", "uuid",
                                       "json", "vector", "binary", "untyped", "interval"});
};
template <>
struct Spelling<Operator> {
  static constexpr auto words = std::to_array<std::string_view>(
      {"=",        "!=",          ">",         "<",       ">=",          "<=",      "like",
       "in",       "not_in",      "between",   "is_null", "is_not_null", "within",  "not_like",
       "contains", "starts_with", "ends_with", "search",  "has",         "has_any", "has_all"});
};
template <>
struct Spelling<Aggregate> {
  static constexpr auto words =
      std::to_array<std::string_view>({"sum", "avg", "min", "max", "count", "count_distinct"});
};
template <>
struct Spelling<Bucket> {
  static constexpr auto words = std::to_array<std::string_view>(
      {"day", "week", "month", "quarter", "year", "hour", "fiscal_quarter", "fiscal_year"});
};
template <>
struct Spelling<Connective> {
  static constexpr auto words = std::to_array<std::string_view>({"and", "or", "not"});
};
template <>
struct Spelling<Quantifier> {
  static constexpr auto words = std::to_array<std::string_view>({"any", "none", "all"});
};

template <>
struct Spelling<SetOperator> {
  static constexpr auto words = std::to_array<std::string_view>({"union", "union_all", "intersect", "except"});
};

template <typename Word>
constexpr std::string_view spell(Word word) {
  return Spelling<Word>::words.at(static_cast<std::size_t>(word));
}

template <typename Word>
constexpr std::optional<Word> parse_word(std::string_view text) {
  for (std::size_t i = 0; i < Spelling<Word>::words.size(); ++i) {
    if (Spelling<Word>::words.at(i) == text) return static_cast<Word>(i);
  }
  return std::nullopt;
}

template <typename Word>
class WordSet {
 public:
  constexpr WordSet() = default;
  constexpr WordSet(std::initializer_list<Word> words) {
    for (const Word word : words) add(word);
  }
  static constexpr WordSet all() { return from_bits((1U << Spelling<Word>::words.size()) - 1); }

  constexpr void add(Word word) { bits_ |= bit(word); }
  [[nodiscard]] constexpr bool has(Word word) const { return (bits_ & bit(word)) != 0; }
  [[nodiscard]] constexpr bool empty() const { return bits_ == 0; }
  constexpr WordSet operator|(WordSet other) const { return from_bits(bits_ | other.bits_); }
  constexpr WordSet operator&(WordSet other) const { return from_bits(bits_ & other.bits_); }
  constexpr WordSet operator-(WordSet other) const { return from_bits(bits_ & ~other.bits_); }
  bool operator==(const WordSet&) const = default;

  [[nodiscard]] std::vector<std::string_view> spelled() const {
    std::vector<std::string_view> out;
    for (std::size_t i = 0; i < Spelling<Word>::words.size(); ++i) {
      if (has(static_cast<Word>(i))) out.push_back(Spelling<Word>::words.at(i));
    }
    return out;
  }

 private:
  static constexpr std::uint32_t bit(Word word) { return 1U << static_cast<unsigned>(word); }
  static constexpr WordSet from_bits(std::uint32_t bits) {
    WordSet set;
    set.bits_ = bits;
    return set;
  }
  std::uint32_t bits_ = 0;
};

inline constexpr WordSet<Operator> null_tests{Operator::is_null, Operator::is_not_null};
inline constexpr WordSet<Operator> equality_tests{Operator::equal, Operator::not_equal, Operator::in, Operator::not_in};
inline constexpr WordSet<Operator> order_tests{Operator::greater, Operator::less, Operator::at_least, Operator::at_most,
                                               Operator::between};
/// The operators whose value is a list.
inline constexpr WordSet<Operator> list_takers{Operator::in, Operator::not_in, Operator::between, Operator::has_any,
                                               Operator::has_all};
/// The operators that look into a stored list.
inline constexpr WordSet<Operator> list_tests{Operator::has, Operator::has_any, Operator::has_all};
inline constexpr WordSet<Operator> pattern_tests{Operator::like,        Operator::not_like,  Operator::contains,
                                                 Operator::starts_with, Operator::ends_with, Operator::search};
inline constexpr WordSet<Bucket> fiscal_buckets{Bucket::fiscal_quarter, Bucket::fiscal_year};

constexpr bool is_numeric(Type type) { return type == Type::integer || type == Type::number; }
/// Statements hold it as a number.
constexpr bool is_quantity(Type type) { return is_numeric(type) || type == Type::interval; }
constexpr bool is_calendar(Type type) { return type == Type::date || type == Type::datetime; }
constexpr bool is_comparable(Type type) { return type != Type::json && type != Type::vector; }
/// Its values are equal or not, and none is the greater.
constexpr bool is_unordered(Type type) { return type == Type::boolean || type == Type::uuid || type == Type::binary; }

/// The operators that make sense for a type.
constexpr WordSet<Operator> operators_for(Type type) {
  if (!is_comparable(type)) return type == Type::vector ? WordSet<Operator>() : null_tests | list_tests;
  if (is_unordered(type)) return null_tests | equality_tests;
  const auto ordered = null_tests | equality_tests | order_tests;
  if (is_calendar(type)) return ordered | WordSet{Operator::within};
  return type == Type::string || type == Type::untyped ? ordered | pattern_tests : ordered;
}

constexpr WordSet<Bucket> buckets_for(Type type) {
  if (!is_calendar(type)) return {};
  return type == Type::date ? WordSet<Bucket>::all() - WordSet{Bucket::hour} : WordSet<Bucket>::all();
}

/// Builds a visitor from lambdas. A `std::visit` that misses an alternative does not compile.
template <typename... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <typename... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace querygate
