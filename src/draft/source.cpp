#include "draft/source.hpp"

#include <algorithm>
#include <filesystem>

#include "engine/registry.hpp"
#include "policy/setting.hpp"

namespace querygate::draft {
namespace {

bool is_literal_secret(std::string_view text) {
  return !text.empty() && !(text.starts_with("${") && text.find('}') == text.size() - 1);
}

/// True in doubtful cases too, since drivers differ on where an unescaped password ends.
bool holds_password(std::string_view url) {
  if (const std::size_t scheme = url.find("://"); scheme != std::string_view::npos) url.remove_prefix(scheme + 3);
  const std::size_t at = url.rfind('@');
  const std::size_t colon = url.find(':');
  if (at != std::string_view::npos && colon < at && is_literal_secret(url.substr(colon + 1, at - colon - 1)))
    return true;
  const std::size_t query = url.find('?');
  return query != std::string_view::npos &&
         std::ranges::any_of(split(url.substr(query + 1), '&'), [](std::string_view option) {
           const std::size_t equals = option.find('=');
           const std::string_view key = option.substr(0, equals);
           return (contains(lower(key), "password") || contains(lower(key), "secret") ||
                   contains(lower(key), "token") || contains(key, "%")) &&
                  is_literal_secret(option.substr(equals + 1));
         });
}

Result<std::string> with_variables(const std::string& url) {
  std::vector<Issue> issues;
  const Json given(url);
  std::string expanded = Setting(given, issues).expanded();
  if (!issues.empty()) return Error{.failure = Failure::invalid_usage, .message = issues[0].message};
  return expanded;
}

}  // namespace

Result<DraftSource> DraftSource::of_policy(const std::string& url, const std::string& directory) {
  const auto expanded = with_variables(url);
  if (!expanded) return expanded.error();
  auto source = source_from_url(*expanded, directory);
  if (!source) return Error{.failure = Failure::invalid_usage, .message = source.error()};
  return DraftSource{.source = *std::move(source)};
}

Result<DraftSource> DraftSource::from_url(const std::string& url, const std::string& policy_file) {
  namespace fs = std::filesystem;
  const auto expanded = with_variables(url);
  if (!expanded) return expanded.error();

  // `${NAME}` is copied into the draft, so a relative path in it starts at the policy's folder here too.
  const bool refers = *expanded != url;
  const fs::path folder = fs::absolute(policy_file).parent_path();
  auto source = source_from_url(*expanded, refers ? folder.string() : "");
  if (!source) return Error{.failure = Failure::invalid_usage, .message = source.error()};

  DraftSource draft{.source = *std::move(source), .written = url};
  if (!draft.source.engine->is_file) {
    draft.withheld = holds_password(url);
    if (draft.withheld) draft.written = fmt::format("${{{}}}", url_variable);
  } else if (fs::path(draft.source.address).is_relative()) {
    const fs::path file = fs::absolute(draft.source.address);
    // The file's own name is kept, in case it is a link that will be pointed elsewhere.
    draft.written = std::string(draft.source.engine->scheme) + ':' +
                    (fs::proximate(file.parent_path(), folder) / file.filename()).lexically_normal().string();
    draft.source.address = file.string();
  }
  return draft;
}

}  // namespace querygate::draft
