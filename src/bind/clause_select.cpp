#include <algorithm>

#include "bind/binder.hpp"

namespace querygate::binding {
namespace {

bool name_column(const BindContext& context, Term& term, const syntax::Output& entry, Nesting nesting) {
  const syntax::Word& alias = entry.alias;
  if (!alias.given && term.shown.name.empty() && nesting != Nesting::top && nesting != Nesting::step) {
    term.shown.name = fmt::format("value_{}", context.builder.columns.size());
  }
  if (alias.given ? !alias.is_string || !is_word(alias.text) : term.shown.name.empty()) {
    context.binder.fail(entry.term.at, "as", "invalid_value_shape",
                        "as names this column: a letter or _, then letters, digits and _.");
    return false;
  }
  if (alias.given) term.shown.name = alias.text;
  const auto clashes = [&](const Term& other) { return same_ignoring_case(other.shown.name, term.shown.name); };
  if (std::ranges::none_of(context.builder.columns, clashes)) return true;
  context.binder.fail(
      entry.term.at, "as", "duplicate_alias",
      fmt::format("Another column is already named {}. Give this one another name with as.", quote(term.shown.name)));
  return false;
}

}  // namespace

void bind_select(const BindContext& context, Nesting nesting) {
  SelectBuilder& builder = context.builder;
  const auto& entries = context.binder.accept(builder.plan.select);
  if (!builder.plan.select.given && nesting != Nesting::existence) {
    context.binder.fail(builder.plan.at, "select", "empty_select",
                        R"(select is required: a list such as ["name", ["count"]].)");
  }
  if (entries.size() > max_plan_outputs) {
    context.binder.fail(builder.plan.at, "select", "plan_too_large",
                        fmt::format("A plan may select {} columns.", max_plan_outputs));
    return;
  }
  builder.columns.reserve(entries.size());
  for (const auto& parsed : entries) {
    const syntax::Output* entry = context.binder.accept(parsed);
    MaybeTerm term = entry ? bind_grouped_term(context, entry->term) : std::nullopt;
    if (!term || !permit(context, *term, Clause::select, entry->term.at) ||
        !name_column(context, *term, *entry, nesting))
      continue;
    term->literal = nullptr;
    builder.aggregated = builder.aggregated || term->aggregated;
    builder.windowed = builder.windowed || term->windowed;
    builder.select.outputs.push_back(term->expr);
    builder.entries.push_back(entry);
    builder.columns.push_back(*std::move(term));
  }
  builder.select.distinct = context.binder.accept(builder.plan.distinct) != nullptr;
}

}  // namespace querygate::binding
