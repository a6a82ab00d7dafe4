#include <algorithm>
#include <filesystem>
#include <set>

#include "policy/loader.hpp"
#include "policy/yaml.hpp"
#include "value/file.hpp"

// Merges the files that a policy includes into its document.
namespace querygate {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_included_files = 20'000;

void mark_file(Json& value, std::uint32_t file) {
  value.position.file = value.key_position.file = file;
  if (value.is_array()) {
    for (Json& item : value.edit_items()) mark_file(item, file);
  } else if (value.is_object()) {
    for (Json::Member& member : value.edit_members()) mark_file(member.value, file);
  }
}

class Includer {
 public:
  Includer(Document& document, std::vector<Issue>& issues) : document_(document), issues_(issues) {
    std::error_code unknown;
    seen_.insert(fs::canonical(document.name, unknown));
  }

  void include(const Setting& entry) {
    if (!entry.json().is_string() || entry.json().text().empty()) {
      entry.fail("invalid_type", "Expected the path of a file or a folder.");
      return;
    }
    const fs::path path = fs::path(document_.directory) / entry.json().text();
    std::error_code failure;
    if (!fs::is_directory(path, failure)) {
      include_file(path, entry);
    } else if (!include_folder(path, entry)) {
      entry.fail("invalid_value", fmt::format("The folder {} holds no .yaml or .yml file.", path.string()));
    }
  }

 private:
  /// False for what was reached before, by any path. That also ends a loop of links.
  bool is_new(const fs::path& path) {
    std::error_code failure;
    const fs::path real = fs::canonical(path, failure);
    return failure || seen_.insert(real).second;
  }

  /// Takes the files in the order of their names, so that the policy is the same on every machine. Names that start
  /// with a dot are editors' and version control's. Gives false if there was nothing to take.
  bool include_folder(const fs::path& folder, const Setting& entry) {
    if (!is_new(folder)) return true;
    document_.included.push_back(folder.lexically_normal().string());
    std::set<fs::path> paths;
    std::error_code failure;
    for (fs::directory_iterator each(folder, failure); !failure && each != fs::end(each); each.increment(failure)) {
      if (!each->path().filename().string().starts_with('.')) paths.insert(each->path());
    }
    if (failure) entry.fail("invalid_value", fmt::format("Cannot read {}: {}.", folder.string(), failure.message()));
    bool found = static_cast<bool>(failure);
    for (const fs::path& path : paths) {
      const std::string extension = lower(path.extension().string());
      if (fs::is_directory(path, failure)) {
        found = include_folder(path, entry) || found;
      } else if (extension == ".yaml" || extension == ".yml") {
        include_file(path, entry);
        found = true;
      }
    }
    return found;
  }

  std::optional<std::string> read(const fs::path& path, const Setting& entry) {
    std::error_code failure;
    // A pipe would never end.
    if (fs::is_other(path, failure)) {
      entry.fail("invalid_value", fmt::format("{} is neither a file nor a folder.", path.string()));
      return std::nullopt;
    }
    auto text = read_file(path.string(), bytes_left_);
    if (!text) {
      entry.fail("invalid_value", text.error().message);
      return std::nullopt;
    }
    exhausted_ = text->size() > bytes_left_ || ++files_ > max_included_files;
    if (exhausted_) {
      entry.fail("invalid_value", "A policy may include 20,000 files, of 32 MB in all.");
      return std::nullopt;
    }
    bytes_left_ -= text->size();
    return *std::move(text);
  }

  void include_file(const fs::path& path, const Setting& entry) {
    const auto text = !exhausted_ && is_new(path) ? read(path, entry) : std::nullopt;
    if (!text) return;
    document_.included.push_back(path.lexically_normal().string());
    const auto file = static_cast<std::uint32_t>(document_.included.size());
    auto part = parse_yaml(*text, alias_weight_);
    if (!part) {
      issues_.push_back(part.error());
      issues_.back().position.file = file;
      return;
    }
    mark_file(*part, file);
    const std::size_t before = issues_.size();
    const Setting root(*part, issues_);
    root.allow({"resources", "scopes", "grants", "tools", "notes", "glossary", "examples", "accepted_warnings"});
    if (issues_.size() > before) return;
    for (const auto& [key, section] : part->members()) {
      if (!section.is_null() && !section.is_object() && !is_list(key))
        root[key].fail("invalid_type", "Expected a mapping of keys to values.");
    }
    if (issues_.size() > before) return;
    for (auto& [key, section] : part->edit_members()) merge(key, section);
  }

  static bool is_list(std::string_view key) {
    return key == "notes" || key == "examples" || key == "accepted_warnings";
  }

  /// A repeated name is kept, for the loader to report.
  void merge(const std::string& key, Json& added) {
    if (document_.root[key].is_null()) document_.root.set(key, is_list(key) ? Json::array() : Json::object());
    Json& section = std::ranges::find(document_.root.edit_members(), key, &Json::Member::key)->value;
    if (is_list(key)) {
      if (!section.is_array()) section = Json::array({section});
      if (!added.is_array() && !added.is_null()) added = Json::array({added});
      std::ranges::move(added.edit_items(), std::back_inserter(section.edit_items()));
    } else if (section.is_object()) {
      std::ranges::move(added.edit_members(), std::back_inserter(section.edit_members()));
    }
  }

  Document& document_;
  std::vector<Issue>& issues_;
  std::set<fs::path> seen_;
  std::size_t bytes_left_ = max_yaml_bytes;
  std::size_t files_ = 0;
  std::size_t alias_weight_ = 0;
  bool exhausted_ = false;
};

}  // namespace

Status merge_includes(Document& document) {
  if (!document.root.find("include")) return Done{};
  // The list is read from a copy, since merging moves the root's members.
  Json holder = Json::object();
  for (const Json::Member& member : document.root.members()) {
    if (member.key == "include") holder.edit_members().push_back(member);
  }
  document.root.erase("include");
  std::vector<Issue> issues;
  Includer includer(document, issues);
  for (const Setting& list : Setting(holder, issues).entries()) {
    for (const Setting& entry : list.required("Name a file or a folder, or remove the key.").items())
      includer.include(entry);
  }
  return issues.empty() ? Status(Done{}) : invalid_policy(document, std::move(issues));
}

}  // namespace querygate
