#include "console/drafts.hpp"

#include <cstdlib>

#include "export/whole_file.hpp"
#include "value/digest.hpp"
#include "value/file.hpp"

namespace querygate::console {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_draft_bytes = std::size_t{2} << 20U;

/// Where the XDG Base Directory Specification puts such state. Empty for a user with no home.
fs::path drafts_file(const std::string& policy_file) {
  const char* state = std::getenv("XDG_STATE_HOME");
  const char* home = std::getenv("HOME");
  const fs::path folder = state && *state == '/' ? state : (home ? fs::path(home) / ".local/state" : "");
  if (folder.empty()) return {};
  return folder / "querygate" /
         ("console-" + sha256_hex(fs::absolute(policy_file).lexically_normal().string()).substr(0, 16) + ".json");
}

Json only_texts(const Json& drafts) {
  Json kept;
  for (const char* key : {"plans", "callers"}) {
    Json::Array texts = drafts[key].items();
    std::erase_if(texts, [](const Json& each) { return !each.is_string(); });
    kept.set(key, std::move(texts));
  }
  return kept;
}

}  // namespace

Json kept_drafts(const std::string& policy_file) {
  const auto text = read_file(drafts_file(policy_file), most_draft_bytes);
  const auto drafts = Json::parse(text ? *text : "");
  return only_texts(drafts ? *drafts : Json());
}

Result<Json> keep_drafts(const std::string& policy_file, const Json& drafts) {
  const fs::path path = drafts_file(policy_file);
  if (path.empty()) return Error{.message = "Drafts are not kept, since neither XDG_STATE_HOME nor HOME is set."};
  std::error_code reported_below;
  fs::create_directories(path.parent_path(), reported_below);
  WholeFile file(path);
  Status kept = file.open();
  if (kept) kept = file.write(only_texts(drafts).dump());
  if (kept) kept = file.keep();
  if (!kept) return Error{.message = "Drafts are not kept. Cannot write " + kept.error().detail};
  return Json::object();
}

}  // namespace querygate::console
