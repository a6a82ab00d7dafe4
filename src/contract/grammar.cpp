#include "contract/grammar.hpp"

#include <algorithm>

#include "contract/schema.hpp"
#include "functions/function.hpp"
#include "syntax/tidy.hpp"
#include "value/text.hpp"

namespace querygate::contract {
namespace {

class Grammar {
 public:
  Grammar(const Abilities& can, Spellings spellings) : can_(can), lenient_(spellings == Spellings::lenient) {}

  [[nodiscard]] Json root() const {
    Json::Object keys = plan_keys();
    keys.push_back({"cursor", schema::of_type("string")});
    std::vector<std::string_view> unusable = unusable_clauses();
    if (can_.vectors.empty()) {
      unusable.emplace_back("similar");
    } else {
      const Json floor = lenient_ ? schema::any_of({schema::of_type("number"), text()}) : schema::of_type("number");
      keys.push_back({"similar", structured(object({{"column", text()}, {"text", text()}, {"min_similarity", floor}},
                                                   {"column", "text"}))});
    }
    return object(std::move(keys), {"select"}, unusable).set("$defs", definitions());
  }

 private:
  static Json text() { return schema::of_type("string"); }
  static Json whole(int least) { return schema::of_type("integer").set("minimum", least); }
  template <typename Word>
  static Json any_word() {
    return schema::one_of_words(WordSet<Word>::all().spelled());
  }

  [[nodiscard]] Json structured(Json form) const {
    return lenient_ ? schema::any_of({std::move(form), schema::defined("json_text")}) : form;
  }
  [[nodiscard]] Json part(std::string_view name) const { return structured(schema::defined(name)); }
  [[nodiscard]] Json parts(Json item) const { return structured(schema::list_of(std::move(item)).set("minItems", 1)); }

  /// The binder takes a blank for any key of the language, even one that the caller cannot use.
  [[nodiscard]] Json object(Json::Object keys, const std::vector<std::string_view>& required = {},
                            std::vector<std::string_view> unusable = {}) const {
    for (const std::string_view key : keys_of_forms) {
      if (std::ranges::count(keys, key, &Json::Member::key) == 0) unusable.push_back(key);
    }
    for (auto& [key, form] : keys) {
      if (!lenient_ || std::ranges::count(required, key) > 0) continue;
      Json::Array forms = form.find("anyOf") ? form["anyOf"].items() : Json::Array{form};
      forms.push_back(schema::defined("blank"));
      form = schema::any_of(std::move(forms));
    }
    Json form = schema::object_of(std::move(keys), required);
    if (lenient_) {
      form.set("patternProperties", Json::object({{"^(" + join(unusable, "|") + ")$", schema::defined("blank")}}));
    }
    return form;
  }

  [[nodiscard]] std::vector<std::string_view> unusable_clauses() const {
    return can_.open ? std::vector<std::string_view>() : std::vector<std::string_view>{"with", "join", "combine"};
  }

  [[nodiscard]] Json::Object plan_keys() const {
    const Json having = schema::any_of({schema::list_of(part("condition")), schema::defined("condition")});
    Json::Object keys{{"resource", text()},
                      {"select", parts(part("select_entry"))},
                      {"filters", part("condition")},
                      {"group_by", parts(part("group_entry"))},
                      {"having", structured(having)},
                      {"qualify", part("condition")},
                      {"sort", parts(part("sort_entry"))},
                      {"limit", whole(1)},
                      {"with_ties", schema::of_type("boolean")},
                      {"offset", whole(0)},
                      {"distinct", schema::of_type("boolean")}};
    if (!can_.open) return keys;
    const Json step = object({{"as", text()}, {"plan", part("plan")}}, {"as", "plan"});
    const Json joined = object({{"resource", text()},
                                {"as", text()},
                                {"type", schema::one_of_words({"inner", "left"})},
                                {"on", part("condition")}},
                               {"resource"});
    const Json combined = object(
        {{"operator", schema::one_of_words({"union", "union_all", "intersect", "except"})}, {"plan", part("plan")}},
        {"operator", "plan"});
    keys.insert(keys.end(), {{"with", parts(structured(step))},
                             {"join", parts(structured(joined))},
                             {"combine", parts(structured(combined))}});
    return keys;
  }

