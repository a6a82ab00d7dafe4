#include "value/notation.hpp"

#include <arpa/inet.h>

#include <array>

#include "value/number.hpp"
#include "value/text.hpp"

namespace querygate {
namespace {

std::optional<std::string> ip_spelling(std::string_view text, bool always_has_mask) {
  const std::size_t slash = text.find('/');
  const std::string host(text.substr(0, slash));
  const int family = contains(host, ":") ? AF_INET6 : AF_INET;
  const std::int64_t all_bits = family == AF_INET6 ? 128 : 32;
  const std::int64_t bits =
      slash == std::string_view::npos ? all_bits : parse_integer(text.substr(slash + 1)).value_or(-1);
  in6_addr address{};
  std::array<char, INET6_ADDRSTRLEN> spelled{};
  if (bits < 0 || bits > all_bits || inet_pton(family, host.c_str(), &address) != 1) return std::nullopt;
  const std::string usual = inet_ntop(family, &address, spelled.data(), spelled.size());
  return bits == all_bits && !always_has_mask ? usual : usual + '/' + std::to_string(bits);
}

std::optional<std::string> mac_spelling(std::string_view text) {
  std::string digits = lower(text);
  std::erase_if(digits, [](char c) { return c == ':' || c == '-' || c == '.'; });
  if ((digits.size() != 12 && digits.size() != 16) || digits.find_first_not_of("0123456789abcdef") != std::string::npos)
    return std::nullopt;
  for (std::size_t at = digits.size() - 2; at > 0; at -= 2) digits.insert(at, 1, ':');
  return digits;
}

}  // namespace

std::optional<std::string> usual_spelling(Notation notation, std::string_view text) {
  if (notation == Notation::none) return std::nullopt;
  return notation == Notation::mac_address ? mac_spelling(text) : ip_spelling(text, notation == Notation::ip_network);
}

}  // namespace querygate
