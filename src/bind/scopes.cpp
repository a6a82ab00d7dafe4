#include "bind/scopes.hpp"

#include <fmt/core.h>

#include "policy/load.hpp"

namespace querygate {
namespace {

constexpr int max_callback_depth = 32;
constexpr int max_tables_with_scopes = 2000;

Error broken(std::string detail) {
  return {.failure = Failure::unavailable, .message = "The source is unavailable.", .detail = std::move(detail)};
}

}  // namespace

void Scopes::rely_on(const Resource& resource, const Field& field) {
  const ScopeColumn column{&resource, &field};
  if (std::ranges::count(columns, column) == 0) columns.push_back(column);
}

Expr Scopes::undeleted(const Resource& resource, int table) {
  if (!resource.soft_delete) return nullptr;
  const Expr marker = column_ref(table, *resource.soft_delete);
  // Bytewise, a null test reads the stored value, so a marker that does not parse as its type still hides the row.
  Expr unmarked = make({.kind = Comparison{Operator::is_null, true}, .args = {marker}});
  if (marker->type != Type::boolean && marker->type != Type::integer) return unmarked;
  rely_on(resource, *resource.soft_delete);
  const Value zero = marker->type == Type::boolean ? Value(false) : Value(std::int64_t{0});
  return any_of({unmarked, compare(Operator::equal, {marker, constant(zero, marker->type)})});
}

Table Scopes::visible(const Resource& resource, bool with_deleted) {
  const int id = next_id();
  if (resource.conceals) concealing.push_back(&resource);
  const Expr scope = require(instantiate(resource.scope, resource, id));
  return {id, ScopedResource(resource, with_deleted ? scope : all_of({scope, undeleted(resource, id)}))};
}

Expr Scopes::linked(const Hop& hop, int from, int to, bool bytewise) { return require(link(hop, from, to, bytewise)); }

Expr Scopes::applies(const Relation& relation, int from) {
  return require(instantiate(relation.when, *relation.source, from));
}

std::optional<Zone> Scopes::find_zone() {
  if (policy_->zone_attribute.empty() || !caller_) return policy_->zone;
  if (!zone_) zone_ = Zone::find((*caller_)[policy_->zone_attribute].text());
  return zone_;
}

Zone Scopes::zone() {
  const auto found = find_zone();
  if (!found) require({nullptr, policy_->zone_attribute});
  return found.value_or(Zone());
}

Expr Scopes::require(Outcome outcome) {
  if (outcome.missing.empty()) return std::move(outcome.condition);
  if (!refusal) {
    refusal = Error{
        .failure = Failure::caller_incomplete,
        .message =
            "The caller's identity lacks something that this request needs. No change to the plan can mend that.",
        .detail = fmt::format("The caller attribute \"{}\" is missing, null or of the wrong type.", outcome.missing)};
  }
  return truth(false);
}

Scopes::Outcome Scopes::combine(Connective connective, const std::vector<Outcome>& parts) {
  Exprs conditions;
  std::string missing;
  for (const Outcome& part : parts) {
    if (part.missing.empty()) conditions.push_back(part.condition ? part.condition : truth(true));
    if (missing.empty()) missing = part.missing;
  }
  const bool any = connective == Connective::any;
  const Expr condition = any ? any_of(conditions) : all_of(conditions);
  // Once the other parts have decided the group, what is missing is no longer needed.
  if (known_truth(condition) == any) missing.clear();
  return {connective == Connective::negation ? negate(condition) : condition, std::move(missing)};
}

Scopes::Outcome Scopes::instantiate(const Rule& rule, const Resource& resource, int table) {
  if (next_id_ > max_tables_with_scopes && !refusal)
    refusal = broken("The scopes of this plan expand to over 2000 tables.");
  if (!caller_ || refusal) return {truth(false)};
  return std::visit(Overloaded{
                        [&](const RuleGroup& group) { return instantiate(group, resource, table); },
                        [&](const CallerTest& test) {
                          const auto settled = holds(test, *caller_);
                          return settled ? Outcome{truth(*settled)} : Outcome{nullptr, test.attribute.name};
                        },
                        [&](const FieldTest& test) { return instantiate(test, resource, table); },
                        [&](const RelationTest& test) { return instantiate(test, table); },
                        [&](const ScopeCallback& callback) { return instantiate(callback, resource, table); },
                        [&](const VisibilityCallback& callback) { return Outcome{truth(callback(*caller_))}; },
                    },
                    rule.kind);
}

Scopes::Outcome Scopes::instantiate(const RuleGroup& group, const Resource& resource, int table) {
  std::vector<Outcome> parts;
  parts.reserve(group.rules.size());
  for (const Rule& rule : group.rules) parts.push_back(instantiate(rule, resource, table));
  return combine(group.connective, parts);
}

Scopes::Outcome Scopes::instantiate(const FieldTest& test, const Resource& resource, int table) {
  if (!null_tests.has(test.op)) rely_on(resource, *test.field);
  const Domain domain{test.field->type, test.enumeration};
  const auto zone = is_calendar(domain.type) && !null_tests.has(test.op) ? find_zone() : Zone();
  if (!zone) return {nullptr, policy_->zone_attribute};
  std::vector<Span> spans;
  const Operator each = pattern_tests.has(test.op) || test.op == Operator::within ? test.op : Operator::equal;
  const auto add = [&](const Json& value) {
    auto read = read_operand(domain, each, value, {now_, *zone});
    if (read) spans.push_back(std::move(read->front()));
    return static_cast<bool>(read);
  };
  const std::span<const Json> written =
      test.value.is_array() ? std::span(test.value.items()) : std::span(&test.value, 1);
  for (const Json& item : null_tests.has(test.op) ? std::span<const Json>() : written) {
    if (!item.is_object()) {
      add(item);
      continue;
    }
    // Read as the column's type, so that "07" is not 7 whichever type the attribute is declared with.
    Attribute attribute = *policy_->attribute(item["caller"].text());
    const Json* value = attribute.of(*caller_);
    if (is_numeric(domain.type) && !test.enumeration) attribute.type = domain.type;
    const bool added =
        value && attribute.of(*caller_) && (attribute.list ? std::ranges::all_of(value->items(), add) : add(*value));
    if (!added || (test.op == Operator::starts_with && value->text().empty())) return {nullptr, attribute.name};
  }
  return {test_spans(column_ref(table, *test.field), test.op, spans, true)};
}

Scopes::Outcome Scopes::link(const Hop& hop, int from, int to, bool bytewise) {
  std::vector<Outcome> parts;
  parts.reserve(hop.matches.size() + 1);
  for (const Match& match : hop.matches) {
    Exprs sides{column_ref(to, *match.to), column_ref(from, *match.from)};
    if (!match.to->collation.empty() && !match.from->collation.empty() &&
        match.to->collation != match.from->collation) {
      for (Expr& side : sides) side = call("recollated", side);
    }
    parts.push_back({compare(Operator::equal, std::move(sides), bytewise)});
  }
  if (!hop.scope.is_public()) parts.push_back(instantiate(hop.scope, *hop.target, to));
  return combine(Connective::all, parts);
}

Scopes::Outcome Scopes::instantiate(const RelationTest& test, int table) {
  const Relation& relation = *test.relation;
  Select select;
  std::vector<Outcome> parts{instantiate(relation.when, *relation.source, table)};
  int from = table;
  for (const Hop* hop : {relation.link ? &*relation.link : nullptr, &relation.last}) {
    if (!hop) continue;
    const int id = next_id();
    const bool keeps_deleted = relation.with_deleted && hop == &relation.last;
    select.tables.push_back(
        {{id, ScopedResource(*hop->target, keeps_deleted ? nullptr : undeleted(*hop->target, id))}});
    for (const Match& match : hop->matches) {
      rely_on(from == table ? *relation.source : *relation.link->target, *match.from);
      rely_on(*hop->target, *match.to);
    }
    parts.push_back(link(*hop, from, id, true));
    from = id;
  }
  Outcome inner = instantiate(test.through ? relation.target().scope : test.inner[0], relation.target(), from);
  if (test.quantifier == Quantifier::all && inner.missing.empty()) inner.condition = not_true(inner.condition);
  parts.push_back(std::move(inner));

  Outcome found = combine(Connective::all, parts);
  if (!found.missing.empty()) return found;
  select.where = found.condition;
  if (known_truth(found.condition) != false) found.condition = subquery(Subquery::Use::exists, std::move(select));
  return {test.quantifier == Quantifier::any ? found.condition : negate(found.condition)};
}

Scopes::Outcome Scopes::instantiate(const ScopeCallback& callback, const Resource& resource, int table) {
  const auto rule = load_callback_rule(*policy_, resource, callback(*caller_));
  if (!rule || depth_ >= max_callback_depth) {
    refusal = broken(rule ? fmt::format("The scope callback of {} depends on itself.", resource.name)
                          : rule.error().describe());
    return {truth(false)};
  }
  ++depth_;
  Outcome outcome = instantiate(*rule, resource, table);
  --depth_;
  return outcome;
}

}  // namespace querygate
