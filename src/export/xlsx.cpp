#include <fmt/core.h>
#include <xlsxwriter.h>

#include <algorithm>
#include <clocale>
#include <cstdio>
#include <cstring>

#include "export/csv.hpp"
#include "export/writer.hpp"
#include "value/closer.hpp"
#include "value/text.hpp"
#include "value/time.hpp"

// A workbook is a zip file, which cannot be read before it is whole. So its rows wait in temporary files with no name.
namespace querygate {
namespace {

/// With the heading.
constexpr lxw_row_t rows_per_sheet = 1'048'576;
/// A spreadsheet rounds a number to this many digits.
constexpr std::size_t spreadsheet_digits = 15;
/// Spreadsheets count days from this one, and disagree about those before March 1900.
constexpr Date serial_zero{-25'569};
constexpr double first_sound_serial = 61;

/// The library prints numbers as the thread's locale does, and a host's may have a decimal comma.
class PlainNumbers {
 public:
  PlainNumbers() = default;
  PlainNumbers(const PlainNumbers&) = delete;
  PlainNumbers(PlainNumbers&&) = delete;
  PlainNumbers& operator=(const PlainNumbers&) = delete;
  PlainNumbers& operator=(PlainNumbers&&) = delete;
  ~PlainNumbers() { freelocale(uselocale(earlier_)); }

 private:
  locale_t earlier_ = uselocale(newlocale(LC_ALL_MASK, "C", nullptr));
};

/// `_x000D_` stands for a character that XML cannot hold. So a text that looks like that needs an escape too.
std::string escaped_for_cell(std::string_view text) {
  std::string out;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const std::string_view rest = text.substr(i);
    const bool looks_escaped = byte == '_' && rest.size() > 6 && rest[1] == 'x' && rest[6] == '_';
    if (looks_escaped || (byte < 0x20 && byte != '\t' && byte != '\n')) {
      out += fmt::format("_x{:04X}_", byte);
    } else if (byte == 0xEF && (rest.starts_with("\xEF\xBF\xBE") || rest.starts_with("\xEF\xBF\xBF"))) {
      out += rest[2] == '\xBE' ? "_xFFFE_" : "_xFFFF_";
      i += 2;
    } else {
      out += text[i];
    }
  }
  return out;
}

/// In days. An instant is the time on the caller's clock, since a spreadsheet has no zones.
std::optional<double> serial_of(const std::string& type, std::string_view text) {
  const auto in_days = [](std::int64_t micros) { return static_cast<double>(micros) / micros_per_day; };
  if (type == "time") {
    const auto time = parse_time(text);
    return time ? std::optional(in_days(time->micros)) : std::nullopt;
  }
  const auto stamp = parse_timestamp(text);
  const double serial = stamp ? in_days(stamp->wall.micros - Instant::midnight(serial_zero).micros) : 0;
  return serial >= first_sound_serial ? std::optional(serial) : std::nullopt;
}

bool fits_spreadsheet(const Json& number) {
  return !number.integer() ||
         static_cast<std::size_t>(std::ranges::count_if(number.text(), is_digit)) <= spreadsheet_digits;
}

Error unwritable(std::string_view cause) {
  return {.message = "The export could not be written.",
          .detail = fmt::format("A workbook needs room in the folder for temporary files: {}", cause)};
}

/// Freeing a workbook that was never closed would leave its sheets' files open.
void discard(lxw_workbook* book) {
  lxw_worksheet* sheet = nullptr;
  LXW_FOREACH_WORKSHEET(sheet, book) {
    if (sheet->optimize_tmpfile) static_cast<void>(std::fclose(std::exchange(sheet->optimize_tmpfile, nullptr)));
  }
  lxw_workbook_free(book);
}

class XlsxWriter final : public ExportWriter {
 public:
  explicit XlsxWriter(const FileSink& sink) : sink_(&sink) {}
  [[nodiscard]] std::string_view format() const override { return spell(ExportFormat::xlsx); }

  Status write(const Answer& batch, ExportDeadline /*deadline*/) override {
    if (Status counted = sink_->count ? sink_->count(batch.rows.size()) : Done{}; !counted) return counted;
    const PlainNumbers plain;
    if (Status opened = book_ ? Done{} : open(batch); !opened) return opened;
    for (const Json::Array& row : batch.rows) {
      if (Status added = next_row_ == rows_per_sheet ? add_sheet(batch) : Done{}; !added) return added;
      for (std::size_t i = 0; i < row.size(); ++i) {
        if (write_cell(static_cast<lxw_col_t>(i), batch.columns[i].type, row[i]) == LXW_NO_ERROR) continue;
        return too_large_to_export(fmt::format(
            "A value of {} is longer than a spreadsheet's cell, though CSV holds it.", quote(batch.columns[i].name)));
      }
      ++next_row_;
    }
    return std::ferror(sheet_->optimize_tmpfile) == 0 ? Status(Done{}) : unwritable("a write failed.");
  }

