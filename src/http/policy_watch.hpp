#pragma once

#include <chrono>
#include <optional>
#include <vector>

#include "querygate/error.hpp"

namespace querygate::http {

/// Decides when a policy, with the files and folders that it includes, is to be loaded again. Make it before the first
/// load, so that no edit is missed, and use it from one thread.
class PolicyWatch {
 public:
  static constexpr std::chrono::milliseconds interval{250};
  /// Which failed loads are tried again although the files have not changed.
  enum class Retry : std::uint8_t { if_unavailable, always };

  explicit PolicyWatch(std::string file, Retry retry = Retry::if_unavailable);

  /// Call it at intervals. It calls `load` if that is due or `forced`, and gives its `Result`. It gives nothing if no
  /// load was due, or if the files changed during it.
  template <typename Load>
  auto poll(const Load& load, bool forced = false) -> std::optional<decltype(load())> {
    if (!is_due(forced)) return std::nullopt;
    auto loaded = load();
    if (stamp() != seen_stamp_) return std::nullopt;
    note_load(loaded ? nullptr : &loaded.error());
    return std::optional(std::move(loaded));
  }
  [[nodiscard]] bool will_retry() const { return retry_at_ != Clock::time_point::max(); }
  [[nodiscard]] const std::string& file() const { return file_; }

 private:
  using Clock = std::chrono::steady_clock;
  bool is_due(bool forced);
  void note_load(const Error* error);
  /// If the policy cannot be read, the last list stays.
  void list_includes();
  /// Differs whenever one of the files, or what its links lead to, has been written or replaced.
  [[nodiscard]] std::string stamp() const;

  std::string file_;
  Retry retry_;
  std::vector<std::string> included_;
  bool readable_ = false;
  std::string tried_stamp_;
  std::string seen_stamp_;
  Clock::time_point retry_at_ = Clock::time_point::max();
  Clock::time_point list_at_;
};

}  // namespace querygate::http
