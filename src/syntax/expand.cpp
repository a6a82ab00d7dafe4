#include <algorithm>
#include <utility>

#include "functions/function.hpp"
#include "syntax/expander.hpp"
#include "syntax/tidy.hpp"
#include "value/number.hpp"
#include "value/text.hpp"
#include "value/vocabulary.hpp"

namespace querygate::syntax {
namespace {

using Synonyms = std::initializer_list<std::pair<std::string_view, std::string_view>>;

std::string_view translated(std::string_view word, Synonyms synonyms) {
  const auto* found = std::ranges::find(synonyms, word, &Synonyms::value_type::first);
  return found == synonyms.end() ? word : found->second;
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

/// The key as the language spells it, unless the object has that one too.
std::string_view usual_key(const Json& object, std::string_view key) {
  const std::string_view usual = translated(key, {{"from", "resource"}, {"where", "filters"}, {"order_by", "sort"}});
  return usual != key && object.find(usual) ? key : usual;
}

/// A word that the language lacks keeps its spelling, so that its error can quote it.
void respell_word(Json& word) {
  if (!word.is_string()) return;
  std::string usual = usual_word(word.text());
  if (usual != word.text() && is_word_of_language(usual)) word = std::move(usual);
}

}  // namespace

std::string usual_word(std::string_view written) {
  constexpr std::size_t longest = 32;
  std::string word = lower(written.substr(0, longest));
  std::ranges::replace(word, ' ', '_');
  return std::string(translated(word, {{"==", "="}, {"<>", "!="}, {"ilike", "like"}, {"not_ilike", "not_like"}}));
}

bool is_word_of_language(std::string_view word) {
  return parse_word<Operator>(word) || parse_word<Connective>(word) || parse_word<Quantifier>(word) ||
         parse_word<SetOperator>(word) || parse_word<Bucket>(word) || !overloads(word).empty() ||
         is_one_of(word, {"exists", "not_exists", "asc", "desc", "first", "last", "inner", "left"});
}

void unwrap(Json& json) {
  const std::string_view text = json.is_string() ? trim(json.text()) : std::string_view();
  if (!text.starts_with('[') && !text.starts_with('{')) return;
  if (auto parsed = Json::parse(text)) json = *std::move(parsed);
}

bool is_plan(const Json& json) {
  return std::ranges::any_of(json.members(), [](const Json::Member& member) {
    return is_one_of(member.key, {"resource", "from", "select"}) && !is_blank(member.value);
  });
}

std::string Trail::path(PathStep Trail::* which) const {
  std::string text = parent ? parent->path(which) : "";
  const PathStep& step = this->*which;
  if (step == PathStep()) return text;
  return (text += text.empty() ? "" : ".").append(step.index ? std::to_string(*step.index) : clip(step.key));
}

bool Expander::enter(Json& json, const Trail& at) {
  gave_up_ = gave_up_ || ++parts_ > max_plan_values || at.depth > Json::max_depth;
  if (!gave_up_) unwrap(json);
  return !gave_up_;
}

void Expander::note(const Trail& at, bool keeps_keys) {
  if (!gave_up_) paths_->add(at.path(&Trail::in_long_form), at.path(&Trail::as_sent), keeps_keys);
}

void Expander::object(Json& json, const Trail& at) {
  if (!enter(json, at)) return;
  if (at.moved) note(at);
  members(json, at);
}

void Expander::members(Json& json, const Trail& at) {
  if (!json.is_object()) return;
  for (auto& [key, value] : json.edit_members()) {
    const std::string_view usual = usual_key(json, key);
    const Trail under = at.then(usual, std::string_view(key));
    if (usual != key) note(under);
    member(usual, value, under);
    if (usual != key) key = usual;
  }
}

void Expander::member(std::string_view key, Json& value, const Trail& at) {
  if (is_blank(value) || is_one_of(key, {"column", "value", "as", "resource"})) return;
  if (is_one_of(key, {"operator", "function", "direction", "nulls", "bucket", "type"})) {
    respell_word(value);
  } else if (is_one_of(key, {"select", "group_by", "partition_by", "args"})) {
    list(value, at, &Expander::term);
  } else if (is_one_of(key, {"filters", "when", "on", "having", "qualify"})) {
    const bool outer = std::exchange(tests_groups_, key == "having" || key == "qualify");
    unwrap(value);
    // The long form of having may be a list too.
    const bool lists_objects =
        key == "having" && value.is_array() && std::ranges::all_of(value.items(), &Json::is_object);
    lists_objects ? list(value, at, &Expander::condition) : condition(value, at);
    tests_groups_ = outer;
  } else if (is_one_of(key, {"then", "else", "left", "right"})) {
    term(value, at);
  } else if (is_one_of(key, {"plan", "over", "similar"})) {
    object(value, at);
  } else if (is_one_of(key, {"limit", "offset", "preceding", "levels"})) {
    const auto number = value.is_number() && !value.integer() ? Decimal::parse(value.text()) : std::nullopt;
    if (const auto whole = number ? parse_integer(number->digits) : std::nullopt) value = *whole;
  } else if (key == "conditions") {
    list(value, at, &Expander::condition);
  } else if (key == "sort") {
    list(value, at, &Expander::sort_key);
  } else if (key == "cases" || key == "join") {
    list(value, at, &Expander::object);
  } else if (key == "combine") {
    unwrap(value);
    const bool is_one = !value.items().empty() && parse_word<SetOperator>(usual_word(value.items()[0].text()));
    if (is_one) value = Json::array().push(std::move(value));
    is_one ? combination(value.edit_items()[0], at.then(item(0), {})) : list(value, at, &Expander::combination);
  } else if (key == "with") {
    steps(value, at);
  }
}

void Expander::list(Json& json, const Trail& at, Part each) {
  if (!enter(json, at) || is_blank(json)) return;
  if (json.is_array()) {
    for (std::size_t i = 0; Json & entry : json.edit_items()) (this->*each)(entry, at.then(i++));
  } else if (json.is_object() || json.is_string()) {
    (this->*each)(json, at.then(item(0), {}));
    json = Json::array().push(std::move(json));
  }
}

Json Expander::holding(Json plan, const Trail& at, PathStep from) {
  object(plan, at.then("plan", from));
  return std::move(Json::object().set("plan", std::move(plan)));
}

void Expander::steps(Json& json, const Trail& at) {
  unwrap(json);
  if (!json.is_object() || json["as"].is_string()) {
    list(json, at, &Expander::object);
    return;
  }
  Json::Array listed;
  for (auto& [name, plan] : json.edit_members()) {
    const Trail step = at.then(listed.size(), std::string_view(name));
    replaced(step);
    listed.push_back(std::move(holding(std::move(plan), step).set("as", name)));
  }
  json = std::move(listed);
}

void Expander::combination(Json& json, const Trail& at) {
  if (!enter(json, at)) return;
  if (json.items().size() != 2 || !json.items()[0].is_string()) {
    object(json, at);
    return;
  }
  replaced(at);
  note(at.then("operator", item(0)));
  const std::string op = usual_word(json.items()[0].text());
  json = std::move(holding(std::move(json.edit_items()[1]), at, item(1)).set("operator", op));
}

}  // namespace querygate::syntax
