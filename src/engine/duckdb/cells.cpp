#include "engine/duckdb/cells.hpp"

#include <fmt/format.h>

#include <cstring>
#include <limits>

#include "value/time.hpp"

namespace querygate::duckdb {
namespace {

/// `duckdb_string_t`. A short text follows its length. Of a long one, the last eight bytes are the address.
struct StoredText {
  std::uint32_t length;
  std::array<char, 12> rest;

  [[nodiscard]] std::string_view view() const {
    const char* bytes = rest.data();
    if (length > rest.size()) std::memcpy(static_cast<void*>(&bytes), &rest[4], sizeof bytes);
    return {bytes, length};
  }
};

struct StoredHuge {
  std::uint64_t lower;
  std::int64_t upper;
};

struct StoredInterval {
  std::int32_t months;
  std::int32_t days;
  std::int64_t micros;
};

std::string with_point(std::string digits, std::size_t scale) {
  if (scale == 0) return digits;
  const std::size_t sign = digits.starts_with('-') ? 1 : 0;
  if (digits.size() - sign <= scale) digits.insert(sign, scale + 1 + sign - digits.size(), '0');
  return digits.insert(digits.size() - scale, 1, '.');
}

/// ISO 8601, in which each part has its own sign.
std::string spell_interval(StoredInterval stored) {
  const auto part = [](std::int64_t count, char unit) { return count == 0 ? "" : std::to_string(count) + unit; };
  constexpr std::int64_t minute = 60 * micros_per_second;
  std::string seconds = with_point(std::to_string(stored.micros % minute), 6);
  seconds.erase(seconds.find_last_not_of('0') + 1);
  if (seconds.ends_with('.')) seconds.pop_back();
  const std::string days = part(stored.months / 12, 'Y') + part(stored.months % 12, 'M') + part(stored.days, 'D');
  const std::string clock = part(stored.micros / (60 * minute), 'H') + part(stored.micros / minute % 60, 'M') +
                            (seconds != "0" || (days.empty() && stored.micros == 0) ? seconds + 'S' : "");
  return 'P' + days + (clock.empty() ? "" : 'T' + clock);
}

/// The largest value of a date's or a timestamp's integer stands for infinity.
template <typename Stored>
std::string_view infinity_in(Stored stored) {
  if (stored == std::numeric_limits<Stored>::max()) return "infinity";
  return stored == -std::numeric_limits<Stored>::max() ? "-infinity" : "";
}

}  // namespace

ColumnReader::ColumnReader(const Library& library, ResultData& result, Index column) : column_(column) {
  const Owned type(library.destroy_logical_type, library.column_logical_type(&result, column));
  type_ = static_cast<TypeId>(library.get_type_id(type.value));
  if (type_ != TypeId::decimal) return;
  digits_type_ = static_cast<TypeId>(library.decimal_internal_type(type.value));
  scale_ = library.decimal_scale(type.value);
}

void ColumnReader::start(const Library& library, Handle chunk) {
  Handle vector = library.data_chunk_get_vector(chunk, column_);
  data_ = library.vector_get_data(vector);
  validity_ = library.vector_get_validity(vector);
}

Cell ColumnReader::cell(Index row) {
  const bool is_null = validity_ && (validity_[row / 64] >> (row % 64) & 1U) == 0;
  return is_null ? Cell() : value(type_, row);
}

Cell ColumnReader::value(TypeId type, Index row) {
  const auto kept = [&](std::string text) { return std::string_view(text_ = std::move(text)); };
  switch (type) {
    case TypeId::boolean:
    case TypeId::uint8:
      return std::int64_t{at<std::uint8_t>(row)};
    case TypeId::int8:
      return std::int64_t{at<std::int8_t>(row)};
    case TypeId::int16:
      return std::int64_t{at<std::int16_t>(row)};
    case TypeId::uint16:
      return std::int64_t{at<std::uint16_t>(row)};
    case TypeId::int32:
      return std::int64_t{at<std::int32_t>(row)};
    case TypeId::uint32:
      return std::int64_t{at<std::uint32_t>(row)};
    case TypeId::int64:
      return at<std::int64_t>(row);
    case TypeId::uint64:
      return kept(std::to_string(at<std::uint64_t>(row)));
    case TypeId::int128: {
      const auto [lower, upper] = at<StoredHuge>(row);
      return kept(fmt::format("{}", (__int128_t{upper} * (__int128_t{1} << 64U)) + lower));
    }
    case TypeId::real4:
      return double{at<float>(row)};
    case TypeId::real8:
      return at<double>(row);
    case TypeId::timestamp: {
      const std::string_view infinity = infinity_in(at<std::int64_t>(row));
      return infinity.empty() ? kept(spell_wall({at<std::int64_t>(row)})) : infinity;
    }
    case TypeId::date: {
      const std::string_view infinity = infinity_in(at<std::int32_t>(row));
      return infinity.empty() ? kept(spell(Date{at<std::int32_t>(row)})) : infinity;
    }
    case TypeId::time:
      return kept(spell(TimeOfDay{at<std::int64_t>(row)}));
    case TypeId::interval:
      return kept(spell_interval(at<StoredInterval>(row)));
    case TypeId::text:
      return at<StoredText>(row).view();
    case TypeId::blob:
      return Blob{at<StoredText>(row).view()};
    case TypeId::decimal:
      break;
  }
  const Cell digits = value(digits_type_, row);
  const auto* small = std::get_if<std::int64_t>(&digits);
  return kept(with_point(small ? std::to_string(*small) : text_, scale_));
}

}  // namespace querygate::duckdb
