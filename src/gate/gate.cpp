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
  return pipeline(caller)->run(plan_from_text(plan_json), {caller, options, Offer()});
}

Result<std::string> Gate::run_json(std::string_view plan_json, const Caller& caller, const RunOptions& options,
                                   RowForm form) const {
  const auto answer = pipeline(caller)->run_encoded(plan_from_text(plan_json), {caller, options, Offer()}, form);
  if (!answer) return answer.error();
  return answer->to_json();
}

Result<Exported> Gate::export_rows(std::string_view plan_json, const Caller& caller, const BatchSink& sink,
                                   const RunOptions& options) const {
  return pipeline(caller)->export_to(*batch_writer(sink), plan_from_text(plan_json), {caller, options, Offer()});
}

Result<Exported> Gate::export_file(std::string_view plan_json, const Caller& caller, const FileSink& sink,
                                   const RunOptions& options) const {
  return pipeline(caller)->export_to(*file_writer(sink), plan_from_text(plan_json), {caller, options, Offer()});
}

Result<Explanation> Gate::explain(std::string_view plan_json, const Caller& caller, const RunOptions& options) const {
  return pipeline(caller)->explain(plan_from_text(plan_json), {caller, options, Offer()});
}

const std::string& Gate::fingerprint() const { return live_->fingerprint(); }

std::vector<Issue> Gate::degraded() const {
  live_->follow();
  return live_->degraded();
}

std::shared_ptr<const Pipeline> Gate::pipeline(const Caller& caller) const {
  live_->follow();
  return live_->current(caller);
}

std::shared_ptr<const Pipeline> Gate::pipeline() const {
  live_->follow();
  return live_->current();
}

}  // namespace querygate
