#pragma once

#include <chrono>
#include <functional>

#include "querygate/answer.hpp"

namespace querygate {

enum class ExportFormat : std::uint8_t { csv, jsonl, xlsx };

/// When an export's time is up. A callback that waits must not wait past it.
using ExportDeadline = std::chrono::steady_clock::time_point;

/// Takes some of an export's rows. There is always a first batch, which may be empty. An error ends the export.
using BatchSink = std::function<Status(const Answer& batch, ExportDeadline deadline)>;

/// Where an export goes as a file. An error from a callback ends the export.
struct FileSink {
  ExportFormat format = ExportFormat::csv;
  /// Takes the next bytes. They are a whole file only once the export has succeeded.
  std::function<Status(std::string_view bytes, ExportDeadline deadline)> write;
  /// Optional. Is told how many more rows there are, before they are written.
  std::function<Status(std::size_t rows)> count;
};

/// An export that is whole.
struct Exported {
  /// The columns, and the first few rows.
  Answer start;
  std::size_t row_count = 0;
};

}  // namespace querygate
