#pragma once

#include <memory>

#include "querygate/export.hpp"
#include "value/vocabulary.hpp"

namespace querygate {

template <>
struct Spelling<ExportFormat> {
  static constexpr auto words = std::to_array<std::string_view>({"csv", "jsonl", "xlsx"});
};

/// Takes one export's rows to where they go.
class ExportWriter {
 public:
  ExportWriter() = default;
  ExportWriter(const ExportWriter&) = delete;
  ExportWriter(ExportWriter&&) = delete;
  ExportWriter& operator=(const ExportWriter&) = delete;
  ExportWriter& operator=(ExportWriter&&) = delete;
  virtual ~ExportWriter() = default;

  /// For the audit record.
  [[nodiscard]] virtual std::string_view format() const = 0;
  virtual Status write(const Answer& batch, ExportDeadline deadline) = 0;
  /// Follows the last batch, once the database's connection has been given back.
  virtual Status finish(ExportDeadline /*deadline*/) { return Done{}; }
  /// Follows a failure. It spoils what was written, so that no reader takes that for a whole file.
  virtual void abandon(const Error& /*cause*/) {}
};

/// The sink must outlive the writer.
std::unique_ptr<ExportWriter> batch_writer(const BatchSink& sink);
std::unique_ptr<ExportWriter> file_writer(const FileSink& sink);
std::unique_ptr<ExportWriter> xlsx_writer(const FileSink& sink);

/// The export cannot hold all of the result. `limit` is a sentence that says why.
Error too_large_to_export(const std::string& limit);

}  // namespace querygate
