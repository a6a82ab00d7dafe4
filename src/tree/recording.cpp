#include "tree/recording.hpp"

namespace querygate {
namespace {

bool may_stand_for(const Ranges& later, const Ranges& first, bool is_pinned) {
  const auto fits = [&](const Value& one, const Value& other) {
    return is_pinned ? one == other : OperandSize(one) == OperandSize(other);
  };
  return std::ranges::equal(later, first, [&](const ValueRange& one, const ValueRange& other) {
    return fits(one.first, other.first) && fits(one.last, other.last);
  });
}

}  // namespace

bool Recording::finish(const Inputs& first) {
  for (std::size_t i = 0; i < literals_.size(); ++i) {
    if (!literals_[i].is_free) literals_[i].first = *first.literals[i];
  }
  return is_repeatable_;
}

bool Recording::has_pins() const {
  return !std::ranges::all_of(literals_, &Literal::is_free) ||
         std::ranges::any_of(recipes_, [](const Recipe& recipe) { return recipe.slot->is_pinned; });
}

std::optional<std::vector<Ranges>> Recording::replay(const Inputs& inputs) const {
  for (std::size_t i = 0; i < literals_.size(); ++i) {
    if (!literals_[i].is_free && literals_[i].first != *inputs.literals[i]) return std::nullopt;
  }
  if (!std::ranges::all_of(guards_, [&](const auto& holds) { return holds(inputs); })) return std::nullopt;
  std::vector<Ranges> slots;
  slots.reserve(recipes_.size());
  for (const Recipe& recipe : recipes_) {
    auto ranges = recipe.read(inputs);
    if (!ranges || !may_stand_for(*ranges, recipe.first, recipe.slot->is_pinned)) return std::nullopt;
    slots.push_back(*std::move(ranges));
  }
  return slots;
}

}  // namespace querygate
