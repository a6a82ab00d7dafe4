#include <algorithm>

#include "syntax/expander.hpp"
#include "syntax/parser.hpp"
#include "value/suggest.hpp"
#include "value/text.hpp"

namespace querygate::syntax {

ParsedPlan parse(const Json& plan, bool from_named_tool) {
  const Parser parser(from_named_tool ? Origin::stored_plan : Origin::agent);
  return {parser.at(plan), parser.plan(plan, true)};
}

std::shared_ptr<const PolicyTerm> parse_policy_term(Json term) {
  const Parser parser(Origin::policy_term);
  auto parsed = std::make_shared<PolicyTerm>();
  parsed->json = std::move(term);
  Expander(parsed->paths).term(parsed->json, {});
  parsed->root = parser.at(parsed->json);
  parsed->term = parser.term(parsed->json);
  return parsed;
}

Fault Parser::fault(const Json& json, std::string_view key, std::string code, std::string message,
                    std::string did_you_mean) const {
  return {
      at(json), key, {.code = std::move(code), .message = std::move(message), .did_you_mean = std::move(did_you_mean)}};
}

Faults Parser::check_object(const Json& json, Keys keys, std::span<const std::string_view> more) const {
  if (!json.is_object()) {
    const std::string_view example = more.empty() ? *keys.begin() : more[0];
    return {fault(json, "", "invalid_type",
                  fmt::format("Expected an object, such as {{\"{}\": {}}}.", example,
                              json.is_string() ? quote(json.text()) : "…"))};
  }
  Faults faults;
  for (const auto& [key, member] : json.members()) {
    if (std::ranges::count(keys, key) > 0 || std::ranges::count(more, key) > 0) continue;
    std::vector<std::string_view> allowed(more.begin(), more.end());
    allowed.insert(allowed.begin() + (more.empty() ? 0 : 1), keys);
    faults.push_back(
        fault(json, key, "unknown_key",
              fmt::format("Unknown key {}. The keys here are: {}.", quote(key), querygate::join(allowed, ", ")),
              suggest_keyword(key, allowed)));
  }
  return faults;
}

}  // namespace querygate::syntax
