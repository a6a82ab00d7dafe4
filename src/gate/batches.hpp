#pragma once

#include "export/writer.hpp"
#include "gate/rows.hpp"

namespace querygate {

inline constexpr std::int64_t longest_exported_value = std::int64_t{4} << 20U;
/// How many of an export's rows are shown to whoever asked for it.
inline constexpr std::size_t rows_shown_of_export = 5;

/// Passes an export's rows to its writer, a batch at a time. Nothing is cut: a result that does not fit is an error.
class Batches {
 public:
  /// `start` gets the first few rows.
  Batches(const LoweredPlan& plan, std::int64_t max_bytes, ExportWriter& writer, Deadline deadline, Rows start,
          std::string request_id);

  /// False once no more are wanted.
  bool add(std::span<const Cell> cells);
  /// Writes the rest, after a statement that succeeded.
  Result<Exported> finish();

  [[nodiscard]] bool has_rows() const { return rows_ > 0; }
  [[nodiscard]] std::size_t rows_written() const { return written_; }

 private:
  bool fail(Error error);
  bool write();

  const LoweredPlan* plan_;
  std::size_t max_bytes_;
  ExportWriter* writer_;
  Deadline deadline_;
  Rows start_;
  Answer batch_;
  std::size_t rows_ = 0;
  std::size_t written_ = 0;
  std::size_t bytes_ = 0;
  std::size_t bytes_written_ = 0;
  std::optional<Error> failure_;
};

}  // namespace querygate
