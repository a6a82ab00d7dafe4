#pragma once

#include <memory>
#include <optional>
#include <string>

#include "querygate/json.hpp"

namespace querygate::auth {

/// A key for JSON Web Signatures. It serves only the algorithms of its own kind. Thread-safe.
class SigningKey {
 public:
  static std::optional<SigningKey> from_secret(std::string_view secret);
  /// Takes public RSA keys of 2048 bits or more and public EC and Edwards keys, if they are meant for signatures.
  static std::optional<SigningKey> from_jwk(const Json& jwk);

  /// The key's `kid`, if it has one.
  [[nodiscard]] const std::string& id() const { return id_; }
  [[nodiscard]] bool serves(std::string_view algorithm) const;
  /// Checks the signature of a compact JWS, by the algorithm that its header names.
  [[nodiscard]] bool verifies(std::string_view token) const;
  [[nodiscard]] std::optional<std::string> sign(const Json& claims, const std::string& algorithm) const;

 private:
  struct Material;
  std::shared_ptr<const Material> material_;
  std::string id_;
  std::vector<std::string> algorithms_;
};

}  // namespace querygate::auth
