#include <ranges>

#include "policy/loader.hpp"
#include "value/operand.hpp"

namespace querygate {
namespace {

constexpr std::size_t max_filter_values = 100;

/// `true` grants all that fit, and `false` none.
template <typename Word>
WordSet<Word> load_words(const Setting& setting, WordSet<Word> fitting, WordSet<Word> fallback, Type type) {
  if (!setting) return fallback;
  const bool is_flag = setting.json().is_bool();
  if (is_flag && !(setting.json().is_true() && fitting.empty()))
    return setting.json().is_true() ? fitting : WordSet<Word>();
  WordSet<Word> words;
  for (const Setting& item : setting.items()) {
    const auto word = is_flag ? std::nullopt : item.required().word<Word>();
    if (word && fitting.has(*word)) {
      words.add(*word);
    } else if (word || is_flag) {
      item.fail("grant_does_not_fit",
                fmt::format("{} does not fit this column, of type {}. What fits: {}.", quote(item.text()), spell(type),
                            fitting.empty() ? "nothing" : join(fitting.spelled(), ", ")));
    }
  }
  return words;
}

bool load_flag(const Setting& setting, bool fits, bool fallback, Type type) {
  const bool granted = setting.flag(fallback);
  if (granted && !fits) {
    setting.fail("grant_does_not_fit",
                 fmt::format("This column, of type {}, cannot be {}.", spell(type), setting.key()));
  }
  return granted && fits;
}

/// A column's or a variant's own grant keys; behind them those of its grant set; behind a variant's, its column's.
struct WrittenGrants {
  const Setting& column;
  const Json* set;
  const WrittenGrants* shared = nullptr;

  Setting operator[](std::string_view key) const {
    const Setting own = column[key];
    const Setting found = own || !set ? own : own.replaced_by((*set)[key]);
    return found || !shared ? found : (*shared)[key];
  }

  /// A key that takes something away. Left empty it is an error, and `false` lifts it.
  [[nodiscard]] std::optional<Setting> restriction(std::string_view key) const {
    const Json* own = column.json().find(key);
    const Json* value = own || !set ? own : set->find(key);
    if (!value) return shared ? shared->restriction(key) : std::nullopt;
    const Setting setting = column[key].replaced_by(*value);
    return setting.required("Give it a value, or remove the key.") && *value != Json(false) ? std::optional(setting)
                                                                                            : std::nullopt;
  }

