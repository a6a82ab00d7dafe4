#pragma once

#include <mutex>
#include <stop_token>

#include "policy/policy.hpp"
#include "value/lru.hpp"

namespace querygate {

/// Turns the text of a search into a vector, by the host's callback or else the policy's endpoint. Thread-safe.
class Embeddings {
 public:
  using Callback = decltype(Hooks::embed);
  Embeddings(const Policy& policy, Callback callback) : policy_(&policy), callback_(std::move(callback)) {}

  /// The vector has the column's dimensions, is finite, and is not all zeros.
  Result<std::vector<float>> of(const Column& column, const std::string& text, const std::stop_token& stop);

 private:
  const Policy* policy_;
  Callback callback_;
  std::mutex mutex_;
  Lru<std::vector<float>> recent_{256};
};

}  // namespace querygate
