#include "querygate/gate.hpp"

#include <filesystem>

#include "gate/pipeline.hpp"
#include "querygate/policy_builder.hpp"

namespace querygate {

std::string_view version() { return QUERYGATE_VERSION; }

Result<Gate> Gate::load(const std::string& policy_file, Hooks hooks) {
  const auto document = Document::read(policy_file);
  if (!document) return document.error();
  auto pipeline = Pipeline::open(*document, std::move(hooks));
  if (!pipeline) return pipeline.error();
  return Gate(*std::move(pipeline));
}

Result<Gate> Gate::open(const PolicyBuilder& policy, Hooks hooks) {
  const Document document{.root = policy.document(),
                          .directory = std::filesystem::current_path().string(),
                          .name = "The policy",
                          .callbacks = policy.callbacks()};
  auto pipeline = Pipeline::open(document, std::move(hooks));
  if (!pipeline) return pipeline.error();
  return Gate(*std::move(pipeline));
}

Result<Answer> Gate::run(std::string_view plan_json, const Caller& caller, const RunOptions& options) const {
  return pipeline_->run(plan_from_text(plan_json), {caller, options, Offer()});
}

Result<Explanation> Gate::explain(std::string_view plan_json, const Caller& caller, const RunOptions& options) const {
  return pipeline_->explain(plan_from_text(plan_json), {caller, options, Offer()});
}

const std::string& Gate::fingerprint() const { return pipeline_->policy().fingerprint; }

}  // namespace querygate
