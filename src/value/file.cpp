#include "value/file.hpp"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

namespace querygate {

Result<std::string> read_file(const std::string& path, std::size_t most) {
  const auto close = [](std::FILE* file) { static_cast<void>(std::fclose(file)); };
  const std::unique_ptr<std::FILE, decltype(close)> opened(path == "-" ? nullptr : std::fopen(path.c_str(), "rb"));
  std::FILE* file = path == "-" ? stdin : opened.get();
  std::string text;
  std::array<char, 16384> buffer{};
  while (file && text.size() <= most && std::feof(file) == 0 && std::ferror(file) == 0) {
    text.append(buffer.data(), std::fread(buffer.data(), 1, std::min(buffer.size(), most + 1 - text.size()), file));
  }
  if (!file || std::ferror(file) != 0) {
    return Error{.failure = Failure::invalid_usage,
                 .message = fmt::format("Cannot read {}: {}.", path, std::generic_category().message(errno))};
  }
  return text;
}

}  // namespace querygate
