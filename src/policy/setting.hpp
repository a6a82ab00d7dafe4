#pragma once

#include <fmt/core.h>

#include <initializer_list>
#include <memory>

#include "policy/settings.hpp"
#include "value/suggest.hpp"
#include "value/text.hpp"

namespace querygate {

/// A value in a file that an operator wrote, with its place. A read of the wrong kind records an issue and gives the
/// fallback, so that one pass finds every mistake.
class Setting {
 public:
  Setting(const Json& root, std::vector<Issue>& issues) : json_(&root), position_(root.position), issues_(&issues) {}

  Setting operator[](std::string_view key) const;
  explicit operator bool() const { return !json_->is_null(); }
  [[nodiscard]] const Json& json() const { return *json_; }
  [[nodiscard]] const std::string& path() const;
  [[nodiscard]] const std::string& key() const { return key_; }
  [[nodiscard]] Position position() const { return json_->key_position.line != 0 ? json_->key_position : position_; }

  /// Another value, read as if it stood here.
  [[nodiscard]] Setting replaced_by(const Json& value) const;

  /// The same value, in which and under which every text, number and flag may read `${NAME}` from the environment.
  [[nodiscard]] Setting with_variables() const;

  void fail(std::string code, std::string message, std::string did_you_mean = {}) const;
  void fail_at_key(std::string code, std::string message, std::string did_you_mean = {}) const;
  /// Marks the issue that was just recorded as `of_schema`, where its code does not say so.
  void blame_schema() const { issues_->back().of_schema = true; }
  /// Records an issue whose path starts here, at the position of the value that it names.
  void adopt(Issue issue) const;
  template <typename Range>
  void fail_unknown(std::string_view what, const Range& candidates) const {
    fail("unknown_name", fmt::format("There is no {} named {}.", what, quote(json_->text())),
         suggest(json_->text(), candidates));
  }

  /// Expects a mapping, or nothing, with only these keys.
  void allow(std::initializer_list<std::string_view> keys) const;
  /// The members of a mapping whose keys are the operator's own names.
  [[nodiscard]] std::vector<Setting> entries() const;
  /// The items of a list. A lone scalar counts as a list of one.
  [[nodiscard]] std::vector<Setting> items() const;
  /// Records an issue if the value is absent.
  [[nodiscard]] const Setting& required(std::string_view hint = {}) const;

  [[nodiscard]] std::string text(std::string_view fallback = {}) const;
  /// A variable may give several, with commas between them.
  [[nodiscard]] std::vector<std::string> texts() const;
  [[nodiscard]] bool flag(bool fallback) const;
  [[nodiscard]] std::int64_t count(std::int64_t fallback, std::int64_t least, std::int64_t most) const;
  [[nodiscard]] Secret secret() const;
  /// A secret that is needed now.
  [[nodiscard]] std::string expanded() const;
  /// A file's path, made relative to `directory`.
  [[nodiscard]] std::string file(const std::string& directory) const;
  /// The index of the text among `words`.
  [[nodiscard]] std::optional<std::size_t> choice(const std::vector<std::string_view>& words,
                                                  bool suggests = true) const;

  template <typename Word>
  [[nodiscard]] std::optional<Word> word(WordSet<Word> among = WordSet<Word>::all()) const {
    if (!*this) return std::nullopt;
    const auto known = parse_word<Word>(filled());
    // A word that does not fit here is no slip, and the nearest that does may mean the opposite.
    return choice(among.spelled(), !known) ? known : std::nullopt;
  }

 private:
  [[nodiscard]] Setting child(std::string_view key, const Json& value) const;
  [[nodiscard]] bool reads_variable() const;
  /// A scalar's text, with its variables filled in where they may stand.
  [[nodiscard]] std::string filled() const;

  const Json* json_;
  /// Null at the root.
  std::shared_ptr<const std::string> parent_path_;
  /// Made on demand: most settings are absent keys, whose paths are never needed.
  mutable std::shared_ptr<const std::string> path_;
  std::string key_;
  Position position_;
  std::vector<Issue>* issues_;
  bool takes_variables_ = false;
};

}  // namespace querygate
