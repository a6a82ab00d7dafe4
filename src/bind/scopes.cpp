#include "bind/scopes.hpp"

#include <fmt/core.h>

#include "policy/load.hpp"

namespace querygate::binding {
namespace {

constexpr int max_callback_depth = 32;
constexpr int max_tables_with_scopes = 2000;

Error broken(std::string detail) {
  return {.failure = Failure::unavailable, .message = "The source is unavailable.", .detail = std::move(detail)};
}

std::string text_of(const Recorder& inputs, const std::string& attribute) {
  return inputs.decide([attribute](const Inputs& each) { return each.caller->own_or_assumed(attribute).text(); });
}

/// The relation goes back along the hop, and asks nothing more of the row that it finds.
bool leads_back(const Relation& relation, const Hop& hop, const Resource& source) {
  const auto reverses = [](const Match& one, const Match& other) {
    return one.from == other.to && one.to == other.from;
  };
  return &relation.target() == &source && !relation.link && relation.when.is_public() &&
         relation.last.scope.is_public() && std::ranges::equal(relation.last.matches, hop.matches, reverses);
}

std::span<const Json> values_of(const FieldTest& test) {
  return test.value.is_array() ? std::span(test.value.items()) : std::span(&test.value, 1);
}

/// The issue's path is the attribute that the caller lacks, or has with a value that does not fit.
Result<Ranges, Issue> read_values(const Policy& policy, const FieldTest& test, const Domain& domain, Stance stance,
                                  const Caller& caller, const Calendar& calendar) {
  Ranges ranges;
  const Operator each = pattern_tests.has(test.op) || test.op == Operator::within ? test.op : Operator::equal;
  const auto add = [&](const Json& value) {
    auto read = read_operand(domain, each, value, calendar);
    if (read) ranges.push_back(std::move(read->front()));
    return static_cast<bool>(read);
  };
  for (const Json& item : values_of(test)) {
    if (!item.is_object()) {
      if (!add(item)) throw std::logic_error("a scope's value was not checked when it loaded");
      continue;
    }
    // Read as the column's type, so that "07" is not 7 whichever type the attribute is declared with.
    Attribute attribute = *policy.attribute(item["caller"].text());
    const Json* value = attribute.of(caller);
    // A list that is taken to be empty admits no row, which is safe unless the test hides rows.
    if (test.op == Operator::in && !stance.hides && caller.assumed(attribute.name) == Json::array()) continue;
    if (is_numeric(domain.type) && !test.enumeration) attribute.type = domain.type;
    const bool added =
        value && attribute.of(caller) && (attribute.list ? std::ranges::all_of(value->items(), add) : add(*value));
    if (!added || (test.op == Operator::starts_with && value->text().empty())) return Issue{.path = attribute.name};
  }
  return ranges;
}

}  // namespace

void Scopes::require_readable(const Field& field) {
  if (inputs_.has_caller() && !refusal && !field.misreading.empty()) refusal = broken(field.misreading);
}

void Scopes::rely_on(const Resource& resource, const Field& field) {
  require_readable(field);
  const ScopeColumn column{&resource, &field};
  if (std::ranges::count(columns, column) == 0) columns.push_back(column);
}

Expr Scopes::undeleted(const Resource& resource, int table, Stance stance) {
  if (!resource.soft_delete) return nullptr;
  const Expr marker = column_ref(table, *resource.soft_delete);
  // Bytewise, a null test reads the stored value, so a marker that does not parse as its type still hides the row.
  Exprs unmarked{make({.kind = Comparison{Operator::is_null, true}, .args = {marker}})};
  if (marker->type == Type::boolean || is_numeric(marker->type)) {
    rely_on(resource, *resource.soft_delete);
    const Value zero = marker->type == Type::boolean ? Value(false) : Value(std::int64_t{0});
    unmarked.push_back(compare(
        Operator::equal, {marker, constant(zero, marker->type == Type::boolean ? Type::boolean : Type::integer)}));
  }
  if (stance.hides) unmarked.push_back(misfit(marker));
  return any_of(unmarked);
}

Table Scopes::visible(const Resource& resource, bool with_deleted) {
  const int id = next_id();
  if (resource.conceals) concealing.push_back(&resource);
  const Expr scope = require(instantiate(resource.scope, resource, id));
  return {id, ScopedResource(resource, with_deleted ? scope : all_of({scope, undeleted(resource, id)}))};
}

std::pair<Table, Expr> Scopes::children(const Hop& hop, const Resource& source, int from, bool with_deleted) {
  arrival_ = {&hop, &source, next_id_};
  Table table = visible(*hop.target, with_deleted);
  // A scope matches keys byte for byte.
  const Expr exactly = std::exchange(arrival_, {}).is_used ? matched(hop, from, table.id, true) : nullptr;
  Expr link = exactly ? all_of({exactly, hop_scope(hop, table.id)}) : linked(hop, from, table.id);
  return {std::move(table), std::move(link)};
}

Expr Scopes::hop_scope(const Hop& hop, int to) {
  return hop.scope.is_public() ? nullptr : require(instantiate(hop.scope, *hop.target, to));
}

Expr Scopes::linked(const Hop& hop, int from, int to) {
  return all_of({matched(hop, from, to, false), hop_scope(hop, to)});
}

Expr Scopes::applies(const Relation& relation, int from) {
  return require(instantiate(relation.when, *relation.source, from));
}

std::optional<Zone> Scopes::find_zone() {
  if (policy_->zone_attribute.empty() || !inputs_.has_caller()) return policy_->zone;
  if (!zone_) zone_ = Zone::find(text_of(inputs_, policy_->zone_attribute));
  return zone_;
}

Result<CalendarRules, std::string> Scopes::find_rules() const {
  const CalendarSettings* settings = &policy_->calendar;
  const auto rules = inputs_.decide([=](const Inputs& inputs) -> std::variant<CalendarRules, std::string> {
    const auto found = settings->rules_for(inputs.caller);
    if (!found) return found.error();
    return *found;
  });
  return std::visit([](const auto& either) { return Result<CalendarRules, std::string>(either); }, rules);
}

Zone Scopes::zone() {
  const auto found = find_zone();
  if (!found) require({nullptr, policy_->zone_attribute});
  return found.value_or(Zone());
}

CalendarRules Scopes::calendar_rules() {
  const auto rules = find_rules();
  if (!rules) require({nullptr, rules.error()});
  return rules ? *rules : CalendarRules();
}

Expr Scopes::require(Outcome outcome) {
  if (outcome.missing.empty()) return std::move(outcome.condition);
  if (!refusal) refusal = missing_attribute(outcome.missing);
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

Scopes::Outcome Scopes::instantiate(const Rule& rule, const Resource& resource, int table, Stance stance) {
  if (next_id_ > max_tables_with_scopes && !refusal)
    refusal = broken("The scopes of this plan expand to over 2000 tables.");
  if (!inputs_.has_caller() || refusal) return {truth(false)};
  return std::visit(
      Overloaded{
          [&](const RuleGroup& group) { return instantiate(group, resource, table, stance); },
          [&](const CallerTest& test) {
            const auto settled = inputs_.decide(
                [test = &test, stance](const Inputs& inputs) { return holds(*test, *inputs.caller, stance.hides); });
            return settled ? Outcome{truth(*settled)} : Outcome{nullptr, test.attribute.name};
          },
          [&](const FieldTest& test) { return instantiate(test, resource, table, stance); },
          [&](const RelationTest& test) { return instantiate(test, table, stance); },
          [&](RowSecurityTest) { return Outcome{truth(true)}; },
          [&](const ScopeCallback& callback) { return instantiate(callback, resource, table, stance); },
          [&](const VisibilityCallback& callback) { return Outcome{truth(callback(*inputs_.expose().caller))}; },
      },
      rule.kind);
}

Scopes::Outcome Scopes::instantiate(const RuleGroup& group, const Resource& resource, int table, Stance stance) {
  if (group.connective == Connective::negation) stance = stance.opposite();
  std::vector<Outcome> parts;
  parts.reserve(group.rules.size());
  for (const Rule& rule : group.rules) parts.push_back(instantiate(rule, resource, table, stance));
  return combine(group.connective, parts);
}

/// The column's type, unless it is text and the values say what that text stands for.
Type Scopes::type_of_values(const FieldTest& test, std::span<const Json> written) const {
  if (test.field->type != Type::string || test.enumeration || !test.field->members.empty()) return test.field->type;
  const auto declared = [&](const Json& item) {
    if (item.is_object()) return policy_->attribute(item["caller"].text())->type;
    return item.is_number() ? Type::number : Type::string;
  };
  if (order_tests.has(test.op) && std::ranges::all_of(written, is_numeric, declared)) return Type::number;
  const auto is_uuid = [](Type type) { return type == Type::uuid; };
  return equality_tests.has(test.op) && std::ranges::all_of(written, is_uuid, declared) ? Type::uuid : Type::string;
}

Scopes::Outcome Scopes::instantiate(const FieldTest& test, const Resource& resource, int table, Stance stance) {
  const Expr column = column_ref(table, *test.field);
  if (null_tests.has(test.op)) {
    // Whether a value is absent shows without reading it.
    if (test.op != Operator::is_null || stance.hides) rely_on(resource, *test.field);
    return {scope_test(column, test.op, Ranges(), column->type, stance)};
  }
  rely_on(resource, *test.field);
  const std::span<const Json> written = values_of(test);
  const Domain domain{type_of_values(test, written), test.enumeration};
  const auto zone = is_calendar(domain.type) ? find_zone() : Zone();
  if (!zone) return {nullptr, policy_->zone_attribute};
  const auto rules = test.op == Operator::within ? find_rules() : policy_->calendar.rules_for(nullptr);
  if (!rules) return {nullptr, rules.error()};

  const auto values = inputs_.read([=, policy = policy_, test = &test](const Inputs& inputs) {
    return read_values(*policy, *test, domain, stance, *inputs.caller, {inputs.now, *zone, *rules});
  });
  if (!values) return {nullptr, values.error().path};
  if (const Expr condition = scope_test(column, test.op, *values, domain.type, stance)) return {condition};
  const auto attribute = std::ranges::find_if(written.rbegin(), written.rend(), &Json::is_object);
  return {truth(stance.hides), attribute == written.rend() ? "" : (*attribute)["caller"].text()};
}

Expr Scopes::matched(const Hop& hop, int from, int to, bool bytewise) {
  Exprs parts;
  for (const Match& match : hop.matches) {
    Exprs sides{column_ref(to, *match.to), column_ref(from, *match.from)};
    for (const Field* field : {match.to, match.from}) require_readable(*field);
    if (!match.to->collation.empty() && !match.from->collation.empty() &&
        match.to->collation != match.from->collation) {
      for (Expr& side : sides) side = call("recollated", side);
    }
    parts.push_back(compare(Operator::equal, std::move(sides), bytewise));
  }
  return all_of(parts);
}

Expr Scopes::doubtful_link(const Resource& source, const Hop& hop, int from) {
  Exprs doubts;
  for (const Match& match : hop.matches) {
    rely_on(source, *match.from);
    rely_on(*hop.target, *match.to);
    doubts.push_back(misfit(column_ref(from, *match.from)));
  }
  return any_of(doubts);
}

Scopes::Outcome Scopes::instantiate(const RelationTest& test, int table, Stance stance) {
  const Relation& relation = *test.relation;
  if (test.through && table == arrival_.table && !stance.hides && !stance.negated &&
      leads_back(relation, *arrival_.hop, *arrival_.source)) {
    arrival_.is_used = true;
    return {negate(doubtful_link(*relation.source, relation.last, table))};
  }
  // `none` and `all` fail when the subquery finds a row.
  const Stance finding{.hides = stance.hides == (test.quantifier == Quantifier::any)};
  Select select;
  std::vector<Outcome> parts{instantiate(relation.when, *relation.source, table, finding)};
  int from = table;
  for (const Hop* hop : {relation.link ? &*relation.link : nullptr, &relation.last}) {
    if (!hop) continue;
    const int id = next_id();
    const bool keeps_deleted = relation.with_deleted && hop == &relation.last;
    select.tables.push_back(
        {{id, ScopedResource(*hop->target, keeps_deleted ? nullptr : undeleted(*hop->target, id, finding))}});
    const Expr match = matched(*hop, from, id, true);
    parts.push_back({from == table ? match : finding.settle(match, doubtful_link(*relation.link->target, *hop, from))});
    if (!hop->scope.is_public()) parts.push_back(instantiate(hop->scope, *hop->target, id, finding));
    from = id;
  }
  const bool of_all = test.quantifier == Quantifier::all;
  Outcome inner = instantiate(test.through ? relation.target().scope : test.inner[0], relation.target(), from,
                              Stance{.hides = finding.hides != of_all});
  if (of_all && inner.missing.empty()) inner.condition = not_true(inner.condition);
  parts.push_back(std::move(inner));

  Outcome found = combine(Connective::all, parts);
  if (!found.missing.empty()) return found;
  select.where = found.condition;
  if (known_truth(found.condition) != false) found.condition = subquery(Subquery::Use::exists, std::move(select));
  return {stance.settle(test.quantifier == Quantifier::any ? found.condition : negate(found.condition),
                        doubtful_link(*relation.source, relation.first(), table))};
}

Scopes::Outcome Scopes::instantiate(const ScopeCallback& callback, const Resource& resource, int table, Stance stance) {
  const auto rule = load_callback_rule(*policy_, resource, callback(*inputs_.expose().caller));
  if (!rule || depth_ >= max_callback_depth) {
    refusal = broken(rule ? fmt::format("The scope callback of {} depends on itself.", resource.name)
                          : rule.error().describe());
    return {truth(false)};
  }
  ++depth_;
  Outcome outcome = instantiate(*rule, resource, table, stance);
  --depth_;
  return outcome;
}

}  // namespace querygate::binding
