#pragma once

#include <array>
#include <cstdint>

#include "querygate/error.hpp"

// The part of DuckDB's C API that we use, which is stable since its release 1.2. The library is loaded at first use, so
// that building needs nothing of DuckDB.
namespace querygate::duckdb {

using Handle = void*;
using Index = std::uint64_t;

/// `duckdb_result`. Only the library reads it.
struct ResultData {
  std::array<void*, 6> own{};
};

/// `duckdb_type`.
enum class TypeId : std::uint8_t {
  boolean = 1,
  int8,
  int16,
  int32,
  int64,
  uint8,
  uint16,
  uint32,
  uint64,
  real4,
  real8,
  timestamp,
  date,
  time,
  interval,
  int128,
  text,
  blob,
  decimal,
};
/// `DUCKDB_STATEMENT_TYPE_SELECT`.
inline constexpr int select_statement = 1;

/// A function that gives a state gives 0 on success.
struct Library {
  const char* (*library_version)();
  void (*free)(void*);
  int (*create_config)(Handle*);
  int (*set_config)(Handle, const char*, const char*);
  void (*destroy_config)(Handle*);
  int (*open_ext)(const char*, Handle*, Handle, char**);
  void (*close)(Handle*);
  int (*connect)(Handle, Handle*);
  void (*disconnect)(Handle*);
  void (*interrupt)(Handle);
  int (*query)(Handle, const char*, ResultData*);
  int (*prepare)(Handle, const char*, Handle*);
  const char* (*prepare_error)(Handle);
  int (*prepared_statement_type)(Handle);
  void (*destroy_prepare)(Handle*);
  int (*bind_null)(Handle, Index);
  int (*bind_boolean)(Handle, Index, bool);
  int (*bind_int64)(Handle, Index, std::int64_t);
  int (*bind_double)(Handle, Index, double);
  int (*bind_varchar_length)(Handle, Index, const char*, Index);
  int (*execute_prepared_streaming)(Handle, ResultData*);
  const char* (*result_error)(ResultData*);
  void (*destroy_result)(ResultData*);
  Index (*column_count)(ResultData*);
  Handle (*column_logical_type)(ResultData*, Index);
  int (*get_type_id)(Handle);
  int (*decimal_internal_type)(Handle);
  std::uint8_t (*decimal_scale)(Handle);
  void (*destroy_logical_type)(Handle*);
  Handle (*fetch_chunk)(ResultData);
  Index (*data_chunk_get_size)(Handle);
  Handle (*data_chunk_get_vector)(Handle, Index);
  void (*destroy_data_chunk)(Handle*);
  void* (*vector_get_data)(Handle);
  std::uint64_t* (*vector_get_validity)(Handle);
};

/// A failure names the remedy. Once loaded, the library stays for the life of the process.
Result<const Library*> load_library();

/// A handle or a result, with the library's function that ends it.
template <typename Value = Handle>
class Owned {
 public:
  explicit Owned(void (*destroy)(Value*), Value value = {}) : value(value), destroy_(destroy) {}
  Owned(const Owned&) = delete;
  Owned(Owned&&) = delete;
  Owned& operator=(const Owned&) = delete;
  Owned& operator=(Owned&&) = delete;
  ~Owned() { destroy_(&value); }

  Value value;

 private:
  void (*destroy_)(Value*);
};

}  // namespace querygate::duckdb
