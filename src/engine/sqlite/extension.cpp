#include "engine/sqlite/extension.hpp"

#include <algorithm>

namespace querygate::sqlite {
namespace {

struct AddedScalar {
  const ScalarFunction* function;
  const Deadline* deadline;
};

void call_scalar(sqlite3_context* context, int count, sqlite3_value** values) {
  const auto* scalar = static_cast<const AddedScalar*>(sqlite3_user_data(context));
  within_sqlite(context, [&] {
    const Arguments arguments(context, count, values);
    const Returned value = scalar->function->compute(arguments);
    if (const auto* text = std::get_if<std::string>(&value); text && text->size() > long_text_bytes)
      arguments.mind_deadline();
    give(context, value);
  });
}

}  // namespace

Cell cell_of(sqlite3_value* value) {
  const auto bytes = [&](const void* start) {
    // Null stands for an empty blob, or for memory that was denied, which fails the statement.
    if (!start) return std::string_view("");
    return std::string_view(static_cast<const char*>(start), static_cast<std::size_t>(sqlite3_value_bytes(value)));
  };
  switch (sqlite3_value_type(value)) {
    case SQLITE_INTEGER:
      return static_cast<std::int64_t>(sqlite3_value_int64(value));
    case SQLITE_FLOAT:
      return sqlite3_value_double(value);
    case SQLITE_TEXT:
      return bytes(sqlite3_value_text(value));
    case SQLITE_BLOB:
      return Blob{bytes(sqlite3_value_blob(value))};
    default:
      return {};
  }
}

std::string_view Arguments::text(std::size_t i) const {
  const Cell cell = (*this)[i];
  const auto* text = std::get_if<std::string_view>(&cell);
  return text ? *text : std::string_view();
}

std::optional<std::int64_t> Arguments::integer(std::size_t i) const {
  if (sqlite3_value_type(values_[i]) != SQLITE_INTEGER) return std::nullopt;
  return sqlite3_value_int64(values_[i]);
}

void Arguments::mind_deadline() const {
  if (static_cast<const AddedScalar*>(sqlite3_user_data(context_))->deadline->over())
    throw std::runtime_error("interrupted");
}

void give(sqlite3_context* context, const Returned& value) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): SQLite spells this constant as a cast.
  const auto copied = SQLITE_TRANSIENT;
  std::visit(
      Overloaded{
          [&](std::monostate) { sqlite3_result_null(context); },
          [&](std::int64_t number) { sqlite3_result_int64(context, number); },
          [&](double number) { sqlite3_result_double(context, number); },
          [&](const std::string& text) {
            const HeldMemory held(text.size());
            sqlite3_result_text64(context, text.data(), text.size(), copied, SQLITE_UTF8);
          },
          [&](const OwnedBlob& blob) { sqlite3_result_blob64(context, blob.bytes.data(), blob.bytes.size(), copied); },
      },
      value);
}

bool add_scalars(sqlite3* handle, const Deadline& deadline) {
  const auto add = [&](const ScalarFunction& function) {
    return sqlite3_create_function_v2(handle, function.name, function.arguments, SQLITE_UTF8 | SQLITE_DETERMINISTIC,
                                      std::make_unique<AddedScalar>(AddedScalar{&function, &deadline}).release(),
                                      &call_scalar, nullptr, nullptr, [](void* kept) {
                                        std::default_delete<AddedScalar>()(static_cast<AddedScalar*>(kept));
                                      }) == SQLITE_OK;
  };
  return std::ranges::all_of(number_functions(), add) && std::ranges::all_of(time_functions(), add) &&
         std::ranges::all_of(text_functions(), add);
}

}  // namespace querygate::sqlite
