#include "draft/session.hpp"

#include <algorithm>

#include "draft/naming.hpp"
#include "querygate/policy_builder.hpp"
#include "value/text.hpp"

namespace querygate::draft {
namespace {

/// Supabase puts a token's claims here. Its older releases had a setting for each claim.
constexpr std::string_view all_claims = "request.jwt.claims";
constexpr std::string_view one_claim = "request.jwt.claim";

Json value_for(std::string_view key, const std::string& role, Json& caller) {
  std::string name = snake_case(key);
  if (name.starts_with("current_")) name.erase(0, std::string_view("current_").size());
  if (name == "sub" || name == "uid" || name == "user" || name == "user_id" || name == "id") return rule::caller("id");
  if (name == "role" && !role.empty()) return role;
  caller.set(name, "string");
  return rule::caller(name);
}

Json with_key(Json document, std::span<const std::string> keys, const Json& value) {
  if (keys.empty()) return document.is_null() ? value : document;
  // A key that is also followed further holds a document, and no attribute.
  document.erase("caller");
  return document.set(keys[0], with_key(document[keys[0]], keys.subspan(1), value));
}

}  // namespace

DraftSession draft_session(const UsualSession& usual) {
  DraftSession draft{.session = {.role = usual.role}};
  const bool has_all_claims = usual.settings.contains(std::string(all_claims));
  for (auto [setting, chains] : usual.settings) {
    if (has_all_claims && setting != all_claims && setting.starts_with(one_claim)) continue;
    if (setting == all_claims) chains.insert({"sub"});
    // A token's own `role` claim names the database's role. Any other role is the application's.
    const auto role_at = [&](std::size_t depth) {
      return setting.starts_with(one_claim) && depth < 2 ? usual.role : "";
    };
    Json value = chains.empty() ? value_for(split(setting, '.').back(), role_at(0), draft.caller) : Json();
    for (const std::vector<std::string>& keys : chains)
      value = with_key(value, keys, value_for(keys.back(), role_at(keys.size()), draft.caller));
    draft.session.settings.set(setting, std::move(value));
  }
  return draft;
}

}  // namespace querygate::draft
