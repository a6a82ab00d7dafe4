#pragma once

#include <string>
#include <variant>
#include <vector>

#include "querygate/json.hpp"
#include "value/number.hpp"
#include "value/time.hpp"

namespace querygate {

/// In lower case, with hyphens.
struct Uuid {
  std::string text;
  static std::optional<Uuid> parse(std::string_view text);
  bool operator==(const Uuid&) const = default;
};

/// A checked, typed value on its way to becoming a parameter.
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
  /// It comes from the catalog, and a plan may use other operators than equality on its text.
  bool implicit = false;

  [[nodiscard]] std::vector<std::string> labels() const;
};

}  // namespace querygate
