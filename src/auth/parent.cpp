#include "auth/parent.hpp"

#include "value/digest.hpp"

namespace querygate::auth {

Result<std::shared_ptr<const Caller>, Denial> named_by_parent(std::string_view credential, std::string_view key) {
  const std::size_t dot = credential.rfind('.');
  // How long two digests take to compare tells nothing of the key.
  if (dot == std::string_view::npos || sha256(credential.substr(0, dot)) != sha256(key))
    return Denial{.reason = "The key is not known."};
  auto caller = Caller::parse(decode_base64(credential.substr(dot + 1)).value_or(""));
  if (!caller) return Denial{.reason = "The caller is no JSON object of attributes."};
  return std::make_shared<const Caller>(*std::move(caller));
}

}  // namespace querygate::auth
