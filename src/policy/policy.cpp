#include "policy/policy.hpp"

#include <algorithm>

#include "value/text.hpp"

namespace querygate {

std::span<const Column> Column::forms() const {
  return variants.empty() || !field ? std::span(this, 1) : std::span(variants);
}

bool Column::conceals_from_some() const { return std::ranges::any_of(forms(), &Column::conceals); }

void Column::add_note(std::string_view note) {
  if (!description.empty()) description += description.ends_with('.') ? " " : ". ";
  description += note;
}

bool Resource::withholds(std::string_view column) const {
  return std::ranges::any_of(withheld, [&](const std::string& each) { return same_ignoring_case(each, column); });
}

const Field* Resource::field(std::string_view column) const {
  if (withholds(column)) return nullptr;
  const Field* similar = nullptr;
  for (const Field& each : fields) {
    if (!each.json_path.empty()) continue;
    if (each.name.text() == column) return &each;
    if (!similar && same_ignoring_case(each.name.text(), column)) similar = &each;
  }
  return similar;
}

const Column* Resource::column(std::string_view exposed_name) const { return find_named(columns, exposed_name); }
const Relation* Resource::relation(std::string_view relation_name) const {
  return find_named(relations, relation_name);
}

const Column* Resource::listing_of(const Field* field) const {
  const auto found = std::ranges::find(columns, field, &Column::field);
  return found == columns.end() ? nullptr : &*found;
}

bool Resource::is_unique(const std::vector<const Field*>& among) const {
  return std::ranges::any_of(unique_keys, [&](const auto& unique) {
    return std::ranges::all_of(unique, [&](const Field* part) { return std::ranges::count(among, part) > 0; });
  });
}

bool Resource::is_secret(const Field* field) const {
  const Column* listed = listing_of(field);
  if (listed) return listed->redacted;
  return std::ranges::count(unlisted_secrets, field) > 0 || is_secret_name(field->name.text());
}

SecretFinder Resource::secret_finder() const {
  SecretFinder finder(table.text(), fields);
  if (name != table.text()) finder.add_table_name(name);
  return finder;
}

const Resource* Policy::resource(std::string_view name) const {
  const auto found = resources_by_name.find(name);
  return found == resources_by_name.end() ? nullptr : found->second;
}

bool Policy::has_tenants() const {
  return std::ranges::any_of(sources, [](const Source& source) { return source.per_caller.has_value(); });
}

const Attribute* Policy::attribute(std::string_view name) const { return find_named(attributes, name); }

std::string Policy::file_of(Position position, const std::string& main_file) const {
  return position.file == 0 ? main_file : included.at(position.file - 1);
}

std::vector<const Field*> sources_of(const Hop& hop) {
  std::vector<const Field*> fields(hop.matches.size());
  std::ranges::transform(hop.matches, fields.begin(), &Match::from);
  return fields;
}

std::vector<const Field*> targets_of(const Hop& hop) {
  std::vector<const Field*> fields(hop.matches.size());
  std::ranges::transform(hop.matches, fields.begin(), &Match::to);
  return fields;
}

}  // namespace querygate
