#include "contract/reach.hpp"

#include <algorithm>
#include <unordered_map>

namespace querygate::contract {
namespace {

constexpr std::size_t max_distinct_paths = 200;
constexpr std::size_t max_all_paths = 500;

bool only_returns(const Relation* came_by, const Relation& next) {
  return came_by && came_by->many && !came_by->link && !next.many && !next.link && &next.target() == came_by->source &&
         sources_of(next.last) == targets_of(came_by->last) && targets_of(next.last) == sources_of(came_by->last);
}

void add_columns(const View& view, const Resource& resource, const std::string& prefix,
                 std::vector<ColumnPath>& paths) {
  for (const Column* column : view.columns(resource)) {
    if (column->type != Type::vector) paths.push_back({prefix + column->name, column});
  }
}

PathList own_paths(const View& view, Roots roots) {
  PathList list{.complete = false};
  for (const Resource* root : roots) add_columns(view, *root, "", list.paths);
  return list;
}

template <typename T>
void add_once(std::vector<T>& list, const T& item) {
  if (std::ranges::count(list, item) == 0) list.push_back(item);
}

}  // namespace

std::vector<Reached> reach(const View& view, Roots roots) {
  struct Pending {
    const Resource* resource;
    RelationPath path;
    std::int64_t depth;
  };
  std::vector<Reached> reached;
  std::unordered_map<const Resource*, std::size_t> places;
  std::unordered_map<const Resource*, bool> followed;
  std::deque<Pending> pending;
  const auto entry = [&](const Resource* resource) -> Reached& {
    const auto [place, fresh] = places.emplace(resource, reached.size());
    return fresh ? reached.emplace_back(Reached{resource}) : reached[place->second];
  };
  for (const Resource* root : roots) {
    entry(root);
    pending.push_back({root, {}, 0});
  }
  for (; !pending.empty(); pending.pop_front()) {
    const auto& [resource, from, depth] = pending.front();
    if (depth >= view.limits().relation_depth || std::exchange(followed[resource], true)) continue;
    for (const Relation* relation : view.relations(*resource)) {
      if (only_returns(from.last, *relation)) continue;
      const RelationPath path{(depth == 0 ? "" : from.text + '.') + relation->name, relation,
                              from.many || relation->many};
      entry(&relation->target()).paths.push_back(path);
      pending.push_back({&relation->target(), path, depth + 1});
      if (relation->link && !view.columns(*relation->link->target).empty()) {
        entry(relation->link->target).paths.push_back({path.text + ".pivot", nullptr, path.many});
      }
    }
  }
  return reached;
}

PathList distinct_paths(const View& view, Roots roots) {
  PathList list;
  for (const Resource* root : roots) {
    for (const auto& [resource, paths] : reach(view, {&root, 1})) {
      if (paths.size() > (resource == root ? 0 : 1)) return own_paths(view, roots);
      add_columns(view, *resource, paths.empty() ? "" : paths[0].text + '.', list.paths);
    }
    if (list.paths.size() > max_distinct_paths) return own_paths(view, roots);
  }
  return list;
}

PathList all_paths(const View& view, const Resource& root) {
  struct Prefix {
    std::string text;
    const Resource* resource;
    std::int64_t hops_left;
  };
  PathList list;
  std::deque<Prefix> pending{{"", &root, view.limits().relation_depth}};
  for (std::size_t seen = 0; !pending.empty(); ++seen, pending.pop_front()) {
    const auto& [text, resource, hops_left] = pending.front();
    add_columns(view, *resource, text, list.paths);
    if (seen > 0 && std::max(seen, list.paths.size()) > max_all_paths) return own_paths(view, std::array{&root});
    if (hops_left == 0) continue;
    for (const Relation* relation : view.relations(*resource)) {
      pending.push_back({text + relation->name + '.', &relation->target(), hops_left - 1});
      if (relation->link) pending.push_back({text + relation->name + ".pivot.", relation->link->target, 0});
    }
  }
  return list;
}

Abilities Abilities::of(const View& view, Roots roots) {
  Abilities can;
  for (const Resource* root : roots) {
    can.open = can.open || root->open;
    add_once(can.engines, &view.engine_of(*root));
    for (const Column* column : view.columns(*root)) {
      if (column->type == Type::vector) add_once(can.vectors, column->name);
    }
  }
  Grants& all = can.grants;
  for (const auto& [resource, paths] : reach(view, roots)) {
    const bool by_to_one =
        std::ranges::any_of(paths, [](const RelationPath& path) { return path.last && !path.last->many; });
    can.to_many = can.to_many || std::ranges::any_of(paths, &RelationPath::many);
    for (const Column* column : view.columns(*resource)) {
      if (column->is_measure) continue;
      const Grants& own = column->grants;
      all.sortable = all.sortable || own.sortable;
      all.groupable = all.groupable || own.groupable;
      all.computable = all.computable || own.computable;
      all.any_key = all.any_key || own.any_key;
      all.operators = all.operators | own.operators;
      all.aggregates = all.aggregates | own.aggregates;
      all.buckets = all.buckets | own.buckets;
      constexpr WordSet changed_by_repeats{Aggregate::sum, Aggregate::avg, Aggregate::count};
      can.needs_per =
          can.needs_per || (by_to_one && (own.computable || !(own.aggregates & changed_by_repeats).empty()));
      can.types.add(column->type);
      if (!own.operators.empty()) can.filtered_types.add(column->type);
    }
  }
  if (!view.has_fiscal_year()) all.buckets = all.buckets - fiscal_buckets;
  return can;
}

}  // namespace querygate::contract
