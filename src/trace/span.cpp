#include "trace/span.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "trace/exporter.hpp"
#include "value/text.hpp"

namespace querygate {
namespace {

std::string random_id() {
  thread_local std::random_device device;
  return fmt::format("{:08x}{:08x}", device(), device() | 1U);
}

std::string nanoseconds_now() {
  return std::to_string(std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count());
}

/// A trace's id is random, so its start can decide.
bool is_sampled(const std::string& trace, double share) {
  return static_cast<double>(std::stoul(trace.substr(0, 8), nullptr, 16)) < share * 0x1p32;
}

}  // namespace

struct Span::Record {
  Record(std::shared_ptr<SpanExporter> exporter, std::string_view trace, std::string_view parent, std::string_view name,
         Kind kind)
      : exporter(std::move(exporter)),
        members(Json::object({{"traceId", trace},
                              {"spanId", random_id()},
                              {"name", name},
                              {"kind", static_cast<int>(kind)},
                              {"startTimeUnixNano", nanoseconds_now()}})) {
    if (!parent.empty()) members.set("parentSpanId", parent);
  }
  Record(const Record&) = delete;
  Record(Record&&) = delete;
  Record& operator=(const Record&) = delete;
  Record& operator=(Record&&) = delete;
  ~Record() {
    members.set("endTimeUnixNano", nanoseconds_now()).set("attributes", std::move(attributes));
    exporter->submit(std::move(members));
  }

  std::shared_ptr<SpanExporter> exporter;
  Json members;
  Json attributes = Json::array();
};

Span::Span() = default;
Span::Span(Span&& other) noexcept = default;
Span& Span::operator=(Span&& other) noexcept = default;
Span::~Span() = default;

Span::Span(std::shared_ptr<SpanExporter> exporter, std::string_view traceparent, std::string_view name, Kind kind) {
  if (!exporter) return;
  const std::string given = checked_traceparent(traceparent);
  const std::string trace = given.empty() ? random_id() + random_id() : given.substr(3, 32);
  if (given.empty() ? !is_sampled(trace, exporter->settings().sample) : !contains("13579bdf", given.substr(54))) return;
  record_ = std::make_unique<Record>(std::move(exporter), trace, given.empty() ? "" : given.substr(36, 16), name, kind);
}

Span Span::child(std::string_view name, Kind kind) const {
  Span span;
  if (record_) {
    span.record_ = std::make_unique<Record>(record_->exporter, record_->members["traceId"].text(),
                                            record_->members["spanId"].text(), name, kind);
  }
  return span;
}

void Span::rename(std::string_view name) {
  if (record_) record_->members.set("name", name);
}

void Span::set(std::string_view key, const Json& value) {
  if (record_) record_->attributes.push(otlp_attribute(key, value));
}

void Span::fail(std::string_view type) {
  constexpr int error = 2;
  if (!record_) return;
  set("error.type", type);
  record_->members.set("status", Json::object({{"code", error}}));
}

std::string checked_traceparent(std::string_view text) {
  const bool fits = text.size() == 55 && text[2] == '-' && text[35] == '-' && text[52] == '-' &&
                    std::ranges::count(text, '-') == 3 &&
                    text.find_first_not_of("0123456789abcdef-") == std::string_view::npos;
  const auto is_zero = [&](std::size_t from, std::size_t count) {
    return text.substr(from, count).find_first_not_of('0') == std::string_view::npos;
  };
  return fits && !text.starts_with("ff") && !is_zero(3, 32) && !is_zero(36, 16) ? std::string(text) : std::string();
}

}  // namespace querygate
