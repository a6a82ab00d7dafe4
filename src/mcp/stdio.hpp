#pragma once

#include <functional>

#include "querygate/toolset.hpp"

namespace querygate::mcp {

/// A toolset that may be replaced during a session.
struct ChangingTools {
  /// Safe on any thread.
  std::function<std::shared_ptr<const Toolset>()> current;
  /// Called at each `interval`, on one thread. It says whether the tools may have changed.
  std::function<bool()> poll;
  std::chrono::milliseconds interval{};
  /// See `Context::view_page`.
  std::string_view view_page;
};

/// Serves one caller on standard input and output, a message a line. Tool calls run beside the reader, so that they
/// can be cancelled. Returns once the input has ended and every call is answered.
void serve_stdio(const ChangingTools& tools, const Caller& caller, const RunOptions& options);

}  // namespace querygate::mcp
