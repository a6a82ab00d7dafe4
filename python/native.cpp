// The gate as the Python package reaches it. Everything crosses as JSON text, so that no digit passes through a float,
// and nothing here holds a Python object, so that the collector sees every reference.
#include <nanobind/nanobind.h>
#include <nanobind/stl/string.h>
#include <unistd.h>

#include <cmath>
#include <querygate/querygate.hpp>
#include <stdexcept>

namespace nb = nanobind;

namespace querygate {
namespace {

/// At exit, Python ends a daemon thread that asks for the GIL by unwinding it, which would abort the process in the
/// gate's `catch (...)`. The thread stays here instead. `step` must throw nothing of its own.
template <typename Step>
void parking_at_exit(Step step) noexcept {
  try {
    step();
  } catch (...) {
    while (true) pause();
  }
}

Json read_json(std::string_view text) {
  auto parsed = Json::parse(text);
  if (!parsed) throw std::invalid_argument(parsed.error().message);
  return *std::move(parsed);
}

/// Runs a hook of the request that this thread is making. The C API is used since no destructor may run on unwinding.
Json ask_hook(const char* hook, const Json& question) {
  const std::string asked = question.dump();
  std::string told = R"({"raised": "The hook could not be called."})";
  parking_at_exit([&] {
    const PyGILState_STATE state = PyGILState_Ensure();
    PyObject* module = PyImport_ImportModule("querygate._request");
    PyObject* reply = module ? PyObject_CallMethod(module, "answer_hook", "ss", hook, asked.c_str()) : nullptr;
    const char* text = reply ? PyUnicode_AsUTF8AndSize(reply, nullptr) : nullptr;
    text ? void(told = text) : PyErr_WriteUnraisable(module);
    Py_XDECREF(reply);
    Py_XDECREF(module);
    PyGILState_Release(state);
  });
  const Json reply = read_json(told);
  if (!reply.find("value")) throw std::runtime_error(reply["raised"].text());
  return reply["value"];
}

Hooks hooks_for(bool approve, bool observe, bool embed) {
  Hooks hooks;
  if (approve) hooks.approve = [](const Event& event) { return ask_hook("approve", event.to_json()).is_true(); };
  if (observe) hooks.observe = [](const Event& event) { ask_hook("observe", event.to_json()); };
  if (embed) {
    hooks.embed = [](std::string_view embedder, std::string_view text) {
      const Json parts = ask_hook("embed", Json::array({embedder, text}));
      std::vector<float> vector;
      for (const Json& part : parts.items()) vector.push_back(static_cast<float>(part.real().value_or(NAN)));
      return vector;
    };
  }
  return hooks;
}

Json record_of(const Error& error) {
  return Json::object({{"reply", error.to_json()}, {"detail", error.detail}, {"request_id", error.request_id}});
}

/// Gives `{"value": …}` or `{"error": …}`.
template <typename Work>
std::string without_gil(const Work& work) {
  const auto resume = [](PyThreadState* state) { parking_at_exit([state] { PyEval_RestoreThread(state); }); };
  const std::unique_ptr<PyThreadState, decltype(resume)> released(PyEval_SaveThread(), resume);
  Result<Json> result = work();
  return (result ? Json().set("value", *std::move(result)) : Json().set("error", record_of(result.error()))).dump();
}

RunOptions run_options(const Json& given, const std::stop_source& stop) {
  RunOptions options{.source = given["source"].text(),
                     .prompt = given["prompt"].text(),
                     .request_id = given["request_id"].text(),
                     .traceparent = given["traceparent"].text(),
                     .stop = stop.get_token()};
  if (const auto time = given["timeout_ms"].integer()) options.timeout = std::chrono::milliseconds(*time);
  if (const auto rows = given["max_rows"].integer()) options.max_rows = static_cast<std::size_t>(*rows);
  if (const auto now = given["now_us"].integer()) options.now.emplace(std::chrono::microseconds(*now));
  return options;
}

std::vector<std::string> texts_of(const Json& list) {
  std::vector<std::string> texts;
  for (const Json& item : list.items()) texts.push_back(item.text());
  return texts;
}

template <typename Enum>
Enum chosen(const Json& index) {
  return static_cast<Enum>(index.integer().value());
}

/// The policy's own toolset, with the keys that are given replaced.
Result<Toolset> toolset_of(const Gate& gate, const Json& given) {
  const Toolset declared(gate);
  if (given.members().empty()) return declared;
  ToolsetOptions options = declared.options();
  if (given.find("style")) options.style = chosen<ToolStyle>(given["style"]);
  if (given.find("detail")) options.detail = chosen<SchemaDetail>(given["detail"]);
  if (given.find("rows")) options.rows = chosen<RowForm>(given["rows"]);
  if (given.find("max_reply_bytes")) options.max_reply_bytes = chosen<std::int64_t>(given["max_reply_bytes"]);
  if (given.find("filter_depth")) options.filter_depth = chosen<int>(given["filter_depth"]);
  if (given.find("resources")) options.resources = texts_of(given["resources"]);
  if (given.find("tools")) options.tools = texts_of(given["tools"]);
  return Toolset::create(gate, std::move(options));
}

/// One request. `text` is what the agent wrote, which only the gate may parse; the rest of it is in `given`.
struct Asked {
  const Gate& gate;
  const Caller& caller;
  const RunOptions& options;
  const Json& given;
  std::string_view text;
};

Json record_of(const Answer& answer) {
  Json columns = Json::array();
  for (const AnswerColumn& column : answer.columns)
    columns.push(Json::array({column.name, column.type, column.unit, column.description, column.per}));
  return Json::object({{"columns", columns}, {"request_id", answer.request_id}}).set("text", answer.to_json());
}

Result<Json> run(const Asked& asked) {
  const auto answer = asked.gate.run(asked.text, asked.caller, asked.options);
  if (!answer) return answer.error();
  return record_of(*answer);
}

Result<Json> export_rows(const Asked& asked) {
  const BatchSink sink = [](const Answer& batch, ExportDeadline deadline) -> Status {
    const std::chrono::duration<double> left = deadline - ExportDeadline::clock::now();
    if (ask_hook("batch", Json::array({record_of(batch), left.count()})).is_true()) return Done{};
    return Error{.failure = Failure::timeout, .message = "The export ran out of time, waiting for a batch to be read."};
  };
  const auto exported = asked.gate.export_rows(asked.text, asked.caller, sink, asked.options);
  if (!exported) return exported.error();
  return Json();
}

Result<Json> explain(const Asked& asked) {
  const auto explanation = asked.gate.explain(asked.text, asked.caller, asked.options);
  if (!explanation) return explanation.error();
  return Json(explanation->to_json().dump());
}

Result<Json> resources(const Asked& asked) {
  const auto summaries = asked.gate.resources(asked.caller);
  if (!summaries) return summaries.error();
  Json::Object descriptions;
  for (const ResourceSummary& summary : *summaries) descriptions.push_back({summary.name, summary.description});
  return Json(std::move(descriptions));
}

Result<Json> contract(const Asked& asked) {
  const auto found = asked.gate.contract(asked.text, asked.caller);
  if (!found) return found.error();
  return Json::array({found->dictionary, found->schema, found->fingerprint});
}

Result<Json> fingerprint(const Asked& asked) { return Json(asked.gate.fingerprint()); }

Result<Json> degraded(const Asked& asked) {
  Json causes = Json::object();
  for (const Issue& part : asked.gate.degraded()) causes.set(part.path, part.message);
  return causes;
}

Result<Json> check_toolset(const Asked& asked) {
  const auto toolset = toolset_of(asked.gate, asked.given["toolset"]);
  if (!toolset) return toolset.error();
  return Json();
}

Result<Json> definitions(const Asked& asked) {
  const auto toolset = toolset_of(asked.gate, asked.given["toolset"]);
  if (!toolset) return toolset.error();
  return toolset->definitions(asked.caller, chosen<Provider>(asked.given["provider"]), asked.given["strict"].is_true());
}

Result<Json> instructions(const Asked& asked) {
  const auto text = Toolset(asked.gate).instructions(asked.caller);
  if (!text) return text.error();
  return Json(*text);
}

Result<Json> call(const Asked& asked) {
  const auto toolset = toolset_of(asked.gate, asked.given["toolset"]);
  if (!toolset) return toolset.error();
  ToolReply reply = toolset->call(asked.given["tool"].text(), asked.text, asked.caller, asked.options);
  return Json::object({{"is_json", reply.is_json},
                       {"row_count", reply.row_count},
                       {"error", reply.error ? record_of(*reply.error) : Json()}})
      .set("text", std::move(reply.text));
}

/// A gate that can be closed while requests run: each keeps it open for itself. The GIL guards the members.
class Handle {
 public:
  /// `policy` is a file's name, or a policy as JSON.
  std::string open(const nb::bytes& policy, bool is_file, bool partial, bool approve, bool observe, bool embed) {
    const std::string given(policy.c_str(), policy.size());
    std::shared_ptr<const Gate> opened;
    std::string outcome = without_gil([&]() -> Result<Json> {
      const Hooks hooks = hooks_for(approve, observe, embed);
      const SchemaFit fit = partial ? SchemaFit::partial : SchemaFit::whole;
      const auto gate = is_file ? Gate::load(given, hooks, fit) : Gate::open(builder_of(read_json(given)), hooks, fit);
      if (!gate) return gate.error();
      // A forked child that closed the connections would end its parent's sessions, and join threads that it lacks.
      opened.reset(std::make_unique<Gate>(*gate).release(), [owner = owner_](const Gate* kept) {
        if (getpid() == owner) delete kept;
      });
      return Json();
    });
    gate_ = std::move(opened);
    return outcome;
  }

