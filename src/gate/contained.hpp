#pragma once

#include "gate/pipeline.hpp"

namespace querygate {

/// Runs `work`, in which the host's callbacks may throw, and fails closed if one does.
template <typename Work>
auto contained(Work work) -> decltype(work()) {
  const auto failure = [](std::string cause) {
    return Error{
        .failure = Failure::unavailable, .message = "The request could not be completed.", .detail = std::move(cause)};
  };
  try {
    return work();
  } catch (const std::exception& error) {
    return failure(std::string("An exception was thrown: ") + error.what());
  } catch (...) {
    return failure("An exception was thrown.");
  }
}

}  // namespace querygate
