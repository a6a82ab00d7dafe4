#pragma once

#include <set>
#include <string>
#include <string_view>

// What a name suggests, and how to make one that a policy accepts.
namespace querygate::draft {

/// `TenantID` and `Tenant Id` become `tenant_id`.
std::string snake_case(std::string_view name);
/// Whether digits in a column of this name would be a label, such as a postcode, and not a quantity.
bool looks_like_label(std::string_view column);
bool looks_like_id(std::string_view column);
/// `people` for `person`, and `line_items` for `line_item`.
std::string plural_of(const std::string& noun);
bool looks_like_tenant(std::string_view column);

/// Keeps letters, digits, `_` and `-`, with one `_` for each run of anything else between them.
std::string plain_name(std::string_view name, std::string_view fallback);

/// Hands out names that differ by more than case.
class NameRegister {
 public:
  void reserve(std::string_view name);
  [[nodiscard]] bool is_free(std::string_view name) const;
  /// The name itself, or the first free of `name_2`, `name_3` and so on.
  std::string claim(const std::string& name);

 private:
  std::set<std::string> taken_;
};

}  // namespace querygate::draft
