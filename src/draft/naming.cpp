#include "draft/naming.hpp"

#include <algorithm>
#include <array>

#include "value/letters.hpp"
#include "value/text.hpp"

namespace querygate::draft {

std::string plain_name(std::string_view name, std::string_view fallback) {
  // Leaves room for the suffix that makes a name unique.
  constexpr std::size_t longest = 120;
  std::string out;
  bool gap = false;
  for (const std::string_view character : characters_of(name)) {
    const bool kept = is_resource_name(character);
    if (kept && gap && !out.empty()) out += '_';
    if (kept) out += character;
    gap = !kept;
  }
  return std::string(out.empty() ? fallback : utf8_prefix(out, longest));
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

bool looks_like_label(std::string_view column) {
  constexpr std::array<std::string_view, 21> words{"zip",  "postal", "postcode", "phone",  "fax", "mobile", "tel",
                                                   "code", "sku",    "version",  "isbn",   "ean", "upc",    "ssn",
                                                   "pin",  "name",   "title",    "number", "no",  "ref",    "release"};
  const std::string spaced = snake_case(column);
  return std::ranges::any_of(split(spaced, '_'),
                             [&](std::string_view word) { return std::ranges::count(words, word) > 0; });
}

bool looks_like_id(std::string_view column) { return ('_' + snake_case(column)).ends_with("_id"); }

std::string plural_of(const std::string& noun) {
  constexpr auto endings = std::to_array<std::pair<std::string_view, std::string_view>>({{"person", "people"},
                                                                                         {"child", "children"},
                                                                                         {"sis", "ses"},
                                                                                         {"ay", "ays"},
                                                                                         {"ey", "eys"},
                                                                                         {"oy", "oys"},
                                                                                         {"y", "ies"},
                                                                                         {"s", "ses"},
                                                                                         {"x", "xes"},
                                                                                         {"ch", "ches"},
                                                                                         {"sh", "shes"},
                                                                                         {"", "s"}});
  const auto& [one, many] =
      *std::ranges::find_if(endings, [&](const auto& ending) { return noun.ends_with(ending.first); });
  return noun.substr(0, noun.size() - one.size()).append(many);
}

bool looks_like_tenant(std::string_view column) {
  constexpr std::array names{"tenant",          "tenant_id",    "tenantid",   "org_id",     "organization_id",
                             "organisation_id", "workspace_id", "account_id", "company_id", "team_id"};
  return std::ranges::count(names, snake_case(column)) > 0;
}

void NameRegister::reserve(std::string_view name) { taken_.insert(lower(name)); }
bool NameRegister::is_free(std::string_view name) const { return !taken_.contains(lower(name)); }

std::string NameRegister::claim(const std::string& name) {
  std::string candidate = name;
  for (int number = 2; !is_free(candidate); ++number) candidate = name + '_' + std::to_string(number);
  reserve(candidate);
  return candidate;
}

}  // namespace querygate::draft
