#include "http/policy_watch.hpp"

#include <utility>

#include "http/message.hpp"

namespace querygate::http {
namespace {

constexpr std::chrono::seconds pause_between_tries{2};

}  // namespace

PolicyWatch::PolicyWatch(std::string file)
    : files_(std::move(file)), tried_stamp_(files_.stamp()), seen_stamp_(tried_stamp_) {}

std::optional<PolicyWatch::Outcome> PolicyWatch::poll(bool forced, const std::function<Status()>& load) {
  // The fault may be in a newly included file, which is not watched until it has been read.
  if (!files_.were_readable() && Clock::now() >= survey_at_) {
    files_.survey();
    survey_at_ = Clock::now() + pause_between_tries;
  }
  // Half a file can be a valid policy that allows too much, so a change must first have come to rest.
  const std::string stamp = files_.stamp();
  const bool at_rest = stamp == std::exchange(seen_stamp_, stamp);
  if (!forced && !(at_rest && (stamp != tried_stamp_ || Clock::now() >= retry_at_))) return std::nullopt;

  files_.survey();
  if (files_.stamp() != stamp) return std::nullopt;
  Status loaded = load();
  if (files_.stamp() != stamp) return std::nullopt;
  tried_stamp_ = stamp;
  // A policy is checked against its database. If that was down, the edit is not to blame, and must not be lost.
  const bool passing = !loaded && http_status(loaded.error().failure) >= 503;
  retry_at_ = passing ? Clock::now() + pause_between_tries : Clock::time_point::max();
  return Outcome{std::move(loaded), passing};
}

}  // namespace querygate::http
