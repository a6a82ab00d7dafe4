#pragma once

#include <string>
#include <vector>

#include "querygate/error.hpp"

namespace querygate::syntax {

/// Leads from a path in a plan's long form to the path of the same part as it was sent.
class PathMap {
 public:
  /// With `keeps_keys`, what lies under the part has the same path in both forms, unless it has an entry of its own.
  void add(std::string in_long_form, std::string as_sent, bool keeps_keys);
  [[nodiscard]] std::string as_sent(std::string_view path) const;
  void point_at_sent(std::vector<Issue>& issues) const;

 private:
  struct Entry {
    std::string in_long_form;
    std::string as_sent;
    bool keeps_keys;
  };
  std::vector<Entry> entries_;
};

}  // namespace querygate::syntax
