#include <algorithm>
#include <filesystem>
#include <set>

#include "check/access.hpp"
#include "check/inspection.hpp"
#include "check/misreadings.hpp"
#include "check/risks.hpp"
#include "check/snapshot.hpp"
#include "check/widening.hpp"
#include "cli/commands.hpp"
#include "cli/session.hpp"
#include "cli/terminal.hpp"
#include "gate/pipeline.hpp"
#include "syntax/tidy.hpp"
#include "value/file.hpp"
#include "value/text.hpp"

namespace querygate::cli {
namespace {

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

/// `FILE:LINE:COLUMN: code: subject: message`, which editors and CI logs turn into a link.
void print_findings(const Policy& policy, const std::string& file, const std::vector<check::Finding>& findings) {
  for (const check::Finding& finding : findings) {
    std::string place(policy.file_of(finding.position, file));
    if (finding.position.line != 0) place += fmt::format(":{}:{}", finding.position.line, finding.position.column);
    const std::string rest = fmt::format(": {}{}", finding.subject.empty() ? "" : finding.subject + ": ",
                                         join(split(finding.message, '\n'), "\n    "));
    print_result({{place + ": ", Tone::strong}, {finding.code, Tone::warning}, {rest}});
  }
}

Result<std::vector<std::string>> plan_files_in(const std::string& folder) {
  namespace fs = std::filesystem;
  std::vector<std::string> files;
  std::error_code failure;
  for (fs::recursive_directory_iterator each(folder, failure); !failure && each != fs::end(each);
       each.increment(failure)) {
    if (lower(each->path().extension().string()) == ".json") files.push_back(each->path().string());
  }
  if (failure || files.empty()) {
    return usage_error(fmt::format("Cannot check the plans in {}: {}.", folder,
                                   failure ? failure.message() : "it holds no .json file"));
  }
  std::ranges::sort(files);
  return files;
}

/// Checks a plan for a caller who sees everything, and whose attributes are unknown.
std::optional<Error> refusal_for_anyone(const View& view, const std::string& text) {
  const auto plan = read_tidy_plan(text);
  if (!plan) return plan.error();
  auto bound = bind_for_anyone(view, plan->json);
  if (!bound) plan->paths.point_at_sent(bound.error().issues);
  return bound ? std::nullopt : std::optional(bound.error());
}

/// Each `check_` function gives the number of things that fail it.
Result<std::size_t> check_plans(const CallerSession& session, bool has_caller, const std::string& folder) {
  const auto files = plan_files_in(folder);
  if (!files) return files.error();
  const auto pipeline = session.gate.pipeline();
  const Policy& policy = pipeline->policy();
  const View everything = View::complete(policy);
  std::size_t broken = 0;
  for (const std::string& file : *files) {
    const auto text = read_file(file, max_plan_bytes);
    if (!text) return text.error();
    std::optional<Error> refusal;
    if (!has_caller) {
      refusal = refusal_for_anyone(everything, *text);
    } else if (const auto explained = session.gate.explain(*text, session.caller, session.options); !explained) {
      refusal = explained.error();
    }
    if (!refusal) continue;
    ++broken;
    print_result({{file + ": ", Tone::strong}, {"broken_plan", Tone::bad}, {": " + refusal->describe()}});
  }
  print_result(fmt::format("{} of {} refused.", broken, counted(files->size(), "plan")));
  return broken;
}

std::optional<std::string> included_by_both(const Document& one, const Document& other) {
  std::set<std::filesystem::path> paths;
  for (const std::string& path : one.included) paths.insert(std::filesystem::canonical(path));
  for (const std::string& path : other.included) {
    if (paths.contains(std::filesystem::canonical(path))) return path;
  }
  return std::nullopt;
}

Result<std::size_t> check_against(const Policy& policy, const std::string& file, const std::string& earlier_file) {
  const auto document = Document::read(file);
  if (!document) return document.error();
  auto earlier_document = Document::read(earlier_file);
  if (!earlier_document) return earlier_document.error();
  if (const auto shared = included_by_both(*earlier_document, *document)) {
    return usage_error(
        fmt::format("Both policies include {}, so an edit there would go unseen. Compare with a "
                    "copy of the earlier policy's whole folder.",
                    *shared));
  }
  // Relative paths in the earlier policy start at the current policy's folder, wherever its copy is kept.
  earlier_document->directory = document->directory;
  const auto earlier = check::load_for_review(*earlier_document);
  if (!earlier) return earlier.error();
  const auto widenings = check::find_widenings({**earlier, earlier_document->root}, {policy, document->root});
  print_findings(policy, file, widenings);
  print_result(fmt::format("{} since {}.", counted(widenings.size(), "widening"), earlier_file));
  return widenings.size();
}

Result<std::size_t> check_snapshot(const Policy& policy, const std::string& file, const CheckOptions& options) {
  std::size_t changes = 0;
  // An update reads the file first too, so that it never overwrites a file that is not a snapshot.
  if (!options.update_snapshot || std::filesystem::exists(options.snapshot)) {
    const auto snapshot = check::read_snapshot(options.snapshot);
    if (!snapshot) return snapshot.error();
    const auto drift = check::find_drift(policy, *snapshot);
    print_findings(policy, file, drift);
    changes = drift.size();
    print_result(fmt::format("{} since {}.", counted(changes, "change"), options.snapshot));
  }
  if (!options.update_snapshot) return changes;
  if (const Status written = check::write_snapshot(options.snapshot, check::take_snapshot(policy)); !written)
    return written.error();
  print_result(fmt::format("Wrote {}.", options.snapshot));
  return std::size_t{0};
}

/// It fails no check, since a warning such as `account_can_write` may arise only in another environment.
void note_idle_acceptances(const Policy& policy, const std::string& file, const std::vector<check::Finding>& warnings) {
  for (const AcceptedWarning& accepted : policy.accepted_warnings) {
    if (std::ranges::any_of(warnings, [&](const check::Finding& each) { return check::accepts(accepted, each); }))
      continue;
    print_note(fmt::format("{}:{}: No warning has the code {} and the subject {}, so this accepts nothing.",
                           policy.file_of(accepted.position, file), accepted.position.line,
                           printable(quote(accepted.code)), printable(quote(accepted.subject))));
  }
}

Result<std::size_t> check_policy(const Invocation& invocation, const CallerSession& session,
                                 const CheckOptions& options) {
  const auto pipeline = session.gate.pipeline();
  const Policy& policy = pipeline->policy();
  const auto inspection = check::inspect_sources(policy);
  if (!inspection) return inspection.error();
  std::vector<check::Finding> warnings = check::find_risks(policy);
  warnings.insert(warnings.end(), inspection->warnings.begin(), inspection->warnings.end());
  note_idle_acceptances(policy, invocation.policy_file, warnings);
  const std::size_t accepted = check::drop_accepted(policy, warnings);
  const std::size_t count = warnings.size();
  if (options.access) {
    const auto own = session.gate.pipeline(session.caller);
    const auto view = own->view(session.caller);
    if (!view) return view.error();
    if (own->shared_policy() != pipeline->shared_policy()) print_degraded(session.gate.degraded());
    for (const std::string& line : check::describe_access(own->policy(), **view, session.caller, warnings))
      print_result(line);
    std::erase_if(warnings, [](const check::Finding& warning) { return !warning.subject.empty(); });
  }
  print_findings(policy, invocation.policy_file, warnings);
  if (options.unlisted) {
    for (const std::string& line : inspection->unlisted) print_result("unlisted: " + printable(line));
  }
  if (const std::vector<check::Finding> misread = check::find_misreadings(policy); !misread.empty()) {
    print_findings(policy, invocation.policy_file, misread);
    print_result(fmt::format("{} misreads {}. Plans that use such a column are refused.", invocation.policy_file,
                             counted(misread.size(), "column")));
    return misread.size();
  }
  print_result(fmt::format("{} fits the database: {}, {}, {}{}.", invocation.policy_file,
                           counted(policy.resources.size(), "resource"), counted(policy.tools.size(), "named tool"),
                           counted(count, "warning"), accepted == 0 ? "" : fmt::format(", {} accepted", accepted)));
  return options.strict ? count : 0;
}

}  // namespace

int run_check(const Invocation& invocation, const CheckOptions& options) {
  const auto session = CallerSession::open(invocation, SchemaFit::whole);
  if (!session) return report(session.error());
  std::vector<Result<std::size_t>> outcomes{check_policy(invocation, *session, options)};
  if (!options.plans.empty()) outcomes.push_back(check_plans(*session, !invocation.caller_json.empty(), options.plans));
  const auto pipeline = session->gate.pipeline();
  const Policy& policy = pipeline->policy();
  if (!options.against.empty()) outcomes.push_back(check_against(policy, invocation.policy_file, options.against));
  if (!options.snapshot.empty()) outcomes.push_back(check_snapshot(policy, invocation.policy_file, options));
  int status = exit_done;
  for (const auto& outcome : outcomes) {
    if (!outcome || *outcome > 0) status = std::max(status, outcome ? exit_refused : report(outcome.error()));
  }
  return status;
}

}  // namespace querygate::cli
