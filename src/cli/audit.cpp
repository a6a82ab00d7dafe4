#include <cerrno>
#include <fstream>
#include <iostream>

#include "audit_report/summary.hpp"
#include "check/inspection.hpp"
#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "policy/setting.hpp"

namespace querygate::cli {
namespace {

/// Reads this one key, so that the report works while the database is down.
Result<std::string> audit_file_of(const Result<Document>& document) {
  if (!document) return document.error();
  std::vector<Issue> issues;
  const Setting setting = Setting(document->root, issues)["audit"]["file"];
  if (setting.expanded() == AuditSettings::standard_output)
    return usage_error(document->name +
                       " sends its records to standard output. Pipe them in: querygate audit report -");
  std::string file = setting.file(document->directory);
  if (!issues.empty()) return usage_error(issues[0].message);
  if (file.empty()) return usage_error(document->name + " names no audit file. Give one: querygate audit report FILE");
  return file;
}

}  // namespace

int run_audit_report(const Invocation& invocation, const AuditOptions& options) {
  const auto document = Document::read(invocation.policy_file);
  const auto file = options.file.empty() ? audit_file_of(document) : Result<std::string>(options.file);
  if (!file) return report(file.error());

  std::ifstream opened;
  if (*file != "-") opened.open(*file, std::ios::binary);
  std::istream& lines = *file == "-" ? std::cin : opened;
  const bool found = lines.good();
  audit_report::Summary summary(options.top);
  summary.read(lines);
  if (!found || lines.bad())
    return report(usage_error(fmt::format("Cannot read {}: {}.", *file, std::generic_category().message(errno))));
  if (summary.records() == 0 && summary.unreadable() > 0)
    return report(usage_error(*file + " holds no audit record. Expected one JSON object a line, in UTF-8."));

  std::shared_ptr<const Policy> policy;
  if (summary.has_recurrences() || summary.has_misses()) {
    if (auto loaded = document ? check::load_for_review(*document) : document.error()) {
      policy = *loaded;
    } else {
      print_note("querygate: The suggestions are made from the records alone. " + loaded.error().message);
    }
  }
  print_result(summary.to_text(policy.get()));
  return exit_done;
}

}  // namespace querygate::cli
