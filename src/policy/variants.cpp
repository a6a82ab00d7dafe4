#include "policy/variants.hpp"

namespace querygate {
namespace {

Rule connected(Connective connective, std::vector<Rule> rules) {
  return rules.size() == 1 ? std::move(rules[0]) : Rule{RuleGroup{connective, std::move(rules)}};
}

}  // namespace

Rule visibility_as_rule(const Policy& policy, const Visibility& visibility) {
  std::vector<Rule> rules;
  rules.reserve(visibility.size());
  for (const std::size_t index : visibility) rules.push_back(policy.visibility_rules[index]);
  return connected(Connective::all, std::move(rules));
}

Rule callers_given(const Policy& policy, const Column& column, const FormTest& passes) {
  std::vector<Rule> chosen;
  std::vector<Rule> no_earlier;
  for (const Column& form : column.forms()) {
    const Rule when = visibility_as_rule(policy, form.when);
    if (passes(form)) {
      std::vector<Rule> parts = no_earlier;
      if (!form.when.empty()) parts.push_back(when);
      chosen.push_back(connected(Connective::all, std::move(parts)));
    }
    no_earlier.push_back({RuleGroup{Connective::negation, {when}}});
  }
  return connected(Connective::any, std::move(chosen));
}

}  // namespace querygate
