#include "review/naming.hpp"

#include <algorithm>

#include "policy/policy.hpp"
#include "value/text.hpp"

namespace querygate {

std::string plain_name(std::string_view name, std::string_view fallback) {
  // Leaves room for the suffix that makes a name unique.
  constexpr std::size_t longest = 120;
  std::string out;
  bool gap = false;
  for (const char c : name) {
    const bool kept = is_letter(c) || is_digit(c) || c == '_' || c == '-';
    if (kept && gap && !out.empty()) out += '_';
    if (kept) out += c;
    gap = !kept;
  }
  return out.empty() ? std::string(fallback) : out.substr(0, longest);
}

std::string snake_case(std::string_view name) {
  const auto is_upper = [](char c) { return c != lower(c); };
  std::string spaced;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const bool ends_acronym = i + 1 < name.size() && is_letter(name[i + 1]) && !is_upper(name[i + 1]);
    if (i > 0 && is_upper(name[i]) && is_letter(name[i - 1]) && (!is_upper(name[i - 1]) || ends_acronym)) spaced += ' ';
    spaced += name[i] == '-' ? ' ' : lower(name[i]);
  }
  return plain_name(spaced, "");
}

bool looks_secret(std::string_view name) {
  const std::string words = '_' + snake_case(name);
  constexpr std::array endings{"_apikey", "_pwd", "_token_hash", "_token_digest", "_secret_hash", "_key_hash"};
  return is_secret_name(name) || is_secret_name(words) || contains(words, "passwd") ||
         std::ranges::any_of(endings, [&](const char* ending) { return words.ends_with(ending); });
}

bool looks_like_tenant(std::string_view column) {
  constexpr std::array names{"tenant",          "tenant_id",    "tenantid",   "org_id",     "organization_id",
                             "organisation_id", "workspace_id", "account_id", "company_id", "team_id"};
  return std::ranges::count(names, snake_case(column)) > 0;
}

bool looks_like_deletion_mark(std::string_view column) {
  const std::string words = snake_case(column);
  return words == "deleted_at" || words == "discarded_at";
}

void NameRegister::reserve(std::string_view name) { taken_.insert(lower(name)); }
bool NameRegister::is_free(std::string_view name) const { return !taken_.contains(lower(name)); }

std::string NameRegister::claim(const std::string& name) {
  std::string candidate = name;
  for (int number = 2; !is_free(candidate); ++number) candidate = name + '_' + std::to_string(number);
  reserve(candidate);
  return candidate;
}

}  // namespace querygate
