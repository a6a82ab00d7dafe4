#pragma once

#include <atomic>

#include "bind/bind.hpp"
#include "export/writer.hpp"
#include "gate/encoded_answer.hpp"
#include "gate/fitted_policy.hpp"
#include "gate/tenant.hpp"
#include "querygate/gate.hpp"
#include "trace/span.hpp"

namespace querygate {

struct Runtime;

struct Request {
  const Caller& caller;
  const RunOptions& options;
  const Offer& offer;
  /// For the audit record.
  std::string_view tool;
  /// See `syntax::Origin`.
  bool from_named_tool = false;
  /// May refuse the plan once it has been tidied.
  std::function<Status(const View& view, const Json& plan)> admit;
  /// A lower limit than the policy's `max_result_bytes`.
  std::optional<std::int64_t> max_bytes;
  /// The plan is checked as an export's.
  bool is_export = false;
};

/// Puts a request's plan in `plan`, or refuses the request. Whatever it leaves there is audited.
using PlanReader = std::function<Status(const View& view, Json& plan)>;

/// Reads a plan from an agent's text, which must outlive the reader. A `resource` replaces the plan's own.
PlanReader plan_from_text(std::string_view text, std::string_view resource = {});

/// What a `Gate` is inside, and the one way from a plan to rows for every adapter. Where each tenant has its own
/// tables, a pipeline serves one tenant, and the one that was opened serves nobody. Thread-safe.
class Pipeline {
 public:
  /// `earlier` is what the same document gave before the schema changed.
  static Result<std::shared_ptr<const Pipeline>> open(const Document& document, Hooks hooks, SchemaFit fit,
                                                      const Pipeline* earlier = nullptr);
  /// The connection that read a source's catalog serves its first request.
  Pipeline(std::shared_ptr<const FittedPolicy> fitted, Hooks hooks, OpenConnections opened);
  /// For one tenant of the pipeline that was opened. Without a tenant, it refuses every request with that error.
  Pipeline(const Pipeline& opened, std::shared_ptr<const FittedPolicy> fitted,
           Result<std::shared_ptr<const Tenant>> tenant);

  [[nodiscard]] const Policy& policy() const { return *fitted_->policy; }
  /// For keeping the policy without the connections.
  [[nodiscard]] const std::shared_ptr<const Policy>& shared_policy() const { return fitted_->policy; }
  [[nodiscard]] const std::shared_ptr<const FittedPolicy>& fitted() const { return fitted_; }
  [[nodiscard]] Runtime& runtime() const { return *runtime_; }
  /// Null if no source is `per_caller`.
  [[nodiscard]] const Tenant* tenant() const { return tenant_ ? tenant_->get() : nullptr; }
  /// Fails if the caller's tenant is not known, or a visibility callback throws.
  [[nodiscard]] Result<std::shared_ptr<const View>> view(const Caller& caller) const;

  [[nodiscard]] Result<Answer> run(const PlanReader& read, const Request& request) const;
  /// Like `run`, and quicker. Without a `form`, `start` has every row.
  [[nodiscard]] Result<EncodedAnswer> run_encoded(const PlanReader& read, const Request& request,
                                                  std::optional<RowForm> form) const;
  /// Like `run`, for the whole result. It is audited before its first row too.
  [[nodiscard]] Result<Exported> export_to(ExportWriter& writer, const PlanReader& read, Request request) const;
  /// Checks the plan and audits the outcome, without running it.
  [[nodiscard]] Status validate(const PlanReader& read, const Request& request) const;
  /// Audits nothing.
  [[nodiscard]] Result<Explanation> explain(const PlanReader& read, const Request& request) const;
  /// Runs the plan and audits that. It gives the statement with the database's account of its work, and no rows.
  [[nodiscard]] Result<Json> analyze(const PlanReader& read, const Request& request) const;
  /// Audits a refusal that an adapter made, such as a rate limit, and gives the error to reply with.
  [[nodiscard]] Error refuse(Error error, const Request& request) const;
  /// Audits a request that was told what there is to read. If this fails, it must not be told.
  [[nodiscard]] Status note_described(Json arguments, const Request& request) const;
  /// A span for a request, unless its adapter has started one.
  [[nodiscard]] Span start_span(const RunOptions& options, std::string_view name,
                                Span::Kind kind = Span::Kind::internal) const;
  /// Whether every source answers and the audit file can be written.
  [[nodiscard]] Status ready(std::chrono::milliseconds timeout) const;

  /// Whether a request has ended in a way that a changed schema would explain, since the last `schema_has_changed`.
  [[nodiscard]] bool doubts_schema() const { return doubts_schema_; }
  /// Reads the catalogs again, apart from tenants' own. A source that does not answer counts as unchanged.
  [[nodiscard]] bool schema_has_changed(const std::stop_token& stop) const;

 private:
  /// A compiled plan, and the source that will run it.
  struct Prepared;
  Result<Prepared> prepare(const PlanReader& read, const Request& request, Event& event, syntax::PathMap& paths) const;
  /// What every request that reads rows goes through. `work` runs the statement, and counts its rows in the event.
  template <typename Outcome, typename Work>
  Result<Outcome> serve(const PlanReader& read, const Request& request, Event event, Work work) const;
  /// The embedding of a `similar` text, which it also binds.
  Result<std::vector<float>> embed(Prepared& compiled, const Request& request) const;
  Result<EncodedAnswer> execute(Prepared& compiled, const Request& request, Event& event, const Span& span,
                                std::optional<RowForm> form) const;
  Result<Exported> stream(const Prepared& compiled, const Request& request, Event& event, const Span& span,
                          ExportWriter& writer) const;
  /// Lends `read` a connection to the plan's source, if the statement's cost allows.
  Status lend(const Prepared& compiled, const Deadline& deadline, Span& running,
              const std::function<Status(Connection&)>& read) const;
  Status record(Event& event, Deadline::Clock::time_point started) const;
  void describe(Event& event, const Request& request) const;
  void note_doubt(const Error& error) const;

  std::shared_ptr<const FittedPolicy> fitted_;
  std::shared_ptr<Runtime> runtime_;
  Result<std::shared_ptr<const Tenant>> tenant_;
  mutable std::atomic<bool> doubts_schema_ = false;
};

}  // namespace querygate
