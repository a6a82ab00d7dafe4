#include "sql/statement_recording.hpp"

namespace querygate {

void StatementRecording::keep(Part part) {
  const auto may_vary = [](const Expr& constant) { return constant->as<Constant>()->may_vary(); };
  if (std::ranges::any_of(part.constants, may_vary)) parts_.push_back(std::move(part));
}

void StatementRecording::finish(const Parameters& parameters, std::vector<std::size_t> order) {
  parameters_ = parameters.values();
  order_ = std::move(order);
  for (const Part& part : parts_) {
    for (std::size_t i = part.first; i < part.end; ++i) parameters_[i] = {};
  }
}

std::optional<std::vector<Binding>> StatementRecording::replay(Dialect& dialect, std::span<const Ranges> slots) const {
  Parameters& made = dialect.parameters;
  made.reserve(parameters_.size());
  const auto add_fixed = [&](std::size_t end) {
    made.append(std::span(parameters_).first(end).subspan(made.values().size()));
  };
  std::vector<const Value*> values;
  for (const Part& part : parts_) {
    add_fixed(part.first);
    values.clear();
    for (const Expr& each : part.constants) {
      const Constant& constant = *each->as<Constant>();
      values.push_back(constant.slot_ ? &(slots[constant.slot_->place][constant.range_].*constant.end_)
                                      : &constant.value_);
    }
    const bool is_same_text = part.spell(dialect, values) == part.text;
    if (!is_same_text || made.values().size() != part.end) return std::nullopt;
  }
  add_fixed(parameters_.size());
  std::vector<Binding> bindings;
  bindings.reserve(order_.size());
  for (const std::size_t parameter : order_) bindings.push_back(made.values()[parameter]);
  return bindings;
}

}  // namespace querygate
