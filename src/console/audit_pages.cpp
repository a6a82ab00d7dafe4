#include "console/audit_pages.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "policy/settings.hpp"
#include "value/letters.hpp"
#include "value/text.hpp"

namespace querygate::console {
namespace {

constexpr std::size_t records_per_page = 50;
/// The most that one request reads, and so the longest record that can be shown.
constexpr std::int64_t window_bytes = std::int64_t{4} << 20U;

Error unreadable_audit(std::string message) {
  return {.failure = Failure::invalid_usage, .message = std::move(message)};
}

/// A file that does not exist yet counts as empty.
Result<std::int64_t> size_of(const std::string& file) {
  if (file.empty()) return unreadable_audit("The policy names no audit file. Add: audit: {file: audit.jsonl}");
  if (file == AuditSettings::standard_output)
    return unreadable_audit("The policy sends its records to standard output, so they cannot be browsed.");
  std::error_code failure;
  const auto size = std::filesystem::file_size(file, failure);
  if (failure == std::errc::no_such_file_or_directory) return 0;
  if (failure == std::errc::not_supported)
    return unreadable_audit(file + " is not a regular file, so it cannot be browsed.");
  if (failure) return unreadable_audit(fmt::format("Cannot read {}: {}.", file, failure.message()));
  return static_cast<std::int64_t>(size);
}

Result<std::string> read_range(const std::string& file, std::int64_t offset, std::int64_t length) {
  std::string bytes(static_cast<std::size_t>(length), '\0');
  if (length == 0) return bytes;
  std::ifstream stream(file, std::ios::binary);
  if (!stream)
    return unreadable_audit(fmt::format("Cannot read {}: {}.", file, std::generic_category().message(errno)));
  stream.seekg(offset).read(bytes.data(), length);
  bytes.resize(static_cast<std::size_t>(stream.gcount()));
  return bytes;
}

/// `id: ann · tenant_id: 1`.
std::string caller_in_brief(const Json& caller) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : caller.members())
    parts.push_back(name + ": " + (value.is_string() ? value.text() : value.dump()));
  return parts.empty() ? "no attributes" : join(parts, " · ");
}

std::string duration_in_brief(std::optional<double> ms) {
  if (!ms) return "";
  return *ms < 1000 ? fmt::format("{:.{}f} ms", *ms, *ms < 10 ? 1 : 0) : fmt::format("{:.1f} s", *ms / 1000);
}

/// Each text is as the list shows it.
Json summary_of(const Json& record, std::int64_t offset, std::size_t length) {
  const auto brief = [](const Json& value) { return clip(value.is_object() ? value.dump() : value.text(), 200); };
  std::string time = clip(record["time"].text().substr(0, 19));
  std::ranges::replace(time, 'T', ' ');
  const Json::Array& issues = record["error"]["errors"].items();
  return Json::object({{"offset", offset},
                       {"length", length},
                       {"id", brief(record["request_id"])},
                       {"time", time},
                       {"stage", brief(record["stage"])},
                       {"caller", brief(caller_in_brief(record["caller"]))},
                       {"tool", brief(record["tool"])},
                       {"resource", brief(record["plan"]["resource"])},
                       {"prompt", brief(record["prompt"])},
                       {"code", brief(issues.empty() ? record["error"]["error"] : issues[0]["code"])},
                       {"rows", brief(record["row_count"])},
                       {"took", duration_in_brief(record["duration_ms"].real())}});
}

/// `sought` is in lower case.
bool is_found(const std::string& sought, std::string_view line, const Json& summary) {
  if (sought.empty() || contains(is_ascii(sought) ? lower(line) : to_lower_case(line), sought)) return true;
  std::string shown;
  for (const char* key : {"time", "code", "caller", "resource", "prompt", "tool", "rows", "took"}) {
    if (!summary[key].text().empty()) shown.append(summary[key].text()) += ' ';
  }
  return contains(is_ascii(sought) ? lower(shown) : to_lower_case(shown), sought);
}

}  // namespace

Result<Json> audit_page(const std::string& file, const AuditSearch& search) {
  const auto size = size_of(file);
  if (!size) return size.error();
  const std::int64_t end = std::clamp<std::int64_t>(search.before.value_or(*size), 0, *size);
  const std::int64_t start = std::max<std::int64_t>(0, end - window_bytes);
  const auto window = read_range(file, start, end - start);
  if (!window) return window.error();

  const std::string sought = to_lower_case(trim(search.text));
  Json records = Json::array();
  std::size_t unreadable = 0;
  std::string_view rest = *window;
  while (!rest.empty() && records.items().size() < records_per_page) {
    const std::size_t line_start = rest.substr(0, rest.size() - 1).rfind('\n') + 1;
    // The window's first line may begin before it. The next page gets it whole, unless it fills a window by itself.
    if (line_start == 0 && start > 0 && rest.size() < window->size()) break;
    const std::string_view line = rest.substr(line_start);
    rest = rest.substr(0, line_start);
    if (trim(line).empty()) continue;
    const auto record = Json::parse(line);
    if (!record || !(*record)["stage"].is_string()) {
      // The pieces of an overlong line count once, at its end.
      if ((line.ends_with('\n') || end == *size) && is_found(sought, line, {})) ++unreadable;
    } else if (search.stage.empty() || (*record)["stage"].text() == search.stage) {
      Json summary = summary_of(*record, start + std::ssize(rest), line.size());
      if (is_found(sought, line, summary)) records.push(std::move(summary));
    }
  }
  return Json::object({{"records", records}, {"older", start + std::ssize(rest)}, {"unreadable", unreadable}});
}

Result<Json> audit_record(const std::string& file, const Json& summary) {
  if (const auto size = size_of(file); !size) return size.error();
  const auto line = read_range(file, summary["offset"].integer().value_or(0),
                               std::clamp<std::int64_t>(summary["length"].integer().value_or(0), 0, window_bytes));
  if (!line) return line.error();
  const auto parsed = Json::parse(*line);
  if (!parsed || clip((*parsed)["request_id"].text(), 200) != summary["id"].text())
    return unreadable_audit("The audit file has been replaced since this page of it was read.");
  const Json& record = *parsed;
  // A plan that was not valid JSON is recorded as its text.
  const Json& plan = record["plan"];
  return Json::object({{"json", record.dump()},
                       {"caller", record["caller"].is_object() ? record["caller"].dump() : "{}"},
                       {"plan", plan.is_object() ? plan.dump() : plan.text()},
                       {"prompt", record["prompt"].text()}});
}

}  // namespace querygate::console
