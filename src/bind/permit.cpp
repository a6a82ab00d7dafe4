#include <algorithm>

#include "bind/binder.hpp"

// Every check of a grant is in this file.
namespace querygate::binding {
namespace {

bool refuse(const BindContext& context, const Input& input, std::string code, std::string_view what) {
  context.binder.fail(input.at, input.key, std::move(code), fmt::format("{} {}.", quote(input.name), what));
  return false;
}

std::string listed(const std::vector<std::string_view>& words) { return words.empty() ? "none" : join(words, ", "); }

/// The inputs whose grants count. A term of the policy needs none.
std::span<const Input> checked(const Term& term, Location at) {
  return at.in_policy_term() ? std::span<const Input>() : std::span(term.inputs);
}

bool is_among(std::span<const Json> values, const Json& written) {
  return std::ranges::any_of(values, [&](const Json& value) {
    const auto number = value.is_number() && written.is_number() ? Decimal::parse(value.text()) : std::nullopt;
    return value.text() == written.text() || (number && number == Decimal::parse(written.text()));
  });
}

bool permit_aggregate(const BindContext& context, const Term& argument, const Function& function, Location at) {
  const auto granted_as = parse_word<Aggregate>(function.name);
  for (const Input& input : checked(argument, at)) {
    const Grants& grants = input.grants;
    // The other aggregates can give back single values, so they are for columns that may be computed with.
    const bool allowed = granted_as ? grants.aggregates.has(*granted_as) || (!argument.bare && grants.any_aggregate)
                                    : grants.computable && grants.any_aggregate;
    if (allowed) continue;
    context.binder.fail(at, "function", "function_not_allowed",
                        fmt::format("{} is not allowed on {}. Allowed: {}.", function.name, quote(input.name),
                                    listed(grants.aggregates.spelled())));
    return false;
  }
  return true;
}

}  // namespace

bool permit(const BindContext& context, const Term& term, Clause clause, Location at) {
  for (const Input& input : checked(term, at)) {
    const Grants& grants = input.grants;
    if (clause == Clause::select && !grants.selectable)
      return refuse(context, input, "column_not_selectable", "cannot be selected");
    if (clause == Clause::group && !grants.groupable)
      return refuse(context, input, "column_not_groupable", "cannot be grouped by");
    if (clause == Clause::sort && !grants.sortable)
      return refuse(context, input, "column_not_sortable", "cannot be sorted by");
    if ((clause == Clause::compute || clause == Clause::measure_list) && !grants.computable) {
      return refuse(context, input, "column_not_computable", "cannot be computed with, or compared with another term");
    }
  }
  if (clause == Clause::select || clause == Clause::measure_list || is_comparable(term.type())) return true;
  context.binder.fail(at, "", "invalid_arguments",
                      fmt::format("A value of type {} cannot be compared.", spell(term.type())));
  return false;
}

std::optional<Operator> permit_operator(const BindContext& context, const Term& term, std::string_view written,
                                        Location at, WordSet<Operator> possible) {
  WordSet<Operator> allowed = possible & operators_for(term.type());
  if (term.labelled()) allowed = allowed - pattern_tests;
  for (const Input& input : checked(term, at)) {
    if (input.grants.operators.empty()) {
      refuse(context, input, "column_not_filterable", "cannot be filtered by");
      return std::nullopt;
    }
    if (term.bare || !input.grants.any_operator) allowed = allowed & input.grants.operators;
  }
  const auto op = parse_word<Operator>(written);
  if (op && allowed.has(*op)) return op;
  const std::string suggestion = op ? "" : suggest_keyword(written, allowed.spelled());
  return context.binder.fail(
      at, "operator", "operator_not_allowed",
      fmt::format(
          "{} Allowed here: {}.",
          written.empty() ? "An operator is required." : fmt::format("The operator {} is not allowed.", quote(written)),
          listed(allowed.spelled())),
      suggestion);
}

// A column with filter_values is neither selectable nor computable, so a test against values is all that can read it.
bool permit_values(const BindContext& context, const Term& term, Operator op, const syntax::Literal& literal) {
  if (context.binder.facts && term.bare && op != Operator::within) {
    for (ConcealedRead& read : context.binder.facts->concealed_reads)
      read.against_constants = read.against_constants || read.at == term.inputs[0].at;
  }
  const Json& value = *literal.value;
  const Location at = literal.at;
  const auto written = value.is_array() ? std::span(value.items()) : std::span(&value, 1);
  for (const Input& input : checked(term, at)) {
    if (input.filter_values.empty() || null_tests.has(op)) continue;
    if (std::ranges::all_of(written, [&](const Json& item) { return is_among(input.filter_values, item); })) continue;
    const Json allowed(Json::Array(input.filter_values.begin(), input.filter_values.end()));
    context.binder.fail(
        at, "value", "value_not_allowed",
        fmt::format("{} can be compared only with these values: {}.", quote(input.name), clip(allowed.dump(), 600)));
    return false;
  }
  return true;
}

bool permit_right_side(const BindContext& context, const Term& term, WordSet<Operator> needed, Location at) {
  for (const Input& input : checked(term, at)) {
    if (!(input.grants.operators & needed).empty() || (!term.bare && input.grants.any_operator)) continue;
    context.binder.fail(at, "operator", "operator_not_allowed",
                        fmt::format("{} cannot be compared this way.",
                                    needed.has(Operator::in) ? "The subplan's column" : quote(input.name)));
    return false;
  }
  return true;
}

// A period tells less than its column does, but a test of it would get round the operators granted on the column.
bool permit_period(const BindContext& context, const Term& term, const syntax::Term& written, Location at) {
  const bool readable = !written.bucket.given &&
                        std::ranges::all_of(term.inputs, [](const Input& input) { return input.grants.selectable; });
  return !term.period || readable || permit(context, term, Clause::compute, at);
}

bool permit_arguments(const BindContext& context, const syntax::Call& call, const Function& function,
                      const std::vector<Term>& arguments) {
  const bool aggregates = function.kind == FunctionKind::aggregate;
  for (const Term& argument : arguments) {
    if (aggregates && !permit_aggregate(context, argument, function, call.at)) return false;
    if (aggregates && !call.over.given()) continue;
    if (!call.args.given && !call.at.in_policy_term() && argument.bare && !argument.inputs[0].grants.computable) {
      context.binder.fail(call.at, "function", "function_not_allowed",
                          fmt::format("{} cannot be computed with.", quote(argument.inputs[0].name)));
      return false;
    }
    if (!permit(context, argument, function.name == "length" ? Clause::measure_list : Clause::compute, call.at))
      return false;
  }
  return true;
}

bool permit_any_key(const BindContext& context, const Term& document, Location at) {
  for (const Input& input : checked(document, at)) {
    if (!input.grants.any_key)
      return refuse(context, input, "column_not_computable", "does not let a plan name its keys");
  }
  return true;
}

bool require_open(Binder& binder, const Resource& resource, Location at, std::string_view key) {
  if (resource.open || at.in_policy_term()) return true;
  binder.fail(
      at, key, "resource_not_open",
      fmt::format(
          "{} cannot take part in with, join, combine or a subplan. Use its relations: paths, and any, none or all.",
          resource.name));
  return false;
}

std::optional<Bucket> permit_bucket(const BindContext& context, const Term& term, const syntax::Term& entry,
                                    bool for_grouping) {
  const Location at = entry.at;
  WordSet<Bucket> allowed = buckets_for(term.type());
  for (const Input& input : checked(term, at)) {
    if (!input.grants.computable || (for_grouping && term.bare)) allowed = allowed & input.grants.buckets;
  }
  // A calendar year or quarter, as a mask leaves it, may lie in two fiscal periods.
  if (term.period == Bucket::year || term.period == Bucket::quarter) allowed = allowed - fiscal_buckets;
  const std::string_view written = entry.bucket.text;
  const auto bucket = parse_word<Bucket>(written);
  if (bucket && allowed.has(*bucket)) return bucket;
  if (!context.binder.view().has_fiscal_year()) allowed = allowed - fiscal_buckets;
  return context.binder.fail(
      at, "bucket", "bucket_not_allowed",
      fmt::format("The bucket {} is not allowed. Allowed here: {}.", quote(written), listed(allowed.spelled())),
      bucket ? "" : suggest(written, allowed.spelled()));
}

}  // namespace querygate::binding
