#include "auth/signing_key.hpp"

#include <cjose/cjose.h>
#include <openssl/evp.h>

#include <algorithm>

#include "value/closer.hpp"
#include "value/digest.hpp"

namespace querygate::auth {
namespace {

using Jwk = std::unique_ptr<cjose_jwk_t, Closer<cjose_jwk_release>>;
using Jws = std::unique_ptr<cjose_jws_t, Closer<cjose_jws_release>>;
using JoseHeader = std::unique_ptr<cjose_header_t, Closer<cjose_header_release>>;

const std::uint8_t* octets(std::string_view text) { return reinterpret_cast<const std::uint8_t*>(text.data()); }

std::vector<std::string> algorithms_of(const Json& jwk) {
  if (jwk["kty"].text() == "RSA") return {"RS256", "RS384", "RS512", "PS256", "PS384", "PS512"};
  const std::string& curve = jwk["crv"].text();
  // RFC 9864 names the algorithm after the curve.
  if (jwk["kty"].text() == "OKP" && (curve == "Ed25519" || curve == "Ed448")) return {"EdDSA", curve};
  if (jwk["kty"].text() != "EC") return {};
  if (curve == "P-256") return {"ES256"};
  if (curve == "P-384") return {"ES384"};
  if (curve == "P-521") return {"ES512"};
  return {};
}

/// cjose halves an ECDSA signature, and so would overlook one extra byte.
bool signature_fits(std::string_view algorithm, std::string_view encoded) {
  if (algorithm == "ES256") return encoded.size() == 86;
  if (algorithm == "ES384") return encoded.size() == 128;
  return algorithm != "ES512" || encoded.size() == 176;
}

using EdwardsKey = std::unique_ptr<EVP_PKEY, Closer<EVP_PKEY_free>>;

EdwardsKey edwards_key(const Json& jwk) {
  const std::string point = decode_base64(jwk["x"].text()).value_or("");
  const int curve = jwk["crv"].text() == "Ed448" ? EVP_PKEY_ED448 : EVP_PKEY_ED25519;
  return EdwardsKey(EVP_PKEY_new_raw_public_key(curve, nullptr, octets(point), point.size()));
}

bool has_edwards_signature(std::string_view token, EVP_PKEY* key) {
  const std::string_view signed_part = token.substr(0, token.rfind('.'));
  const std::string signature = decode_base64(token.substr(token.rfind('.') + 1)).value_or("");
  const std::unique_ptr<EVP_MD_CTX, Closer<EVP_MD_CTX_free>> context(EVP_MD_CTX_new());
  return context && EVP_DigestVerifyInit(context.get(), nullptr, nullptr, nullptr, key) == 1 &&
         EVP_DigestVerify(context.get(), octets(signature), signature.size(), octets(signed_part),
                          signed_part.size()) == 1;
}

}  // namespace

/// cjose has no EdDSA, so such a key is OpenSSL's.
struct SigningKey::Material {
  Jwk jwk;
  EdwardsKey edwards;
};

std::optional<SigningKey> SigningKey::from_secret(std::string_view secret) {
  Jwk jwk(cjose_jwk_create_oct_spec(octets(secret), secret.size(), nullptr));
  if (!jwk) return std::nullopt;
  SigningKey key;
  key.material_ = std::make_shared<const Material>(Material{std::move(jwk)});
  key.algorithms_ = {"HS256", "HS384", "HS512"};
  return key;
}

std::optional<SigningKey> SigningKey::from_jwk(const Json& jwk) {
  SigningKey key;
  key.id_ = jwk["kid"].text();
  key.algorithms_ = algorithms_of(jwk);
  if (jwk["alg"].is_string()) std::erase_if(key.algorithms_, [&](auto& each) { return each != jwk["alg"].text(); });
  const bool for_signatures = (jwk["use"].is_null() || jwk["use"].text() == "sig") &&
                              (jwk["key_ops"].is_null() || std::ranges::count(jwk["key_ops"].items(), "verify") > 0);
  if (key.algorithms_.empty() || !for_signatures) return std::nullopt;

  if (jwk["kty"].text() == "OKP") {
    key.material_ = std::make_shared<const Material>(Material{.edwards = edwards_key(jwk)});
    return key.material_->edwards ? std::optional(key) : std::nullopt;
  }
  const bool rsa = jwk["kty"].text() == "RSA";
  Json public_part = Json::object();
  for (const char* member : rsa ? std::vector{"kty", "n", "e"} : std::vector{"kty", "crv", "x", "y"}) {
    if (!jwk[member].is_string() || jwk[member].text().empty()) return std::nullopt;
    public_part.set(member, jwk[member]);
  }
  const std::string text = public_part.dump();
  Jwk imported(cjose_jwk_import(text.data(), text.size(), nullptr));
  if (!imported || (rsa && cjose_jwk_get_keysize(imported.get(), nullptr) < 2048)) return std::nullopt;
  key.material_ = std::make_shared<const Material>(Material{std::move(imported)});
  return key;
}

bool SigningKey::serves(std::string_view algorithm) const { return std::ranges::count(algorithms_, algorithm) > 0; }

bool SigningKey::verifies(std::string_view token) const {
  if (material_->edwards) return has_edwards_signature(token, material_->edwards.get());
  const Jws jws(cjose_jws_import(token.data(), token.size(), nullptr));
  const char* algorithm = jws ? cjose_header_get(cjose_jws_get_protected(jws.get()), CJOSE_HDR_ALG, nullptr) : nullptr;
  if (!algorithm || !serves(algorithm) || !signature_fits(algorithm, token.substr(token.rfind('.') + 1))) return false;
  return cjose_jws_verify(jws.get(), material_->jwk.get(), nullptr);
}

std::optional<std::string> SigningKey::sign(const Json& claims, const std::string& algorithm) const {
  const JoseHeader header(cjose_header_new(nullptr));
  if (!header || !cjose_header_set(header.get(), CJOSE_HDR_ALG, algorithm.c_str(), nullptr) ||
      !cjose_header_set(header.get(), "typ", "JWT", nullptr)) {
    return std::nullopt;
  }
  const std::string payload = claims.dump();
  const Jws jws(cjose_jws_sign(material_->jwk.get(), header.get(), octets(payload), payload.size(), nullptr));
  const char* compact = nullptr;
  if (!jws || !cjose_jws_export(jws.get(), &compact, nullptr)) return std::nullopt;
  return compact;
}

}  // namespace querygate::auth
