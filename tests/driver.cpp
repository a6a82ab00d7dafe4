// Offers the library to the Python tests: one JSON request a line in, one JSON reply a line out.
#include <sqlite3.h>

#include <condition_variable>
#include <fstream>
#include <iostream>
#include <thread>

#include "engine/registry.hpp"
#include "gate/pipeline.hpp"
#include "querygate/querygate.hpp"

namespace querygate {
namespace {

std::string refusal(const Error& error) { return error.to_json().set("detail", error.describe()).dump(); }

std::string text_of(const Json& value) { return value.is_string() ? value.text() : value.dump(); }

RunOptions options_of(const Json& request) {
  RunOptions options{.source = request["source"].text(),
                     .prompt = request["prompt"].text(),
                     .request_id = request["request_id"].text(),
                     .traceparent = request["traceparent"].text()};
  if (const auto timeout = request["timeout_ms"].integer()) options.timeout = std::chrono::milliseconds(*timeout);
  if (const auto rows = request["max_rows"].integer()) options.max_rows = static_cast<std::size_t>(*rows);
  if (const auto now = parse_timestamp(request["now"].text())) {
    options.now = std::chrono::system_clock::time_point(std::chrono::microseconds(Zone().instant_of(*now).micros));
  }
  return options;
}

std::jthread cancel_later(const Json& milliseconds, RunOptions& options) {
  if (milliseconds.is_null()) return {};
  const std::stop_source source;
  options.stop = source.get_token();
  return std::jthread([source, wait = milliseconds.integer().value_or(0)](const std::stop_token& finished) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, finished, std::chrono::milliseconds(wait), [] { return false; });
    source.request_stop();
  });
}

std::string peak_memory() {
  std::ifstream status("/proc/self/status");
  std::int64_t kilobytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> kilobytes;
  }
  return Json::object({{"peak_kb", kilobytes}}).dump();
}

/// Goes round the binder, to show what the connection refuses by itself.
std::string run_raw(const Gate& gate, const std::string& sql) {
  const auto deadline = Deadline::in(std::chrono::seconds(5));
  auto connection = connect(gate.pipeline()->policy().sources.front(), deadline);
  if (!connection) return refusal(connection.error());
  int rows = 0;
  const auto status = (*connection)->query({.sql = sql}, deadline, [&](auto) { return ++rows > 0; });
  return status ? Json::object({{"rows", rows}}).dump() : refusal(status.error());
}

/// Runs a query as a host does that uses SQLite for its own ends, and gives the first value.
std::string run_as_host(const std::string& sql) {
  sqlite3* opened = nullptr;
  sqlite3_open(":memory:", &opened);
  Json value;
  const auto keep = [](void* into, int /*count*/, char** values, char** /*names*/) {
    *static_cast<Json*>(into) = std::string(*values);
    return 0;
  };
  sqlite3_exec(opened, sql.c_str(), keep, &value, nullptr);
  sqlite3_close(opened);
  return Json::object({{"value", value}}).dump();
}

/// An export's batches as one answer.
std::string export_whole(const Gate& gate, const std::string& plan, const Caller& caller, const RunOptions& options) {
  Answer whole;
  const BatchSink sink = [&](const Answer& batch, ExportDeadline) -> Status {
    whole.rows.insert(whole.rows.end(), batch.rows.begin(), batch.rows.end());
    return Done{};
  };
  const auto exported = gate.export_rows(plan, caller, sink, options);
  if (!exported) return refusal(exported.error());
  whole.resource = exported->start.resource;
  whole.columns = exported->start.columns;
  return whole.to_json();
}

std::string describe(const Gate& gate, const Json& request, const Caller& caller) {
  if (request["op"].text() == "contract") {
    const auto contract = gate.contract(request["resource"].text(), caller);
    if (!contract) return refusal(contract.error());
    return Json::object({{"dictionary", contract->dictionary},
                         {"schema", contract->schema},
                         {"fingerprint", contract->fingerprint}})
        .dump();
  }
  if (request["op"].text() == "resources") {
    const auto resources = gate.resources(caller);
    if (!resources) return refusal(resources.error());
    Json list = Json::array();
    for (const auto& resource : *resources)
      list.push(Json::object({{"name", resource.name}, {"description", resource.description}}));
    return Json::object({{"resources", list}}).dump();
  }
  const std::map<std::string, Provider> providers{
      {"", Provider::mcp},          {"mcp", Provider::mcp},
      {"openai", Provider::openai}, {"anthropic", Provider::anthropic},
      {"gemini", Provider::gemini}, {"openai-responses", Provider::openai_responses}};
  const auto tools =
      Toolset(gate).definitions(caller, providers.at(request["for"].text()), request["strict"].is_true());
  return tools ? Json::object({{"tools", *tools}}).dump() : refusal(tools.error());
}

std::string serve(std::optional<Gate>& gate, const Json& request) {
  const std::string& op = request["op"].text();
  if (op == "memory") return peak_memory();
  if (op == "host") return run_as_host(request["sql"].text());
  if (op == "load") {
    gate.reset();
    auto loaded =
        Gate::load(request["policy"].text(), {}, request["partial"].is_true() ? SchemaFit::partial : SchemaFit::whole);
    if (!loaded) return refusal(loaded.error());
    gate = *loaded;
    return R"({"ok":true})";
  }
  if (!gate) return refusal({.failure = Failure::invalid_usage, .message = "No policy is loaded."});
  if (op == "prepared") return Json(gate->pipeline()->fitted()->plans.hits()).dump();
  if (op == "degraded") {
    Json parts = Json::object();
    for (const Issue& part : gate->degraded()) parts.set(part.path, part.message);
    return parts.dump();
  }
  if (op == "raw") return run_raw(*gate, request["sql"].text());

  const auto caller = Caller::from(request["caller"].is_null() ? Json::object() : request["caller"]);
  if (!caller) return refusal(caller.error());
  RunOptions options = options_of(request);
  const std::jthread canceller = cancel_later(request["cancel_after_ms"], options);
  if (op == "run") {
    const auto text = gate->run_json(text_of(request["plan"]), *caller, options);
    return text ? *text : refusal(text.error());
  }
  if (op == "run_to_values") {
    const auto answer = gate->run(text_of(request["plan"]), *caller, options);
    return answer ? answer->to_json() : refusal(answer.error());
  }
  if (op == "export") return export_whole(*gate, text_of(request["plan"]), *caller, options);
  if (op == "explain") {
    const auto explanation = gate->explain(text_of(request["plan"]), *caller, options);
    return explanation ? explanation->to_json().dump() : refusal(explanation.error());
  }
  if (op == "call") {
    const ToolReply reply =
        Toolset(*gate).call(request["tool"].text(), text_of(request["arguments"]), *caller, options);
    Json out = Json::object({{"text", reply.text}, {"is_error", reply.error.has_value()}});
    if (reply.error) out.set("detail", reply.error->describe());
    return out.dump();
  }
  return describe(*gate, request, *caller);
}

}  // namespace
}  // namespace querygate

int main() {
  std::ios::sync_with_stdio(false);
  std::optional<querygate::Gate> gate;
  for (std::string line; std::getline(std::cin, line);) {
    const auto request = querygate::Json::parse(line);
    std::cout << (request ? querygate::serve(gate, *request) : request.error().to_json().dump()) << '\n' << std::flush;
  }
}
