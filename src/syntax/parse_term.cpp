#include <algorithm>

#include "syntax/parser.hpp"
#include "value/text.hpp"

namespace querygate::syntax {
namespace {

/// Which keys make each form of term, and which may accompany them.
struct Form {
  std::string_view key;
  std::string_view companions;
};
constexpr std::array<Form, 6> forms{{{"function", "column args filters per over bucket"},
                                     {"cases", "else bucket"},
                                     {"plan", "bucket"},
                                     {"outer", "levels bucket"},
                                     {"column", "bucket"},
                                     {"value", ""}}};

}  // namespace

Fault Parser::no_term(const Json& json) const {
  return fault(json, "", "invalid_type",
               R"(Expected a term: a name, a number, {"value": "text"}, or a call such as ["round", "total", 2].)");
}

Parsed<Term> Parser::term(const Json& json) const {
  if (!json.is_object()) return broken<Term>(no_term(json));
  return object(json, {}, term_keys, [&] {
    Term made = term_in(json);
    if (auto* path = std::get_if<Path>(&made.form)) path->may_be_text = true;
    return made;
  });
}

Term Parser::term_in(const Json& json) const {
  return {at(json), form(json), word(json["bucket"]), json["column"].text()};
}

decltype(Term::form) Parser::form(const Json& json) const {
  const auto present = [&](std::string_view key) { return !json[key].is_null(); };
  const auto* found = std::ranges::find_if(forms, present, &Form::key);
  if (found == forms.end()) return path(json, "column").faults[0];
  for (const auto& [key, value] : json.members()) {
    const bool foreign =
        key != found->key && std::ranges::count(term_keys, key) > 0 && !contains(found->companions, key);
    // In a condition, `value` is the other side.
    if (!foreign || value.is_null() || (key == "value" && present("operator"))) continue;
    return fault(json, key, "unknown_key", fmt::format("{} does not go with {}.", key, found->key));
  }
  if (found->key == "function") return call(json);
  if (found->key == "cases") return cases(json);
  if (found->key == "plan") return subplan(json);
  if (found->key == "outer") {
    const std::int64_t levels = present("levels") ? json["levels"].integer().value_or(0) : 1;
    if (levels < 1) return fault(json, "levels", "invalid_outer", "levels is a whole number from 1.");
    return Outer{path(json, "outer"), levels};
  }
  if (found->key == "value") {
    if (json["value"].is_scalar()) return Literal{at(json), &json["value"]};
    return fault(json, "value", "invalid_value_shape", "A value is one string, number or boolean.");
  }
  if (json["column"].is_string()) return Path{json["column"].text()};
  return path(json, "column").faults[0];
}

Parsed<Path> Parser::path(const Json& parent, std::string_view key) const {
  if (parent[key].is_string()) return sound(Path{parent[key].text()});
  return broken<Path>(fault(parent, key, "invalid_type",
                            key == "per" ? "per is the plan's resource or a path of relations."
                                         : fmt::format("{} is required, and is a column's name or path.", key)));
}

Call Parser::call(const Json& json) const {
  const auto optional_path = [&](std::string_view key) {
    return json[key].is_null() ? Parsed<Path>() : path(json, key);
  };
  return {at(json),
          json["function"].text(),
          optional_path("column"),
          list<Term>(json, "args", [&](const Json& argument) { return term(argument); }),
          conditions(json, "filters"),
          optional_path("per"),
          window(json["over"])};
}

Parsed<Window> Parser::window(const Json& json) const {
  if (json.is_null()) return {};
  Parsed<Window> parsed = object(json, {"partition_by", "sort", "preceding", "all"}, {}, [&] {
    Window made{.at = at(json),
                .partitions = list<Term>(json, "partition_by", [&](const Json& entry) { return term(entry); }),
                .sort = list<SortKey>(json, "sort", [&](const Json& entry) { return sort_key(entry); }),
                .all = json["all"].is_true()};
    if (const auto rows = json["preceding"].integer(); rows && *rows >= 0 && *rows <= 1'000'000 && made.sort.given) {
      made.preceding = sound(*rows);
    } else if (!json["preceding"].is_null()) {
      made.preceding = broken<std::int64_t>(fault(json, "preceding", "invalid_value_shape",
                                                  "preceding is a number of rows from 0, and needs sort beside it."));
    }
    return made;
  });
  if (const Json& all = json["all"];
      !all.is_null() && (!all.is_bool() || (all.is_true() && !parsed.node->is_empty()))) {
    parsed.node.reset();
    parsed.faults.push_back(
        fault(json, "all", "invalid_value_shape", R"("all": true is a window over all rows, and stands alone.)"));
  }
  return parsed;
}

Cases Parser::cases(const Json& json) const {
  const auto one_case = [&](const Json& entry) {
    return object(entry, {"when", "then"}, {}, [&] {
      Case made{at(entry), conditions(entry, "when"), term(entry["then"])};
      if (entry["when"].is_null())
        made.when.faults = {fault(entry, "when", "invalid_type", "when is required, and is a condition.")};
      if (entry["then"].is_null()) {
        made.then.faults = {fault(entry, "then", "invalid_type",
                                  R"(then is required, and is a term such as "total" or {"value": "text"}.)")};
      }
      return made;
    });
  };
  const Json& otherwise = json["else"];
  const bool gives_null = otherwise.is_null() || otherwise == Json::object({{"value", nullptr}});
  return {list<Case>(json, "cases", one_case), gives_null ? Parsed<Term>() : term(otherwise)};
}

}  // namespace querygate::syntax
