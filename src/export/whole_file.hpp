#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>

#include "querygate/error.hpp"
#include "value/closer.hpp"

namespace querygate {

/// A file that gets its name only once it is whole. Until then it has a hidden name beside that, and it is removed if
/// it is not kept. Only its owner may read it. A pipe or a device is written directly, and `-` is standard output.
class WholeFile {
 public:
  explicit WholeFile(std::filesystem::path path) : path_(std::move(path)) {}
  WholeFile(const WholeFile&) = delete;
  WholeFile(WholeFile&&) = delete;
  WholeFile& operator=(const WholeFile&) = delete;
  WholeFile& operator=(WholeFile&&) = delete;
  ~WholeFile();

  Status open();
  Status write(std::string_view bytes);
  Status keep();

 private:
  [[nodiscard]] Error failure() const;

  std::filesystem::path path_;
  /// Empty if there is nothing to rename or remove.
  std::string unfinished_;
  std::unique_ptr<std::FILE, Closer<std::fclose>> file_;
};

}  // namespace querygate
