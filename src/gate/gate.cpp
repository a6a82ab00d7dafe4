#include "querygate/gate.hpp"

#include <filesystem>

#include "gate/contained.hpp"
#include "gate/live_pipeline.hpp"
#include "querygate/policy_builder.hpp"

namespace querygate {

std::string_view version() { return QUERYGATE_VERSION; }

Result<Gate> Gate::load(const std::string& policy_file, Hooks hooks, SchemaFit fit) {
  auto document = Document::read(policy_file);
  if (!document) return document.error();
  auto live = LivePipeline::open(*std::move(document), std::move(hooks), fit);
  if (!live) return live.error();
  return Gate(*std::move(live));
}

Result<Gate> Gate::open(const PolicyBuilder& policy, Hooks hooks, SchemaFit fit) {
  Document document{.root = policy.document(),
                    .directory = std::filesystem::current_path().string(),
                    .name = "The policy",
                    .callbacks = policy.callbacks()};
  if (const Status merged = contained([&] { return merge_includes(document); }); !merged) return merged.error();
  auto live = LivePipeline::open(std::move(document), std::move(hooks), fit);
  if (!live) return live.error();
  return Gate(*std::move(live));
}

Result<Answer> Gate::run(std::string_view plan_json, const Caller& caller, const RunOptions& options) const {
  return pipeline()->run(plan_from_text(plan_json), {caller, options, Offer()});
}

Result<Explanation> Gate::explain(std::string_view plan_json, const Caller& caller, const RunOptions& options) const {
  return pipeline()->explain(plan_from_text(plan_json), {caller, options, Offer()});
}

const std::string& Gate::fingerprint() const { return live_->fingerprint(); }

std::vector<Issue> Gate::degraded() const {
  const auto current = pipeline();
  std::vector<Issue> parts;
  for (const auto& [path, cause] : current->policy().closed) parts.push_back(cause);
  return parts;
}

std::shared_ptr<const Pipeline> Gate::pipeline() const { return live_->follow(); }

}  // namespace querygate
