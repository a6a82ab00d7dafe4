// A list of Trino's pages, in reply to a plan, an estimate or the reading of the catalog.
#include "net/fetch.hpp"
#include "value/file.hpp"
#include "world.hpp"

namespace querygate::fuzz {
namespace {

/// Last first.
std::vector<Fetched> scripted_replies;

/// Text that is no list is one reply's body. A page's `status` fails it, with a status that is not retried.
void script_replies(std::string_view text) {
  scripted_replies.clear();
  const auto pages = Json::parse(text);
  if (!pages || !pages->is_array()) {
    scripted_replies.push_back({200, std::string(text)});
    return;
  }
  for (const Json& page : pages->items())
    scripted_replies.insert(scripted_replies.begin(), {page.find("status") ? 500 : 200, page.dump()});
}

Gate trino_gate(const std::string& policy_file) {
  script_replies(*read_file("trino_catalog.json", std::size_t{1} << 20U));
  const auto gate = Gate::load(policy_file);
  require(static_cast<bool>(gate), "the Trino policy loads", gate ? "" : gate.error().describe());
  return *gate;
}

}  // namespace

void fuzz_trino_replies(const Input& input) {
  static const std::array gates{trino_gate("trino.yaml"), trino_gate("trino_with_max_cost.yaml")};
  static const Json plans = *Json::parse(*read_file("trino_plans.json", std::size_t{1} << 20U));
  script_replies(input.text);
  const auto require_no_exception = [](const Error& error) {
    require(!error.detail.starts_with("An exception"), "no reply causes an exception", error.detail);
  };
  if (input.world % 3 == 2) {
    if (const auto gate = Gate::load("trino.yaml"); !gate) require_no_exception(gate.error());
    return;
  }
  // The clock never ends a script, which is finite.
  RunOptions options = run_options();
  options.timeout = std::chrono::minutes(1);
  const Json& plan = plans.items()[input.variant % plans.items().size()];
  const auto answer = gates.at(input.world % 3).run(plan.dump(), Caller(), options);
  if (answer) {
    require_sound(answer);
  } else {
    require_no_exception(answer.error());
  }
}

}  // namespace querygate::fuzz

/// The linker takes this in place of src/net, so no target can send a request anywhere.
querygate::Result<querygate::Fetched, std::string> querygate::fetch(const Fetch& request) {
  fuzz::require(request.url.starts_with("http://127.0.0.1:1/"), "requests go to the source's own address", request.url);
  if (request.method == "DELETE") return Fetched{204};
  if (fuzz::scripted_replies.empty()) return std::string("the script has ended.");
  Fetched reply = std::move(fuzz::scripted_replies.back());
  fuzz::scripted_replies.pop_back();
  return reply;
}
