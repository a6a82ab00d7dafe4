#pragma once

#include <map>

#include "policy/policy.hpp"

namespace querygate::audit_report {

/// The names and values that agents asked for and did not find, in bounded memory.
class Misses {
 public:
  void add(const Json& record);
  [[nodiscard]] bool empty() const { return by_words_.empty(); }
  /// Entries for the policy's glossary, the most asked for first. With a policy, what it now explains is left out.
  [[nodiscard]] std::string to_text(std::size_t top, const Policy* policy) const;

 private:
  struct Miss {
    std::string word;
    /// Where it was sought: nothing for a resource, only the resource for a column, and both for a value.
    std::string resource;
    std::string column;
    std::string suggested;
    std::size_t count = 0;
  };
  void count(const Miss& miss);
  void add_refused(const Json& plan, const Json& issue);

  std::map<std::string, Miss> by_words_;
};

}  // namespace querygate::audit_report
