#include "audit_report/summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "draft/naming.hpp"
#include "value/text.hpp"

namespace querygate::audit_report {
namespace {

constexpr std::size_t longest_record = std::size_t{8} << 20U;
constexpr std::size_t most_codes = 1000;
constexpr std::size_t runs_that_recur = 3;
constexpr auto stage_names =
    std::to_array<std::string_view>({"executed", "rejected", "failed", "validated", "described", "started"});

/// Exports are left out of the suggestions, and so are plans from named tools, which already have a tool.
bool agent_wrote_plan(const Json& record, const Json& plan) {
  const std::string& tool = record["tool"].text();
  return plan.is_object() && record["export"].is_null() &&
         (tool.empty() || tool == "query_data" || tool == "query_table" || tool == "query_" + plan["resource"].text());
}

std::string excerpt(std::string_view text, std::size_t bytes) { return printable(clip(text, bytes)); }

}  // namespace

void Summary::read(std::istream& lines) {
  std::string buffer(longest_record + 1, '\0');
  for (std::size_t number = 1; lines.good(); ++number) {
    lines.getline(buffer.data(), std::ssize(buffer));
    const auto taken = static_cast<std::size_t>(lines.gcount());
    if (lines.fail() && taken == longest_record) {
      lines.clear();
      lines.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
    } else {
      // The count includes the line break, which only the file's last line can lack.
      const std::string_view line = trim(std::string_view(buffer).substr(0, lines.good() ? taken - 1 : taken));
      if (line.empty()) continue;
      if (const auto record = Json::parse(line); record && add(*record)) continue;
    }
    if (unreadable_++ == 0) first_unreadable_ = number;
  }
}

bool Summary::add(const Json& record) {
  const std::string& stage = record["stage"].text();
  if (std::ranges::count(stage_names, stage) == 0) return false;
  ++stages_[stage];
  last_time_ = excerpt(record["time"].text(), 40);
  if (records_++ == 0) first_time_ = last_time_;
  if (stage == "rejected") add_codes(rejections_, record["error"]);
  if (stage == "failed") add_codes(failures_, record["error"]);
  if (stage == "executed" || stage == "failed") add_if_slow(record);
  if (stage == "executed" && agent_wrote_plan(record, record["plan"])) recurrences_.add(record["plan"]);
  misses_.add(record);
  return true;
}

void Summary::add_codes(Tallies& tallies, const Json& error) {
  std::set<std::string> counted;
  const auto count = [&](const std::string& code, const std::string& example) {
    const std::string shown = excerpt(code, 40);
    if (!counted.insert(shown).second || (tallies.size() >= most_codes && !tallies.contains(shown))) return;
    ++tallies[shown].count;
    tallies[shown].example = excerpt(example, 120);
  };
  for (const Json& issue : error["errors"].items())
    count(issue["code"].text(), error["detail"].text().empty() ? issue["message"].text() : error["detail"].text());
  if (counted.empty()) count(error["error"].text(), error["message"].text());
}

void Summary::add_if_slow(const Json& record) {
  const double milliseconds = record["duration_ms"].real().value_or(0);
  if (slowest_.size() == top_ && milliseconds <= slowest_.back().milliseconds) return;
  const std::string outcome =
      record["error"].is_null() ? record["row_count"].text() + " rows" : record["error"]["error"].text();
  const std::string& caller = record["caller"]["id"].text();
  Slow slow{milliseconds,
            fmt::format("  {:.1f} ms, {}, request {}{}\n    {}\n", milliseconds, excerpt(outcome, 40),
                        excerpt(record["request_id"].text(), 80),
                        caller.empty() ? "" : ", caller " + excerpt(caller, 80), excerpt(record["plan"].dump(), 400))};
  slowest_.insert(std::ranges::upper_bound(slowest_, milliseconds, std::greater(), &Slow::milliseconds),
                  std::move(slow));
  if (slowest_.size() > top_) slowest_.pop_back();
}

bool Summary::has_recurrences() const { return !recurrences_.commonest(1, runs_that_recur).empty(); }

std::string Summary::tallies_to_text(std::string_view heading, const Tallies& tallies) {
  std::vector<std::pair<std::string, Tally>> ranked(tallies.begin(), tallies.end());
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.second.count; });
  std::string out = ranked.empty() ? "" : fmt::format("\n{}\n", heading);
  for (const auto& [code, tally] : ranked) out += fmt::format("{:>7}  {:<24}  {}\n", tally.count, code, tally.example);
  return out;
}

std::string Summary::recurrences_to_text(const Policy* policy) const {
  if (!has_recurrences()) return {};
  std::string out = fmt::format("\n# Recurring plans, as named tools{}\ntools:\n",
                                recurrences_.overflowed() ? " (rare ones were forgotten, so counts may be low)" : "");
  draft::NameRegister names;
  if (policy) {
    for (const NamedTool& tool : policy->tools) names.reserve(tool.name);
  }
  for (const Recurrence* recurrence : recurrences_.commonest(top_, runs_that_recur)) {
    const std::string resource = draft::snake_case(recurrence->plan["resource"].text()).substr(0, 50);
    out += write_named_tool(names.claim("get_" + (resource.empty() ? "rows" : resource)), *recurrence, policy);
  }
  return out;
}

std::string Summary::to_text(const Policy* policy) const {
  std::vector<std::string> counts;
  for (const std::string_view stage : stage_names) {
    if (const auto found = stages_.find(std::string(stage)); found != stages_.end())
      counts.push_back(fmt::format("{} {}", found->second, stage));
  }
  std::string out = records_ == 0 ? "No requests.\n"
                                  : fmt::format("{} request{} from {} to {}: {}.\n", records_, records_ == 1 ? "" : "s",
                                                first_time_, last_time_, join(counts, ", "));
  if (unreadable_ > 0)
    out += fmt::format("Lines that are not whole records: {}, the first at line {}.\n", unreadable_, first_unreadable_);
  out += tallies_to_text("Rejections by code, with the latest message", rejections_);
  out += tallies_to_text("Failures by code, with the latest cause", failures_);
  if (!slowest_.empty()) out += "\nSlowest plans\n";
  for (const Slow& slow : slowest_) out += slow.line;
  return out + misses_.to_text(top_, policy) + recurrences_to_text(policy);
}

}  // namespace querygate::audit_report
