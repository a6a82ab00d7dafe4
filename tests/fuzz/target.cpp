// One program holds every target. QUERYGATE_FUZZ_TARGET names the one to run; see __main__.py.
#include "target.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <map>

namespace querygate::fuzz {
namespace {

auto chosen_target() {
  const std::map<std::string_view, void (*)(const Input&)> targets{
      {"cursors", fuzz_cursors},   {"json_rpc", fuzz_json_rpc}, {"plans", fuzz_plans},
      {"policies", fuzz_policies}, {"times", fuzz_times},       {"trino_replies", fuzz_trino_replies}};
  const char* name = std::getenv("QUERYGATE_FUZZ_TARGET");
  require(name && targets.contains(name), "QUERYGATE_FUZZ_TARGET names a target");
  return targets.at(name);
}

}  // namespace

void require(bool holds, std::string_view promise, std::string_view detail) {
  if (holds) return;
  fmt::print(stderr, "BROKEN: {}\n{}\n", promise, detail);
  std::abort();
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto target = chosen_target();
  if (size < Input::head_bytes) return 0;
  target({data[0], data[1], std::string_view(reinterpret_cast<const char*>(data), size).substr(Input::head_bytes)});
  return 0;
}

}  // namespace querygate::fuzz
