#include "policy/tenancy.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "value/text.hpp"

namespace querygate {
namespace {

/// Longer than any engine's names, and than a file's.
constexpr std::size_t max_tenant_name_bytes = 255;

const Json* attribute_named_by(const Json& value) {
  return value.members().size() == 1 && value["caller"].is_string() ? &value["caller"] : nullptr;
}

/// To a database, a setting that is empty is one that was never set. So an empty text counts as missing.
Result<Json> filled_in(const Json& value, std::span<const Attribute> attributes, const Caller& caller) {
  if (const Json* name = attribute_named_by(value)) {
    Json own = std::ranges::find(attributes, name->text(), &Attribute::name)->plain_value(caller);
    if (own.is_null() || own == Json("")) return missing_attribute(name->text());
    return own;
  }
  Json filled = value;
  for (std::size_t i = 0; i < value.items().size() + value.members().size(); ++i) {
    Json& part = value.is_array() ? filled.edit_items()[i] : filled.edit_members()[i].value;
    auto own = filled_in(part, attributes, caller);
    if (!own) return own;
    part = *std::move(own);
  }
  return filled;
}

}  // namespace

Error unknown_tenant(std::string cause) {
  return {.failure = Failure::caller_incomplete,
          .message = "The caller's tenant is not known. No change to the plan can mend that.",
          .detail = std::move(cause)};
}

Result<std::string> PerCaller::name_for(const Caller& caller) const {
  std::string name = texts[0];
  for (std::size_t i = 0; i < attributes.size(); ++i) {
    const std::string value = attributes[i].plain_value(caller).text();
    if (value.empty()) return missing_attribute(attributes[i].name);
    const std::string& after = texts[i + 1];
    // Otherwise a = x_y, b = z and a = x, b = y_z would give one name.
    const bool runs_on = i + 1 < attributes.size() && (value + after).find(after) != value.size();
    if (runs_on || value.size() > max_tenant_name_bytes || value.find_first_of("/\\") != std::string::npos) {
      return unknown_tenant(fmt::format("The caller's {}, {}, cannot be part of the name {}.", attributes[i].name,
                                        printable(quote(value)), quote(pattern)));
    }
    name += value + after;
  }
  return name;
}

bool PerCaller::is_reserved(const std::string& name) const {
  return std::ranges::count(shared, name) + std::ranges::count(except, name) > 0;
}

Result<SessionValues> session_values(const Session& session, std::span<const Attribute> attributes,
                                     const Caller& caller) {
  SessionValues values;
  for (const auto& [name, written] : session.settings.members()) {
    const auto value = filled_in(written, attributes, caller);
    if (!value) return value.error();
    values.emplace_back(name, value->is_scalar() ? value->text() : value->dump());
  }
  return values;
}

std::vector<std::string> attributes_in(const Json& value) {
  if (const Json* name = attribute_named_by(value)) return {name->text()};
  std::vector<std::string> names;
  const auto add = [&](const Json& part) { std::ranges::move(attributes_in(part), std::back_inserter(names)); };
  std::ranges::for_each(value.items(), add);
  std::ranges::for_each(value.members(), add, &Json::Member::value);
  return names;
}

}  // namespace querygate
