#include "policy/sample.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "value/text.hpp"
#include "value/value.hpp"

namespace querygate {
namespace {

/// The sizes of counts for the years 1973 to 2200, which overlap for no two units.
struct UsualCounts {
  StoredAs unit;
  double least;
  double most;
};
constexpr auto usual_counts = std::to_array<UsualCounts>({
    {StoredAs::julian_day, 2.3e6, 2.6e6},
    {StoredAs::unix_seconds, 1e8, 7.3e9},
    {StoredAs::unix_milliseconds, 1e11, 7.3e12},
    {StoredAs::unix_microseconds, 1e14, 7.3e15},
    {StoredAs::unix_nanoseconds, 1e17, 7.3e18},
});

bool is_core_data(const CatalogTable& table) {
  return std::ranges::any_of(table.fields, [](const Field& field) { return field.name.text() == "Z_ENT"; });
}

/// The unit that most of the sample's numbers are usual in. Zero is what applications write for "never".
std::optional<StoredAs> likeliest_unit(const CatalogTable& table, const ColumnSample& sample) {
  std::vector<double> sizes;
  for (const SampledValue& value : sample) {
    if (const double number = parse_real(value.text).value_or(0); number != 0) sizes.push_back(std::abs(number));
  }
  for (const auto& [unit, least, most] : usual_counts) {
    const auto is_usual = [&, least = least, most = most](double size) { return size >= least && size <= most; };
    if (2 * std::ranges::count_if(sizes, is_usual) <= std::ssize(sizes)) continue;
    return unit == StoredAs::unix_seconds && is_core_data(table) ? StoredAs::core_data : unit;
  }
  return std::nullopt;
}

bool mostly_misfits(const ColumnSample& sample) {
  return 2 * std::ranges::count(sample, false, &SampledValue::fits) > std::ssize(sample);
}

/// A number that loses nothing by being read as one, unlike 007, +44 or one of twenty digits.
bool is_plain_number(const std::string& text) {
  constexpr std::size_t digits_of_a_double = 15;
  const std::string_view size = std::string_view(text).substr(text.starts_with('-') ? 1 : 0);
  const auto number = Decimal::parse(text);
  return number && number->significant_digits() <= digits_of_a_double && is_digit(size[0]) &&
         size.find_first_of("eE") == std::string_view::npos && (size[0] != '0' || size.size() == 1 || size[1] == '.');
}

/// Without hyphens it must carry a version and a variant, which a digest of the same length seldom does.
bool is_uuid(const std::string& text) {
  const auto uuid = Uuid::parse(text);
  return uuid && (contains(text, "-") ||
                  (uuid->text[14] >= '1' && uuid->text[14] <= '8' && contains("89ab", uuid->text.substr(19, 1))));
}

}  // namespace

Type type_spelled_by(const ColumnSample& sample) {
  const auto all = [&](auto test) { return !sample.empty() && std::ranges::all_of(sample, test, &SampledValue::text); };
  if (all(is_plain_number))
    return all([](const std::string& text) { return !contains(text, "."); }) ? Type::integer : Type::number;
  if (all(is_uuid)) return Type::uuid;
  // Without seconds, it could as well be a duration or a score.
  if (all([](const std::string& text) { return parse_time(text) && std::ranges::count(text, ':') == 2; }))
    return Type::time;
  if (!all([](const std::string& text) { return parse_stored_timestamp(text).has_value(); })) return Type::string;
  return all([](const std::string& text) { return !contains(text, ":"); }) ? Type::date : Type::datetime;
}

Reading likeliest_reading(const CatalogTable& table, const Field& field, const ColumnSample& sample) {
  const Reading own{field.type, field.stored_as};
  if (const auto unit = is_calendar(field.type) ? likeliest_unit(table, sample) : std::nullopt) {
    // Nothing but the table's shape tells the two kinds of seconds apart, so the operator's word stands.
    const bool both_seconds = (*unit == StoredAs::unix_seconds && field.stored_as == StoredAs::core_data) ||
                              (*unit == StoredAs::core_data && field.stored_as == StoredAs::unix_seconds);
    return both_seconds ? own : Reading{field.type, *unit};
  }
  // One other number shows that a flag holds codes, or that an integer has fractions.
  const auto is_other_number = [](const SampledValue& value) { return !value.fits && parse_real(value.text); };
  if ((field.type == Type::boolean || field.type == Type::integer) && std::ranges::any_of(sample, is_other_number) &&
      field.native == Native::integer)
    return {field.type == Type::boolean ? Type::integer : Type::number};
  if (!mostly_misfits(sample) || sample.size() < 2) return own;
  const Type spelled = is_textual(field.native) ? type_spelled_by(sample) : Type::string;
  return {spelled == field.type ? Type::string : spelled};
}

bool is_misread(const CatalogTable& table, const Field& field, const ColumnSample& sample) {
  const Reading likeliest = likeliest_reading(table, field, sample);
  if (likeliest == Reading{field.type, field.stored_as}) return false;
  // A count in too fine a unit can be read, and puts every row in January 1970.
  const bool in_other_unit = field.stored_as != StoredAs::iso && likeliest.stored_as != StoredAs::iso;
  const auto is_count = [](const SampledValue& value) { return parse_real(value.text).has_value(); };
  return in_other_unit ? 2 * std::ranges::count_if(sample, is_count) > std::ssize(sample) : mostly_misfits(sample);
}

std::string row_security_problem(const CatalogTable& table, const TableSample& sample) {
  std::string obstacle = table.row_security.obstacle;
  if (obstacle.empty() && table.row_security.filters && sample.rows == 0U)
    obstacle = fmt::format("the policies on {} admit this account to none of its rows", quote(table.name.text()));
  if (obstacle.empty()) return obstacle;
  return fmt::format(
      "The database's row security would hide rows from every answer: {}. Let the account read them all, with CREATE "
      "POLICY … FOR SELECT TO … USING (true) or with BYPASSRLS, and give the resource a scope. Or read a view whose "
      "owner sees the rows. Or run each request as its caller, with the source's session.",
      obstacle);
}

}  // namespace querygate
