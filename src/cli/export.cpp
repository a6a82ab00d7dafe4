#include <fmt/core.h>
#include <unistd.h>

#include "cli/interruption.hpp"
#include "cli/session.hpp"
#include "cli/terminal.hpp"
#include "export/whole_file.hpp"
#include "export/writer.hpp"
#include "syntax/tidy.hpp"
#include "value/file.hpp"
#include "value/text.hpp"

namespace querygate::cli {
namespace {

/// One line on a terminal, which is rewritten as rows come.
class Progress {
 public:
  Status count(std::size_t rows) {
    rows_ += rows;
    const auto now = std::chrono::steady_clock::now();
    if (!on_terminal_ || now < next_) return Done{};
    next_ = now + std::chrono::milliseconds(100);
    fmt::print(stderr, "\rquerygate: {} rows", rows_);
    return Done{};
  }
  void clear() const {
    if (on_terminal_ && rows_ > 0) fmt::print(stderr, "\r{:40}\r", "");
  }

 private:
  bool on_terminal_ = isatty(STDERR_FILENO) == 1;
  std::size_t rows_ = 0;
  std::chrono::steady_clock::time_point next_;
};

std::optional<ExportFormat> format_of(const QueryOptions& options) {
  if (!options.format.empty()) return parse_word<ExportFormat>(options.format);
  const std::string ending = lower(std::filesystem::path(options.output).extension().string());
  return ending.empty() ? ExportFormat::csv : parse_word<ExportFormat>(ending.substr(1));
}

}  // namespace

int run_export(const Invocation& invocation, const QueryOptions& options) {
  const auto format = format_of(options);
  if (!format)
    return report(usage_error("The output's name must end in .csv, .jsonl or .xlsx, or else give --format."));
  if (options.output == "-" && prints_to_terminal())
    return report(usage_error("An export does not go to a terminal. Name a file with -o, or use a pipe."));
  const auto plan = read_file(options.file, max_plan_bytes);
  if (!plan) return report(plan.error());
  WholeFile file(options.output);
  if (const Status opened = file.open(); !opened) return report(usage_error("Cannot write " + opened.error().detail));
  const Interruption interruption;
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  auto session = open_for_plan(invocation, options);
  if (!session) return report(session.error());
  session->options.stop = interruption.token();

  Progress progress;
  const FileSink sink{*format, [&](std::string_view bytes, ExportDeadline) { return file.write(bytes); },
                      [&](std::size_t rows) { return progress.count(rows); }};
  const auto exported = session->gate.export_file(*plan, session->caller, sink, session->options);
  progress.clear();
  if (!exported) return report(exported.error());
  if (const Status kept = file.keep(); !kept) return report(kept.error());
  print_note(fmt::format("querygate: Exported {} row{}.", exported->row_count, exported->row_count == 1 ? "" : "s"));
  return exit_done;
}

}  // namespace querygate::cli
