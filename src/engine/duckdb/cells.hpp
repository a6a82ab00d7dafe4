#pragma once

#include "engine/connection.hpp"
#include "engine/duckdb/library.hpp"

namespace querygate::duckdb {

/// Turns one column of a result into cells, a chunk at a time. The dialect has cast every other type to one of
/// `TypeId`.
class ColumnReader {
 public:
  ColumnReader(const Library& library, ResultData& result, Index column);

  [[nodiscard]] bool can_read() const { return type_ >= TypeId::boolean && type_ <= TypeId::decimal; }
  void start(const Library& library, Handle chunk);
  /// Valid until the next call.
  Cell cell(Index row);

 private:
  template <typename Stored>
  [[nodiscard]] const Stored& at(Index row) const {
    return static_cast<const Stored*>(data_)[row];
  }
  Cell value(TypeId type, Index row);

  Index column_;
  TypeId type_;
  /// For a decimal, the integer that holds its digits.
  TypeId digits_type_ = TypeId::int128;
  std::size_t scale_ = 0;
  const void* data_ = nullptr;
  /// A bit for each row. Null if no row is null.
  const std::uint64_t* validity_ = nullptr;
  std::string text_;
};

}  // namespace querygate::duckdb
