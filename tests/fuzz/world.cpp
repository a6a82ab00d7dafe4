#include "world.hpp"

#include <map>

#include "bind/knowledge.hpp"
#include "bind/stored_plan.hpp"
#include "engine/registry.hpp"
#include "value/file.hpp"

namespace querygate::fuzz {
namespace {

template <typename T>
T loaded(Result<T> result) {
  require(static_cast<bool>(result), "a world loads", result ? "" : result.error().describe());
  return *std::move(result);
}

void require_auditable(const Event& event) {
  for (const bool with_values : {true, false}) {
    const std::string record = event.to_json(with_values).dump();
    require(record.find('\n') == std::string::npos, "an audit record is one line", record);
  }
}

World load_world(const Json& entry) {
  const std::string& file = entry["policy"].text();
  const auto embed = [dimensions = entry["dimensions"].integer().value_or(0)](std::string_view, std::string_view) {
    return std::vector<float>(static_cast<std::size_t>(dimensions), 1.0F);
  };
  Gate gate = loaded(Gate::load(file, {.observe = require_auditable, .embed = embed}));
  const auto connection =
      loaded(connect(gate.pipeline()->policy().sources.front(), Deadline::in(std::chrono::seconds(10))));
  return {loaded(Document::read(file)), loaded(Caller::from(entry["caller"])), gate,
          loaded(connection->read_catalog({}, {}))};
}

}  // namespace

const World& World::at(std::size_t number) {
  static const Json entries = *Json::parse(loaded(read_file("worlds.json", std::size_t{1} << 20U)));
  static std::map<std::size_t, World> worlds;
  number %= entries.items().size();
  if (!worlds.contains(number)) worlds.emplace(number, load_world(entries.items()[number]));
  return worlds.at(number);
}

Result<std::shared_ptr<const Policy>> load_for(const Engine& engine, const Document& document, Catalog catalog) {
  catalog.engine = &engine.capabilities;
  const auto read_catalog = [&](const Source&, const std::vector<std::string>&) -> Result<Catalog> { return catalog; };
  return load_policy(document, {source_from_url, read_catalog, check_term, check_tool, check_example});
}

const Engine& engine_at(std::size_t number) { return *engines()[number % engines().size()]; }

RunOptions run_options() {
  using namespace std::chrono;
  return {.timeout = milliseconds(200), .now = sys_days(2026y / August / 6) + hours(12), .request_id = "fuzz"};
}

void require_sound(const Result<Answer>& outcome) {
  if (!outcome) {
    const Error& error = outcome.error();
    require(error.failure != Failure::unavailable, "an accepted plan runs", error.describe());
    require(error.failure != Failure::invalid_query_plan || !error.issues.empty(), "a refusal lists its errors");
    for (const Issue& issue : error.issues)
      require(!issue.code.empty() && !issue.message.empty(), "an error has a code and a message", error.describe());
    return;
  }
  const std::string text = outcome->to_json();
  require(static_cast<bool>(Json::parse(text)), "an answer is JSON", text);
  for (const Json::Array& row : outcome->rows)
    require(row.size() == outcome->columns.size(), "a row has a value for each column", text);
  require(outcome->to_csv().ends_with("\r\n"), "a CSV record ends in CRLF", text);
}

}  // namespace querygate::fuzz
