// A cursor's text as it is sent, or the content of a cursor behind a valid tag. Anyone can tag an unsealed one.
#include <algorithm>

#include "gate/cursor.hpp"
#include "value/digest.hpp"
#include "world.hpp"

namespace querygate::fuzz {
namespace {

/// Their keys are in order, as a cursor's tag has them.
const Json& paged_plan(std::size_t number) {
  static const Json plans = *Json::parse(R"([
    {"limit": 1, "resource": "invoices", "select": [{"column": "id"}]},
    {"limit": 1, "resource": "invoices", "select": [{"column": "id"}],
     "sort": [{"column": "total", "direction": "desc"}, {"column": "paid_at"}, {"column": "note"}, {"column": "status"}]},
    {"filters": {"column": "paid_at", "operator": "within", "value": "last_3_years"}, "limit": 1,
     "resource": "invoices", "select": [{"column": "id"}], "sort": [{"column": "issued_on"}]},
    {"group_by": [{"column": "status"}], "limit": 1, "resource": "invoices", "select": [{"function": "count"}]}])");
  return plans.items()[number % plans.items().size()];
}

/// The tag depends on the content, so a fuzzer could never find it.
std::string tagged(std::string_view content, const CursorOwner& owner) {
  if (!owner.secret.empty()) {
    const auto json = Json::parse(content);
    if (!json || json->items().size() < 2) return {};
    const Json::Array& items = json->items();
    // A sealed position and clock are the gate's own. The keys come from rows, and may be anything.
    return write_cursor({items[0].integer().value_or(0) % 1'000'000, {items.begin() + 2, items.end()}}, owner);
  }
  const std::string digest = sha256(owner.plan.dump() + owner.caller.attributes().dump());
  std::string text = base64(sha256(digest + std::string(content)).substr(0, 6).append(content));
  std::erase(text, '=');
  std::ranges::replace(text, '+', '-');
  std::ranges::replace(text, '/', '_');
  return text;
}

}  // namespace

void fuzz_cursors(const Input& input) {
  // The first two worlds are the shop, without and with a secret.
  const World& world = World::at(input.world % 2);
  const Caller caller = Caller("ann").set("tenant_id", 1);
  Json plan = paged_plan(input.variant / 2);
  const CursorOwner owner{plan, caller, world.gate.pipeline()->policy().cursor_secret};
  require(tagged("[1,null]", owner) == write_cursor({.position = 1}, owner), "this target tags as the gate does");

  const std::string cursor = input.variant % 2 == 0 ? tagged(input.text, owner) : std::string(input.text);
  if (const auto page = read_cursor(cursor, owner, Instant())) {
    require(page->position >= 0, "a page starts at a row");
    require(!read_cursor(cursor, {plan, Caller(caller).set("tenant_id", 2), owner.secret}, Instant()),
            "a cursor serves one caller");
  }
  require_sound(world.gate.run(plan.set("cursor", cursor).dump(), caller, run_options()));
}

}  // namespace querygate::fuzz
