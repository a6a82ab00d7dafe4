#include <fmt/core.h>

#include <algorithm>

#include "draft/draft.hpp"

// Finds the foreign keys that an application keeps to without declaring them. A name suggests one, and a sample of the
// rows must bear it out.
namespace querygate::draft {
namespace {

/// Without a declared key, a few rows outlive their parents.
constexpr double least_share_matched = 0.9;

/// The tables that have a key of one column.
struct Parents {
  std::multimap<std::string, TableField> by_table;
  /// By the name without its first word, since Django puts an application's name there.
  std::multimap<std::string, TableField> by_model;
  std::multimap<std::string, TableField> by_key;
};

Parents find_parents(const Draft& draft) {
  Parents parents;
  for (const DraftResource& resource : draft.resources) {
    const CatalogTable& table = *resource.table;
    const Field* key = table.primary_key.size() == 1 ? column_of(table, table.primary_key[0]) : nullptr;
    if (!key) continue;
    const std::string name = snake_case(table.name.text());
    parents.by_table.emplace(name, TableField{&table, key});
    if (contains(name, "_")) parents.by_model.emplace(name.substr(name.find('_') + 1), TableField{&table, key});
    parents.by_key.emplace(snake_case(key->name.text()), TableField{&table, key});
  }
  return parents;
}

struct Guess {
  TableField key;
  /// The column is named after that very table, which is enough where there is no row to check.
  bool is_plain = false;
};

/// The likeliest first. `billing_address_id` may lead to `billing_addresses`, or else to `addresses`.
std::vector<Guess> guesses_for(const CatalogTable& table, const Field& field, const Parents& parents) {
  std::vector<Guess> guesses;
  const auto add = [&](const auto& index, const std::string& name, bool is_plain) {
    for (auto [each, end] = index.equal_range(name); each != end; ++each) {
      const auto [parent, key] = each->second;
      const bool alike = key->type == field.type || (is_numeric(key->type) && is_numeric(field.type));
      if (alike && key != &field && parent->schema == table.schema) guesses.push_back({each->second, is_plain});
    }
  };
  const std::string column = snake_case(field.name.text());
  if (column.ends_with("_id")) {
    const std::string stem = column.substr(0, column.size() - 3);
    // With such a column beside it, each row may lead to another table.
    const auto names_a_table = [&](const Field& other) {
      return snake_case(other.name.text()) == stem + "_type" &&
             (!parents.by_table.contains(plural_of(stem)) && !parents.by_table.contains(stem));
    };
    if (std::ranges::any_of(table.fields, names_a_table)) return {};
    for (std::size_t start = 0; start < stem.size(); start = std::min(stem.find('_', start), stem.size()) + 1) {
      for (const std::string& name : {plural_of(stem.substr(start)), stem.substr(start)})
        add(parents.by_table, name, start == 0);
    }
    if (guesses.empty() && parents.by_model.count(stem) == 1) add(parents.by_model, stem, false);
    if (stem == "parent") add(parents.by_table, snake_case(table.name.text()), false);
  }
  const bool is_own_key = table.primary_key == std::vector{field.name.text()};
  if (column.ends_with("id") && column != "id" && column != "uuid" && !is_own_key && parents.by_key.count(column) == 1)
    add(parents.by_key, column, false);
  return guesses;
}

bool is_declared(const CatalogTable& table, const Field& field) {
  return std::ranges::any_of(table.foreign_keys, [&](const ForeignKey& key) {
    return std::ranges::any_of(key.columns, [&](const std::string& name) { return column_of(table, name) == &field; });
  });
}

}  // namespace

void guess_keys(Draft& draft, const SampleMatches& sample_matches) {
  const Parents parents = find_parents(draft);
  std::vector<std::string> found;
  std::vector<std::string> unchecked;
  for (DraftResource& resource : draft.resources) {
    const CatalogTable& table = *resource.table;
    for (const Field& field : table.fields) {
      if (field.implicit || is_declared(table, field)) continue;
      for (const auto& [key, is_plain] : guesses_for(table, field, parents)) {
        const auto sample = sample_matches({&table, &field}, key);
        const std::string name = fmt::format("{}.{} to {}", resource.name, field.name.text(), key.table->name.text());
        if (!sample) unchecked.push_back(name);
        if (!sample || (sample->values == 0 && !is_plain) ||
            static_cast<double>(sample->matched) < least_share_matched * static_cast<double>(sample->values))
          continue;
        resource.guessed_keys.push_back(
            {{field.name.text()}, key.table->schema.text(), key.table->name.text(), {key.field->name.text()}});
        found.push_back(name);
        break;
      }
    }
  }
  if (!found.empty())
    draft.notes.push_back(fmt::format("Relations guessed from names and a sample of the rows: {}.", first_few(found)));
  if (!unchecked.empty())
    draft.notes.push_back(
        fmt::format("Left out likely relations whose rows could not be sampled: {}.", first_few(unchecked)));
}

}  // namespace querygate::draft
