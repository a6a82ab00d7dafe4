#include <ranges>

#include "policy/loader.hpp"

namespace querygate {
namespace {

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

/// A column's own grant keys, and behind them those of its grant set.
struct WrittenGrants {
  const Setting& column;
  const Json* set;

  Setting operator[](std::string_view key) const {
    const Setting own = column[key];
    return own || !set ? own : own.replaced_by((*set)[key]);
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

}  // namespace

void load_grant_sets(Loader& loader, const Setting& sets) {
  for (const Setting& set : sets.entries()) {
    // Whether a grant fits is checked for each column that takes the set.
    set.required("List its grants.")
        .allow({"open", "selectable", "filterable", "sortable", "groupable", "groupable_by", "aggregatable",
                "computable"});
    loader.grant_sets.emplace(set.key(), &set.json());
  }
}

void load_grants(const Loader& loader, Column& column, const Setting& setting, const Grants& fitting,
                 bool resource_is_open) {
  const WrittenGrants written{setting, find_grant_set(loader, setting["grants"])};
  Grants& grants = column.grants;
  grants.selectable = load_flag(written["selectable"], fitting.selectable, fitting.selectable, column.type);
  if (column.redacted) {
    for (const char* key :
         {"filterable", "sortable", "groupable", "groupable_by", "aggregatable", "computable", "open"}) {
      const Json& value = written[key].json();
      if (value.is_null() || value == Json(false) || value == Json::array()) continue;
      written[key].fail_at_key(
          "grant_on_redacted",
          "This column is redacted, and a grant would reveal it. If it holds no secret, add redact: false.");
    }
    return;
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

  if (grants.operators.has(Operator::like)) grants.operators = grants.operators | pattern_tests;
  if (grants.operators.has(Operator::between) && is_calendar(column.type)) grants.operators.add(Operator::within);
  if (!grants.buckets.empty()) grants.groupable = true;
  grants.any_operator = !grants.operators.empty() && (fitting.operators - grants.operators).empty();
  grants.any_aggregate = !grants.aggregates.empty() && (fitting.aggregates - grants.aggregates).empty();
  if (grants.computable && !grants.selectable) {
    written["computable"].fail("grant_does_not_fit", "A column that is not selectable is never computable.");
  }
}

}  // namespace querygate
