#include "contract/tool_schema.hpp"

#include <algorithm>

#include "contract/schema.hpp"

namespace querygate::contract {
namespace {

/// The model is sent a tool's schema on every turn, so it is kept small: a condition and a group share one object, and
/// only the outermost conditions list their columns and operators.
class ToolSchema {
 public:
  ToolSchema(const View& view, Roots roots, const ToolSchemaOptions& options)
      : options_(options),
        can_(Abilities::of(view, roots)),
        depth_(static_cast<int>(std::min<std::int64_t>(options.filter_depth, view.limits().filter_depth))),
        enumerated_(options.detail == SchemaDetail::enumerated),
        paths_(enumerated_ ? distinct_paths(view, roots) : PathList()) {}

  [[nodiscard]] Json plan() const {
    Json::Object keys;
    std::vector<std::string_view> required{"select"};
    if (!options_.resource.is_null()) {
      keys.push_back({"resource", options_.resource});
      required.insert(required.begin(), "resource");
    }
    keys.push_back({"select", schema::list_of(select_entry())});
    if (filters_anything()) keys.push_back({"filters", filters()});
    if (can_.grants.groupable) keys.push_back({"group_by", schema::list_of(group_entry())});
    keys.push_back({"having", schema::list_of(having_entry())});
    keys.push_back({"sort", schema::list_of(sort_entry())});
    keys.push_back({"limit", schema::of_type("integer")});
    if (!enumerated_) keys.push_back({"offset", schema::of_type("integer")});
    keys.push_back({"cursor", text()});
    keys.push_back({"distinct", schema::of_type("boolean")});
    if (!can_.vectors.empty()) keys.push_back({"similar", similar_schema(can_)});
    return schema::object_of(std::move(keys), required);
  }

 private:
  static Json text(std::string_view description = {}) { return schema::of_type("string", description); }

  [[nodiscard]] bool filters_anything() const { return !can_.grants.operators.empty() || tests_relations(); }
  [[nodiscard]] bool tests_relations() const { return can_.to_many && !enumerated_; }

  [[nodiscard]] Json column(bool (*usable)(const Column&)) const {
    const auto names = schema::paths_where(paths_, usable);
    if (names.empty()) return text();
    if (paths_.complete) return schema::one_of_words(names);
    return schema::any_of({schema::one_of_words(names), text("relation.column")});
  }

  [[nodiscard]] Json select_entry() const {
    const auto usable = [](const Column& each) { return each.grants.selectable || !each.grants.aggregates.empty(); };
    const auto aggregates = (can_.grants.aggregates | WordSet{Aggregate::count}).spelled();
    Json::Object keys{{"column", column(usable)}, {"function", schema::one_of_words(aggregates)}, {"as", text()}};
    if (can_.needs_per) keys.push_back({"per", text()});
    if (!enumerated_ && !can_.grants.operators.empty()) keys.push_back({"filters", inner_filters()});
    return schema::described(schema::object_of(std::move(keys)), enumerated_ ? "" : "count alone counts rows");
  }

  [[nodiscard]] Json group_entry() const {
    Json::Object keys{{"column", column([](const Column& each) { return each.grants.groupable && !each.is_measure; })}};
    if (!can_.grants.buckets.empty()) {
      keys.push_back({"bucket", schema::one_of_words(can_.grants.buckets.spelled())});
      if (!enumerated_) keys.push_back({"fill", schema::of_type("boolean")});
    }
    return schema::object_of(std::move(keys), {"column"});
  }

  [[nodiscard]] Json having_entry() const {
    const Json value = schema::any_of({schema::of_type("number"), text()});
    constexpr WordSet comparisons{Operator::equal, Operator::not_equal, Operator::greater,
                                  Operator::less,  Operator::at_least,  Operator::at_most};

    return schema::object_of({{"column", text("An aggregate's alias")},
                              {"operator", schema::one_of_words(comparisons.spelled())},
                              {"value", value}});
  }

  [[nodiscard]] Json sort_entry() const {
    Json::Object keys{{"column", text(can_.grants.sortable ? "A column or alias" : "An alias")},
                      {"direction", schema::one_of_words({"asc", "desc"})}};
    return schema::object_of(std::move(keys), {"column"});
  }

