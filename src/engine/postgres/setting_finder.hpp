#pragma once

#include "engine/connection.hpp"

namespace querygate::postgres {

/// Finds the settings that a policy's condition reads, in the functions that it calls too. It knows a function by its
/// name alone, so it may find too much.
class SettingFinder {
 public:
  static Result<SettingFinder> read(Connection& connection);

  /// In lower case. A name that is computed is the empty text.
  [[nodiscard]] std::set<std::string> settings_in(const std::string& condition) const;
  /// A function that the condition calls, that reads a setting, and whose result the server may yet keep. Empty if
  /// there is none.
  [[nodiscard]] std::string immutable_reader_in(const std::string& condition) const;
  /// Each chain of JSON keys that the condition follows in a setting.
  [[nodiscard]] std::set<std::vector<std::string>> keys_read_from(const std::string& setting,
                                                                  const std::string& condition) const;

 private:
  struct Function {
    std::string body;
    bool is_immutable = false;
  };
  /// Gives `visit` the name of each function that is called, and the code after its opening bracket.
  void for_each_call(const std::string& condition,
                     const std::function<void(const std::string&, std::string_view)>& visit) const;

  std::multimap<std::string, Function> functions_;
};

}  // namespace querygate::postgres
