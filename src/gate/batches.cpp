#include "gate/batches.hpp"

#include <fmt/core.h>

#include "gate/present.hpp"
#include "value/text.hpp"

namespace querygate {
namespace {

constexpr std::size_t batch_rows = 1000;
constexpr std::size_t batch_bytes = std::size_t{1} << 18U;

std::size_t cell_bytes(const Cell& cell) {
  if (const auto* text = std::get_if<std::string_view>(&cell)) return text->size();
  const auto* blob = std::get_if<Blob>(&cell);
  return blob ? blob->bytes.size() : 0;
}

}  // namespace

Batches::Batches(const LoweredPlan& plan, std::int64_t max_bytes, ExportWriter& writer, Deadline deadline, Rows start,
                 std::string request_id)
    : plan_(&plan),
      max_bytes_(static_cast<std::size_t>(max_bytes)),
      writer_(&writer),
      deadline_(std::move(deadline)),
      start_(std::move(start)),
      batch_{.resource = plan->resource, .request_id = std::move(request_id)} {
  for (const OutputColumn& column : plan->columns) batch_.columns.push_back(column.shown);
}

bool Batches::add(std::span<const Cell> cells) {
  const LoweredPlan& plan = *plan_;
  if (rows_ == plan->rows) {
    return !plan->rows_are_its_limit &&
           fail(too_large_to_export(fmt::format("An export may have {} rows at most.", plan->rows)));
  }
  if (rows_ < rows_shown_of_export && !start_.has_more()) start_.add(cells);
  // A batch is written only once a further row comes, so that a small export which fails has sent nothing.
  if ((rows_ - written_ == batch_rows || bytes_ - bytes_written_ >= batch_bytes) && !write()) return false;
  // The rows of earlier batches are used again.
  const std::size_t place = rows_++ - written_;
  Json::Array& row = place < batch_.rows.size() ? batch_.rows[place] : batch_.rows.emplace_back(plan->columns.size());
  for (std::size_t i = 0; i < row.size(); ++i) {
    const std::size_t stored = cell_bytes(cells[i]);
    if (stored > longest_exported_value) {
      return fail(too_large_to_export(fmt::format("A value of {} has more than {} bytes, which is too long to export.",
                                                  quote(plan->columns[i].shown.name), longest_exported_value)));
    }
    row[i] = present(cells[i], plan->columns[i], plan->zone);
    bytes_ += std::max(stored, row[i].text().size()) + 1;
  }
  return bytes_ <= max_bytes_ ||
         fail(too_large_to_export(fmt::format("An export may have {} bytes at most.", max_bytes_)));
}

Result<Exported> Batches::finish() {
  if (failure_ || !write()) return failure_.value_or(Error());
  if (const Status finished = writer_->finish(deadline_.at); !finished) return finished.error();
  Exported exported{start_.finish().start, rows_};
  exported.start.truncated = exported.start.truncated || rows_ > exported.start.rows.size();
  exported.start.request_id = batch_.request_id;
  return exported;
}

bool Batches::fail(Error error) {
  failure_ = std::move(error);
  return false;
}

bool Batches::write() {
  if (deadline_.over()) return fail(deadline_.error());
  batch_.rows.resize(rows_ - written_);
  // These count as written even if that fails, since some of them may have gone out.
  written_ = rows_;
  const bool was_large = bytes_ - std::exchange(bytes_written_, bytes_) >= batch_bytes;
  const Status written = writer_->write(batch_, deadline_.at);
  if (was_large) batch_.rows.clear();
  return written || fail(deadline_.over() ? deadline_.error() : written.error());
}

}  // namespace querygate
