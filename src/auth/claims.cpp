#include "auth/claims.hpp"

#include "value/text.hpp"

namespace querygate::auth {
namespace {

/// Some issuers write a list of one as its item, and some a whole list as one string. A string that could be either is
/// left as it is, since reading `admin,banned` as one role would pass a test for not being banned.
Json as_list(const Json& claim, const ClaimMapping& mapping) {
  if (!claim.is_scalar()) return claim;
  const bool is_scope = mapping.claim == "scope" || mapping.claim == "scp";
  if (mapping.separator.empty() && !is_scope)
    return claim.text().empty() || claim.text().find_first_of(" ,;|[") != std::string::npos ? claim
                                                                                            : Json::array({claim});
  Json items = Json::array();
  for (const std::string_view item : split(claim.text(), mapping.separator.empty() ? ' ' : mapping.separator[0])) {
    if (!trim(item).empty()) items.push(trim(item));
  }
  return items;
}

/// The issuer says that the claim has a value, and that it must be fetched elsewhere. Entra ID does so for a user with
/// many groups.
bool is_withheld(const Json& claims, const std::string& name) {
  return claims["_claim_names"].find(name) || (name == "groups" && claims.find("hasgroups"));
}

}  // namespace

const Json* find_claim(const Json& claims, std::string_view name) {
  if (const Json* whole = claims.find(name)) return whole;
  for (std::size_t dot = name.rfind('.'); dot != std::string_view::npos && dot > 0; dot = name.rfind('.', dot - 1)) {
    if (const Json* outer = claims.find(name.substr(0, dot))) return find_claim(*outer, name.substr(dot + 1));
  }
  return nullptr;
}

Caller caller_of(const Json& claims, const Policy& policy) {
  Caller caller;
  caller.set("id", claims["sub"]);
  for (const ClaimMapping& mapping : policy.server.jwt->claims) {
    const Attribute& attribute = *policy.attribute(mapping.attribute);
    const Json* claim = find_claim(claims, mapping.claim);
    if (claim) caller.set(attribute.name, attribute.list ? as_list(*claim, mapping) : *claim);
    if (!claim && attribute.name == "id") caller.set("id", {});
    if (!attribute.fallback.is_null() && !is_withheld(claims, mapping.claim))
      caller.assume(attribute.name, attribute.fallback);
  }
  return caller;
}

}  // namespace querygate::auth
