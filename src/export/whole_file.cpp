#include "export/whole_file.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>

#include "value/text.hpp"

namespace querygate {

WholeFile::~WholeFile() {
  if (!unfinished_.empty()) unlink(unfinished_.c_str());
}

Status WholeFile::open() {
  std::error_code unknown;
  const auto status = std::filesystem::status(path_, unknown);
  if (path_ == "-") {
    file_.reset(fdopen(dup(STDOUT_FILENO), "wb"));
  } else if (exists(status) && !is_regular_file(status)) {
    file_.reset(std::fopen(path_.c_str(), "wb"));
  } else {
    if (exists(status)) path_ = std::filesystem::canonical(path_);
    std::string name = path_.parent_path() / ".querygate-unfinished-XXXXXX";
    const int descriptor = mkstemp(name.data());
    if (descriptor < 0) return failure();
    unfinished_ = std::move(name);
    file_.reset(fdopen(descriptor, "wb"));
  }
  return file_ ? Status(Done{}) : failure();
}

Status WholeFile::write(std::string_view bytes) {
  const bool written = std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size();
  return written && std::fflush(file_.get()) == 0 ? Status(Done{}) : failure();
}

Status WholeFile::keep() {
  if (std::fclose(file_.release()) != 0) return failure();
  if (!unfinished_.empty() && std::rename(unfinished_.c_str(), path_.c_str()) != 0) return failure();
  unfinished_.clear();
  return Done{};
}

Error WholeFile::failure() const {
  const std::string cause = std::generic_category().message(errno);
  return {.message = "The export could not be written.",
          .detail = fmt::format("{}: {}.", quote(path_.string()), cause)};
}

}  // namespace querygate