  Status finish(ExportDeadline deadline) override {
    if (const PlainNumbers plain; const lxw_error failure = workbook_close(book_.release()))
      return unwritable(lxw_strerror(failure));
    std::string bytes(std::size_t{1} << 16U, '\0');
    std::rewind(file_.get());  // NOLINT(bugprone-unsafe-functions, cert-msc24-c, cert-msc33-c): errors are seen below
    while (std::feof(file_.get()) == 0) {
      const std::size_t size = std::fread(bytes.data(), 1, bytes.size(), file_.get());
      if (std::ferror(file_.get()) != 0) return unwritable("a read failed.");
      if (Status written = sink_->write({bytes.data(), size}, deadline); !written) return written;
    }
    return Done{};
  }

 private:
  Status open(const Answer& first) {
    file_.reset(lxw_tmpfile(nullptr));
    if (!file_) return unwritable(std::strerror(errno));
    lxw_workbook_options options{.constant_memory = LXW_TRUE};
    book_.reset(workbook_new_opt(fmt::format("/dev/fd/{}", fileno(file_.get())).c_str(), &options));
    if (!book_) return unwritable("the workbook could not be made.");
    const auto shown_as = [&](const char* pattern) {
      lxw_format* format = workbook_add_format(book_.get());
      format_set_num_format(format, pattern);
      return format;
    };
    text_ = shown_as("@");
    heading_ = shown_as("@");
    format_set_bold(heading_);
    for (const AnswerColumn& column : first.columns) {
      const std::string& type = column.type;
      const char* pattern = type == "date" ? "yyyy-mm-dd" : (type == "time" ? "hh:mm:ss" : "yyyy-mm-dd hh:mm:ss");
      clocks_.push_back(type == "date" || type == "time" || type == "datetime" ? shown_as(pattern) : nullptr);
    }
    return add_sheet(first);
  }

  /// Its columns are as wide as the batch's values.
  Status add_sheet(const Answer& batch) {
    sheet_ = workbook_add_worksheet(book_.get(), nullptr);
    if (!sheet_) return unwritable("a sheet could not be made.");
    worksheet_freeze_panes(sheet_, 1, 0);
    for (std::size_t i = 0; i < batch.columns.size(); ++i) {
      std::size_t width = batch.columns[i].name.size();
      for (const Json::Array& row : batch.rows) width = std::max(width, row[i].text().size());
      const auto column = static_cast<lxw_col_t>(i);
      worksheet_set_column(sheet_, column, column, static_cast<double>(std::clamp<std::size_t>(width + 2, 8, 60)),
                           nullptr);
      worksheet_write_string(sheet_, 0, column, escaped_for_cell(batch.columns[i].name).c_str(), heading_);
    }
    next_row_ = 1;
    return Done{};
  }

  lxw_error write_cell(lxw_col_t column, const std::string& type, const Json& value) {
    if (value.is_null()) return worksheet_write_blank(sheet_, next_row_, column, column == 0 ? text_ : nullptr);
    if (value.is_bool()) return worksheet_write_boolean(sheet_, next_row_, column, value.is_true() ? 1 : 0, nullptr);
    if (const auto number = value.real(); number && fits_spreadsheet(value))
      return worksheet_write_number(sheet_, next_row_, column, *number, nullptr);
    if (const auto serial = clocks_[column] ? serial_of(type, value.text()) : std::nullopt)
      return worksheet_write_number(sheet_, next_row_, column, *serial, clocks_[column]);
    // The format keeps such a cell text even once someone has edited it.
    const std::string text = escaped_for_cell(value.is_scalar() ? value.text() : value.dump());
    return worksheet_write_string(sheet_, next_row_, column, text.c_str(),
                                  text.empty() || looks_like_formula(text) ? text_ : nullptr);
  }

  const FileSink* sink_;
  std::unique_ptr<std::FILE, Closer<std::fclose>> file_;
  std::unique_ptr<lxw_workbook, Closer<discard>> book_;
  lxw_worksheet* sheet_ = nullptr;
  lxw_row_t next_row_ = 0;
  lxw_format* text_ = nullptr;
  lxw_format* heading_ = nullptr;
  /// For each column of dates or times, how it is shown.
  std::vector<lxw_format*> clocks_;
};

}  // namespace

std::unique_ptr<ExportWriter> xlsx_writer(const FileSink& sink) { return std::make_unique<XlsxWriter>(sink); }

}  // namespace querygate
