#include "engine/type_checks.hpp"

#include <fmt/core.h>

#include "value/text.hpp"

namespace querygate {
namespace {

/// A scope means the same on all types of one kind.
Native kind_of(Native native, const Field& field) {
  switch (native) {
    case Native::integer:
    case Native::decimal:
    case Native::real4:
    case Native::real8:
    case Native::bits:
      return Native::decimal;
    case Native::timestamptz:
      return field.stored_zone.is_utc() ? Native::timestamp : native;
    case Native::timestamp:
    case Native::date:
    case Native::time:
      return native;
    default:
      return Native::text;
  }
}

}  // namespace

Status check_types(const Statement& statement, std::size_t outputs,
                   const std::function<Native(std::size_t)>& native_at) {
  if (outputs < statement.type_checks.size()) return source_failure("The result lacks some of its columns.");
  std::size_t output = outputs - statement.type_checks.size();
  for (const auto& [schema, table, field] : statement.type_checks) {
    if (kind_of(native_at(output++), *field) == kind_of(field->native, *field)) continue;
    return source_failure(fmt::format("A scope reads the column {} of {}, whose type has changed.",
                                      quote(field->name.text()), quote(table->text())));
  }
  return Done{};
}

}  // namespace querygate
