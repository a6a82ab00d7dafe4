#include <fmt/core.h>

#include <algorithm>

#include "draft/draft.hpp"
#include "policy/secret_names.hpp"

// Guesses from sampled rows how to read the columns whose declared type is too vague, or wrong.
namespace querygate::draft {
namespace {

bool is_plain_text(const Field& field) {
  return field.type == Type::string && (field.native == Native::text || field.native == Native::padded_text);
}

/// What a text column holds. Digits alone may be a label. They count as numbers if all have decimals, as Entity
/// Framework writes them, or if the table has nothing but text, as after an import.
Type type_held_by(const CatalogTable& table, const Field& field, const ColumnSample& sample,
                  const Capabilities& engine) {
  const Type spelled = type_spelled_by(sample);
  const auto all = [&](auto test) { return std::ranges::all_of(sample, test, &SampledValue::text); };
  // Lowercase uuids with hyphens already compare correctly as text, and so can keep the text operators.
  if (spelled == Type::uuid)
    return all([](const std::string& text) { return contains(text, "-") && text == lower(text); }) ? Type::string
                                                                                                   : spelled;
  // Engines with strict types read fewer spellings of a time.
  if (!is_numeric(spelled)) return engine.has_loose_types ? spelled : Type::string;
  if (looks_like_label(field.name.text())) return Type::string;
  const bool is_import =
      std::ranges::all_of(table.fields, [](const Field& each) { return each.implicit || is_plain_text(each); });
  if (is_import) return looks_like_id(field.name.text()) ? spelled : Type::number;
  return all([](const std::string& text) { return contains(text, "."); }) ? spelled : Type::string;
}

/// Both sides of a relation must stay comparable, whatever their samples say.
bool is_matched_or_key(const DraftResource& resource, const Field& field) {
  return is_matched(resource, field) || std::ranges::count(resource.table->primary_key, field.name.text()) > 0;
}

}  // namespace

Reading DraftResource::reading_of(const Field& field) const {
  const auto found = readings.find(&field);
  return found == readings.end() ? Reading{field.type} : found->second;
}

void draft_readings(Draft& draft, const Capabilities& engine, const TakeSample& take_sample) {
  std::vector<std::string> changes;
  for (DraftResource& resource : draft.resources) {
    const CatalogTable& table = *resource.table;
    const SecretFinder finder(table.name.text(), table.fields);
    std::vector<const Field*> fields;
    for (const Field& field : table.fields) {
      // Where every statement is slow to start, sampling costs too much, and types tend to be chosen with care.
      const bool may_hold_more =
          is_plain_text(field) && !engine.starts_slowly && finder.judge(field.name.text(), field.type) == Secrecy::none;
      if (may_not_fit(field) || may_hold_more) fields.push_back(&field);
    }
    const TableSample sample = take_sample(table, fields);
    for (std::size_t i = 0; i < fields.size(); ++i) {
      const Field& field = *fields[i];
      const Reading reading = is_plain_text(field) ? Reading{type_held_by(table, field, sample.columns[i], engine)}
                                                   : likeliest_reading(table, field, sample.columns[i]);
      const bool must_stay_text =
          is_plain_text(field) && reading.type != Type::uuid && is_matched_or_key(resource, field);
      if (reading == Reading{field.type} || must_stay_text) continue;
      resource.readings.emplace(&field, reading);
      changes.push_back(
          fmt::format("{}.{} as {}", resource.name, field.name.text(),
                      reading.stored_as == StoredAs::iso ? spell(reading.type) : spell(reading.stored_as)));
    }
  }
  if (!changes.empty())
    draft.notes.push_back(fmt::format("Going by a sample of the rows, the draft reads: {}.", first_few(changes)));
}

}  // namespace querygate::draft
