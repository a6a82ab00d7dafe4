#include "audit_report/recurrence.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "syntax/tidy.hpp"
#include "value/json_compare.hpp"

namespace querygate::audit_report {
namespace {

Type type_of_scalar(const Json& value) {
  if (value.is_bool()) return Type::boolean;
  if (value.is_number()) return value.integer() ? Type::integer : Type::number;
  if (const auto stamp = parse_timestamp(value.text())) return stamp->has_time ? Type::datetime : Type::date;
  return Type::string;
}

void widen_type(std::optional<Type>& type, const Json& value) {
  for (const Json& item : value.items()) widen_type(type, item);
  if (!value.is_scalar()) return;
  const Type seen = type_of_scalar(value);
  if (!type || type == seen) {
    type = seen;
  } else if (is_numeric(*type) && is_numeric(seen)) {
    type = Type::number;
  } else {
    type = is_calendar(*type) && is_calendar(seen) ? Type::datetime : Type::string;
  }
}

void note_values(const Json& part, const std::string& path, std::map<std::string, ValueSeen>& values) {
  for (std::size_t i = 0; i < part.items().size(); ++i)
    note_values(part.items()[i], fmt::format("{}.{}", path, i), values);
  for (const auto& [key, member] : part.members()) {
    const std::string inner = fmt::format("{}.{}", path, key);
    if (!holds_plan_value(key)) {
      note_values(member, inner, values);
    } else if (!member.is_null()) {
      const auto [entry, fresh] = values.try_emplace(inner);
      ValueSeen& seen = entry->second;
      if (fresh) seen.first = member;
      const bool withheld = member == Json("?");
      seen.varies = seen.varies || withheld || member != seen.first;
      if (!withheld) widen_type(seen.type, member);
    }
  }
}

}  // namespace

void RecurrenceCounter::add(const Json& plan) {
  // The plans' size as JSON text. Parsed, they take some tens of times more memory.
  constexpr std::size_t most_bytes = std::size_t{1} << 20U;
  std::string shape = comparable(shape_of(plan)).dump();
  if (!by_shape_.contains(shape)) {
    if (bytes_ > most_bytes) {
      const auto ranked = commonest(by_shape_.size(), 0);
      const std::size_t median = ranked[ranked.size() / 2]->count;
      std::erase_if(by_shape_, [&](const auto& entry) { return entry.second.count <= median; });
      bytes_ = 0;
      for (const auto& entry : by_shape_) bytes_ += entry.second.plan.dump().size();
      overflowed_ = true;
    }
    bytes_ += plan.dump().size();
  }
  Recurrence& recurrence = by_shape_[std::move(shape)];
  if (recurrence.count++ == 0) recurrence.plan = plan;
  note_values(plan, "plan", recurrence.values);
}

std::vector<const Recurrence*> RecurrenceCounter::commonest(std::size_t most, std::size_t least_count) const {
  std::vector<const decltype(by_shape_)::value_type*> entries;
  for (const auto& entry : by_shape_) {
    if (entry.second.count >= least_count) entries.push_back(&entry);
  }
  std::ranges::sort(entries, [](const auto* a, const auto* b) {
    return std::tie(b->second.count, a->first) < std::tie(a->second.count, b->first);
  });
  std::vector<const Recurrence*> ranked;
  for (std::size_t i = 0; i < std::min(most, entries.size()); ++i) ranked.push_back(&entries[i]->second);
  return ranked;
}

}  // namespace querygate::audit_report
