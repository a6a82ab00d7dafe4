#include "policy/loader.hpp"

namespace querygate {
namespace {

/// `true` grants all that fit, and `false` none.
template <typename Word>
WordSet<Word> load_words(const Setting& setting, WordSet<Word> fitting, WordSet<Word> fallback, Type type) {
  if (!setting) return fallback;
  const bool is_flag = setting.json().is_bool();
  if (is_flag && !(setting.json().is_true() && fitting.empty())) return setting.json().is_true() ? fitting : WordSet<Word>();
  WordSet<Word> words;
  for (const Setting& item : setting.items()) {
    const auto word = is_flag ? std::nullopt : item.required().word<Word>();
    if (word && fitting.has(*word)) {
      words.add(*word);
    } else if (word || is_flag) {
      item.fail("grant_does_not_fit", fmt::format("{} does not fit this column, of type {}. What fits: {}.", quote(item.text()),
                                                  spell(type), fitting.empty() ? "nothing" : join(fitting.spelled(), ", ")));
    }
  }
  return words;
}

bool load_flag(const Setting& setting, bool fits, bool fallback, Type type) {
  const bool granted = setting.flag(fallback);
  if (granted && !fits) {
    setting.fail("grant_does_not_fit", fmt::format("This column, of type {}, cannot be {}.", spell(type), setting.key()));
  }
  return granted && fits;
}

}  // namespace

void load_grants(Column& column, const Setting& setting, const Grants& fitting, bool resource_is_open) {
  Grants& grants = column.grants;
  grants.selectable = load_flag(setting["selectable"], fitting.selectable, fitting.selectable, column.type);
  if (column.redacted) {
    for (const char* key : {"filterable", "sortable", "groupable", "groupable_by", "aggregatable", "computable", "open"}) {
      const Json& value = setting[key].json();
      if (value.is_null() || value == Json(false) || value == Json::array()) continue;
      setting[key].fail_at_key("grant_on_redacted", "This column is redacted, and a grant would reveal it. If it holds no secret, add redact: false.");
    }
    return;
  }

  const Grants base = setting["open"].flag(resource_is_open) && grants.selectable ? fitting : Grants();
  // `open` leaves out sums of keys and enums, yet the policy may name them.
  const auto nameable = setting["aggregatable"].json().is_bool() ? fitting.aggregates : Grants::fitting(column.type, true, fitting.sortable).aggregates;
  grants.sortable = load_flag(setting["sortable"], fitting.sortable, base.sortable, column.type);
  grants.groupable = load_flag(setting["groupable"], fitting.groupable, base.groupable, column.type);
  grants.computable = load_flag(setting["computable"], fitting.computable, base.computable, column.type);
  grants.aggregates = load_words(setting["aggregatable"], nameable, base.aggregates, column.type);
  const bool ungroupable = setting["groupable"].json() == Json(false);
  grants.buckets = load_words(setting["groupable_by"], fitting.buckets, ungroupable ? WordSet<Bucket>() : base.buckets, column.type);
  grants.operators = load_words(setting["filterable"], fitting.operators, base.operators, column.type);

  if (grants.operators.has(Operator::like)) grants.operators = grants.operators | pattern_tests;
  if (grants.operators.has(Operator::between) && is_calendar(column.type)) grants.operators.add(Operator::within);
  if (!grants.buckets.empty()) grants.groupable = true;
  grants.any_operator = !grants.operators.empty() && (fitting.operators - grants.operators).empty();
  grants.any_aggregate = !grants.aggregates.empty() && (fitting.aggregates - grants.aggregates).empty();
  if (grants.computable && !grants.selectable) {
    setting["computable"].fail("grant_does_not_fit", "A column that is not selectable is never computable.");
  }
}

}  // namespace querygate
