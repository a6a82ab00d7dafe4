#pragma once

#include <istream>

#include "audit_report/misses.hpp"
#include "audit_report/recurrence.hpp"

namespace querygate::audit_report {

/// What an audit file says, in memory that does not grow with the file.
class Summary {
 public:
  /// `top` bounds the lists of slow and of recurring plans.
  explicit Summary(std::size_t top) : top_(top) {}

  /// A line that is not a record, such as one that a crash cut short, is counted and skipped.
  void read(std::istream& lines);
  [[nodiscard]] std::size_t records() const { return records_; }
  [[nodiscard]] std::size_t unreadable() const { return unreadable_; }
  [[nodiscard]] bool has_recurrences() const;
  [[nodiscard]] bool has_misses() const { return !misses_.empty(); }
  /// With a policy, the suggested tools get parameter types that fit it and names that it does not use yet.
  [[nodiscard]] std::string to_text(const Policy* policy) const;

 private:
  struct Tally {
    std::size_t count = 0;
    std::string example;
  };
  using Tallies = std::map<std::string, Tally>;
  struct Slow {
    double milliseconds = 0;
    std::string line;
  };

  [[nodiscard]] bool add(const Json& record);
  void add_if_slow(const Json& record);
  static void add_codes(Tallies& tallies, const Json& error);
  static std::string tallies_to_text(std::string_view heading, const Tallies& tallies);
  [[nodiscard]] std::string recurrences_to_text(const Policy* policy) const;

  std::size_t top_;
  std::size_t records_ = 0;
  std::size_t unreadable_ = 0;
  std::size_t first_unreadable_ = 0;
  std::map<std::string, std::size_t> stages_;
  std::string first_time_;
  std::string last_time_;
  Tallies rejections_;
  Tallies failures_;
  /// The slowest first.
  std::vector<Slow> slowest_;
  RecurrenceCounter recurrences_;
  Misses misses_;
};

}  // namespace querygate::audit_report
