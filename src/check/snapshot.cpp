#include "check/snapshot.hpp"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <set>

#include "policy/yaml.hpp"
#include "value/file.hpp"
#include "value/text.hpp"

namespace querygate::check {
namespace {

std::set<std::string> column_names_of(const Resource& resource) {
  std::set<std::string> names;
  for (const Field& field : resource.fields) {
    if (!field.implicit) names.insert(repair_utf8(field.name.text()));
  }
  return names;
}

bool is_snapshot(const Json& json) {
  const auto lists_names = [](const Json::Member& resource) {
    return resource.value.is_array() && std::ranges::all_of(resource.value.items(), &Json::is_string);
  };
  return json["version"].integer() == 1 && json["columns"].is_object() &&
         std::ranges::all_of(json["columns"].members(), lists_names);
}

void compare_with_snapshot(const Resource& resource, const Json& recorded, std::vector<Finding>& found) {
  const auto add = [&](const char* code, const std::string& column, const char* message) {
    found.push_back({code, subject_of(resource, printable(column)), message, resource.position});
  };
  const std::set<std::string> present = column_names_of(resource);
  std::set<std::string> earlier;
  for (const Json& name : recorded.items()) earlier.insert(name.text());
  for (const std::string& name : present) {
    if (earlier.contains(name)) continue;
    add("column_appeared", name,
        resource.listing_of(resource.field(name)) ? "It is new in the database, and the policy lists it."
                                                  : "It is new in the database, and the policy does not list it.");
  }
  for (const std::string& name : earlier) {
    if (!present.contains(name)) add("column_left", name, "It is no longer in the database.");
  }
}

}  // namespace

Json take_snapshot(const Policy& policy) {
  Json::Object columns;
  for (const Resource& resource : policy.resources)
    columns.push_back({resource.name, Json::list(column_names_of(resource))});
  return Json::object({{"version", 1}, {"columns", std::move(columns)}});
}

Result<Json> read_snapshot(const std::string& file) {
  const auto text = read_file(file, max_yaml_bytes);
  if (!text) return text.error();
  auto parsed = Json::parse(*text);
  if (parsed && is_snapshot(*parsed)) return *std::move(parsed);
  return Error{.failure = Failure::invalid_usage,
               .message = fmt::format("{} is not a snapshot. {}", file,
                                      parsed ? R"(Expected {"version": 1, "columns": {RESOURCE: [COLUMN, ...]}}.)"
                                             : parsed.error().message)};
}

Status write_snapshot(const std::string& file, const Json& snapshot) {
  const std::string unfinished = file + ".unfinished";
  std::ofstream out(unfinished, std::ios::binary);
  out << snapshot.dump(true) << '\n';
  out.close();
  std::error_code failure(out ? 0 : errno, std::generic_category());
  if (out) std::filesystem::rename(unfinished, file, failure);
  if (out && !failure) return Done{};
  static_cast<void>(std::remove(unfinished.c_str()));
  return Error{.failure = Failure::invalid_usage,
               .message = fmt::format("Cannot write {}: {}.", file, failure.message())};
}

std::vector<Finding> find_drift(const Policy& policy, const Json& snapshot) {
  std::map<std::string_view, const Json*> recorded;
  for (const auto& [name, columns] : snapshot["columns"].members()) recorded.emplace(name, &columns);
  std::vector<Finding> found;
  for (const Resource& resource : policy.resources) {
    if (const auto entry = recorded.find(resource.name); entry != recorded.end()) {
      compare_with_snapshot(resource, *entry->second, found);
    } else {
      found.push_back({"not_in_snapshot", resource.name, "The snapshot does not have it.", resource.position});
    }
  }
  return found;
}

}  // namespace querygate::check
