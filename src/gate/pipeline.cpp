#include "gate/pipeline.hpp"

#include <fmt/core.h>

#include "engine/execution_plan.hpp"
#include "gate/batches.hpp"
#include "gate/compile.hpp"
#include "gate/contained.hpp"
#include "gate/cursor.hpp"
#include "gate/nearest.hpp"
#include "gate/runtime.hpp"
#include "gate/statement_span.hpp"
#include "gate/without_values.hpp"
#include "syntax/tidy.hpp"
#include "value/digest.hpp"
#include "value/text.hpp"
#include "value/unit_vector.hpp"

// The path of a request, from top to bottom.
namespace querygate {
namespace {

constexpr std::size_t max_audited_text = 1024;

Event event_for(const Request& request) {
  const std::string& id = request.options.request_id;
  return {.time = std::chrono::system_clock::now(), .request_id = id.empty() ? new_request_id() : id};
}

Deadline deadline_of(const Request& request, std::int64_t usual_ms) {
  const auto timeout = request.options.timeout.value_or(std::chrono::milliseconds(usual_ms));
  return Deadline::in(std::min<std::chrono::milliseconds>(timeout, std::chrono::days(365)), request.options.stop);
}

std::size_t bytes_allowed(const Request& request, const Limits& limits) {
  return static_cast<std::size_t>(
      std::min(limits.max_result_bytes, request.max_bytes.value_or(limits.max_result_bytes)));
}

/// Ends the span when the work does.
template <typename Work>
auto traced(Span span, Work work) {
  auto outcome = work();
  if (!outcome) span.fail(name(outcome.error().failure));
  // A parameter may otherwise outlive the call.
  span = {};
  return outcome;
}

/// The audit record has the plan in its long form, and the reply points into the plan as it was sent.
Error as_sent(Error error, const syntax::PathMap& paths) {
  paths.point_at_sent(error.issues);
  return error;
}

Error foreign_cursor() {
  return refused_plan({{"cursor", "invalid_cursor",
                        "This is no next_cursor of this plan. Send the same plan with the cursor unchanged, or leave "
                        "it out to start again."}});
}

/// Whether both would find the same rows for a caller, if they held the same data.
bool treat_callers_alike(const Source& one, const Source& other) {
  const auto layout = [](const Source& source) {
    return source.per_caller ? std::optional(std::pair(source.per_caller->kind, source.per_caller->pattern))
                             : std::nullopt;
  };
  return one.session == other.session && layout(one) == layout(other);
}

Result<std::size_t> chosen_source(const Policy& policy, const LoweredPlan& plan, const std::string& name) {
  if (name.empty()) return plan->source;
  const auto unfit = [](std::string cause) {
    return Error{.failure = Failure::invalid_usage,
                 .message = "The run names a source that cannot serve this plan.",
                 .detail = std::move(cause)};
  };
  const Source* source = find_named(policy.sources, name);
  if (!source) {
    return unfit(
        fmt::format("There is no source {}. The policy has: {}.", quote(name), join(names_of(policy.sources), ", ")));
  }
  if (source->engine->scheme != plan->engine->scheme)
    return unfit(fmt::format("Source {} is not {}.", quote(name), plan->engine->name));
  if (!treat_callers_alike(*source, policy.sources[plan->source]))
    return unfit(fmt::format("Source {} has another session or per_caller than the plan's own.", quote(name)));
  return static_cast<std::size_t>(source - policy.sources.data());
}

/// The agent is told no figure, since an estimate also counts rows that are out of scope.
Status check_cost(Connection& connection, const Statement& statement, std::optional<double> max_cost,
                  const Deadline& deadline) {
  if (!max_cost) return Done{};
  const auto cost = connection.estimate(statement, deadline);
  if (!cost) return cost.error();
  if (*cost <= max_cost) return Done{};
  return Error{.failure = Failure::too_costly,
               .message =
                   "This plan would cost too much to run. Add a filter on a key or a short range of dates, or use "
                   "fewer relations.",
               .detail = fmt::format("The estimate is {:.0f}, and max_cost is {}.", **cost, *max_cost)};
}

}  // namespace

struct Pipeline::Prepared : Compiled {
  std::size_t source = 0;
  /// The rows that earlier pages and `offset` have passed.
  std::int64_t position = 0;
  /// The clock of the plan's windows, which its later pages keep.
  Instant clock;
};

template <typename Outcome, typename Work>
Result<Outcome> Pipeline::serve(const PlanReader& read, const Request& request, Event event, Work work) const {
  const auto started = Deadline::Clock::now();
  syntax::PathMap paths;
  Span own_span = start_span(request.options, "querygate run");
  const Span& span = request.options.span ? *request.options.span : own_span;
  Result<Outcome> outcome = contained([&]() -> Result<Outcome> {
    describe(event, request);
    auto compiled = traced(span.child("compile"), [&] { return prepare(read, request, event, paths); });
    if (!compiled) return compiled.error();
    if (runtime_->hooks.approve && !runtime_->hooks.approve(event))
      return Error{.failure = Failure::not_approved, .message = "The plan was not approved."};
    return work(*compiled, event, span);
  });
  if (outcome) {
    event.stage = Stage::executed;
  } else {
    event.error = outcome.error();
  }
  if (own_span) own_span.set("querygate.request_id", event.request_id);
  Status recorded = traced(std::move(own_span), [&] { return record(event, started); });
  if (!recorded) return as_sent(std::move(recorded.error()), paths);
  return outcome;
}

Result<Answer> Pipeline::run(const PlanReader& read, const Request& request) const {
  auto answer = run_encoded(read, request, std::nullopt);
  if (!answer) return std::move(answer.error());
  return std::move(answer->start);
}

Result<EncodedAnswer> Pipeline::run_encoded(const PlanReader& read, const Request& request,
                                            std::optional<RowForm> form) const {
  return serve<EncodedAnswer>(read, request, event_for(request),
                              [&](Prepared& compiled, Event& event, const Span& span) {
                                return execute(compiled, request, event, span, form);
                              });
}

Result<Json> Pipeline::analyze(const PlanReader& read, const Request& request) const {
  return serve<Json>(read, request, event_for(request), [&](Prepared& compiled, Event&, const Span&) -> Result<Json> {
    Json explained = compiled.statement.explained().to_json();
    if (const auto sought = embed(compiled, request); !sought) return sought.error();
    const Deadline deadline = deadline_of(request, policy().limits.timeout_ms);
    Span untraced;
    const Status ran = lend(compiled, deadline, untraced, [&](Connection& connection) -> Status {
      const auto lines = execution_plan(connection, compiled.statement, deadline);
      if (!lines) return lines.error();
      explained.set("plan", Json::list(*lines));
      return Done{};
    });
    return ran ? Result<Json>(std::move(explained)) : ran.error();
  });
}

Result<Exported> Pipeline::export_to(ExportWriter& writer, const PlanReader& read, Request request) const {
  request.is_export = true;
  Event first = event_for(request);
  first.export_format = writer.format();
  auto exported =
      serve<Exported>(read, request, std::move(first), [&](Prepared& compiled, Event& event, const Span& span) {
        return stream(compiled, request, event, span, writer);
      });
  if (exported) return exported;
  static_cast<void>(contained([&]() -> Status {
    writer.abandon(exported.error());
    return Done{};
  }));
  return exported;
}

Result<Pipeline::Prepared> Pipeline::prepare(const PlanReader& read, const Request& request, Event& event,
                                             syntax::PathMap& paths) const {
  const RunOptions& options = request.options;
  if ((options.timeout && options.timeout->count() < 1) || options.max_rows == 0U) {
    return Error{.failure = Failure::invalid_usage, .message = "A run's timeout and row cap must be at least 1."};
  }
  if (!tenant_) return tenant_.error();
  const auto view = fitted_->views.of(request.caller);
  Json& plan = event.plan;
  if (const Status was_read = read(*view, plan); !was_read) return was_read.error();
  if (auto issue = tidy_plan(plan, paths)) return refused_plan({*std::move(issue)});
  if (const Status admitted = request.admit ? request.admit(*view, plan) : Done{}; !admitted) return admitted.error();

  const Instant now{
      std::chrono::floor<std::chrono::microseconds>(options.now.value_or(event.time).time_since_epoch()).count()};
  const ExportSettings* exports = request.is_export ? view->exports() : nullptr;
  if (request.is_export && !exports) {
    return Error{.failure = Failure::not_approved,
                 .message = "This caller may not export.",
                 .detail = policy().exports ? "See exports.visible_when." : "The policy has no exports."};
  }
  const std::size_t max_rows = options.max_rows.value_or(exports ? exports->max_rows : policy().limits.max_rows);
  const Json& cursor = plan["cursor"];
  const auto page =
      cursor.is_null() ? std::nullopt : read_cursor(cursor.text(), {plan, request.caller, policy().cursor_secret}, now);
  const Inputs inputs{&request.caller, now, page ? &*page : nullptr};
  auto compiled = fitted_->plans.compile(
      {plan, *view, request.offer, inputs, max_rows, exports, tenant(), request.from_named_tool});
  if (!compiled) return std::move(compiled.error());
  if (!cursor.is_null() && !page) return foreign_cursor();

  const auto source = chosen_source(policy(), compiled->plan, options.source);
  if (!source) return source.error();
  auto settings = session_values(policy().sources[*source].session, policy().attributes, request.caller);
  if (!settings) return settings.error();
  compiled->statement.settings = *std::move(settings);
  compiled->statement.caller_id = request.caller.id();
  compiled->statement.request_id = event.request_id;
  if (runtime_->is_watched()) event.statement = compiled->statement.explained();
  const std::int64_t position = page ? page->position : compiled->plan->offset;
  return Prepared{*std::move(compiled), *source, position, inputs.window_clock()};
}

Status Pipeline::lend(const Prepared& compiled, const Deadline& deadline, Span& running,
                      const std::function<Status(Connection&)>& read) const {
  const std::string database = tenant() ? tenant()->names[compiled.plan->source] : "";
  Status ran = runtime_->pools[compiled.source].lend(database, deadline, [&](Connection& connection) {
    Status affordable =
        check_cost(connection, compiled.statement, policy().sources[compiled.source].max_cost, deadline);
    return affordable ? read(connection) : affordable;
  });
  if (!ran) running.fail(name(ran.error().failure));
  return ran;
}

Result<std::vector<float>> Pipeline::embed(Prepared& compiled, const Request& request) const {
  const auto& similarity = compiled.plan->similarity;
  if (!similarity) return std::vector<float>();
  auto sought = runtime_->embeddings.of(*similarity->column, similarity->text, request.options.stop);
  if (!sought) return sought.error();
  for (const std::size_t slot : compiled.statement.vector_slots)
    compiled.statement.bindings[slot] = spell_vector(*sought);
  return *std::move(sought);
}

Result<EncodedAnswer> Pipeline::execute(Prepared& compiled, const Request& request, Event& event, const Span& span,
                                        std::optional<RowForm> form) const {
  const LoweredPlan& plan = compiled.plan;
  Statement& statement = compiled.statement;
  const auto sought = embed(compiled, request);
  if (!sought) return sought.error();

  const Limits& limits = policy().limits;
  const Deadline deadline = deadline_of(request, limits.timeout_ms);
  std::optional<Rows> rows;
  Span running = statement_span(span, policy(), policy().sources[compiled.source], plan, statement);
  const Status ran = lend(compiled, deadline, running, [&](Connection& connection) {
    rows.emplace(plan, bytes_allowed(request, limits), form);
    if (plan->similarity) return find_nearest(connection, plan, statement, *sought, deadline, *rows);
    return connection.query(statement, deadline, [&](std::span<const Cell> cells) { return rows->add(cells); });
  });
  if (!ran) return ran.error();

  EncodedAnswer answer = rows->finish();
  answer.start.request_id = event.request_id;
  event.row_count = answer.row_count;
  event.truncated = answer.start.truncated;
  if (running) running.set("db.response.returned_rows", answer.row_count);
  if (!rows->has_more() || plan->similarity) return answer;
  const Page next{compiled.position + static_cast<std::int64_t>(answer.row_count), rows->last_keys(),
                  plan->uses_clock ? std::optional(compiled.clock) : std::nullopt};
  if (!next.keys.empty() || next.position <= limits.max_offset) {
    answer.start.next_cursor = write_cursor(next, {event.plan, request.caller, policy().cursor_secret});
  }
  return answer;
}

Result<Exported> Pipeline::stream(const Prepared& compiled, const Request& request, Event& event, const Span& span,
                                  ExportWriter& writer) const {
  event.stage = Stage::started;
  if (const Status noted = runtime_->audit ? runtime_->audit->append(event) : Done{}; !noted) return noted.error();

  const ExportSettings exports = policy().exports.value_or(ExportSettings());
  const Deadline deadline = deadline_of(request, exports.timeout_ms);
  Batches batches(compiled.plan, exports.max_bytes, writer, deadline,
                  Rows(compiled.plan, bytes_allowed(request, policy().limits)), event.request_id);
  Span running = statement_span(span, policy(), policy().sources[compiled.source], compiled.plan, compiled.statement);
  Status read = Done{};
  const Status ran = lend(compiled, deadline, running, [&](Connection& connection) {
    // The pool tries a statement again on a new connection, which would repeat the rows so far.
    if (batches.has_rows()) return read;
    return read = connection.query(compiled.statement, deadline, [&](std::span<const Cell> cells) {
      const bool wants_more = batches.add(cells);
      event.row_count = batches.rows_written();
      return wants_more;
    });
  });
  if (!ran) return ran.error();
  auto exported = batches.finish();
  event.row_count = batches.rows_written();
  if (running) running.set("db.response.returned_rows", event.row_count);
  return exported;
}

// Gives the error that the request ends in, if any: its own, or that of recording it.
Status Pipeline::record(Event& event, Deadline::Clock::time_point started) const {
  const auto end_in = [&](Error error) {
    error.request_id = event.request_id;
    const bool failed = error.failure == Failure::timeout || error.failure == Failure::cancelled ||
                        error.failure == Failure::unavailable || event.stage == Stage::started;
    event.stage = failed ? Stage::failed : Stage::rejected;
    event.truncated = !event.export_format.empty();
    event.error = std::move(error);
    if (runtime_->is_watched()) event.declared_names = declared_names_in(event, policy());
  };
  if (event.error) {
    note_doubt(*event.error);
    end_in(*event.error);
  }
  event.duration = std::chrono::duration_cast<std::chrono::microseconds>(Deadline::Clock::now() - started);
  const Status observed = contained([&]() -> Status {
    if (runtime_->hooks.observe) runtime_->hooks.observe(event);
    return Done{};
  });
  if (!observed) end_in(observed.error());
  if (const Status audited = runtime_->audit ? contained([&] { return runtime_->audit->append(event); }) : Done{};
      !audited)
    end_in(audited.error());
  if (event.error) return *event.error;
  return Done{};
}

void Pipeline::describe(Event& event, const Request& request) const {
  if (!runtime_->is_watched()) return;
  event.traceparent = request.options.traceparent;
  event.caller = request.caller;
  event.prompt = request.options.prompt;
  event.tool = request.tool;
  event.policy_fingerprint = policy().fingerprint;
}

Status Pipeline::validate(const PlanReader& read, const Request& request) const {
  const auto started = Deadline::Clock::now();
  Event event = event_for(request);
  describe(event, request);
  syntax::PathMap paths;
  if (const auto compiled = contained([&] { return prepare(read, request, event, paths); }); !compiled)
    event.error = compiled.error();
  const Status recorded = record(event, started);
  return recorded ? recorded : as_sent(recorded.error(), paths);
}

Result<Explanation> Pipeline::explain(const PlanReader& read, const Request& request) const {
  Event event{.time = std::chrono::system_clock::now()};
  syntax::PathMap paths;
  const auto compiled = contained([&] { return prepare(read, request, event, paths); });
  if (!compiled) return as_sent(compiled.error(), paths);
  return compiled->statement.explained();
}

Error Pipeline::refuse(Error error, const Request& request) const {
  Event event = event_for(request);
  describe(event, request);
  event.error = std::move(error);
  return record(event, Deadline::Clock::now()).error();
}

Status Pipeline::note_described(Json arguments, const Request& request) const {
  Event event = event_for(request);
  describe(event, request);
  event.stage = Stage::described;
  event.arguments = std::move(arguments);
  event.declared_names = {event.tool};
  return record(event, Deadline::Clock::now());
}

PlanReader plan_from_text(std::string_view text, std::string_view resource) {
  return [text, resource](const View& /*view*/, Json& plan) -> Status {
    auto parsed = parse_arguments(text);
    if (!parsed) {
      plan = clip(text, max_audited_text);
      return refused_plan({parsed.error()});
    }
    plan = *std::move(parsed);
    if (!resource.empty()) plan.set("resource", resource);
    return Done{};
  };
}

}  // namespace querygate
