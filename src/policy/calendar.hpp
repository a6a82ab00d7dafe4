#pragma once

#include <string>

#include "querygate/caller.hpp"
#include "value/time.hpp"

namespace querygate {

/// The policy's `calendar`. Each of its two settings is fixed, or is named by an attribute of the caller.
struct CalendarSettings {
  CalendarRules fixed;
  std::string week_attribute;
  std::string year_attribute;
  /// The policy says when its year starts, so agents are told of fiscal periods.
  bool has_fiscal_year = false;

  /// Fails with the name of an attribute that is missing, or that names no day or month.
  [[nodiscard]] Result<CalendarRules, std::string> rules_for(const Caller* caller) const;
};

/// These take an English name in any case.
std::optional<int> weekday_named(std::string_view name);
std::optional<int> month_named(std::string_view name);

}  // namespace querygate
