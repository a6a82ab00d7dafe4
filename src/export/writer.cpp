#include "export/writer.hpp"

#include "export/csv.hpp"
#include "value/json_write.hpp"

namespace querygate {
namespace {

constexpr std::chrono::seconds time_to_abandon{1};

class BatchWriter final : public ExportWriter {
 public:
  explicit BatchWriter(const BatchSink& sink) : sink_(&sink) {}
  [[nodiscard]] std::string_view format() const override { return "rows"; }
  Status write(const Answer& batch, ExportDeadline deadline) override { return (*sink_)(batch, deadline); }

 private:
  const BatchSink* sink_;
};

void append_json_lines(std::string& out, const Answer& batch) {
  std::vector<std::string> keys;
  for (const AnswerColumn& column : batch.columns) {
    std::string& key = keys.emplace_back(keys.empty() ? "{" : ",");
    append_json_string(key, column.name);
    key += ':';
  }
  for (const Json::Array& row : batch.rows) {
    for (std::size_t i = 0; i < row.size(); ++i) row[i].append_to(out.append(keys[i]));
    out += "}\n";
  }
}

/// CSV and JSON Lines.
class LineWriter final : public ExportWriter {
 public:
  explicit LineWriter(const FileSink& sink) : sink_(&sink) {}
  [[nodiscard]] std::string_view format() const override { return spell(sink_->format); }

  Status write(const Answer& batch, ExportDeadline deadline) override {
    if (Status counted = sink_->count ? sink_->count(batch.rows.size()) : Done{}; !counted) return counted;
    lines_.clear();
    if (sink_->format == ExportFormat::jsonl) {
      append_json_lines(lines_, batch);
    } else {
      if (!has_begun_) append_csv_heading(lines_, batch.columns);
      for (const Json::Array& row : batch.rows) append_csv_line(lines_, row);
    }
    has_begun_ = true;
    return sink_->write(lines_, deadline);
  }

  // The quote is never closed, so the line is neither CSV nor JSON.
  void abandon(const Error& cause) override {
    if (!has_begun_) return;
    std::string reason = cause.message;
    std::erase(reason, '"');
    static_cast<void>(
        sink_->write("\"THIS EXPORT IS INCOMPLETE. " + reason + '\n', ExportDeadline::clock::now() + time_to_abandon));
  }

 private:
  const FileSink* sink_;
  std::string lines_;
  bool has_begun_ = false;
};

}  // namespace

std::unique_ptr<ExportWriter> batch_writer(const BatchSink& sink) { return std::make_unique<BatchWriter>(sink); }

std::unique_ptr<ExportWriter> file_writer(const FileSink& sink) {
  return sink.format == ExportFormat::xlsx ? xlsx_writer(sink) : std::make_unique<LineWriter>(sink);
}

Error too_large_to_export(const std::string& limit) {
  return {.failure = Failure::too_costly, .message = limit + " Add filters, or select less."};
}

}  // namespace querygate
