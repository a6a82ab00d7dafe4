// A policy's text: loaded against a catalog and, if it is sound, described and compiled for.
#include "contract/dictionary.hpp"
#include "contract/standalone_schema.hpp"
#include "gate/compile.hpp"
#include "policy/yaml.hpp"
#include "world.hpp"

namespace querygate::fuzz {
namespace {

/// One resource only, since all of them would take most of the time.
void describe_and_compile(const Policy& policy, const Caller& caller, std::size_t number) {
  const auto view = ViewCache(policy).of(caller);
  if (view->roots().empty()) return;
  const Resource& root = *view->roots()[number % view->roots().size()];
  require(!contract::dictionary(*view, root).empty(), "a resource has a dictionary");
  require(contract::standalone_schema(*view, root).is_object(), "a resource has a schema");
  for (const Column* column : view->columns(root)) {
    const Json plan =
        Json::object({{"resource", root.name}, {"select", Json::array({Json::object({{"column", column->name}})})}});
    if (const auto compiled = compile(plan, {policy, *view, Offer(), Recorder({&caller})}, nullptr, false); !compiled)
      require_sound(compiled.error());
  }
}

}  // namespace

void fuzz_policies(const Input& input) {
  auto root = parse_yaml(std::string(input.text));
  if (!root) {
    require(root.error().position.line > 0, "a mistake in YAML has a place", root.error().message);
    return;
  }
  // It would read whichever files the input names.
  if (root->find("include")) return;
  const World& world = World::at(input.world);
  const auto policy = load_for(engine_at(input.variant), {.root = *std::move(root), .name = "fuzz"}, world.catalog);
  if (policy) {
    describe_and_compile(**policy, world.caller, input.variant / 5);
    return;
  }
  require(policy.error().failure == Failure::invalid_policy && !policy.error().issues.empty(),
          "a refused policy lists its errors", policy.error().describe());
}

}  // namespace querygate::fuzz
