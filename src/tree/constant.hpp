#pragma once

#include <memory>

#include "value/operand.hpp"

namespace querygate {

using Ranges = std::vector<ValueRange>;

/// Marks values that a later request of the same shape brings anew. See `Recording`.
struct Slot {
  std::size_t place = 0;
  /// The compiler has looked at the values themselves, so its work is good only for the same ones.
  bool is_pinned = false;
};

/// All that a node tells of a value which is only compared with. It is coarse, so that many values have the same.
struct OperandSize {
  explicit OperandSize(const Value& value);
  bool operator==(const OperandSize&) const = default;

  std::size_t kind;
  int digits = 19;
  int scale = 0;
  std::size_t text_bytes = 0;
};

class Constant {
 public:
  explicit Constant(Value value) : value_(std::move(value)) {}

  /// This pins it. `Writer::with_values` reads it and does not.
  [[nodiscard]] const Value& value() const {
    if (slot_) slot_->is_pinned = true;
    return value_;
  }
  [[nodiscard]] bool is_null() const { return value_.index() == 0; }
  [[nodiscard]] bool may_vary() const { return slot_ != nullptr; }
  [[nodiscard]] OperandSize size() const { return OperandSize(value_); }
  bool operator==(const Constant& other) const {
    return (slot_ && slot_ == other.slot_ && range_ == other.range_ && end_ == other.end_) || value() == other.value();
  }

 private:
  friend class Operand;
  friend class StatementRecording;
  Value value_;
  std::shared_ptr<Slot> slot_;
  std::size_t range_ = 0;
  Value ValueRange::* end_ = nullptr;
};

/// The checked values of one test.
class Operand {
 public:
  // NOLINTNEXTLINE(google-explicit-constructor)
  Operand(Ranges ranges, std::shared_ptr<Slot> slot = nullptr) : ranges_(std::move(ranges)), slot_(std::move(slot)) {}

  /// This pins them.
  [[nodiscard]] const Ranges& ranges() const {
    if (slot_) slot_->is_pinned = true;
    return ranges_;
  }
  [[nodiscard]] std::size_t size() const { return ranges_.size(); }
  [[nodiscard]] Constant constant(std::size_t range, Value ValueRange::* end) const;

 private:
  Ranges ranges_;
  std::shared_ptr<Slot> slot_;
};

}  // namespace querygate
