#pragma once

#include <functional>

#include <algorithm>
#include "sql/dialect.hpp"

namespace querygate {

using Values = std::span<const Value* const>;

/// The parts of a statement that were written from values which may vary. For other values each part is written again,
/// and the statement serves only if every part comes out as the same text.
class StatementRecording {
 public:
  /// `spell(dialect, values)` gives SQL for the constants. It is kept if there is a recording, so apart from its
  /// arguments it may use only its own copies and the policy.
  template <typename Spell>
  static Sql write(StatementRecording* recording, Dialect& dialect, std::span<const Expr> constants, Spell spell) {
    const auto value_in = [](const Expr& constant) { return &constant->as<Constant>()->value_; };
    const Value* only = value_in(constants[0]);
    std::vector<const Value*> several(constants.size() > 1 ? constants.size() : 0);
    if (!several.empty()) std::ranges::transform(constants, several.begin(), value_in);
    const std::size_t first = dialect.parameters.values().size();
    Sql text = spell(dialect, several.empty() ? Values(&only, 1) : Values(several));
    if (recording)
      recording->keep(
          {{constants.begin(), constants.end()}, std::move(spell), text, first, dialect.parameters.values().size()});
    return text;
  }

  /// Ends the recording. `order` has the parameter of each of the statement's bindings.
  void finish(const Parameters& parameters, std::vector<std::size_t> order);
  /// The bindings for the values of `Recording::replay`. Empty if those need another statement. The dialect is new.
  [[nodiscard]] std::optional<std::vector<Binding>> replay(Dialect& dialect, std::span<const Ranges> slots) const;

 private:
  struct Part {
    Exprs constants;
    std::function<Sql(Dialect&, Values)> spell;
    Sql text;
    /// The parameters that it added.
    std::size_t first;
    std::size_t end;
  };
  void keep(Part part);

  std::vector<Part> parts_;
  /// Those of the parts are blank.
  std::vector<Binding> parameters_;
  std::vector<std::size_t> order_;
};

}  // namespace querygate
