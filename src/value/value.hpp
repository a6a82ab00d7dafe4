#pragma once

#include <string>
#include <variant>
#include <vector>

#include <array>
#include "querygate/json.hpp"
#include "value/number.hpp"
#include "value/time.hpp"

namespace querygate {

/// In lower case, with hyphens.
struct Uuid {
  std::string text;
  /// Takes either case, with or without the hyphens.
  static std::optional<Uuid> parse(std::string_view text);
  [[nodiscard]] std::string digits() const;
  /// The ways in which applications store it as text.
  [[nodiscard]] std::array<std::string, 4> spellings() const;
  bool operator==(const Uuid&) const = default;
};

/// A checked, typed value on its way to becoming a parameter. A binary value is its hexadecimal digits.
using Value =
    std::variant<std::monostate, bool, std::int64_t, Decimal, double, std::string, Date, Instant, TimeOfDay, Uuid>;

/// Converts a scalar to a type that needs no calendar. Empty when it does not fit.
std::optional<Value> convert(const Json& scalar, Type type);

/// The values that a column may hold: what a plan writes, and what the database stores for it.
struct Enumeration {
  struct Entry {
    Json label;
    Value stored;
  };
  std::vector<Entry> entries;
  /// The labels differ from the stored codes.
  bool labelled = false;

  /// The stored texts of the database's own enum type, in the order that it declares.
  std::vector<std::string> order;

  /// Its values do not sort as their texts do.
  [[nodiscard]] bool has_own_order() const { return labelled || !order.empty(); }

  [[nodiscard]] std::vector<std::string> labels() const;
};

}  // namespace querygate
