#include "value/encoding.hpp"

#include <iconv.h>

#include <algorithm>
#include <bit>
#include <cstdint>

#include "value/text.hpp"

namespace querygate {

bool can_encode(const std::string& encoding, std::string_view text) {
  if (encoding.empty() || is_ascii(text)) return true;
  std::string name = encoding.starts_with("WIN") ? "CP" + encoding.substr(3) : encoding;
  std::ranges::replace(name, '_', '-');
  iconv_t converter = iconv_open(name.c_str(), "UTF-8");
  // SQL_ASCII, which iconv does not know, keeps any bytes.
  if (std::bit_cast<std::intptr_t>(converter) == -1) return true;
  std::string input(text);
  std::string output(text.size() * 2, '\0');
  char* from = input.data();
  char* to = output.data();
  std::size_t unread = input.size();
  std::size_t room = output.size();
  const std::size_t approximated = iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  return approximated == 0;
}

}  // namespace querygate
