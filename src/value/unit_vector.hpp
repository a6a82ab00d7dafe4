#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "querygate/error.hpp"

namespace querygate {

/// Reads `[0.1, 0.2]`. Empty if the text is anything else.
std::vector<float> parse_vector(std::string_view text);
std::string spell_vector(const std::vector<float>& vector);

/// A search's vector scaled to length 1, against which stored vectors are measured.
class UnitVector {
 public:
  explicit UnitVector(std::vector<float> vector);

  /// The cosine distance to little-endian float32s; NaN if they are all zero or not finite. Errors are for operators.
  [[nodiscard]] Result<double, std::string> distance_to_bytes(std::string_view bytes) const;
  [[nodiscard]] Result<double, std::string> distance_to_text(std::string_view json) const;

 private:
  std::vector<float> unit_;
};

}  // namespace querygate
