#include <algorithm>

#include "policy/loader.hpp"

// A policy over a schema that it no longer fits. Only whole parts are left out, never a piece of one, so no condition
// can be lost: whatever names a closed part fails to load in the next round, and closes in its turn.
namespace querygate {
namespace {

/// The path of the entry of `parts` that holds the issue. A key may have dots, so the longest wins.
std::string entry_holding(const Issue& issue, const Json& parts, const std::string& path,
                          const Json** entry = nullptr) {
  std::string found;
  if (!issue.path.starts_with(path)) return found;
  const std::string rest = issue.path.substr(path.size()) + '.';
  for (const auto& [key, value] : parts.members()) {
    if (!rest.starts_with(key) || rest[key.size()] != '.' || path.size() + key.size() < found.size()) continue;
    found = path + key;
    if (entry) *entry = &value;
  }
  return found;
}

/// The smallest part that can close without loosening anything. Empty if the issue is in none.
std::string part_holding(const Issue& issue, const Json& root) {
  const Json* resource = nullptr;
  std::string whole = entry_holding(issue, root["resources"], "resources.", &resource);
  if (issue.path.starts_with("examples.")) return fmt::format("examples.{}", split(issue.path, '.')[1]);
  if (issue.path.starts_with("glossary.")) return entry_holding(issue, root["glossary"], "glossary.");
  if (!resource) return entry_holding(issue, root["tools"], "tools.");
  for (const char* section : {"columns", "computed", "segments", "measures", "relations"}) {
    std::string part = entry_holding(issue, (*resource)[section], fmt::format("{}.{}.", whole, section));
    if (!part.empty()) return part;
  }
  return whole;
}

bool names_a_part(const Issue& issue) {
  return issue.code == "unknown_name" || issue.code == "unknown_resource" || issue.code == "unknown_relation";
}

/// Then the source is most likely the wrong database, and nothing could be served.
bool finds_no_table(const std::vector<Issue>& issues, const Json& root) {
  const auto missing = std::ranges::count(issues, "unknown_table", &Issue::code);
  return missing == std::ssize(root["resources"].members());
}

/// False if nothing more can close.
bool close_parts(ClosedParts& closed, const std::vector<Issue>& issues, const Json& root, bool has_loaded) {
  const std::size_t before = closed.size();
  for (const Issue& issue : issues) {
    // If the document has loaded before, only the schema can be at fault.
    if (!has_loaded && !issue.of_schema && (before == 0 || !names_a_part(issue))) continue;
    if (std::string part = part_holding(issue, root); !part.empty())
      closed.try_emplace(part, issue).first->second.path = part;
  }
  return closed.size() > before;
}

}  // namespace

std::vector<Setting> Loader::open_entries(const Setting& parts) const {
  std::vector<Setting> entries = parts.entries();
  if (!policy.closed.empty())
    std::erase_if(entries, [&](const Setting& entry) { return policy.closed.contains(entry.path()); });
  return entries;
}

Result<std::shared_ptr<const Policy>> load_what_fits(const Document& document, const LoadServices& services,
                                                     const Policy* earlier) {
  ClosedParts closed;
  while (true) {
    auto policy = load_policy(document, services, closed, earlier);
    if (policy || (!earlier && finds_no_table(policy.error().issues, document.root))) return policy;
    if (!close_parts(closed, policy.error().issues, document.root, earlier != nullptr)) return policy;
  }
}

}  // namespace querygate
