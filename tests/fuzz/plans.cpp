// A plan's text: run on SQLite with its next page, and written in one engine's SQL.
#include <map>

#include "world.hpp"

namespace querygate::fuzz {
namespace {

/// Null where the engine refuses the world's policy.
const Pipeline* writer_for(const World& world, const Engine& engine) {
  static std::map<std::pair<const World*, const Engine*>, std::unique_ptr<Pipeline>> writers;
  const auto [entry, fresh] = writers.try_emplace({&world, &engine});
  if (fresh) {
    if (auto policy = load_for(engine, world.document, world.catalog))
      entry->second = std::make_unique<Pipeline>(std::make_shared<const FittedPolicy>(*std::move(policy), Catalogs()),
                                                 Hooks(), OpenConnections());
  }
  return entry->second.get();
}

}  // namespace

void fuzz_plans(const Input& input) {
  const World& world = World::at(input.world);
  RunOptions options = run_options();
  if (input.variant >= 128) options.max_rows = 2;
  const auto answer = world.gate.run(input.text, world.caller, options);
  require_sound(answer);
  if (!answer) return;

  if (auto plan = Json::parse(input.text); plan && plan->is_object() && !answer->next_cursor.empty())
    require_sound(world.gate.run(plan->set("cursor", answer->next_cursor).dump(), world.caller, options));

  if (const Pipeline* writer = writer_for(world, engine_at(input.variant))) {
    const auto statement = writer->explain(plan_from_text(input.text), {world.caller, options, Offer()});
    if (!statement) require_sound(statement.error());
  }
}

}  // namespace querygate::fuzz
