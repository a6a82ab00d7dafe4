#include "gate/cursor.hpp"

#include <openssl/evp.h>

#include <algorithm>

#include "value/closer.hpp"
#include "value/digest.hpp"

// A cursor is `[position, clock, keys…]` as JSON, behind a tag, in URL-safe base64. With a secret it is sealed by
// AES-SIV, which needs no nonce. Without one the tag is a plain digest, which only catches mistakes.
namespace querygate {
namespace {

constexpr std::size_t sealed_tag_bytes = 16;
constexpr std::size_t plain_tag_bytes = 6;
constexpr std::size_t max_cursor_bytes = 65'536;
/// Padding keeps a cursor's length from telling the length of a key that the caller may not read.
constexpr std::size_t padded_to = 96;

Json canonical(const Json& json) {
  Json out = json.is_object() || json.is_array() ? Json() : json;
  for (const Json& item : json.items()) out.push(canonical(item));
  for (const auto& [key, value] : json.members()) {
    if (!value.is_null()) out.edit_members().push_back({key, canonical(value)});
  }
  if (out.is_object()) std::ranges::sort(out.edit_members(), {}, &Json::Member::key);
  return out;
}

std::string digest_of(const CursorOwner& owner) {
  Json plan = canonical(owner.plan);
  plan.erase("cursor");
  return sha256(plan.dump() + canonical(owner.caller.attributes()).dump());
}

/// Seals or opens `text` in place. Sealing sets the tag, and opening checks it.
bool run_siv(bool seal, const CursorOwner& owner, std::string& tag, std::string& text) {
  const auto bytes = [](std::string& of) { return reinterpret_cast<unsigned char*>(of.data()); };
  std::string key = sha256("querygate cursor\n" + owner.secret);
  std::string bound_to = digest_of(owner);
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

std::string plain_tag(const CursorOwner& owner, const std::string& text) {
  return sha256(digest_of(owner) + text).substr(0, plain_tag_bytes);
}

std::string url_safe(std::string_view bytes) {
  std::string text = base64(bytes);
  std::erase(text, '=');
  std::ranges::replace(text, '+', '-');
  std::ranges::replace(text, '/', '_');
  return text;
}

}  // namespace

std::string write_cursor(const Page& page, const CursorOwner& owner) {
  Json content = Json::array({page.position, page.clock ? Json(page.clock->micros) : Json()});
  if (owner.secret.empty()) return url_safe(plain_tag(owner, content.dump()) + content.dump());
  for (const Json& key : page.keys) content.push(key);
  std::string text = content.dump();
  text.resize((text.size() + padded_to - 1) / padded_to * padded_to, ' ');
  std::string tag(sealed_tag_bytes, '\0');
  if (!run_siv(true, owner, tag, text)) throw std::runtime_error("OpenSSL cannot seal a cursor with AES-SIV");
  return url_safe(tag + text);
}

std::optional<Page> read_cursor(std::string_view cursor, const CursorOwner& owner, Instant now) {
  const bool sealed = !owner.secret.empty();
  const std::size_t tag_bytes = sealed ? sealed_tag_bytes : plain_tag_bytes;
  const auto bytes = cursor.size() <= max_cursor_bytes ? decode_base64(cursor) : std::nullopt;
  if (!bytes || bytes->size() <= tag_bytes || url_safe(*bytes) != cursor) return std::nullopt;
  std::string tag = bytes->substr(0, tag_bytes);
  std::string text = bytes->substr(tag_bytes);
  if (sealed ? !run_siv(false, owner, tag, text) : tag != plain_tag(owner, text)) return std::nullopt;

  const auto content = Json::parse(text);
  if (!content || content->items().size() < 2 || content->items()[0].integer() < 0) return std::nullopt;
  const Json::Array& items = content->items();
  Page page{.position = *items[0].integer()};
  if (sealed) page.keys.assign(items.begin() + 2, items.end());
  if (const auto micros = items[1].integer()) page.clock = Instant{*micros};
  // Anyone can make an unsealed cursor, so its clock may be no later than another instance's could be.
  const bool plausible =
      sealed || !page.clock || (page.clock->micros >= 0 && page.clock->micros <= now.micros + (60 * micros_per_second));
  return plausible ? std::optional(std::move(page)) : std::nullopt;
}

}  // namespace querygate
