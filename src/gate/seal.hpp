#pragma once

#include <optional>
#include <string>

// Texts that we hand out and take back, in URL-safe base64. With a secret they are encrypted and authenticated by
// AES-SIV, which needs no nonce. Without one they are readable, and a plain digest only catches mistakes.
namespace querygate {

struct Seal {
  /// What is sealed for one purpose does not open for another.
  std::string_view purpose;
  const std::string& secret;
  /// Is not in the text, and must be the same to open it.
  std::string bound_to;

  /// JSON text is padded with spaces, so that the length says little of what it holds.
  [[nodiscard]] std::string close(std::string json) const;
  [[nodiscard]] std::optional<std::string> open(std::string_view sealed) const;
};

}  // namespace querygate
