#include "policy/loader.hpp"

namespace querygate {
namespace {

/// With `plain_links`, whoever knows it can read as any caller.
constexpr std::size_t shortest_link_secret = 32;

ExportSettings read_exports(const Setting& setting, const std::string& directory) {
  setting.allow(
      {"max_rows", "timeout_ms", "max_bytes", "visible_when", "folder", "link_seconds", "link_secret", "plain_links"});
  ExportSettings exports;
  exports.max_rows = setting["max_rows"].count(exports.max_rows, 1, 1'000'000'000);
  exports.timeout_ms = setting["timeout_ms"].count(exports.timeout_ms, 1, 86'400'000);
  exports.max_bytes = setting["max_bytes"].count(exports.max_bytes, 256, 1LL << 50);
  if (setting["folder"]) exports.folder = setting["folder"].file(directory);
  exports.link_seconds = setting["link_seconds"].count(exports.link_seconds, 1, 86'400);
  exports.plain_links = setting["plain_links"].flag(false);
  exports.link_secret = setting["link_secret"].expanded();
  if ((exports.plain_links || setting["link_secret"]) && exports.link_secret.size() < shortest_link_secret) {
    setting["link_secret"].fail(
        "invalid_value",
        fmt::format("Encrypted links need a link_secret of {} characters or more.", shortest_link_secret));
  }
  return exports;
}

}  // namespace

void load_exports(Loader& loader, const Setting& exports, const Policy* earlier) {
  if (!exports) return;
  ExportSettings loaded = earlier && earlier->exports
                              ? *earlier->exports
                              : read_exports(exports.with_variables(), loader.document.directory);
  loaded.visibility = load_visibility(loader, exports["visible_when"]);
  loader.policy.exports = std::move(loaded);
}

}  // namespace querygate
