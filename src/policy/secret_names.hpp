#pragma once

#include <span>
#include <string>
#include <string_view>

#include "value/vocabulary.hpp"

// Which columns hold secrets, going by their names.
namespace querygate {

/// It contains `password`, or is or ends in `_token`, `_secret` or `_key`. A grant on such a column is an error.
bool is_secret_name(std::string_view name);
/// It ends in "key", and plainly names or arranges something, as `meta_key` does.
bool is_harmless_key(std::string_view name);

enum class Secrecy : std::uint8_t {
  none,
  /// A key of no known kind, such as `planKey`, which may just as well identify a row.
  some_key,
  secret,
};

/// Judges the columns of one table by the words in their names, in any casing and number.
class SecretFinder {
 public:
  /// `fields` are the table's.
  template <typename Fields>
  SecretFinder(std::string_view table, const Fields& fields) {
    add_table_name(table);
    for (const auto& field : fields) note_column(field.name.text());
  }

  /// Another name that the table goes by.
  void add_table_name(std::string_view name);
  [[nodiscard]] Secrecy judge(std::string_view column, Type type) const;

 private:
  void note_column(std::string_view name);
  [[nodiscard]] bool is_tables_secret(std::span<const std::string> words) const;

  bool of_secrets_ = false;
  /// There a grant's code, and a token's id, are what the client presents.
  bool of_oauth_ = false;
  bool of_sessions_ = false;
  bool has_session_data_ = false;
  bool of_accounts_ = false;
  bool has_address_ = false;
};

}  // namespace querygate
