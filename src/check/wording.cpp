#include "check/wording.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "value/text.hpp"

namespace querygate::check {
namespace {

/// A condition in words, or its outcome if that is the same for every row.
using Phrase = std::variant<bool, std::string>;

class RuleDescriber {
 public:
  explicit RuleDescriber(const Caller* caller) : caller_(caller) {}

  [[nodiscard]] Phrase describe(const Rule& rule, bool nested) const {
    return std::visit(
        Overloaded{[&](const RuleGroup& group) { return describe_group(group, nested); },
                   [&](const CallerTest& test) { return describe_caller_test(test); },
                   [&](const FieldTest& test) { return describe_field_test(test); },
                   [&](const RelationTest& test) { return describe_relation_test(test); },
                   [](RowSecurityTest) { return Phrase(std::string("the database's row security admits it")); },
                   [](const ScopeCallback&) { return Phrase(std::string("a callback admits it")); },
                   [](const VisibilityCallback&) { return Phrase(std::string("a callback admits it")); }},
        rule.kind);
  }

 private:
  [[nodiscard]] Phrase describe_group(const RuleGroup& group, bool nested) const {
    const bool any = group.connective == Connective::any;
    const bool negated = group.connective == Connective::negation;
    std::vector<std::string> parts;
    for (const Rule& rule : group.rules) {
      const Phrase phrase = describe(rule, group.rules.size() > 1 || (nested && !negated));
      if (phrase == Phrase(any)) return any != negated;
      if (const auto* words = std::get_if<std::string>(&phrase)) parts.push_back(*words);
    }
    if (parts.empty()) return !any && !negated;
    const std::string words = join(parts, any ? " or " : " and ");
    if (negated) return fmt::format("not ({})", words);
    return nested && parts.size() > 1 ? fmt::format("({})", words) : words;
  }

  [[nodiscard]] Phrase describe_caller_test(const CallerTest& test) const {
    if (!caller_) {
      std::vector<std::string> values;
      values.reserve(test.values.size());
      for (const Value& value : test.values) values.push_back(value_in_words(value));
      return fmt::format("the caller's {} {} {}", test.attribute.name, spell(test.op), join(values, ", "));
    }
    if (const auto outcome = holds(test, *caller_, true)) return *outcome;
    return fmt::format("a test of the caller's {} holds (it is missing or mistyped, {})", test.attribute.name,
                       refusal_words);
  }

  static std::string value_in_words(const Value& value) {
    return std::visit(
        Overloaded{[](std::monostate) { return std::string("null"); },
                   [](const Decimal& number) { return number.digits; }, [](const Uuid& uuid) { return uuid.text; },
                   [](Date date) { return spell(date); }, [](TimeOfDay time) { return spell(time); },
                   [](Instant instant) { return spell_instant(instant, 0); },
                   [](const auto& plain) { return Json(plain).dump(); }},
        value);
  }

  [[nodiscard]] std::string describe_operand(const Json& value) const {
    if (value.is_object()) {
      const std::string& name = value["caller"].text();
      if (!caller_) return "the caller's " + name;
      return (*caller_)[name].is_null()
                 ? fmt::format("the caller's {} (it is missing or mistyped, {})", name, refusal_words)
                 : (*caller_)[name].dump();
    }
    if (!value.is_array()) return value.dump();
    std::vector<std::string> items;
    for (const Json& item : value.items()) items.push_back(describe_operand(item));
    return fmt::format("[{}]", join(items, ", "));
  }

  [[nodiscard]] Phrase describe_field_test(const FieldTest& test) const {
    std::string name = test.field->name.text();
    for (const std::string& key : test.field->json_path) name += '.' + key;
    return fmt::format("{} {}{}", name, spell(test.op),
                       null_tests.has(test.op) ? "" : ' ' + describe_operand(test.value));
  }

