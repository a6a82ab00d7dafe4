#include "gate/prepared_plans.hpp"

#include "engine/registry.hpp"
#include "gate/shape.hpp"

namespace querygate {
namespace {

#ifdef QUERYGATE_VERIFY
constexpr bool checks_hits = true;
#else
constexpr bool checks_hits = false;
#endif

constexpr std::size_t most_variants = 8;
constexpr std::size_t most_bytes = std::size_t{4} << 20U;
/// A larger plan is compiled each time.
constexpr std::size_t longest_key = 8192;
constexpr std::size_t largest_variant = most_bytes / 32;

Shape shape_of(const CompileRequest& request) {
  Shape shape;
  shape.text.reserve(512);
  shape.add(request.view.key());
  shape.add(std::to_string(request.max_rows) + (request.from_named_tool ? 't' : 'a') + (request.offer ? 'o' : '*') +
            (request.inputs.page ? 'p' : '1'));
  if (request.offer) {
    for (const std::string& resource : *request.offer) shape.add(resource);
  }
  shape.add("");
  if (request.tenant) {
    for (const Identifier& schema : request.tenant->schemas) shape.add(schema.text());
  }
  const std::string& zone = request.view.policy().zone_attribute;
  if (!zone.empty()) shape.add(request.inputs.caller->own_or_assumed(zone).text());
  shape.add_plan(request.plan);
  return shape;
}

Result<Compiled> compile_afresh(const CompileRequest& request, Recording* inputs = nullptr,
                                StatementRecording* parts = nullptr) {
  return compile(request.plan,
                 {request.view.policy(), request.view, request.offer, Recorder(request.inputs, inputs),
                  request.max_rows, request.exports},
                 request.tenant, request.from_named_tool, parts);
}

/// Generously: a recording holds a few copies of each value and of the text around it.
std::size_t bytes_of(const Compiled& compiled) {
  std::size_t bytes = 2048 + (4 * compiled.statement.sql.size());
  for (const OutputColumn& column : compiled.plan->columns) bytes += sizeof column + column.shown.description.size();
  for (const Binding& binding : compiled.statement.bindings) {
    const auto* text = std::get_if<std::string>(&binding);
    bytes += 1024 + (text ? 4 * text->size() : 0);
  }
  return bytes;
}

void check_hit(const Compiled& hit, const CompileRequest& request) {
  const auto shown = [](const Compiled& compiled) {
    Answer answer{.resource = compiled.plan->resource};
    for (const OutputColumn& column : compiled.plan->columns) answer.columns.push_back(column.shown);
    return std::tuple(answer.to_json(), compiled.plan->rows, compiled.plan->zone.name(), compiled.statement.sql,
                      compiled.statement.bindings);
  };
  const auto fresh = compile_afresh(request);
  if (!fresh || shown(*fresh) != shown(hit))
    throw std::logic_error("a prepared plan differs from the same plan compiled afresh");
}

}  // namespace

struct PreparedPlans::Variant {
  Recording inputs;
  StatementRecording parts;
  /// It has no bindings.
  std::optional<Compiled> compiled;
  std::size_t bytes = 0;

  [[nodiscard]] std::optional<Compiled> replay(const Inputs& later) const {
    const auto slots = inputs.replay(later);
    auto bindings = slots ? parts.replay(*engine_of(*compiled->plan->engine).dialect({}), *slots) : std::nullopt;
    if (!bindings) return std::nullopt;
    std::optional<Compiled> made = compiled;
    made->statement.bindings = *std::move(bindings);
    return made;
  }
};

Result<Compiled> PreparedPlans::compile(CompileRequest request) const {
  if (request.exports || !request.plan["similar"].is_null()) return compile_afresh(request);
  const Shape shape = shape_of(request);
  request.inputs.literals = shape.literals;
  // How soon a request is answered must not tell of another caller's values.
  const auto own_key = [&] { return shape.text + '\0' + request.inputs.caller->attributes().dump(); };
  std::shared_ptr<const Entry> entry = find(shape.text);
  const bool is_private = entry && entry->is_private;
  if (is_private) entry = find(own_key());
  if (!entry || !entry->is_repeatable) return compile_afresh(request);

  for (const auto& variant : entry->variants) {
    std::optional<Compiled> hit = variant->replay(request.inputs);
    if (!hit) continue;
    if (checks_hits) check_hit(*hit, request);
    ++hits_;
    return *std::move(hit);
  }

  auto variant = std::make_shared<Variant>(Variant{Recording(request.inputs)});
  Result<Compiled> compiled = compile_afresh(request, &variant->inputs, &variant->parts);
  if (!compiled) return compiled;
  variant->bytes = bytes_of(*compiled);
  variant->compiled = {compiled->plan.outline(), compiled->statement};
  variant->compiled->statement.bindings.clear();
  Entry changed = *entry;
  // In a database without UTF-8, each text must be checked against the encoding.
  if (!variant->inputs.finish(request.inputs) || !compiled->plan->encoding.empty()) {
    changed.is_repeatable = false;
  } else if (variant->inputs.has_pins() && !is_private) {
    keep(own_key(), {.variants = {variant}});
    changed = {.is_private = true};
  } else if (variant->bytes <= largest_variant) {
    changed.variants.insert(changed.variants.begin(), variant);
    changed.variants.resize(std::min(changed.variants.size(), most_variants));
  }
  keep(is_private ? own_key() : shape.text, std::move(changed));
  return compiled;
}

std::shared_ptr<const PreparedPlans::Entry> PreparedPlans::find(const std::string& key) const {
  if (key.size() > longest_key) return nullptr;
  const std::scoped_lock lock(mutex_);
  if (const auto* known = entries_.find(key)) return *known;
  put(key, std::make_shared<const Entry>(Entry{.bytes = key.size()}));
  return nullptr;
}

void PreparedPlans::keep(const std::string& key, Entry entry) const {
  entry.bytes = key.size();
  for (const auto& variant : entry.variants) entry.bytes += variant->bytes;
  if (key.size() > longest_key || entry.bytes > most_bytes / 2) return;
  const std::scoped_lock lock(mutex_);
  put(key, std::make_shared<const Entry>(std::move(entry)));
}

void PreparedPlans::put(const std::string& key, std::shared_ptr<const Entry> entry) const {
  if (const auto* replaced = entries_.find(key)) bytes_ -= (*replaced)->bytes;
  entries_.erase(key);
  bytes_ += entry->bytes;
  while (entries_.full() || bytes_ > most_bytes) bytes_ -= entries_.take_oldest()->bytes;
  entries_.put(key, std::move(entry));
}

}  // namespace querygate
