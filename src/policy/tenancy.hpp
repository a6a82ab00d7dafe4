#pragma once

#include <span>

#include "policy/rule.hpp"

// How a source depends on the caller: by what each request tells the database, or by where the caller's tables are.
namespace querygate {

/// What each request sets in the database, for its row security to read.
struct Session {
  std::string role;
  /// By the setting's name. In a value, `{caller: NAME}` stands for the whole or for a part.
  Json settings;

  bool operator==(const Session&) const = default;
};

/// Each setting with its text for one caller.
using SessionValues = std::vector<std::pair<std::string, std::string>>;

/// Each tenant has a schema or a database of its own.
struct PerCaller {
  enum class Kind : std::uint8_t { schema, database };
  Kind kind = Kind::schema;
  /// The name as the policy writes it, with each attribute in braces.
  std::string pattern;
  /// The pattern in pieces: a text, then each attribute and the text after it.
  std::vector<std::string> texts;
  std::vector<Attribute> attributes;
  /// The name that the pattern gives for the sample caller.
  std::string sample;
  /// The schemas that resources name, which all tenants read.
  std::vector<std::string> shared;
  /// Other names that are no tenant's.
  std::vector<std::string> except;

  /// Fails if an attribute is missing, or could pass for part of another tenant's name.
  [[nodiscard]] Result<std::string> name_for(const Caller& caller) const;
  [[nodiscard]] bool is_reserved(const std::string& name) const;
};

Result<SessionValues> session_values(const Session& session, std::span<const Attribute> attributes,
                                     const Caller& caller);
/// The names of the attributes that a value reads.
std::vector<std::string> attributes_in(const Json& value);

/// `cause` is for the operator.
Error unknown_tenant(std::string cause);

}  // namespace querygate
