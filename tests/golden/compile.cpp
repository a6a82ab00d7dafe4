// Compiles plans against a saved catalog, so that no server is needed. One JSON request a line in, one reply a line
// out.
#include <iostream>

#include "bind/stored_plan.hpp"
#include "engine/registry.hpp"
#include "gate/pipeline.hpp"

namespace querygate {
namespace {

/// Each lists the members that a catalog's reader sets, for saving and for restoring.
void members(Field& it, const auto& each) {
  each("name", it.name), each("type", it.type), each("native", it.native), each("nullable", it.nullable);
  each("digits", it.digits), each("scale", it.scale), each("members", it.members), each("collation", it.collation);
  each("implicit", it.implicit), each("spatial", it.spatial), each("loose", it.loose), each("has_voids", it.has_voids);
  each("width", it.width), each("notation", it.notation), each("pinned_collation", it.pinned_collation);
  each("enum_schema", it.enum_schema), each("enum_name", it.enum_name), each("lacks_operators", it.lacks_operators);
  each("holds_parsed_json", it.holds_parsed_json), each("exact_collation", it.exact_collation);
  each("is_indexed", it.is_indexed);
}
void members(ForeignKey& it, const auto& each) {
  each("columns", it.columns), each("target_schema", it.target_schema), each("target_table", it.target_table);
  each("target_columns", it.target_columns);
}
void members(CatalogTable& it, const auto& each) {
  each("schema", it.schema), each("name", it.name), each("in_default_schema", it.in_default_schema);
  each("is_view", it.is_view), each("primary_key", it.primary_key), each("unique_keys", it.unique_keys);
  each("foreign_keys", it.foreign_keys), each("fields", it.fields);
}
void members(Catalog& it, const auto& each) {
  each("engine", it.engine), each("encoding", it.encoding), each("tables", it.tables);
}

/// Leaves out the members that have their default.
template <typename T>
Json saved(const T& value) {
  if constexpr (std::is_same_v<T, Identifier>) {
    return value.text();
  } else if constexpr (std::is_same_v<T, const Capabilities*>) {
    return value->name;
  } else if constexpr (std::is_enum_v<T>) {
    return static_cast<int>(value);
  } else if constexpr (std::is_integral_v<T> || std::is_same_v<T, std::string>) {
    return Json(value);
  } else if constexpr (std::ranges::range<T>) {
    Json list = Json::array();
    for (const auto& item : value) list.push(saved(item));
    return list;
  } else {
    Json object = Json::object();
    T own = value;
    T blank{};
    members(own, [&](std::string_view key, const auto& member) { object.set(key, saved(member)); });
    members(blank, [&](std::string_view key, const auto& member) {
      if (object[key] == saved(member)) object.erase(key);
    });
    return object;
  }
}

template <typename T>
void restore(T& value, const Json& json) {
  if (json.is_null()) return;
  if constexpr (std::is_same_v<T, Identifier>) {
    value = Identifier::from_catalog(json.text());
  } else if constexpr (std::is_same_v<T, const Capabilities*>) {
    for (const Engine* engine : engines()) {
      if (engine->capabilities.name == json.text()) value = &engine->capabilities;
    }
  } else if constexpr (std::is_enum_v<T> || std::is_integral_v<T>) {
    value = static_cast<T>(json.integer().value_or(json.is_true() ? 1 : 0));
  } else if constexpr (std::is_same_v<T, std::string>) {
    value = json.text();
  } else if constexpr (std::ranges::range<T>) {
    for (const Json& item : json.items()) restore(value.emplace_back(), item);
  } else {
    members(value, [&](std::string_view key, auto& member) { restore(member, json[key]); });
  }
}

Result<Json> read_catalog(const Json& request) {
  const auto document = Document::read(request["policy"].text());
  if (!document) return document.error();
  Json found;
  const auto read = [&](const Source& source, const std::vector<std::string>& tables) -> Result<Catalog> {
    const auto connection = connect(source, Deadline::in(std::chrono::seconds(60)));
    auto catalog = connection ? (*connection)->read_catalog(tables, {}) : connection.error();
    if (catalog) found = saved(*catalog);
    return catalog;
  };
  const auto policy = load_policy(*document, {source_from_url, read, check_term, check_tool});
  return found.is_null() && !policy ? Result<Json>(policy.error()) : found;
}

Result<Json> load(std::optional<Pipeline>& pipeline, const Json& request) {
  pipeline.reset();
  Catalog catalog;
  restore(catalog, request["catalog"]);
  const auto document = Document::read(request["policy"].text());
  if (!document) return document.error();
  const auto read = [&](const Source&, const std::vector<std::string>&) -> Result<Catalog> { return catalog; };
  auto policy = load_policy(*document, {source_from_url, read, check_term, check_tool});
  if (!policy) return policy.error();
  pipeline.emplace(std::make_shared<const FittedPolicy>(*std::move(policy), Catalogs()), Hooks(), OpenConnections());
  return Json::object({{"ok", true}});
}

Result<Json> explain(const std::optional<Pipeline>& pipeline, const Json& request) {
  if (!pipeline) return Error{.failure = Failure::invalid_usage, .message = "No policy is loaded."};
  const auto caller = Caller::from(request["caller"].is_null() ? Json::object() : request["caller"]);
  if (!caller) return caller.error();
  RunOptions options;
  if (const auto rows = request["max_rows"].integer()) options.max_rows = static_cast<std::size_t>(*rows);
  const Instant now = Zone().instant_of(parse_timestamp(request["now"].text()).value_or(Timestamp()));
  options.now = std::chrono::system_clock::time_point(std::chrono::microseconds(now.micros));
  const std::string plan = request["plan"].is_string() ? request["plan"].text() : request["plan"].dump();
  const auto explanation = pipeline->explain(plan_from_text(plan), {*caller, options, Offer()});
  return explanation ? Result<Json>(explanation->to_json()) : explanation.error();
}

Result<Json> serve(std::optional<Pipeline>& pipeline, std::string_view line) {
  const auto request = Json::parse(line);
  if (!request) return Error{.failure = Failure::invalid_usage, .issues = {request.error()}};
  const std::string& op = (*request)["op"].text();
  if (op == "catalog") return read_catalog(*request);
  return op == "load" ? load(pipeline, *request) : explain(pipeline, *request);
}

}  // namespace
}  // namespace querygate

int main() {
  std::optional<querygate::Pipeline> pipeline;
  for (std::string line; std::getline(std::cin, line);) {
    const auto reply = querygate::serve(pipeline, line);
    std::cout << (reply ? *reply : reply.error().to_json().set("detail", reply.error().detail)).dump() << '\n'
              << std::flush;
  }
}
