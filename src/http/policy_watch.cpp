#include "http/policy_watch.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <utility>

#include "policy/load.hpp"

namespace querygate::http {
namespace {

constexpr std::chrono::seconds pause_between_tries{2};

std::string file_stamp(const std::string& path) {
  struct stat file{};
  if (::stat(path.c_str(), &file) != 0) return "absent;";
  return fmt::format("{} {} {} {}.{};", file.st_dev, file.st_ino, file.st_size, file.st_ctim.tv_sec,
                     file.st_ctim.tv_nsec);
}

}  // namespace

PolicyWatch::PolicyWatch(std::string file, Retry retry) : file_(std::move(file)), retry_(retry) {
  list_includes();
  tried_stamp_ = seen_stamp_ = stamp();
}

bool PolicyWatch::is_due(bool forced) {
  // The fault may be in a newly included file, which is not watched until it has been read.
  if (!readable_ && Clock::now() >= list_at_) {
    list_includes();
    list_at_ = Clock::now() + pause_between_tries;
  }
  // A half-written file can be a valid policy that allows too much, so two polls in a row must see the same files.
  const std::string now = stamp();
  const bool stable = now == std::exchange(seen_stamp_, now);
  if (!forced && !(stable && (now != tried_stamp_ || Clock::now() >= retry_at_))) return false;
  list_includes();
  return stamp() == now;
}

void PolicyWatch::note_load(const Error* error) {
  tried_stamp_ = seen_stamp_;
  // A policy is checked against its database. If that was down, the edit may be sound, and must not be lost.
  const bool again = error && (retry_ == Retry::always || error->failure == Failure::unavailable ||
                               error->failure == Failure::timeout);
  retry_at_ = again ? Clock::now() + pause_between_tries : Clock::time_point::max();
}

void PolicyWatch::list_includes() {
  auto document = Document::read(file_);
  readable_ = static_cast<bool>(document);
  if (document) included_ = std::move(document->included);
}

std::string PolicyWatch::stamp() const {
  std::string all = file_stamp(file_);
  for (const std::string& path : included_) all += file_stamp(path);
  return all;
}

}  // namespace querygate::http
