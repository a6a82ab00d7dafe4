#include "console/api.hpp"

#include <filesystem>

#include "check/risks.hpp"
#include "console/audit_pages.hpp"
#include "console/caller_access.hpp"
#include "console/drafts.hpp"
#include "console/plan_trial.hpp"
#include "gate/live_pipeline.hpp"
#include "value/text.hpp"

namespace querygate::console {
namespace {

/// What the page polls for, to know when to ask for the rest again.
Json status_of(const LoadedPolicy& loaded) {
  std::error_code unknown;
  const auto audit_bytes = std::filesystem::file_size(loaded.gate.pipeline()->policy().audit.file, unknown);
  Json degraded = Json::array();
  for (const Issue& part : loaded.gate.live().degraded()) degraded.push(part.to_json());
  return Json::object({{"edition", loaded.number},
                       {"degraded", degraded},
                       {"auditBytes", unknown ? 0 : audit_bytes},
                       {"problem", loaded.problem ? error_for_operator(*loaded.problem) : Json()}});
}

}  // namespace

http::Response ConsoleApi::answer(std::string_view topic, const Json& arguments, const std::stop_token& stop) const {
  const auto found = look_up(topic, arguments, stop);
  return found ? http::Response{.body = found->dump()} : http::Response::of(found.error());
}

Result<Json> ConsoleApi::look_up(std::string_view topic, const Json& arguments, const std::stop_token& stop) const {
  const LoadedPolicy loaded = policy_->current();
  const Gate& gate = loaded.gate;
  const std::string audit_file = gate.pipeline()->policy().audit.file;
  if (topic == "status") return status_of(loaded);
  if (topic == "overview") return overview(gate);
  if (topic == "keep") return keep_drafts(policy_->file(), arguments);
  if (topic == "record") return audit_record(audit_file, arguments);
  if (topic == "audit") {
    return audit_page(audit_file, {arguments["before"].integer(), arguments["stage"].text(), arguments["text"].text()});
  }

  const auto caller = Caller::parse(arguments["caller"].text());
  if (!caller) return caller.error();
  if (topic == "access") return caller_access(gate, *caller);
  if (topic == "dictionary") return caller_dictionary(gate, *caller, arguments["resource"].text());

  RunOptions options = options_;
  options.stop = stop;
  const Trial trial{gate, *caller, options, arguments["plan"].text()};
  if (topic == "check") return check_plan(trial);
  if (topic == "run") return run_plan(trial, arguments["cursor"].text());
  if (topic == "tool") return plan_as_tool(trial, arguments["name"].text(), arguments["parameters"].is_true());
  return Error{.failure = Failure::invalid_usage, .message = "The console has no " + quote(topic) + '.'};
}

Json ConsoleApi::overview(const Gate& gate) const {
  const auto pipeline = gate.pipeline();
  const Policy& policy = pipeline->policy();
  Json attributes = Json::array();
  for (const Attribute& attribute : policy.attributes)
    attributes.push(
        Json::object({{"name", attribute.name}, {"type", spell(attribute.type)}, {"list", attribute.list}}));
  Json key_holders = Json::array();
  for (const ApiKey& key : policy.server.api_keys) key_holders.push(key.caller.attributes().dump());
  Json risks = Json::array();
  std::vector<check::Finding> found = check::find_risks(policy);
  check::drop_accepted(policy, found);
  for (const check::Finding& risk : found) {
    risks.push(Json::object(
        {{"code", risk.code},
         {"subject", risk.subject},
         {"message", risk.message},
         {"place", fmt::format("{}:{}", policy.file_of(risk.position, policy_->file()), risk.position.line)}}));
  }
  const auto since_epoch = options_.now.value_or(std::chrono::system_clock::time_point()).time_since_epoch();
  const Instant clock{std::chrono::floor<std::chrono::microseconds>(since_epoch).count()};
  return Json::object({{"file", policy_->file()},
                       {"fingerprint", policy.fingerprint},
                       {"clock", options_.now ? spell_instant(clock, 0) : ""},
                       {"audited", !policy.audit.file.empty()},
                       {"attributes", attributes},
                       {"caller", caller_.attributes().dump()},
                       {"keyHolders", key_holders},
                       {"drafts", kept_drafts(policy_->file())},
                       {"risks", risks}});
}

}  // namespace querygate::console
