#pragma once

#include <sqlite3.h>

#include "engine/connection.hpp"
#include "engine/sqlite/quota.hpp"
#include "value/closer.hpp"

// The `qg_` functions, which give SQLite the meanings of the other engines. A column there can hold anything, so each
// gives null for an argument that it cannot use, and raises no error.
namespace querygate::sqlite {

bool add_aggregates(sqlite3* handle);

Cell cell_of(sqlite3_value* value);

/// Work on a text this long takes much longer than a look at the clock.
inline constexpr std::size_t long_text_bytes = 4096;

/// The arguments of one call.
class Arguments {
 public:
  Arguments(sqlite3_context* context, int count, sqlite3_value** values)
      : context_(context), values_(values, static_cast<std::size_t>(count)) {}

  [[nodiscard]] std::size_t size() const { return values_.size(); }
  Cell operator[](std::size_t i) const { return cell_of(values_[i]); }
  /// Empty unless the argument is a text.
  [[nodiscard]] std::string_view text(std::size_t i) const;
  [[nodiscard]] std::optional<std::int64_t> integer(std::size_t i) const;

  /// For a scalar function, which SQLite cannot interrupt. Throws once the statement is past its deadline.
  void mind_deadline() const;

  /// What `make` gives for an argument that is the same in every row, made once for the statement.
  template <typename T, typename Make>
  const T& once(std::size_t i, Make make) const {
    const int place = static_cast<int>(i);
    if (!sqlite3_get_auxdata(context_, place)) {
      sqlite3_set_auxdata(context_, place, std::make_unique<T>(make()).release(),
                          [](void* kept) { std::default_delete<T>()(static_cast<T*>(kept)); });
    }
    const void* kept = sqlite3_get_auxdata(context_, place);
    if (!kept) throw std::bad_alloc();
    return *static_cast<const T*>(kept);
  }

 private:
  sqlite3_context* context_;
  std::span<sqlite3_value*> values_;
};

struct OwnedBlob {
  std::string bytes;
};
using Returned = std::variant<std::monostate, std::int64_t, double, std::string, OwnedBlob>;
void give(sqlite3_context* context, const Returned& value);

/// Runs `work` where no exception may pass.
template <typename Work>
void within_sqlite(sqlite3_context* context, Work work) {
  try {
    work();
  } catch (const std::exception& error) {
    sqlite3_result_error(context, error.what(), -1);
  }
}

struct ScalarFunction {
  const char* name;
  /// -1 takes any number.
  int arguments;
  Returned (*compute)(const Arguments&);
};
std::span<const ScalarFunction> number_functions();
std::span<const ScalarFunction> time_functions();
std::span<const ScalarFunction> text_functions();
/// `deadline` is that of the statement at hand, and must outlive every call.
bool add_scalars(sqlite3* handle, const Deadline& deadline);

/// Whether the first argument matches the pattern in the second, ignoring case. `fold_beyond_ascii` has been
/// applied to the pattern.
Returned matches_like(const Arguments& arguments);

}  // namespace querygate::sqlite
