#pragma once

#include <cstdint>
#include <string_view>

#include "querygate/json.hpp"

namespace querygate::fuzz {

/// Two bytes that choose a setting, and then the text that is parsed.
struct Input {
  static constexpr std::size_t head_bytes = 2;
  std::size_t world = 0;
  std::size_t variant = 0;
  std::string_view text;
};

void fuzz_cursors(const Input& input);
void fuzz_json_rpc(const Input& input);
void fuzz_plans(const Input& input);
void fuzz_policies(const Input& input);
void fuzz_times(const Input& input);
void fuzz_trino_replies(const Input& input);

/// Aborts unless the promise holds, so that libFuzzer keeps the input.
void require(bool holds, std::string_view promise, std::string_view detail = {});

}  // namespace querygate::fuzz
