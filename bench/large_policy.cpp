// The measuring half of large_policy.py: loads one policy in a fresh process, and prints its figures as JSON.
#include <algorithm>
#include <chrono>
#include <fstream>
#include <iostream>
#include <span>

#include "querygate/querygate.hpp"

namespace {

using querygate::Caller;
using querygate::Gate;
using querygate::Json;
using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); }

double megabytes(std::string_view field) {
  std::ifstream status("/proc/self/status");
  double kilobytes = 0;
  for (std::string word; status >> word;) {
    if (word == field) status >> kilobytes;
  }
  return kilobytes / 1024;
}

/// Callers differ in id, tenant and teams, so that there are far more views than the cache holds.
Caller numbered_caller(std::uint32_t number) {
  Json teams = Json::array({"team0"});
  for (std::uint32_t team = 1; team < 20; ++team) {
    if (((number >> (team - 1)) & 1U) != 0) teams.push("team" + std::to_string(team));
  }
  return Caller("user" + std::to_string(number)).set("tenant_id", number).set("teams", std::move(teams));
}

/// The fastest of many short batches, which other work on the machine disturbs least.
double microseconds_to_explain(const Gate& gate, const std::string& plan, bool accepted) {
  const Caller caller = numbered_caller(0x5555U);
  double best = 1e9;
  const auto began = Clock::now();
  for (int batch = 0; batch < 400 && seconds_since(began) < 1; ++batch) {
    const auto start = Clock::now();
    for (int i = 0; i < 10; ++i) {
      const auto outcome = gate.explain(plan, caller);
      if (static_cast<bool>(outcome) != accepted || (!accepted && outcome.error().issues.at(0).did_you_mean.empty())) {
        throw std::runtime_error("unexpected outcome of " + plan + (outcome ? "" : outcome.error().describe()));
      }
    }
    best = std::min(best, seconds_since(start) * 1e5);
  }
  return best;
}

Json measure(const Json& job) {
  const auto start = Clock::now();
  const auto gate = Gate::load(job["policy"].text());
  if (!gate) throw std::runtime_error(gate.error().describe());
  Json figures = Json::object({{"load_s", seconds_since(start)}, {"load_mb", megabytes("VmHWM:")}});
  const std::string plan = job["plan"].dump();
  figures.set("plan_us", microseconds_to_explain(*gate, plan, true));
  for (const auto& [name, mistyped] : job["mistyped"].members()) {
    figures.set(name, microseconds_to_explain(*gate, mistyped.dump(), false));
  }
  const auto callers = static_cast<std::uint32_t>(job["callers"].integer().value_or(0));
  for (std::uint32_t number = 1; number <= callers; ++number) {
    if (!gate->explain(plan, numbered_caller(number))) throw std::runtime_error("a caller was refused");
    if (number == callers / 10) figures.set("tenth_of_callers_mb", megabytes("VmRSS:"));
  }
  return figures.set("all_callers_mb", megabytes("VmRSS:"));
}

}  // namespace

int main(int count, char** words) {
  const std::span arguments(words, static_cast<std::size_t>(count));
  try {
    std::cout << measure(*Json::parse(arguments.size() == 2 ? arguments[1] : "")).dump() << '\n';
  } catch (const std::exception& error) {
    std::cerr << "Run this through bench/large_policy.py. " << error.what() << '\n';
    return 1;
  }
}
