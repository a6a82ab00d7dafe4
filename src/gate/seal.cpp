#include "gate/seal.hpp"

#include <fmt/core.h>
#include <openssl/evp.h>

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "value/closer.hpp"
#include "value/digest.hpp"

namespace querygate {
namespace {

constexpr std::size_t sealed_tag_bytes = 16;
constexpr std::size_t plain_tag_bytes = 6;
constexpr std::size_t max_sealed_bytes = 65'536;
constexpr std::size_t padded_to = 96;

/// Seals or opens `text` in place. Sealing sets the tag, and opening checks it.
bool run_siv(bool seal, const Seal& terms, std::string& tag, std::string& text) {
  const auto bytes = [](std::string& of) { return reinterpret_cast<unsigned char*>(of.data()); };
  std::string key = sha256(fmt::format("querygate {}\n{}", terms.purpose, terms.secret));
  std::string bound_to = terms.bound_to;
  std::string out(text.size(), '\0');
  const std::unique_ptr<EVP_CIPHER, Closer<EVP_CIPHER_free>> cipher(EVP_CIPHER_fetch(nullptr, "AES-128-SIV", nullptr));
  const std::unique_ptr<EVP_CIPHER_CTX, Closer<EVP_CIPHER_CTX_free>> owned(EVP_CIPHER_CTX_new());
  EVP_CIPHER_CTX* context = owned.get();
  int size = 0;
  const bool done =
      cipher && context && EVP_CipherInit_ex2(context, cipher.get(), bytes(key), nullptr, seal ? 1 : 0, nullptr) == 1 &&
      (seal || EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_TAG, sealed_tag_bytes, tag.data()) == 1) &&
      EVP_CipherUpdate(context, nullptr, &size, bytes(bound_to), static_cast<int>(bound_to.size())) == 1 &&
      EVP_CipherUpdate(context, bytes(out), &size, bytes(text), static_cast<int>(text.size())) == 1 &&
      EVP_CipherFinal_ex(context, bytes(out), &size) == 1 &&
      (!seal || EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_GET_TAG, sealed_tag_bytes, tag.data()) == 1);
  text = std::move(out);
  return done;
}

std::string plain_tag(const Seal& terms, const std::string& text) {
  return sha256(terms.bound_to + text).substr(0, plain_tag_bytes);
}

std::string url_safe(std::string_view bytes) {
  std::string text = base64(bytes);
  std::erase(text, '=');
  std::ranges::replace(text, '+', '-');
  std::ranges::replace(text, '/', '_');
  return text;
}

}  // namespace

std::string Seal::close(std::string json) const {
  if (secret.empty()) return url_safe(plain_tag(*this, json) + json);
  json.resize((json.size() + padded_to - 1) / padded_to * padded_to, ' ');
  std::string tag(sealed_tag_bytes, '\0');
  if (!run_siv(true, *this, tag, json)) throw std::runtime_error("OpenSSL cannot seal a text with AES-SIV");
  return url_safe(tag + json);
}

std::optional<std::string> Seal::open(std::string_view sealed) const {
  const std::size_t tag_bytes = secret.empty() ? plain_tag_bytes : sealed_tag_bytes;
  const auto bytes = sealed.size() <= max_sealed_bytes ? decode_base64(sealed) : std::nullopt;
  if (!bytes || bytes->size() <= tag_bytes || url_safe(*bytes) != sealed) return std::nullopt;
  std::string tag = bytes->substr(0, tag_bytes);
  std::string text = bytes->substr(tag_bytes);
  if (secret.empty() ? tag != plain_tag(*this, text) : !run_siv(false, *this, tag, text)) return std::nullopt;
  return text;
}

}  // namespace querygate