  void close() { gate_.reset(); }

  void check() const {
    if (!gate_) throw std::runtime_error("The gate is closed.");
    if (getpid() != owner_)
      throw std::runtime_error("The gate's connections belong to the process that loaded it. Load it after the fork.");
  }

  template <Result<Json> (*Operation)(const Asked&)>
  [[nodiscard]] std::string ask(const std::string& request, const nb::bytes& text, const std::stop_source& stop) const {
    check();
    const std::string_view written(text.c_str(), text.size());
    return without_gil([&, gate = gate_]() -> Result<Json> {
      const Json given = read_json(request);
      const auto caller = Caller::from(given["caller"]);
      if (!caller) return caller.error();
      return Operation({*gate, *caller, run_options(given, stop), given, written});
    });
  }

 private:
  static PolicyBuilder builder_of(const Json& document) {
    PolicyBuilder builder;
    for (const auto& [key, value] : document.members()) builder.set(key, value);
    return builder;
  }

  std::shared_ptr<const Gate> gate_;
  pid_t owner_ = getpid();
};

}  // namespace
}  // namespace querygate

NB_MODULE(_native, module) {  // NOLINT(performance-unnecessary-value-param): the macro declares it
  using namespace querygate;
  // A daemon thread's objects outlive the interpreter, which is no fault of the program.
  nb::set_leak_warnings(false);
  module.attr("version") = std::string(version());
  nb::class_<std::stop_source>(module, "Stop").def(nb::init<>()).def("request", [](std::stop_source& stop) {
    stop.request_stop();
  });
  nb::class_<Handle>(module, "Handle")
      .def(nb::init<>())
      .def("open", &Handle::open)
      .def("close", &Handle::close)
      .def("check", &Handle::check)
      .def("run", &Handle::ask<run>)
      .def("export_rows", &Handle::ask<export_rows>)
      .def("explain", &Handle::ask<explain>)
      .def("resources", &Handle::ask<resources>)
      .def("contract", &Handle::ask<contract>)
      .def("fingerprint", &Handle::ask<fingerprint>)
      .def("degraded", &Handle::ask<degraded>)
      .def("check_toolset", &Handle::ask<check_toolset>)
      .def("definitions", &Handle::ask<definitions>)
      .def("instructions", &Handle::ask<instructions>)
      .def("call", &Handle::ask<call>);
}