  /// The keys that a term shares with the left side of a condition.
  [[nodiscard]] Json::Object operand_keys() const {
    return {{"column", text()},
            {"function", schema::defined("function")},
            {"args", parts(part("term"))},
            {"filters", part("condition")},
            {"per", text()},
            {"bucket", any_word<Bucket>()},
            {"outer", text()}};
  }

  [[nodiscard]] Json term(const Json::Object& more = {}) const {
    Json::Object keys = operand_keys();
    keys.insert(keys.end(), {{"levels", whole(1)},
                             {"value", schema::defined("scalar")},
                             {"over", part("over")},
                             {"cases", parts(part("case"))},
                             {"else", part("term")}});
    if (can_.open) keys.push_back({"plan", part("plan")});
    keys.insert(keys.end(), more.begin(), more.end());
    return object(std::move(keys));
  }

  [[nodiscard]] Json condition() const {
    Json::Object compared = operand_keys();
    compared.insert(
        compared.begin() + 1,
        {{"operator", any_word<Operator>()},
         {"value", schema::any_of({schema::defined("scalar"), schema::list_of(schema::defined("scalar"))})}});
    compared.insert(compared.end(), {{"left", part("term")}, {"right", part("term")}});
    Json::Array forms{
        object(std::move(compared), {"operator"}),
        object({{"operator", any_word<Connective>()}, {"conditions", structured(schema::list_of(part("condition")))}},
               {"operator", "conditions"}),
        object({{"relation", text()}, {"operator", any_word<Quantifier>()}, {"filters", part("condition")}},
               {"relation", "operator"})};
    if (can_.open) {
      const Json right = structured(object({{"plan", part("plan")}}, {"plan"}));
      forms.push_back(object({{"operator", schema::one_of_words({"exists", "not_exists"})}, {"right", right}},
                             {"operator", "right"}));
    }
    return schema::any_of(std::move(forms));
  }

  [[nodiscard]] Json definitions() const {
    std::vector<std::string_view> names;
    for (const Function* function : functions_on(can_.engines)) names.push_back(function->name);
    Json all = Json::object({
        {"select_entry", term({{"as", text()}})},
        {"group_entry", term({{"fill", schema::of_type("boolean")}})},
        {"sort_entry", term({{"direction", schema::one_of_words({"asc", "desc"})},
                             {"nulls", schema::one_of_words({"first", "last"})}})},
        {"term", term()},
        {"condition", condition()},
        {"case", object({{"when", part("condition")}, {"then", part("term")}}, {"when", "then"})},
        {"over", object({{"partition_by", parts(part("term"))},
                         {"sort", parts(part("sort_entry"))},
                         {"preceding", whole(0)},
                         {"all", schema::of_type("boolean")}})},
        {"function", schema::one_of_words(names)},
        {"scalar", schema::any_of({text(), schema::of_type("number"), schema::of_type("boolean")})},
    });
    if (can_.open) all.set("plan", object(plan_keys()));
    if (lenient_) {
      const Json blanks = Json::array({nullptr, "", Json::array(), Json::object()});
      all.set("blank", Json::object({{"description", "Counts as an absent key."}, {"enum", blanks}}));
      all.set("json_text",
              schema::of_type("string", "A list or object sent as JSON text.").set("pattern", R"(^\s*[\[{])"));
    }
    return all;
  }

  const Abilities& can_;
  bool lenient_;
};

}  // namespace

std::vector<const Function*> functions_on(const std::vector<const Capabilities*>& engines) {
  std::vector<const Function*> usable;
  for (const Function& function : functions()) {
    const bool runs = std::ranges::any_of(engines, [&](const Capabilities* engine) { return engine->runs(function); });
    const bool repeated = !usable.empty() && usable.back()->name == function.name;
    if (runs && !repeated && function.kind != FunctionKind::internal) usable.push_back(&function);
  }
  return usable;
}

Json grammar_schema(const Abilities& can, Spellings spellings) { return Grammar(can, spellings).root(); }

}  // namespace querygate::contract