  [[nodiscard]] Phrase describe_relation_test(const RelationTest& test) const {
    const std::string& name = test.relation->name;
    if (test.through) return describe_through(*test.relation);
    const Phrase inner = describe(test.inner[0], false);
    constexpr auto quantifiers = std::to_array<std::string_view>({"some", "no", "every"});
    const std::string_view quantifier = quantifiers.at(static_cast<std::size_t>(test.quantifier));
    if (const auto* words = std::get_if<std::string>(&inner))
      return fmt::format("{} row of its {} has ({})", quantifier, name, *words);
    if (test.quantifier == Quantifier::all)
      return std::get<bool>(inner) ? Phrase(true) : fmt::format("it has no {}", name);
    return std::get<bool>(inner) ? fmt::format("it has {} {}", quantifier, name)
                                 : Phrase(test.quantifier == Quantifier::none);
  }

  /// For a caller it goes on to the target's own scope, which is where that caller's values are.
  [[nodiscard]] Phrase describe_through(const Relation& relation) const {
    std::string words = fmt::format("its {} is a visible row of {}", relation.name, relation.target().name);
    if (!caller_ || ++followed_ > most_followed) return words;
    std::vector<std::string> parts;
    for (const Rule* rule : {&relation.when, relation.link ? &relation.link->scope : nullptr, &relation.last.scope,
                             &relation.target().scope}) {
      const Phrase phrase = rule ? describe(*rule, false) : Phrase(true);
      if (phrase == Phrase(false)) return false;
      if (const auto* part = std::get_if<std::string>(&phrase)) parts.push_back(*part);
    }
    return parts.empty() ? words : fmt::format("{} (where {})", words, join(parts, "; and "));
  }

  /// Scopes that branch and meet again would otherwise be written out exponentially often.
  static constexpr int most_followed = 200;
  const Caller* caller_;
  mutable int followed_ = 0;
};

}  // namespace

std::string rows_in_words(const Rule& scope, const Caller* caller) {
  const Phrase phrase = RuleDescriber(caller).describe(scope, false);
  if (const auto* words = std::get_if<std::string>(&phrase)) return "where " + *words;
  return std::get<bool>(phrase) ? "all" : "none";
}

Caller without_mistyped(const Policy& policy, Caller caller) {
  for (const Attribute& attribute : policy.attributes) {
    if (!caller[attribute.name].is_null() && !attribute.of(caller)) caller.set(attribute.name, {});
  }
  return caller;
}

std::vector<std::string> grants_in_words(const Grants& grants, const Grants& except) {
  std::vector<std::string> phrases;
  const auto add_list = [&](const char* verb, auto words, bool all_that_fit) {
    if (!words.empty())
      phrases.push_back(all_that_fit ? std::string(verb) : fmt::format("{} ({})", verb, join(words.spelled(), " ")));
  };
  if (grants.selectable && !except.selectable) phrases.emplace_back("select");
  add_list("filter", grants.operators - except.operators, grants.any_operator && except.operators.empty());
  if (grants.sortable && !except.sortable) phrases.emplace_back("sort");
  if (grants.groupable && !except.groupable) phrases.emplace_back("group");
  add_list("bucket", grants.buckets - except.buckets,
           (buckets_for(Type::date) - (grants.buckets - except.buckets)).empty());
  add_list("aggregate", grants.aggregates - except.aggregates, grants.any_aggregate && except.aggregates.empty());
  if (grants.computable && !except.computable) phrases.emplace_back("compute");
  if (grants.any_key && !except.any_key) phrases.emplace_back("read any key");
  return phrases;
}

std::string column_in_words(const Column& column) {
  if (column.redacted) return "redacted";
  if (column.type == Type::vector) return "search by similarity";
  const std::string origin = column.reads_masked ? ", computed from masked values" : "";
  if (column.is_measure) return "measure" + origin;
  std::string words = join(grants_in_words(column.grants), ", ");
  if (words.empty()) return "nothing";
  if (!column.filter_values.empty()) words += " only with " + Json(column.filter_values).dump();
  if (column.mask) words += fmt::format(", under the mask {}", spell(*column.mask));
  return words + (column.grants.selectable ? "" : ", but not select") + origin;
}

}  // namespace querygate::check
