#pragma once

#include <memory>

#include "querygate/json.hpp"

namespace querygate {

class SpanExporter;

/// A timed part of a request, for OpenTelemetry. It ends when it is destroyed. One that is not recording does nothing,
/// and nor do its children. Give it only names that the policy or the protocol fixes, and never a value.
class Span {
 public:
  enum class Kind : std::uint8_t { internal = 1, server, client };

  Span();
  /// Joins the trace of a W3C `traceparent` and follows its sampling, or else starts one. `exporter` may be null.
  Span(std::shared_ptr<SpanExporter> exporter, std::string_view traceparent, std::string_view name, Kind kind);
  Span(const Span&) = delete;
  Span(Span&& other) noexcept;
  Span& operator=(const Span&) = delete;
  Span& operator=(Span&& other) noexcept;
  ~Span();

  explicit operator bool() const { return record_ != nullptr; }
  [[nodiscard]] Span child(std::string_view name, Kind kind = Kind::internal) const;
  void rename(std::string_view name);
  /// `value` is a text or an integer.
  void set(std::string_view key, const Json& value);
  /// `type` is one of a few fixed words.
  void fail(std::string_view type);

 private:
  struct Record;
  std::unique_ptr<Record> record_;
};

/// The text, if it is a W3C `traceparent`; otherwise nothing.
std::string checked_traceparent(std::string_view text);

}  // namespace querygate
