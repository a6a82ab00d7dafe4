#pragma once

#include <string>
#include <vector>

#include "querygate/gate.hpp"

namespace querygate {

enum class ToolStyle : std::uint8_t { two_tools, per_resource, table, none };
enum class SchemaDetail : std::uint8_t { enumerated, generic };
enum class Provider : std::uint8_t { mcp, openai, anthropic, gemini, openai_responses };

/// The policy's `toolset`, as a value.
struct ToolsetOptions {
  ToolStyle style = ToolStyle::two_tools;
  /// The root resources on offer. Absent means all of them.
  std::optional<std::vector<std::string>> resources;
  /// The named tools on offer. Absent means all of them.
  std::optional<std::vector<std::string>> tools;
  /// Absent means enumerated for `per_resource` and generic for `two_tools`.
  std::optional<SchemaDetail> detail;
  /// How many levels of filter groups the schemas spell out. Validation uses the policy's limit instead.
  int filter_depth = 3;
  RowForm rows = RowForm::objects;
  /// The most bytes of rows in one reply, if the policy's `max_result_bytes` is not lower. Hosts cut longer replies.
  std::int64_t max_reply_bytes = 40'000;
  /// What the export tool gives. Only querygate's own server makes links. With `none` there is no such tool.
  enum class Exports : std::uint8_t { file, link, none } exports = Exports::file;
};

struct ToolReply {
  /// What goes back to the model: JSON, or a dictionary as plain text.
  std::string text;
  bool is_json = true;
  std::size_t row_count = 0;
  /// Set when `text` reports a refusal or a failure.
  std::optional<Error> error;
  /// With `RunOptions::is_shown`: the columns in order, and what was asked in plain words.
  Json for_view;
};

/// The tools of one agent. Several toolsets can share a gate, and every method is safe to call from any thread.
class Toolset {
 public:
  /// The toolset that the policy declares.
  explicit Toolset(Gate gate);
  /// Fails if the options name a resource or a tool that the policy lacks.
  static Result<Toolset> create(Gate gate, ToolsetOptions options);

  /// An array of tool definitions in the provider's format, holding only what this caller could use.
  /// With `strict`, a tool is marked strict wherever its schema can obey the provider's rules for that.
  [[nodiscard]] Result<Json> definitions(const Caller& caller, Provider provider = Provider::mcp,
                                         bool strict = false) const;

  /// The policy's top-level notes that this caller may read, for a system prompt. Empty if there are none.
  [[nodiscard]] Result<std::string> instructions(const Caller& caller) const;

  [[nodiscard]] ToolReply call(std::string_view tool, std::string_view arguments_json, const Caller& caller,
                               const RunOptions& options = {}) const;

  [[nodiscard]] const Gate& gate() const { return gate_; }
  [[nodiscard]] const ToolsetOptions& options() const { return options_; }

 private:
  Toolset(Gate gate, ToolsetOptions options) : gate_(std::move(gate)), options_(std::move(options)) {}
  Gate gate_;
  ToolsetOptions options_;
};

}  // namespace querygate
