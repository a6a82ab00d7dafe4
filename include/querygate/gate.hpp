#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "querygate/answer.hpp"
#include "querygate/caller.hpp"
#include "querygate/events.hpp"
#include "querygate/export.hpp"

namespace querygate {

class PolicyBuilder;
class Pipeline;
class LivePipeline;
class Span;
class LinkMaker;

[[nodiscard]] std::string_view version();

struct RunOptions {
  /// These replace the policy's `timeout_ms` and `max_rows` for one run. An export's `max_rows` can only be lowered.
  std::optional<std::chrono::milliseconds> timeout;
  std::optional<std::size_t> max_rows;
  /// Another of the policy's sources with the same engine and schema, such as a replica.
  std::string source;
  /// The clock for time windows.
  std::optional<std::chrono::system_clock::time_point> now;
  /// Carried into events. A request id is made up when none is given.
  std::string prompt;
  std::string request_id;
  std::string traceparent;
  /// Requesting a stop ends the statement in the database.
  std::stop_token stop;
  /// For querygate's own adapters: the span that they have started for the request.
  const Span* span = nullptr;
  /// For querygate's own server: makes the links of the export tool.
  const LinkMaker* links = nullptr;
  /// For querygate's own MCP server: a tool's rows will also be shown to a person.
  bool is_shown = false;
};

/// What one caller's agent is told about one resource. The same view always gives the same bytes.
struct Contract {
  std::string dictionary;
  /// A standalone JSON Schema (2020-12) for the resource's plans.
  Json schema;
  /// SHA-256 of the dictionary, in hex.
  std::string fingerprint;
};

struct ResourceSummary {
  std::string name;
  std::string description;
};

/// How much of a policy must fit its database for it to load.
enum class SchemaFit : std::uint8_t {
  whole,
  /// What does not fit is closed, as in a running gate whose schema has changed. Any other mistake still fails.
  partial,
};

/// A loaded policy with its connections. Copies share them, and every method is safe to call from any thread.
/// It follows changes of the schema: what no longer fits is closed until it fits again.
class Gate {
 public:
  /// Reads the policy and checks it against the catalog of each source. Every mistake is reported at once.
  static Result<Gate> load(const std::string& policy_file, Hooks hooks = {}, SchemaFit fit = SchemaFit::whole);
  static Result<Gate> open(const PolicyBuilder& policy, Hooks hooks = {}, SchemaFit fit = SchemaFit::whole);

  /// Checks the plan, runs it with the caller's scopes, and audits the outcome.
  [[nodiscard]] Result<Answer> run(std::string_view plan_json, const Caller& caller,
                                   const RunOptions& options = {}) const;
  /// What `run(...)->to_json(form)` gives. It is quicker, since it writes the rows straight from the driver's bytes.
  [[nodiscard]] Result<std::string> run_json(std::string_view plan_json, const Caller& caller,
                                             const RunOptions& options = {}, RowForm form = RowForm::objects) const;
  /// Streams the plan's whole result from one statement, within the policy's `exports`. A result that passes one of
  /// their limits is an error, and so is any other end before the last row.
  [[nodiscard]] Result<Exported> export_rows(std::string_view plan_json, const Caller& caller, const BatchSink& sink,
                                             const RunOptions& options = {}) const;
  [[nodiscard]] Result<Exported> export_file(std::string_view plan_json, const Caller& caller, const FileSink& sink,
                                             const RunOptions& options = {}) const;
  /// Checks the plan and gives its statement, without running or auditing anything.
  [[nodiscard]] Result<Explanation> explain(std::string_view plan_json, const Caller& caller,
                                            const RunOptions& options = {}) const;

  /// The root resources that this caller can see, in the policy's order.
  [[nodiscard]] Result<std::vector<ResourceSummary>> resources(const Caller& caller) const;
  [[nodiscard]] Result<Contract> contract(std::string_view resource, const Caller& caller) const;

  /// SHA-256 of the policy's content, in hex. Layout and comments do not change it.
  [[nodiscard]] const std::string& fingerprint() const;

  /// For the operator: each part of the policy that is closed, by its path in the policy, with the cause. Where each
  /// tenant has its own tables, the cause names the tenant.
  [[nodiscard]] std::vector<Issue> degraded() const;

  /// For querygate's own adapters; these are not public types. A change of the schema replaces the pipeline, so
  /// whoever uses its policy or a view must keep the pointer.
  [[nodiscard]] std::shared_ptr<const Pipeline> pipeline(const Caller& caller) const;
  /// The same for the policy and its settings. Where each tenant has its own tables, it serves no caller.
  [[nodiscard]] std::shared_ptr<const Pipeline> pipeline() const;
  [[nodiscard]] const LivePipeline& live() const { return *live_; }

 private:
  explicit Gate(std::shared_ptr<LivePipeline> live) : live_(std::move(live)) {}
  std::shared_ptr<LivePipeline> live_;
};

}  // namespace querygate
