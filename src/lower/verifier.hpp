#pragma once

#include <map>

#include "lower/pass.hpp"

namespace querygate::lowering {

/// Checks that a pass has left every table with the scope that the binder gave it, and that every column is still read
/// from such a table. Builds with QUERYGATE_VERIFY run it after each pass.
class Verifier {
 public:
  explicit Verifier(Work& bound);
  /// Throws `std::logic_error`, which fails the request.
  void check(const PlanTree& plan, std::string_view pass) const;

 private:
  /// `around` has the tables of the selects around it.
  [[nodiscard]] bool is_sound(const Select& select, std::set<int> around) const;
  [[nodiscard]] bool is_sound(const Expr& expr, const std::set<int>& around) const;

  std::map<int, ScopedResource> scoped_;
};

}  // namespace querygate::lowering
