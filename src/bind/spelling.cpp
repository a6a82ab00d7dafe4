#include <algorithm>

#include "bind/binder.hpp"
#include "value/letters.hpp"

// What an agent meant by a name that it did not spell exactly. Only what is in its view counts, so a hidden name
// changes nothing.
namespace querygate::binding {
namespace {

using Names = std::vector<std::string_view>;

void add_names(Names& names, const Names& more) { names.insert(names.end(), more.begin(), more.end()); }

Names aliases_of(const std::vector<Term>& columns) {
  Names names;
  for (const Term& column : columns) names.emplace_back(column.shown.name);
  return names;
}

/// Where a path has led so far.
struct Reached {
  const Resource* resource = nullptr;
  const Step* step = nullptr;
  const Resource* link = nullptr;
};

/// A name or a number as a short form writes it.
std::string as_argument(std::string_view text) {
  text = trim(text);
  return Decimal::parse(text) ? std::string(text) : Json(text).dump();
}

}  // namespace

std::string_view path_meant(const BindContext& context, std::string_view path, Location at, bool of_relation) {
  if (!at.by_agent() || !context.start) return path;
  const View& view = context.binder.view();
  Reached reached{context.start->resource, context.start->step};
  if (!of_relation && reached.resource && view.column(*reached.resource, path)) return path;
  auto steps = split(path, '.');
  for (std::string_view& step : steps) {
    const bool is_first = &step == steps.data();
    Names names;
    if (&step == &steps.back() && !of_relation) {
      if (reached.resource) names = names_of(view.columns(*reached.resource));
      if (reached.step) names = aliases_of(reached.step->plan.columns);
      if (is_first && context.aliases != Aliases::none) add_names(names, aliases_of(context.builder.columns));
    } else {
      if (reached.resource) names = names_of(view.relations(*reached.resource));
      if (reached.link) names.emplace_back("pivot");
      for (const PlanTable* table : context.from.tables()) {
        if (is_first && !table->name.empty()) names.push_back(table->name);
      }
    }
    step = name_meant(step, names);
    const PlanTable* joined = is_first ? context.from.joined_as(step) : nullptr;
    const Relation* relation = reached.resource ? view.relation(*reached.resource, step) : nullptr;
    if (joined) {
      reached = {joined->resource, joined->step};
    } else if (relation) {
      reached = {&relation->target(), nullptr, relation->link ? relation->link->target : nullptr};
    } else {
      reached = {step == "pivot" ? reached.link : nullptr};
    }
  }
  std::string meant = join(steps, ".");
  return meant == path ? path : context.binder.respelled.emplace_back(std::move(meant));
}

std::string_view resource_meant(const Binder& binder, std::string_view name, Location at) {
  if (!at.by_agent() || find_offered(binder.view(), binder.request.offer, name) || binder.step(name)) return name;
  Names names = names_of(offered(binder.view(), binder.request.offer));
  add_names(names, names_of(binder.visible_steps));
  return name_meant(name, names);
}

std::string mend_for_expression(std::string_view text) {
  constexpr std::size_t longest = 200;
  text = trim(text);
  if (text.size() > longest || text.find_first_of("(+-*/ ") == std::string_view::npos) return {};
  std::string options;
  if (const std::size_t as = lower(text).rfind(" as "); as != std::string::npos) {
    options = fmt::format(R"(, {{"as": {}}})", as_argument(text.substr(as + 4)));
    text = trim(text.substr(0, as));
  }
  std::string form;
  const std::size_t open = text.find('(');
  const std::size_t sign = text.find_first_of("+-*/", 1);
  if (open != std::string_view::npos) {
    std::string function = lower(trim(text.substr(0, open)));
    std::string_view inside = trim(text.substr(open + 1, text.size() - open - 2));
    if (function == "count" && lower(inside).starts_with("distinct ")) {
      function = "count_distinct";
      inside.remove_prefix(std::string_view("distinct ").size());
    }
    if (inside == "*") inside = "";
    const bool is_simple = text.ends_with(')') && inside.find_first_of("()+-*/'") == std::string_view::npos;
    if (!is_simple || overloads(function).empty())
      return R"(Write calls as lists, as in ["sum", ["*", "price", "quantity"]].)";
    form = Json(function).dump();
    for (const std::string_view part : split(inside, ',')) form += part.empty() ? "" : ", " + as_argument(part);
  } else if (sign != std::string_view::npos && text.find_first_of("+-*/", sign + 1) == std::string_view::npos) {
    form = fmt::format(R"("{}", {}, {})", text[sign], as_argument(text.substr(0, sign)),
                       as_argument(text.substr(sign + 1)));
  } else if (!options.empty() && sign == std::string_view::npos) {
    return fmt::format(R"(Send {{"column": {}, {} in its place.)", as_argument(text), options.substr(3));
  }
  return form.empty() ? "" : fmt::format("Send [{}{}] in its place.", form, options);
}

}  // namespace querygate::binding
