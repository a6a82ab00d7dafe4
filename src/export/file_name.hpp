#pragma once

#include <algorithm>

#include "export/writer.hpp"
#include "value/text.hpp"
#include "value/time.hpp"

namespace querygate {

/// Such as `orders-2026-08-06`. A step's name is the agent's own text, so only plain characters are kept.
inline std::string export_name(std::string resource) {
  std::erase_if(resource, [](char c) { return !is_letter(c) && !is_digit(c) && c != '_'; });
  const auto today = std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now());
  return (resource.empty() ? "export" : resource.substr(0, 60)) + '-' + spell(Date{today.time_since_epoch().count()});
}

}  // namespace querygate
