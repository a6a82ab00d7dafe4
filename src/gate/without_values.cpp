#include "gate/without_values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "syntax/tidy.hpp"
#include "value/letters.hpp"
#include "value/text.hpp"

namespace querygate {
namespace {

enum class Holds : std::uint8_t { unknown, parts, list, name, word, count, flag, value };

Holds what_is_under(std::string_view key) {
  constexpr auto keys = std::to_array<std::pair<Holds, std::string_view>>({
      {Holds::parts, " filters over when then else left right plan on similar qualify "},
      {Holds::list, " select conditions group_by having sort args partition_by cases with join combine columns where "},
      {Holds::name, " resource column relation outer as per table "},
      {Holds::word, " operator function bucket direction nulls type "},
      {Holds::count, " limit offset preceding levels min_similarity "},
      {Holds::flag, " distinct fill with_ties "},
      {Holds::value, " value text cursor "},
  });
  const std::string spaced = fmt::format(" {} ", key);
  const auto* const found = std::ranges::find_if(keys, [&](const auto& each) { return contains(each.second, spaced); });
  return found == keys.end() || contains(key, " ") ? Holds::unknown : found->first;
}

bool is_in_word(char c) { return is_letter(c) || is_digit(c) || static_cast<unsigned char>(c) > 127; }

/// Those long enough to tell something, in lower case.
std::vector<std::string> telling_words(std::string_view text) {
  constexpr std::size_t shortest = 3;
  std::string spaced = lower(text);
  std::ranges::replace_if(spaced, std::not_fn(is_in_word), ' ');
  std::vector<std::string> words;
  for (const std::string_view word : split(spaced, ' ')) {
    if (word.size() >= shortest) words.emplace_back(word);
  }
  return words;
}

void collect_names(const Json& part, std::set<std::string_view>& names) {
  for (const Json& item : part.items()) collect_names(item, names);
  for (const auto& [key, member] : part.members()) {
    if (member.is_string() && what_is_under(key) == Holds::name) {
      for (const std::string_view step : split(member.text(), '.')) names.insert(step);
    }
    collect_names(member, names);
  }
}

void find_json_keys(const Json& part, std::vector<std::string>& keys) {
  if (part["function"].text() == "json_key" && !part["args"].items().empty()) {
    if (const std::string& key = part["args"].items().back()["value"].text(); is_word(key))
      keys.push_back(to_lower_case(key));
  }
  for (const Json& item : part.items()) find_json_keys(item, keys);
  for (const auto& [key, member] : part.members()) find_json_keys(member, keys);
}

void add_tool_names(const std::string& tool, const Policy& policy, std::vector<std::string>& declared) {
  constexpr std::string_view prefix = "query_";
  const NamedTool* named = find_named(policy.tools, tool);
  if (named || tool == "query_data" || tool == "query_table" || tool == "export_data" ||
      tool == "describe_query_resource" ||
      (tool.starts_with(prefix) && policy.resource(std::string_view(tool).substr(prefix.size()))))
    declared.push_back(tool);
  if (!named) return;
  for (const ToolParameter& parameter : named->parameters) declared.push_back(parameter.name);
}

}  // namespace

std::vector<std::string> declared_names_in(const Event& event, const Policy& policy) {
  std::set<std::string_view> names;
  collect_names(event.plan, names);
  std::vector<std::string> declared;
  add_tool_names(event.tool, policy, declared);
  std::vector<const Resource*> reached;
  const auto reach = [&](const std::string& name, const Resource* resource) {
    declared.push_back(name);
    if (std::ranges::count(reached, resource) == 0) reached.push_back(resource);
  };
  for (const std::string_view name : names) {
    if (const Resource* resource = policy.resource(name)) reach(resource->name, resource);
  }
  for (std::size_t done = 0; done < reached.size();) {
    const Resource& resource = *reached[done++];
    for (const Column& column : resource.columns) {
      if (names.contains(column.name)) declared.push_back(column.name);
    }
    for (const Relation& relation : resource.relations) {
      if (!names.contains(relation.name)) continue;
      reach(relation.name, &relation.target());
      if (relation.link) reach("pivot", relation.link->target);
    }
  }
  std::ranges::sort(declared);
  declared.erase(std::ranges::unique(declared).begin(), declared.end());
  return declared;
}

ValueFilter::ValueFilter(const Event& event) : event_(&event), accepted_(!event.statement.sql.empty()) {
  collect(event.plan, "");
  std::set<std::string> words;
  for (const std::string& value : values_) {
    for (std::string& word : telling_words(value)) words.insert(std::move(word));
  }
  std::erase_if(aliases_, [&](const auto& alias) {
    return std::ranges::none_of(telling_words(alias.first),
                                [&](const std::string& word) { return words.contains(word); });
  });
  // A key of a JSON column is a value, and is also the start of default aliases.
  std::vector<std::string> keys;
  find_json_keys(event.plan, keys);
  if (!keys.empty()) collect_names_with(event.plan, "", keys);
  std::size_t number = 0;
  for (auto& alias : aliases_) alias.second = fmt::format("alias_{}", ++number);
  collect(event.statement.bindings, "value");
}

void ValueFilter::collect(const Json& part, std::string_view key) {
  if (part.is_scalar() && what_is_under(key) == Holds::value) values_.insert(lower(part.text()));
  if (part.is_string() && key == "as") aliases_.emplace(part.text(), "");
  for (const Json& item : part.items()) collect(item, key);
  for (const auto& [inner, member] : part.members()) collect(member, inner);
}

void ValueFilter::collect_names_with(const Json& part, std::string_view key, const std::vector<std::string>& words) {
  for (const std::string_view step : split(what_is_under(key) == Holds::name ? part.text() : std::string_view(), '.')) {
    const std::string name = to_lower_case(step);
    if (std::ranges::any_of(words, [&](const std::string& word) { return contains(name, word); }))
      aliases_.emplace(step, "");
  }
  for (const Json& item : part.items()) collect_names_with(item, key, words);
  for (const auto& [inner, member] : part.members()) collect_names_with(member, inner, words);
}

bool ValueFilter::is_declared(std::string_view name) const {
  return std::ranges::count(event_->declared_names, name) > 0;
}

std::string ValueFilter::tool() const {
  // Only a tool that exists gets as far as its plan.
  const bool exists = !event_->error || event_->plan.is_object() || is_declared(event_->tool);
  return exists || event_->tool.empty() ? event_->tool : "?";
}

Json ValueFilter::shape(const Json& part, std::string_view key) const {
  const Holds holds = key.empty() ? Holds::parts : what_is_under(key);
  if (holds == Holds::name && part.is_string()) return shape_of_name(part.text());
  if (holds == Holds::word && part.is_string() && syntax::is_word_of_language(part.text())) return part;
  if ((holds == Holds::count && part.is_number() && accepted_) || (holds == Holds::flag && part.is_bool())) return part;
  if ((holds != Holds::parts && holds != Holds::list) || (!part.is_array() && !part.is_object())) return "?";
  Json kept = part.is_array() ? Json::array() : Json::object();
  for (const Json& item : part.items()) kept.push(shape(item, key));
  for (const auto& [inner, member] : part.members()) {
    if (what_is_under(inner) == Holds::unknown) {
      kept.set("?", "?");
    } else if (!member.is_null() && inner != "cursor") {
      kept.set(inner, shape(member, inner));
    }
  }
  return kept;
}

std::string ValueFilter::shape_of_name(std::string_view path) const {
  std::vector<std::string_view> steps = split(path, '.');
  for (std::string_view& step : steps) {
    if (const auto alias = aliases_.find(step); alias != aliases_.end()) {
      step = alias->second;
    } else if (!accepted_ && !is_declared(step)) {
      step = "?";
    }
  }
  return join(steps, ".");
}

/// An issue's path ends in the agent's own text where that is an unknown key.
std::string ValueFilter::shape_of_path(std::string_view path) const {
  if (path.empty()) return {};
  std::vector<std::string_view> kept;
  for (const std::string_view step : split(path, '.')) {
    const bool is_index =
        !kept.empty() && what_is_under(kept.back()) == Holds::list && std::ranges::all_of(step, is_digit);
    const bool is_known = is_index || what_is_under(step) != Holds::unknown || is_declared(step);
    kept.push_back(is_known ? step : "?");
    if (!is_known) break;
  }
  return join(kept, ".");
}

/// A driver or an embedder may repeat a value whole, or quote a part of one or of a row.
std::string ValueFilter::without_quotations(const std::string& detail) const {
  const std::string folded = lower(detail);
  const auto is_edge = [&](std::size_t at) { return at >= folded.size() || !is_in_word(folded[at]); };
  std::vector<bool> hidden(detail.size());
  const auto hide = [&](std::size_t start, std::size_t end) {
    for (std::size_t i = start; i < end; ++i) hidden[i] = true;
  };
  for (const std::string& value : values_) {
    for (std::size_t at = folded.find(value); !value.empty() && at != std::string::npos;
         at = folded.find(value, at + 1)) {
      if ((at == 0 || is_edge(at - 1)) && is_edge(at + value.size())) hide(at, at + value.size());
    }
  }
  // What is quoted may hold quotes itself, so all from the first to the last goes.
  constexpr std::string_view quotes = "\"'`";
  std::size_t first = detail.find_first_of(quotes);
  while (first != std::string::npos && first > 0 && !is_edge(first - 1))
    first = detail.find_first_of(quotes, first + 1);
  if (first != std::string::npos) {
    const std::size_t last = detail.find_last_of(quotes);
    hide(first, last == first || !is_edge(last + 1) ? detail.size() : last + 1);
  }
  std::string kept;
  for (std::size_t i = 0; i < detail.size(); ++i) {
    if (!hidden[i] || i == 0 || !hidden[i - 1]) kept += hidden[i] ? '?' : detail[i];
  }
  return kept;
}

Json ValueFilter::error(const Error& error) const {
  Json record = error.to_json();
  record.erase("request_id");
  // These messages repeat what the agent sent.
  if (!error.issues.empty() || error.failure == Failure::unknown_tool || error.failure == Failure::unknown_resource) {
    Json issues = Json::array();
    for (const Json& issue : record["errors"].items())
      issues.push(Json::object({{"path", shape_of_path(issue["path"].text())}, {"code", issue["code"]}}));
    record.set("errors", std::move(issues)).erase("message");
  }
  // Until a plan is accepted, its values have reached nothing that could repeat them.
  if (!error.detail.empty()) record.set("detail", accepted_ ? without_quotations(error.detail) : error.detail);
  return record;
}

}  // namespace querygate
