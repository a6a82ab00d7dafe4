#pragma once

#include <span>

#include "policy/view.hpp"

namespace querygate::contract {

using Roots = std::span<const Resource* const>;

/// A path of relations from a root.
struct RelationPath {
  std::string text;
  const Relation* last = nullptr;
  /// Some relation on the path is to-many.
  bool many = false;
};

struct Reached {
  const Resource* resource = nullptr;
  /// One for each relation that leads here, by the shortest path to that relation. Only a root can have none.
  std::vector<RelationPath> paths;
};

/// The roots, then every resource within the view's relation depth, nearest first and each once.
/// A relation that only returns to the row it came from, as in `lines.invoice`, is left out.
std::vector<Reached> reach(const View& view, Roots roots);

struct ColumnPath {
  std::string path;
  const Column* column = nullptr;
};

struct PathList {
  std::vector<ColumnPath> paths;
  /// False when the paths through relations are too many, and only the roots' own columns are listed.
  bool complete = true;
};

/// The paths that the dictionary spells out. Incomplete where several paths lead to one resource.
PathList distinct_paths(const View& view, Roots roots);
/// Every path that the binder accepts. Incomplete where they run into hundreds.
PathList all_paths(const View& view, const Resource& root);

/// What a caller could do with some roots, over all their columns.
struct Abilities {
  /// The union of the columns' grants.
  Grants grants;
  /// The types of all the columns, and of those that can be filtered by.
  WordSet<Type> types;
  WordSet<Type> filtered_types;
  /// A root admits steps, joins, set operations and subplans.
  bool open = false;
  bool to_many = false;
  /// Some aggregate can read beyond a to-one relation.
  bool needs_per = false;
  /// The names of the roots' vector columns.
  std::vector<std::string> vectors;
  std::vector<const Capabilities*> engines;

  static Abilities of(const View& view, Roots roots);
  /// The caller may use functions or subplans, so the agent needs the language page.
  [[nodiscard]] bool full_language() const { return open || grants.computable; }
};

}  // namespace querygate::contract
