#pragma once

#include <atomic>
#include <functional>
#include <mutex>

#include "policy/policy.hpp"
#include "value/lru.hpp"

namespace querygate {

/// The policy as one caller sees it. What is hidden is not in it, so a stage that reads names only from the view
/// cannot tell hidden from absent. It holds no attribute values, and callers who see the same things share one.
/// Thread-safe. Its lists are made on first use, so a new view costs little even in a large policy.
class View {
 public:
  /// `outcomes` has a '1' for each of the policy's visibility rules that holds.
  View(const Policy& policy, std::string outcomes);
  /// Every rule holds, except those that are `failing`. So it sees everything, and of each column the first variant.
  /// For checks at load time.
  static View complete(const Policy& policy, const Visibility& failing = {});

  [[nodiscard]] const std::string& key() const { return outcomes_; }
  /// With all that is hidden. For binding a plan in this view, and for what `can_use` and `sees` then filter.
  [[nodiscard]] const Policy& policy() const { return *policy_; }
  [[nodiscard]] const Limits& limits() const { return policy_->limits; }
  [[nodiscard]] bool has_fiscal_year() const { return policy_->calendar.has_fiscal_year; }
  /// Null unless this caller may export.
  [[nodiscard]] const ExportSettings* exports() const {
    return policy_->exports && sees(policy_->exports->visibility) ? &*policy_->exports : nullptr;
  }
  [[nodiscard]] const Capabilities& engine_of(const Resource& resource) const { return policy_->engine_of(resource); }

  [[nodiscard]] const std::vector<const Resource*>& roots() const;
  [[nodiscard]] const Resource* root(std::string_view name) const;
  [[nodiscard]] const std::vector<const Column*>& columns(const Resource& of) const;
  [[nodiscard]] const std::vector<const Relation*>& relations(const Resource& of) const;
  [[nodiscard]] const Column* column(const Resource& of, std::string_view name) const;
  [[nodiscard]] const Relation* relation(const Resource& of, std::string_view name) const;
  /// The caller's variant of one of a resource's `columns`, or the column if it has none. Null if it is hidden.
  [[nodiscard]] const Column* form_of(const Column& column) const;
  /// The field has a mask or `filter_values`, and the caller is not among those who are free of them.
  [[nodiscard]] bool conceals(const Resource& of, const Field* field) const;
  [[nodiscard]] const std::vector<const NamedTool*>& tools() const { return tools_; }
  /// Whether the plan of one of `tools()` binds in this view. `binds` finds that out, and its answer is remembered.
  [[nodiscard]] bool can_use(const NamedTool& tool, const std::function<bool()>& binds) const;
  /// Whether the caller sees all that it refers to. `binds` says whether its plan binds in this view.
  [[nodiscard]] bool can_use(const Knowledge& item, const std::function<bool()>& binds) const;
  [[nodiscard]] bool sees(const Visibility& visibility) const;
  [[nodiscard]] bool sees(const Named& named) const;
  /// The synonyms that this caller may read. Those of values need a column whose values it may see.
  [[nodiscard]] std::vector<const Synonym*> synonyms(const Resource& resource) const;
  [[nodiscard]] std::vector<const Synonym*> synonyms(const Column& column) const;

 private:
  enum class Usable : std::uint8_t { unknown, yes, no };
  struct Entry {
    std::vector<const Column*> columns;
    std::vector<const Relation*> relations;
  };
  [[nodiscard]] const Entry& entry(const Resource& of) const;

  const Policy* policy_;
  std::string outcomes_;
  bool complete_;
  mutable std::once_flag roots_listed_;
  mutable std::vector<const Resource*> roots_;
  /// By a resource's index. They point into `made_`, which `making_` guards.
  mutable std::vector<std::atomic<const Entry*>> entries_;
  mutable std::deque<Entry> made_;
  mutable std::mutex making_;
  std::vector<const NamedTool*> tools_;
  /// By a tool's place in the policy, and then by that of a piece of knowledge.
  mutable std::vector<std::atomic<Usable>> usable_;
};

/// The root resources that one tool or route offers. Absent means all of the view's.
using Offer = std::optional<std::vector<std::string>>;
const Resource* find_offered(const View& view, const Offer& offer, std::string_view name);
/// Also by a name in another letter case, if only one resource fits it.
const Resource* find_offered_in_any_case(const View& view, const Offer& offer, std::string_view name);
std::vector<const Resource*> offered(const View& view, const Offer& offer);
/// The offered resource that has this synonym, or else the one with the nearest name. Empty if there is none.
std::string suggest_resource(const View& view, const Offer& offer, std::string_view name);

/// Thread-safe. The rules, callbacks included, are decided afresh for every request.
class ViewCache {
 public:
  explicit ViewCache(const Policy& policy) : policy_(&policy) {}
  [[nodiscard]] std::shared_ptr<const View> of(const Caller& caller) const;

 private:
  const Policy* policy_;
  mutable std::mutex mutex_;
  mutable Lru<std::shared_ptr<const View>> views_{64};
};

}  // namespace querygate
