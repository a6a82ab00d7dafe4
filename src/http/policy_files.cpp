#include "http/policy_files.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include "policy/load.hpp"

namespace querygate::http {
namespace {

std::string file_stamp(const std::string& path) {
  struct stat file{};
  if (::stat(path.c_str(), &file) != 0) return "absent;";
  return fmt::format("{} {} {} {}.{};", file.st_dev, file.st_ino, file.st_size, file.st_ctim.tv_sec,
                     file.st_ctim.tv_nsec);
}

}  // namespace

PolicyFiles::PolicyFiles(std::string main_file) : main_file_(std::move(main_file)) { survey(); }

void PolicyFiles::survey() {
  auto document = Document::read(main_file_);
  readable_ = static_cast<bool>(document);
  if (document) included_ = std::move(document->included);
}

std::string PolicyFiles::stamp() const {
  std::string stamp = file_stamp(main_file_);
  for (const std::string& path : included_) stamp += file_stamp(path);
  return stamp;
}

}  // namespace querygate::http
