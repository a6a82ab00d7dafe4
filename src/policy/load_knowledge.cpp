#include <algorithm>

#include "policy/loader.hpp"
#include "syntax/tidy.hpp"
#include "value/letters.hpp"

namespace querygate {
namespace {

constexpr std::size_t max_prose_bytes = 2000;
constexpr std::size_t max_example_bytes = 2500;

std::string prose(const Setting& setting) {
  std::string text(trim(setting.required().text()));
  if (setting && setting.json().is_scalar() && (text.empty() || text.size() > max_prose_bytes))
    setting.fail("invalid_value", fmt::format("Expected a text of 1 to {} bytes.", max_prose_bytes));
  return text;
}

/// A lone mapping counts as a list of one.
std::vector<Setting> mappings_or_items(const Setting& setting) {
  return setting.json().is_object() ? std::vector{setting} : setting.items();
}

Knowledge& add_knowledge(Loader& loader, Knowledge::Kind kind, const Setting& setting) {
  auto& all = loader.policy.knowledge;
  return all.emplace_back(Knowledge{.kind = kind,
                                    .visibility = load_visibility(loader, setting["visible_when"]),
                                    .position = setting.position(),
                                    .index = all.size()});
}

void collect_roots(const Policy& policy, const Json& json, std::vector<std::string>& roots) {
  for (const Json& item : json.items()) collect_roots(policy, item, roots);
  for (const auto& [key, member] : json.members()) {
    const auto is_it = [&](const Resource* root) { return same_letters(root->name, member.text()); };
    if (key != "resource") {
      collect_roots(policy, member, roots);
    } else if (policy.resource(member.text())) {
      roots.push_back(member.text());
    } else if (const auto found = std::ranges::find_if(policy.all_roots, is_it); found != policy.all_roots.end()) {
      roots.push_back((*found)->name);
    }
  }
}

/// `prefix` is the path in `plan` of what `written` holds.
void attach_plan(Loader& loader, Knowledge& item, const Setting& written, Json plan, std::string_view prefix) {
  item.written = written.json();
  if (item.written.dump().size() > max_example_bytes)
    written.fail("invalid_value",
                 fmt::format("An agent is shown this, so it may take {} bytes as JSON.", max_example_bytes));
  syntax::PathMap paths;
  const auto untidy = tidy_plan(plan, paths);
  std::vector<Issue> issues = untidy ? std::vector{*untidy} : loader.services.check_example(loader.policy, plan);
  paths.point_at_sent(issues);
  for (Issue& issue : issues) {
    issue.path.erase(0, issue.path.starts_with(prefix) ? prefix.size() : issue.path.size());
    written.adopt(std::move(issue));
  }
  collect_roots(loader.policy, plan, item.roots);
  item.plan = std::move(plan);
}

void load_notes(Loader& loader, const Setting& notes, Resource* resource) {
  for (const Setting& setting : mappings_or_items(notes)) {
    const bool is_mapping = setting.json().is_object();
    if (is_mapping && !setting["text"]) {
      setting.fail("invalid_type", "A note is a text, or has text and visible_when. Quote a text that holds a colon.");
      continue;
    }
    if (is_mapping) setting.allow({"text", "visible_when"});
    Knowledge& note = add_knowledge(loader, Knowledge::Kind::note, setting);
    note.text = prose(is_mapping ? setting["text"] : setting);
    note.subject.resource = resource;
    if (resource) resource->notes.push_back(&note);
  }
}

/// `column: invoices.total`, or `resource: invoices` with `column: total` or with nothing more.
Named subject_of_term(const Policy& policy, const Setting& setting) {
  const Setting member = setting[setting["measure"] ? "measure" : "column"];
  const std::string path = member.text();
  const std::size_t dot = setting["resource"] ? std::string::npos : path.find('.');
  const Setting place = setting["resource"] ? setting["resource"] : member;
  if (!place) return {};
  const std::string name = setting["resource"].text(path.substr(0, dot));
  const Resource* resource = policy.resource(name);
  if (!resource) {
    place.fail("unknown_name",
               fmt::format("There is no resource named {}.{}", quote(name),
                           setting["resource"] ? "" : " Write RESOURCE.NAME."),
               suggest(name, names_of(policy.resources)));
  }
  if (!resource || !member) return {resource};
  const std::string own = path.substr(dot + 1);
  const Column* column = resource->column(own);
  if (!column || column->is_measure != static_cast<bool>(setting["measure"])) {
    member.fail("unknown_name", fmt::format("{} lists no {} named {}.", name, member.key(), quote(own)),
                column ? "" : suggest(own, names_of(resource->columns)));
  }
  return {resource, column};
}

void load_glossary_term(Loader& loader, const Setting& setting) {
  const bool is_mapping = setting.json().is_object();
  if (is_mapping) setting.allow({"meaning", "resource", "column", "measure", "condition", "visible_when"});
  Knowledge& term = add_knowledge(loader, Knowledge::Kind::term, setting);
  term.title = trim(setting.key());
  if (term.title.empty() || term.title.size() > max_prose_bytes)
    setting.fail_at_key("invalid_name", "Expected a word or a phrase.");
  term.text = prose(is_mapping ? setting["meaning"] : setting);
  term.subject = subject_of_term(loader.policy, setting);
  const auto given = [&](const char* key) { return static_cast<bool>(setting[key]); };
  if (std::ranges::count_if(std::array{"column", "measure", "condition"}, given) > 1)
    setting.fail("invalid_value", "A term stands for one of column, measure and condition.");
  if (!setting["condition"] || !setting["resource"].required("A condition is on the rows of a resource.") ||
      !term.subject.resource)
    return;
  attach_plan(loader, term, setting["condition"],
              Json::object({{"resource", term.subject.resource->name},
                            {"select", Json::array({Json::array({"count"})})},
                            {"filters", setting["condition"].json()}}),
              "filters.");
}

void add_synonyms(std::vector<Synonym>& all, const Setting& words, const Json& value, const Visibility& visibility) {
  for (const Setting& word : words.required().items()) all.push_back({prose(word), value, visibility});
}

/// An enum that the database declares may lose a label at any time, so only the policy's own is insisted on.
Json value_named(const Column* column, const std::string& text, const Setting& place) {
  if (!column || column->is_measure)
    place.fail("invalid_value", "Only a column's values have synonyms. Expected a list of words.");
  if (!column || !column->enumeration) return text;
  for (const auto& entry : column->enumeration->entries) {
    if (entry.label.text() == text) return entry.label;
  }
  if (column->enumeration->order.empty())
    place.fail("invalid_value", fmt::format("The enum has no value {}.", quote(text)),
               suggest(text, column->enumeration->labels()));
  return {};
}

}  // namespace

std::vector<Synonym> load_synonyms(Loader& loader, const Setting& synonyms, const Column* of_values) {
  std::vector<Synonym> all;
  for (const Setting& item : mappings_or_items(synonyms)) {
    if (!item.json().is_object()) {
      add_synonyms(all, item, {}, {});
    } else if (item.json().find("words")) {
      item.allow({"words", "value", "visible_when"});
      const Json value = item["value"] ? value_named(of_values, item["value"].text(), item["value"]) : Json();
      if (!item["value"] || !value.is_null())
        add_synonyms(all, item["words"], value, load_visibility(loader, item["visible_when"]));
    } else {
      for (const Setting& words : item.entries()) {
        if (const Json value = value_named(of_values, words.key(), words); !value.is_null())
          add_synonyms(all, words, value, {});
      }
    }
  }
  return all;
}

void load_knowledge(Loader& loader, const Setting& root) {
  Policy& policy = loader.policy;
  load_notes(loader, root["notes"], nullptr);
  // The open entries are the policy's resources, in order.
  for (std::size_t i = 0; const Setting& setting : loader.open_entries(root["resources"]))
    load_notes(loader, setting["notes"], &policy.resources[i++]);
  for (const Setting& setting : loader.open_entries(root["glossary"])) load_glossary_term(loader, setting);
  for (const Setting& setting : root["examples"].items()) {
    if (policy.closed.contains(setting.path())) continue;
    setting.allow({"question", "plan", "visible_when"});
    Knowledge& example = add_knowledge(loader, Knowledge::Kind::example, setting);
    example.title = prose(setting["question"]);
    if (setting["plan"].required()) attach_plan(loader, example, setting["plan"], setting["plan"].json(), "");
  }
  if (!policy.knowledge.empty()) find_mentions(policy);
}

void load_accepted_warnings(Loader& loader, const Setting& accepted) {
  for (const Setting& setting : mappings_or_items(accepted)) {
    setting.allow({"code", "subject", "reason"});
    static_cast<void>(prose(setting["reason"]));
    loader.policy.accepted_warnings.push_back(
        {setting["code"].required().text(), setting["subject"].text(), setting.position()});
  }
}

}  // namespace querygate
