#pragma once

#include <array>
#include <optional>
#include <string>

namespace querygate::mcp {

/// Splits standard input into lines. Of a line that is too long it keeps just enough to show that.
class LineReader {
 public:
  explicit LineReader(std::size_t max_bytes);
  LineReader(const LineReader&) = delete;
  LineReader(LineReader&&) = delete;
  LineReader& operator=(const LineReader&) = delete;
  LineReader& operator=(LineReader&&) = delete;
  ~LineReader();

  std::optional<std::string> next();
  /// Ends the input, and wakes a thread that waits for it. Any thread may call this.
  void close() const;

 private:
  bool fill();

  std::size_t max_bytes_;
  int closing_;
  std::array<char, 16384> buffer_{};
  std::string_view unread_;
};

}  // namespace querygate::mcp
