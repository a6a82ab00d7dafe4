#pragma once

#include <atomic>

#include "bind/bind.hpp"
#include "engine/connection.hpp"
#include "querygate/gate.hpp"

namespace querygate {

class AuditFile;
class Embeddings;
class Pool;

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
};

/// Puts a request's plan in `plan`, or refuses the request. Whatever it leaves there is audited.
using PlanReader = std::function<Status(const View& view, Json& plan)>;

/// Reads a plan from an agent's text, which must outlive the reader. A `resource` replaces the plan's own.
PlanReader plan_from_text(std::string_view text, std::string_view resource = {});

/// What a `Gate` is inside, and the one way from a plan to rows for every adapter. Thread-safe.
class Pipeline {
 public:
  /// `earlier` is what the same document gave before the schema changed.
  static Result<std::shared_ptr<const Pipeline>> open(const Document& document, Hooks hooks, SchemaFit fit,
                                                      const Policy* earlier = nullptr);
  /// By source. The connection that read a catalog serves the first request.
  using OpenConnections = std::map<std::string, std::unique_ptr<Connection>>;
  /// By source: the tables that the policy names, and what the catalog said.
  using Catalogs = std::map<std::string, std::pair<std::vector<std::string>, Catalog>>;
  Pipeline(std::shared_ptr<const Policy> policy, Hooks hooks, OpenConnections opened, Catalogs catalogs);
  Pipeline(const Pipeline&) = delete;
  Pipeline(Pipeline&&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;
  Pipeline& operator=(Pipeline&&) = delete;
  ~Pipeline();

  [[nodiscard]] const Policy& policy() const { return *policy_; }
  /// For keeping the policy without the connections.
  [[nodiscard]] const std::shared_ptr<const Policy>& shared_policy() const { return policy_; }
  /// Fails if a visibility callback throws.
  [[nodiscard]] Result<std::shared_ptr<const View>> view(const Caller& caller) const;

  [[nodiscard]] Result<Answer> run(const PlanReader& read, const Request& request) const;
  /// Checks the plan and audits the outcome, without running it.
  [[nodiscard]] Status validate(const PlanReader& read, const Request& request) const;
  /// Audits nothing.
  [[nodiscard]] Result<Explanation> explain(const PlanReader& read, const Request& request) const;
  /// Audits a refusal that an adapter made, such as a rate limit, and gives the error to reply with.
  [[nodiscard]] Error refuse(Error error, const Request& request) const;
  /// Whether every source answers and the audit file can be written.
  [[nodiscard]] Status ready(std::chrono::milliseconds timeout) const;

  /// Whether a request has ended in a way that a changed schema would explain, since the last `schema_has_changed`.
  [[nodiscard]] bool doubts_schema() const { return doubts_schema_; }
  /// Reads the catalogs again. A source that does not answer counts as unchanged.
  [[nodiscard]] bool schema_has_changed(const std::stop_token& stop) const;

 private:
  /// A compiled plan, and the source that will run it.
  struct Prepared;
  Result<Prepared> prepare(const PlanReader& read, const Request& request, Event& event, syntax::PathMap& paths) const;
  Result<Answer> execute(Prepared& compiled, const Request& request, const Json& written) const;
  Status record(Event& event, Deadline::Clock::time_point started) const;
  void describe(Event& event, const Request& request) const;
  void note_doubt(const Error& error) const;
  /// An event is filled in only if something will read it.
  [[nodiscard]] bool is_watched() const { return audit_ || hooks_.approve || hooks_.observe; }

  std::shared_ptr<const Policy> policy_;
  Hooks hooks_;
  ViewCache views_;
  std::vector<std::unique_ptr<Pool>> pools_;
  std::unique_ptr<AuditFile> audit_;
  std::unique_ptr<Embeddings> embeddings_;
  Catalogs catalogs_;
  mutable std::atomic<bool> doubts_schema_ = false;
};

}  // namespace querygate