  /// Reports each of these keys that grants anything.
  void forbid(std::initializer_list<std::string_view> keys, const char* code, const char* message) const {
    for (const std::string_view key : keys) {
      const Setting grant = (*this)[key];
      if (grant && grant.json() != Json(false) && grant.json() != Json::array()) grant.fail_at_key(code, message);
    }
  }
};

const Json* find_grant_set(const Loader& loader, const Setting& name) {
  // A key left empty may have lost a set that takes grants away.
  if (!name && name.json().key_position.line == 0) return nullptr;
  const auto found = loader.grant_sets.find(name.json().text());
  if (found != loader.grant_sets.end()) return found->second;
  if (name.json().is_scalar()) {
    name.fail_unknown("set under grants", std::views::keys(loader.grant_sets));
  } else {
    name.fail("invalid_type", "Expected the name of one set under grants.");
  }
  return nullptr;
}

/// Gives the grants that fit the masked value.
Grants load_mask(Column& column, const Setting& setting, const Grants& unmasked) {
  const auto mask = setting.word<Mask>();
  if (!mask) return unmasked;
  const bool of_years = mask == Mask::year;
  if (!column.field || column.enumeration || !(of_years ? is_calendar(column.type) : column.type == Type::string)) {
    setting.fail("type_does_not_fit",
                 fmt::format("This mask is for a listed column without an enum, of type {}.",
                             of_years ? "date or datetime" : "string. To mask a number or a UUID, add type: string"));
    return unmasked;
  }
  constexpr std::array notes{"Masked: only the first character and the domain, as in a***@example.com.",
                             "Masked: only the last four characters, as in ****1234.",
                             "Masked: only the year, as in 1990."};
  column.mask = mask;
  column.add_note(notes.at(static_cast<std::size_t>(*mask)));
  if (!of_years) return Grants::fitting(Type::string);
  column.type = Type::date;
  Grants fitting = Grants::fitting(Type::date);
  fitting.operators = fitting.operators - WordSet{Operator::within};
  fitting.buckets = {Bucket::year};
  return fitting;
}

void load_filter_values(Column& column, const Setting& list, const WrittenGrants& written, const Grants& fitting) {
  written.forbid({"selectable", "sortable", "groupable", "groupable_by", "aggregatable", "computable", "any_key"},
                 "grant_does_not_fit", "A column with filter_values can only be filtered by. This would reveal more.");
  // A window moves with the clock, so it is no fixed threshold.
  const auto tests = fitting.operators - pattern_tests - WordSet{Operator::within};
  const Setting operators = written["filterable"];
  column.grants.operators =
      load_words(operators.required(R"(filter_values needs operators, such as [">", "<"].)"), tests, {}, column.type);
  if (!is_comparable(column.type)) {
    list.fail("grant_does_not_fit", fmt::format("A column of type {} cannot be compared.", spell(column.type)));
    return;
  }
  if (list.json().items().empty() || list.json().items().size() > max_filter_values) {
    list.fail("invalid_type", fmt::format("Expected a list of 1 to {} values.", max_filter_values));
    return;
  }
  const Domain domain{column.type, column.enumeration ? &*column.enumeration : nullptr};
  for (const Setting& item : list.items()) {
    if (auto read = read_operand(domain, Operator::equal, item.json(), {}); !read) item.adopt(std::move(read.error()));
    const bool is_text = column.type == Type::string && !column.enumeration;
    column.filter_values.push_back(is_text ? Json(item.json().text()) : item.json());
  }
}

}  // namespace

void load_grant_sets(Loader& loader, const Setting& sets) {
  for (const Setting& set : sets.entries()) {
    // Whether a grant fits is checked for each column that takes the set.
    set.required("List its grants.")
        .allow({"open", "selectable", "filterable", "sortable", "groupable", "groupable_by", "aggregatable",
                "computable", "any_key", "mask", "filter_values"});
    loader.grant_sets.emplace(set.key(), &set.json());
  }
}

void load_grants(const Loader& loader, Column& column, const Setting& setting, Grants fitting, bool resource_is_open,
                 const Setting* shared) {
  const WrittenGrants behind{shared ? *shared : setting,
                             shared ? find_grant_set(loader, (*shared)["grants"]) : nullptr};
  const WrittenGrants written{setting, find_grant_set(loader, setting["grants"]), shared ? &behind : nullptr};
  Grants& grants = column.grants;
  if (column.redacted) {
    grants.selectable = load_flag(written["selectable"], fitting.selectable, fitting.selectable, column.type);
    written.forbid({"filterable", "sortable", "groupable", "groupable_by", "aggregatable", "computable", "any_key",
                    "open", "mask", "filter_values"},
                   "grant_on_redacted",
                   "This column is redacted, and a grant would reveal it. If it holds no secret, add redact: false.");
    return;
  }
  const auto mask = written.restriction("mask");
  if (const auto values = written.restriction("filter_values")) {
    if (mask) mask->fail_at_key("grant_does_not_fit", "A column with filter_values is never shown, so it has no mask.");
    load_filter_values(column, *values, written, fitting);
    return;
  }
  if (mask) fitting = load_mask(column, *mask, fitting);
  grants.selectable = load_flag(written["selectable"], fitting.selectable, fitting.selectable, column.type);
  if (mask && !grants.selectable) {
    mask->fail_at_key("grant_does_not_fit", "A mask shows part of a value, so the column must be selectable.");
  }

  const Grants base = written["open"].flag(resource_is_open) && grants.selectable ? fitting : Grants();
  // `open` leaves out sums of keys and enums, yet the policy may name them.
  const auto nameable = written["aggregatable"].json().is_bool()
                            ? fitting.aggregates
                            : Grants::fitting(column.type, true, fitting.sortable).aggregates;
  grants.sortable = load_flag(written["sortable"], fitting.sortable, base.sortable, column.type);
  grants.groupable = load_flag(written["groupable"], fitting.groupable, base.groupable, column.type);
  grants.computable = load_flag(written["computable"], fitting.computable, base.computable, column.type);
  grants.aggregates = load_words(written["aggregatable"], nameable, base.aggregates, column.type);
  const bool ungroupable = written["groupable"].json() == Json(false);
  grants.buckets =
      load_words(written["groupable_by"], fitting.buckets, ungroupable ? WordSet<Bucket>() : base.buckets, column.type);
  grants.operators = load_words(written["filterable"], fitting.operators, base.operators, column.type);

  // What a hidden list holds can be probed only by operators that the policy names.
  if (!grants.selectable && written["filterable"].json().is_bool()) grants.operators = grants.operators - list_tests;
  if (written["any_key"].flag(false)) {
    grants.any_key = grants.selectable && column.type == Type::json && column.field &&
                     (column.field->native != Native::array || !column.field->parts.empty());
    if (!grants.any_key)
      written["any_key"].fail("grant_does_not_fit", "any_key is for a selectable column of type json.");
  }

  if (grants.operators.has(Operator::like)) grants.operators = grants.operators | pattern_tests;
  if (grants.operators.has(Operator::between) && fitting.operators.has(Operator::within))
    grants.operators.add(Operator::within);
  if (!grants.buckets.empty()) grants.groupable = true;
  grants.any_operator = !grants.operators.empty() && (fitting.operators - grants.operators).empty();
  grants.any_aggregate = !grants.aggregates.empty() && (fitting.aggregates - grants.aggregates).empty();
  if (grants.computable && !grants.selectable) {
    written["computable"].fail("grant_does_not_fit", "A column that is not selectable is never computable.");
  }
}

}  // namespace querygate
