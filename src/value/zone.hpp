#pragma once

#include <memory>
#include <vector>

#include "value/time.hpp"

namespace querygate {

/// An IANA time zone; UTC by default. Copies are cheap.
class Zone {
 public:
  struct Transition {
    std::int64_t at_seconds;
    std::int64_t offset_after;
  };

  Zone() = default;
  /// Takes `UTC` or `Area/Location`. Abbreviations are refused, since engines disagree on what they mean.
  static std::optional<Zone> find(std::string_view name);
  /// What to tell whoever named a zone that `find` does not know.
  static std::string expectation();

  [[nodiscard]] bool is_utc() const { return !rules_; }
  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::int64_t offset_at(Instant instant) const;
  [[nodiscard]] Instant wall_of(Instant instant) const;
  /// A reading that occurs twice gives the first instant, as the start of a day or a range needs.
  [[nodiscard]] Instant earliest(Instant wall) const;
  /// A reading that occurs twice gives the second instant, as databases read a stored one.
  [[nodiscard]] Instant latest(Instant wall) const;
  [[nodiscard]] Instant instant_of(const Timestamp& stored) const;
  /// The changes of offset after `from` and before `to`.
  [[nodiscard]] std::vector<Transition> transitions(Instant from, Instant to) const;
  /// Holds for copies of one zone.
  bool operator==(const Zone&) const = default;

 private:
  struct Rules;
  std::shared_ptr<const Rules> rules_;
};

}  // namespace querygate
