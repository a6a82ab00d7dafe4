#include "gate/cursor.hpp"

#include <algorithm>

#include "gate/seal.hpp"
#include "value/digest.hpp"

// A cursor is `[position, clock, keys…]` as JSON, under a seal. It holds keys only if there is a secret.
namespace querygate {
namespace {

Json canonical(const Json& json) {
  Json out = json.is_object() || json.is_array() ? Json() : json;
  for (const Json& item : json.items()) out.push(canonical(item));
  for (const auto& [key, value] : json.members()) {
    if (!value.is_null()) out.edit_members().push_back({key, canonical(value)});
  }
  if (out.is_object()) std::ranges::sort(out.edit_members(), {}, &Json::Member::key);
  return out;
}

std::string digest_of(const CursorOwner& owner) {
  Json plan = canonical(owner.plan);
  plan.erase("cursor");
  return sha256(plan.dump() + canonical(owner.caller.attributes()).dump());
}

Seal seal_of(const CursorOwner& owner) { return {"cursor", owner.secret, digest_of(owner)}; }

}  // namespace

std::string write_cursor(const Page& page, const CursorOwner& owner) {
  Json content = Json::array({page.position, page.clock ? Json(page.clock->micros) : Json()});
  if (!owner.secret.empty()) std::ranges::copy(page.keys, std::back_inserter(content.edit_items()));
  return seal_of(owner).close(content.dump());
}

std::optional<Page> read_cursor(std::string_view cursor, const CursorOwner& owner, Instant now) {
  const bool sealed = !owner.secret.empty();
  const auto content = Json::parse(seal_of(owner).open(cursor).value_or(""));
  if (!content || content->items().size() < 2 || content->items()[0].integer() < 0) return std::nullopt;
  const Json::Array& items = content->items();
  Page page{.position = *items[0].integer()};
  if (sealed) page.keys.assign(items.begin() + 2, items.end());
  if (const auto micros = items[1].integer()) page.clock = Instant{*micros};
  // Anyone can make an unsealed cursor, so its clock may be no later than another instance's could be.
  const bool plausible =
      sealed || !page.clock || (page.clock->micros >= 0 && page.clock->micros <= now.micros + (60 * micros_per_second));
  return plausible ? std::optional(std::move(page)) : std::nullopt;
}

}  // namespace querygate
