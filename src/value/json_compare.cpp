#include "value/json_compare.hpp"

#include <algorithm>

#include "value/number.hpp"

namespace querygate {

Json comparable(const Json& value) {
  if (value.is_number()) {
    const auto exact = Decimal::parse(value.text());
    return exact ? Json::number(exact->digits) : value;
  }
  if (value.is_array()) {
    Json items = Json::array();
    for (const Json& item : value.items()) items.push(comparable(item));
    return items;
  }
  if (!value.is_object()) return value;
  Json::Object members;
  for (const auto& [key, member] : value.members()) members.push_back({key, comparable(member)});
  std::ranges::stable_sort(members, {}, &Json::Member::key);
  return members;
}

}  // namespace querygate
