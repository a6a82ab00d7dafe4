#include "tree/constant.hpp"

#include <algorithm>

namespace querygate {

OperandSize::OperandSize(const Value& value) : kind(value.index()) {
  constexpr std::size_t bytes_per_step = 64;
  if (std::holds_alternative<double>(value)) digits = 309;
  if (const auto* text = std::get_if<std::string>(&value)) text_bytes = text->size() / bytes_per_step * bytes_per_step;
  if (const auto* exact = std::get_if<Decimal>(&value)) {
    digits = std::max(digits, static_cast<int>(exact->whole_digits()));
    scale = static_cast<int>(exact->fraction_digits());
  }
}

Constant Operand::constant(std::size_t range, Value ValueRange::* end) const {
  Constant made(ranges_.at(range).*end);
  made.slot_ = slot_;
  made.range_ = range;
  made.end_ = end;
  return made;
}

}  // namespace querygate
