#pragma once

#include <functional>
#include <span>

#include <algorithm>
#include "querygate/caller.hpp"
#include "tree/constant.hpp"

// Two requests of one shape differ in their inputs. The compiler reads those only through a `Recorder`, which notes how
// to read them again and what must come out the same. See "Prepared plans" in docs/internals.md.
namespace querygate {

/// Where a cursor resumes.
struct Page {
  std::int64_t position = 0;
  /// The sort keys of the last row delivered, if the cursor holds them.
  Json::Array keys;
  /// The first page's clock. It serves the plan's windows, never a scope's.
  std::optional<Instant> clock;
};

struct Inputs {
  const Caller* caller = nullptr;
  Instant now;
  const Page* page = nullptr;
  /// The values that the plan's shape leaves out, in order.
  std::span<const Json* const> literals;

  [[nodiscard]] Instant window_clock() const { return page ? page->clock.value_or(now) : now; }
};

/// What one compilation took from its inputs.
class Recording {
 public:
  explicit Recording(const Inputs& first) : literals_(first.literals.size()) {}

  /// Ends the recording. False if no other request may use it.
  bool finish(const Inputs& first);
  /// Some values must be the very same.
  [[nodiscard]] bool has_pins() const;
  /// The values of each slot for another request. Empty if that one would be compiled in another way, or refused.
  [[nodiscard]] std::optional<std::vector<Ranges>> replay(const Inputs& inputs) const;

 private:
  friend class Recorder;
  struct Recipe {
    std::function<Result<Ranges, Issue>(const Inputs&)> read;
    Ranges first;
    std::shared_ptr<Slot> slot;
  };
  struct Literal {
    /// Nothing but recipes has read it.
    bool is_free = false;
    Json first;
  };

  std::vector<Recipe> recipes_;
  std::vector<std::function<bool(const Inputs&)>> guards_;
  std::vector<Literal> literals_;
  bool is_repeatable_ = true;
};

/// The functions that it is given are kept, so they may refer only to the policy.
class Recorder {
 public:
  Recorder() = default;
  /// Without a recording, it only reads.
  explicit Recorder(const Inputs& inputs, Recording* recording = nullptr) : inputs_(inputs), recording_(recording) {}

  [[nodiscard]] bool has_caller() const { return inputs_.caller != nullptr; }
  [[nodiscard]] bool has_page() const { return inputs_.page != nullptr; }

  /// `ask(inputs)`, which must give the same for every request that uses the recording.
  template <typename Ask>
  auto decide(const Ask& ask) const {
    auto outcome = ask(inputs_);
    if (recording_) recording_->guards_.emplace_back([=](const Inputs& later) { return ask(later) == outcome; });
    return outcome;
  }

  /// `recipe(inputs)`, whose values may vary.
  template <typename Read>
  Result<Operand, Issue> read(Read recipe) const {
    Result<Ranges, Issue> ranges = recipe(inputs_);
    if (!ranges && recording_) recording_->guards_.emplace_back([=](const Inputs& later) { return !recipe(later); });
    if (!ranges) return std::move(ranges.error());
    if (!recording_) return Operand(*std::move(ranges));
    auto slot = std::make_shared<Slot>(Slot{recording_->recipes_.size()});
    recording_->recipes_.push_back({std::move(recipe), *ranges, slot});
    return Operand(*std::move(ranges), std::move(slot));
  }

  /// `recipe(literal, inputs)`. A literal of the plan is pinned, unless this is its `only_use`.
  template <typename Read>
  Result<Operand, Issue> read(const Json& literal, bool only_use, Read recipe) const {
    if (!recording_) return read([&](const Inputs& inputs) { return recipe(literal, inputs); });
    const auto place =
        static_cast<std::size_t>(std::ranges::find(inputs_.literals, &literal) - inputs_.literals.begin());
    if (place == inputs_.literals.size()) return read([=](const Inputs& inputs) { return recipe(literal, inputs); });
    recording_->literals_[place].is_free = only_use;
    return read([=](const Inputs& inputs) { return recipe(*inputs.literals[place], inputs); });
  }

  /// For a use that cannot be repeated. The recording then serves no other request.
  [[nodiscard]] const Inputs& expose() const {
    if (recording_) recording_->is_repeatable_ = false;
    return inputs_;
  }

 private:
  Inputs inputs_;
  Recording* recording_ = nullptr;
};

}  // namespace querygate
