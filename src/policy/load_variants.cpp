#include <algorithm>

#include "policy/loader.hpp"
#include "policy/variants.hpp"

// A column's variants, and what follows from a mask or `filter_values` for the relations and terms that read it.
namespace querygate {
namespace {

constexpr std::size_t max_variants = 16;

/// Adds to `visibility` that the caller has a form of the column, and that the form passes the test.
void require_form(Loader& loader, Visibility& visibility, const Column& column, const FormTest& passes) {
  std::string spelling = "variants";
  for (const Column& form : column.forms())
    spelling += fmt::format(" {}{}", passes(form) ? '+' : '-', form.when.empty() ? "" : std::to_string(form.when[0]));
  std::vector<Rule>& rules = loader.policy.visibility_rules;
  const auto [entry, fresh] = loader.visibility_by_spelling.emplace(std::move(spelling), rules.size());
  if (fresh) rules.push_back(callers_given(loader.policy, column, passes));
  visibility.push_back(entry->second);
}

bool is_unlimited(const Column& form) { return form.filter_values.empty(); }
bool is_unmasked(const Column& form) { return !form.mask; }
/// A term over any other form would give its callers the whole value, which others get only in part.
bool shows_something(const Column& form) { return form.grants.selectable || form.conceals(); }

}  // namespace

void load_variants(Loader& loader, Column& column, const Setting& setting, const Grants& fitting,
                   bool resource_is_open) {
  const Setting list = setting["variants"];
  const std::size_t count = list.json().items().size();
  if (count == 0 || count > max_variants) {
    list.fail("invalid_type",
              fmt::format("Expected a list of 1 to {} variants, such as [{{when: …, mask: email}}].", max_variants));
    return;
  }
  std::vector<Column> variants;
  Visibility earlier;
  for (const Setting& item : list.items()) {
    item.required("Write {} for a variant that changes nothing.")
        .allow({"when", "description", "mask", "filter_values", "open", "grants", "selectable", "filterable",
                "sortable", "groupable", "groupable_by", "aggregatable", "computable", "any_key"});
    if (!variants.empty()) loader.policy.passed_over.insert(earlier);
    Column& variant = variants.emplace_back(column);
    variant.position = item.position();
    variant.description = trim(item["description"].text(column.description));
    if (item.json().find("when")) {
      variant.when = load_visibility(loader, item["when"]);
    } else if (variants.size() < count) {
      item.fail("missing_key", "The first variant that matches wins, so only the last may go without when.");
    }
    earlier.insert(earlier.end(), variant.when.begin(), variant.when.end());
    load_grants(loader, variant, item, fitting, resource_is_open, &setting);
  }
  column.variants = std::move(variants);
  require_form(loader, column.visibility, column, [](const Column&) { return true; });
  for (Column& variant : column.variants) variant.visibility = column.visibility;
}

// The other side of a match holds the same value, and would show it or let a filter find it.
void guard_matches(Loader& loader, Relation& relation) {
  const auto guard = [&](const Resource& resource, const Field* field) {
    const Column* listed = resource.listing_of(field);
    if (!listed || !listed->conceals_from_some()) return;
    relation.visibility.insert(relation.visibility.end(), listed->visibility.begin(), listed->visibility.end());
    require_form(loader, relation.visibility, *listed, is_whole);
  };
  const Resource* from = relation.source;
  for (const Hop* hop : {relation.link ? &*relation.link : nullptr, &relation.last}) {
    if (!hop) continue;
    for (const Match& match : hop->matches) {
      guard(*from, match.from);
      guard(*hop->target, match.to);
    }
    from = hop->target;
  }
}

void guard_term(Loader& loader, Column& column, const std::vector<ConcealedRead>& reads, const Setting& term) {
  Visibility unmasked;
  for (const ConcealedRead& read : reads) {
    const auto forms = read.column->forms();
    if (!std::ranges::all_of(forms, is_unmasked)) require_form(loader, unmasked, *read.column, is_unmasked);
    if (!std::ranges::all_of(forms, shows_something))
      require_form(loader, column.visibility, *read.column, shows_something);
    if (read.against_constants || std::ranges::all_of(forms, is_unlimited)) continue;
    require_form(loader, column.visibility, *read.column, is_unlimited);
    if (std::ranges::none_of(forms, is_unlimited)) {
      term.fail(
          "column_not_computable",
          fmt::format("{} has filter_values, so a term may only compare it with constants.", quote(read.column->name)));
    }
  }
  if (unmasked.empty()) return;
  // A figure made of masked values must not pass for the real one.
  column.variants = {column, column};
  column.variants[0].when = std::move(unmasked);
  column.variants[1].reads_masked = true;
  column.variants[1].add_note("Computed from masked values.");
}

}  // namespace querygate
