#include <algorithm>

#include "syntax/parser.hpp"
#include "value/number.hpp"
#include "value/operand.hpp"
#include "value/suggest.hpp"
#include "value/text.hpp"

namespace querygate::syntax {
namespace {

constexpr auto plan_keys =
    std::to_array<std::string_view>({"resource", "select", "filters", "group_by", "having", "sort", "limit", "offset",
                                     "distinct", "with", "join", "combine", "qualify", "with_ties"});

bool holds_plan(const Json& json) {
  return !json["plan"].is_null() || std::ranges::any_of(json["args"].items(), holds_plan) ||
         std::ranges::any_of(json["cases"].items(), holds_plan) ||
         std::ranges::any_of(json.members(), [](const Json::Member& member) { return holds_plan(member.value); });
}

Count count(const Json& json) { return {json.integer(), !json.is_null()}; }

}  // namespace

Parsed<Plan> Parser::plan(const Json& json, bool is_top) const {
  const auto step = [&](const Json& entry) {
    return object(entry, {"as", "plan"}, {}, [&] { return Step{entry["as"].text(), subplan(entry)}; });
  };
  const auto fill = [&](const Json& entry) {
    return flag(entry, "fill", "invalid_fill", "fill is true or false, and goes on one entry that has a bucket.");
  };
  const auto output = [&](const Json& entry) {
    if (!entry.is_object()) return broken<Output>(no_term(entry));
    return object(entry, {"as", "fill"}, term_keys,
                  [&] { return Output{term_in(entry), word(entry["as"]), fill(entry)}; });
  };
  const auto group_key = [&](const Json& entry) {
    return object(entry, {"fill"}, term_keys, [&] { return GroupKey{term_in(entry), fill(entry)}; });
  };
  const auto combination = [&](const Json& entry) {
    return object(entry, {"operator", "plan"}, {}, [&] {
      const auto op = parse_word<SetOperator>(entry["operator"].text());
      return Combination{op ? sound(*op)
                            : broken<SetOperator>(fault(entry, "operator", "invalid_combine",
                                                        "operator is union, union_all, intersect or except.")),
                         subplan(entry)};
    });
  };
  const auto make = [&] {
    return Plan{
        .at = at(json),
        .steps = list<Step>(json, "with", step),
        .resource = word(json["resource"]),
        .stands_alone = json["resource"].is_null() && json["join"].is_null() &&
                        std::ranges::any_of(json["select"].items(), holds_plan),
        .joins = list<Join>(json, "join", [&](const Json& entry) { return join(entry); }),
        .select = list<Output>(json, "select", output),
        .distinct = flag(json, "distinct", "invalid_type", "distinct is true or false."),
        .filters = conditions(json, "filters"),
        .group_by = list<GroupKey>(json, "group_by", group_key),
        .having = conditions(json, "having"),
        .qualify = conditions(json, "qualify"),
        .combine = list<Combination>(json, "combine", combination),
        .sort = list<SortKey>(json, "sort", [&](const Json& entry) { return sort_key(entry); }),
        .limit = count(json["limit"]),
        .with_ties = flag(json, "with_ties", "invalid_type", "with_ties is true or false."),
        .offset = count(json["offset"]),
        .cursor = word(json["cursor"]),
        .similar = similar(json["similar"]),
    };
  };
  return is_top ? object(json, {"cursor", "similar"}, plan_keys, make) : object(json, {}, plan_keys, make);
}

Subplan Parser::subplan(const Json& holder) const {
  if (!holder["plan"].is_null()) return {at(holder), plan(holder["plan"], false)};
  return {at(holder), broken<Plan>(fault(holder, "plan", "invalid_type",
                                         "plan is required, and is an object with resource and select."))};
}

Parsed<bool> Parser::flag(const Json& parent, std::string_view key, const char* code, const char* message) const {
  const Json& json = parent[key];
  if (!json.is_null() && !json.is_bool()) return broken<bool>(fault(parent, key, code, message));
  return json.is_true() ? sound(true) : Parsed<bool>();
}

Parsed<Join> Parser::join(const Json& json) const {
  return object(json, {"resource", "as", "type", "on"}, {}, [&] {
    const Json& type = json["type"];
    const bool is_known = type.is_null() || type.text() == "inner" || type.text() == "left";
    return Join{at(json), word(json["resource"]), json[json["as"].is_null() ? "resource" : "as"].text(),
                is_known ? sound(type.text() == "left")
                         : broken<bool>(fault(json, "type", "invalid_value_shape", R"(type is "inner" or "left".)")),
                conditions(json, "on")};
  });
}

Parsed<SortKey> Parser::sort_key(const Json& json) const {
  if (!json.is_object()) {
    return broken<SortKey>(fault(json, "", "invalid_type",
                                 R"(Expected "NAME", "-NAME" or ["desc", TERM]. A number is no place in select.)"));
  }
  const auto direction = [&] {
    const Json& way = json["direction"];
    const Json& nulls = json["nulls"];
    if (!way.is_null() && way.text() != "asc" && way.text() != "desc") {
      return broken<Direction>(fault(json, "direction", "invalid_value_shape", R"(direction is "asc" or "desc".)",
                                     suggest_keyword(way.text(), std::array{"asc", "desc"})));
    }
    if (!nulls.is_null() && nulls.text() != "first" && nulls.text() != "last")
      return broken<Direction>(fault(json, "nulls", "invalid_value_shape", R"(nulls is "first" or "last".)"));
    return sound(Direction{way.text() == "desc", nulls.text() == "first"});
  };
  return object(json, {"direction", "nulls"}, term_keys, [&] { return SortKey{term_in(json), direction()}; });
}

Parsed<Similar> Parser::similar(const Json& json) const {
  if (json.is_null()) return {};
  return object(json, {"column", "text", "min_similarity"}, {}, [&] {
    const Json& text = json["text"];
    Similar made{at(json), json["column"].text(), sound<std::string_view>(text.text())};
    if (!text.is_string() || trim(text.text()).empty() || text.text().size() > max_text_bytes) {
      made.text =
          broken<std::string_view>(fault(json, "text", "invalid_value_shape",
                                         fmt::format("text is what to search for, in 1 to {} bytes.", max_text_bytes)));
    }
    if (const auto least = parse_real(json["min_similarity"].text()); least && *least >= -1.0 && *least <= 1.0) {
      made.at_least = sound(*least);
    } else if (!json["min_similarity"].is_null()) {
      made.at_least = broken<double>(
          fault(json, "min_similarity", "invalid_value_shape", "min_similarity is a number from -1 to 1."));
    }
    return made;
  });
}

}  // namespace querygate::syntax
