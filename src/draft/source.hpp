#pragma once

#include "policy/settings.hpp"

namespace querygate::draft {

inline constexpr std::string_view url_variable = "QUERYGATE_DATABASE_URL";

/// The database that `init` reads, and how the draft names it.
struct DraftSource {
  Source source;
  /// Never holds a password. A file's relative path starts at the policy's folder.
  std::string written;
  /// `written` refers to `url_variable`, since the URL has a password.
  bool withheld = false;

  /// `${NAME}` in the URL reads the environment, and stays a reference in the draft.
  static Result<DraftSource> from_url(const std::string& url, const std::string& policy_file);
  /// For a URL that stands in a policy, whose relative path starts at `directory`.
  static Result<DraftSource> of_policy(const std::string& url, const std::string& directory);
};

}  // namespace querygate::draft
