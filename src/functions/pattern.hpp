#pragma once

#include <string_view>

namespace querygate {

/// SQL text fixed at compile time, in which `$0` to `$9` stand for arguments and `$*` for all of them.
/// The constructor is `consteval`, so no run-time string can become one.
class Pattern {
 public:
  constexpr Pattern() = default;
  consteval Pattern(const char* text) : text_(text) {}
  [[nodiscard]] constexpr std::string_view text() const { return text_; }

 private:
  std::string_view text_;
};

}  // namespace querygate