  [[nodiscard]] Json operand() const { return schema::operand(can_.grants.operators, can_.filtered_types); }

  [[nodiscard]] Json filters() const {
    return schema::object_of({{"operator", schema::one_of_words(WordSet<Connective>::all().spelled())},
                              {"conditions", schema::list_of(outermost())}},
                             {"operator", "conditions"});
  }

  /// The filters of an aggregate or a relation test.
  [[nodiscard]] Json inner_filters() const {
    return options_.strict ? nested(depth_) : schema::described(schema::open_object(), "A condition");
  }

  /// A condition inside a group at this depth, or a further group.
  [[nodiscard]] Json nested(int depth) const {
    Json::Object keys{{"column", text()}, {"operator", text()}, {"value", operand()}};
    if (depth < depth_) keys.push_back({"conditions", schema::list_of(nested(depth + 1))});
    return schema::object_of(std::move(keys));
  }

  [[nodiscard]] Json outermost() const {
    Json::Array alternatives = tied_conditions();
    const bool compares = alternatives.empty() && !can_.grants.operators.empty();
    Json::Object keys;
    std::vector<std::string_view> operators =
        compares ? can_.grants.operators.spelled() : std::vector<std::string_view>();
    const auto allow = [&](const auto& words) { operators.insert(operators.end(), words.begin(), words.end()); };
    if (compares) {
      keys.push_back(
          {"column", column([](const Column& each) { return !each.grants.operators.empty() && !each.is_measure; })});
      keys.push_back({"value", operand()});
    }
    if (depth_ > 1) {
      allow(Spelling<Connective>::words);
      keys.push_back({"conditions", schema::list_of(nested(2))});
    }
    if (tests_relations()) {
      allow(Spelling<Quantifier>::words);
      keys.push_back({"relation", text("For any, none, all; filters start there")});
      keys.push_back({"filters", inner_filters()});
    }
    if (!keys.empty()) {
      const bool listed = enumerated_ || !compares;
      keys.insert(keys.begin() + (compares ? 1 : 0), {"operator", listed ? schema::one_of_words(operators) : text()});
      alternatives.push_back(schema::object_of(std::move(keys), {"operator"}));
    }
    return schema::any_of(std::move(alternatives));
  }

  /// One alternative for each class of columns, or none if that is over budget.
  [[nodiscard]] Json::Array tied_conditions() const {
    if (!enumerated_ || !paths_.complete) return {};
    Json::Array alternatives;
    for (const auto& [paths, operators, labels] : schema::filter_classes(paths_)) {
      Json::Object keys{{"column", schema::one_of_words(paths)},
                        {"operator", schema::one_of_words(operators.spelled())}};
      Json value = schema::operand(operators, can_.filtered_types);
      if (!labels.empty() && std::ranges::all_of(labels, &Json::is_string)) {
        const Json label = text().set("enum", labels);
        const bool lists = !(operators & WordSet{Operator::in, Operator::not_in, Operator::between}).empty();
        value = lists ? schema::any_of({label, schema::list_of(label)}) : label;
      }
      if (!(operators - null_tests).empty()) keys.push_back({"value", std::move(value)});
      std::vector<std::string_view> required{"column", "operator"};
      if ((operators & null_tests).empty()) required.emplace_back("value");
      alternatives.push_back(schema::object_of(std::move(keys), required));
    }
    return Json(alternatives).dump().size() <= options_.tie_budget ? alternatives : Json::Array();
  }

  const ToolSchemaOptions& options_;
  Abilities can_;
  int depth_;
  bool enumerated_;
  PathList paths_;
};

}  // namespace

Json similar_schema(const Abilities& can) {
  const Json text = schema::of_type("string");
  const bool few = can.vectors.size() <= 8;
  Json::Object keys{{"column", few ? schema::one_of_words({can.vectors.begin(), can.vectors.end()}) : text},
                    {"text", text},
                    {"min_similarity", schema::of_type("number")}};
  return schema::described(schema::object_of(std::move(keys), {"column", "text"}),
                           "The rows nearest in meaning, best first");
}

Json tool_schema(const View& view, Roots roots, const ToolSchemaOptions& options) {
  return ToolSchema(view, roots, options).plan();
}

}  // namespace querygate::contract
