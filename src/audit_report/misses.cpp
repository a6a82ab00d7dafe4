#include "audit_report/misses.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "policy/yaml.hpp"
#include "tools/value_hint.hpp"
#include "value/number.hpp"
#include "value/suggest.hpp"
#include "value/text.hpp"
#include "value/time.hpp"

namespace querygate::audit_report {
namespace {

constexpr std::size_t most_misses = 10'000;
constexpr std::size_t longest_word = 100;

bool has_synonym(const std::vector<Synonym>& synonyms, std::string_view word) {
  return std::ranges::any_of(synonyms, [&](const Synonym& each) { return same_words(each.word, word); });
}

/// A name that exists was hidden from its caller, and needs no entry.
bool explains(const Policy& policy, const std::string& word) {
  const auto is_term = [&](const Knowledge& item) {
    return item.kind == Knowledge::Kind::term && same_words(item.title, word);
  };
  const auto is_it = [&](const auto& named) { return named.name == word || has_synonym(named.synonyms, word); };
  return std::ranges::any_of(policy.knowledge, is_term) ||
         std::ranges::any_of(policy.resources, [&](const Resource& resource) {
           return is_it(resource) || std::ranges::any_of(resource.columns, is_it);
         });
}

}  // namespace

void Misses::count(const Miss& miss) {
  const std::string key = plain_words(miss.word);
  // A record without values has "?" here, which has no words.
  if (key.empty() || miss.word.size() > longest_word || (by_words_.size() >= most_misses && !by_words_.contains(key)))
    return;
  ++by_words_.try_emplace(key, miss).first->second.count;
}

void Misses::add_refused(const Json& plan, const Json& issue) {
  const Json* part = &plan;
  const Json* holder = part;
  std::string resource = plan["resource"].text();
  for (const std::string_view step : split(issue["path"].text(), '.')) {
    if (part->is_object()) holder = part;
    const auto place = static_cast<std::size_t>(parse_integer(step).value_or(-1));
    part = place < part->items().size() ? &part->items()[place] : &(*part)[step];
    if (step == "plan") resource = (*part)["resource"].text();
  }
  const std::string& code = issue["code"].text();
  const std::string& suggested = issue["did_you_mean"].text();
  if (code == "unknown_resource") count({part->text(), "", "", suggested});
  if (code == "unknown_column") count({std::string(split(part->text(), '.').back()), resource, "", suggested});
  if (code == "value_not_in_enum") count({part->text(), resource, (*holder)["column"].text(), suggested});
}

void Misses::add(const Json& record) {
  const Json& plan = record["plan"];
  for (const Json& issue : record["error"]["errors"].items()) add_refused(plan, issue);
  // A hint first tries the agent's condition alone, for one row.
  const Json& condition = plan["filters"];
  if (record["tool"].text() != tools::value_hint_name || record["row_count"] != Json(0) || plan["limit"] != Json(1))
    return;
  const std::string& text = condition["value"].text();
  if (condition["operator"] != Json("within") && !parse_timestamp(text))
    count({text, plan["resource"].text(), condition["column"].text()});
}

std::string Misses::to_text(std::size_t top, const Policy* policy) const {
  std::vector<const Miss*> ranked;
  ranked.reserve(by_words_.size());
  for (const auto& [key, miss] : by_words_) ranked.push_back(&miss);
  std::ranges::stable_sort(ranked, std::greater(), &Miss::count);
  std::string lines;
  for (std::size_t shown = 0; const Miss* miss : ranked) {
    if (policy && explains(*policy, miss->word)) continue;
    if (shown++ == top) break;
    Json entry = Json::object({{"meaning", ""}});
    const Resource* resource =
        policy ? policy->resource(miss->resource.empty() ? miss->suggested : miss->resource) : nullptr;
    const Column* column = resource && miss->column.empty() ? resource->column(miss->suggested) : nullptr;
    if (resource && miss->resource.empty()) {
      entry.set("resource", resource->name);
    } else if (column) {
      entry.set(column->is_measure ? "measure" : "column", resource->name + '.' + column->name);
    }
    const std::string place =
        miss->column.empty() ? "a column of " + miss->resource : "a value of " + miss->resource + '.' + miss->column;
    lines += fmt::format("  # Asked for {} time{}, as {}.\n  {}: {}\n", miss->count, miss->count == 1 ? "" : "s",
                         miss->resource.empty() ? "a resource" : printable(clip(place, 200)), to_yaml(miss->word),
                         to_yaml(entry));
  }
  constexpr std::string_view heading =
      "\n# What agents asked for and did not find. Give each a meaning.\n"
      "# Agents wrote these words, and every caller will read them.\nglossary:\n";
  return lines.empty() ? "" : std::string(heading) + lines;
}

}  // namespace querygate::audit_report
