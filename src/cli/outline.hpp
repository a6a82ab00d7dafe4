#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace CLI {
class App;
}

// The commands and their options as plain data, from which the completion scripts are made.
namespace querygate::cli {

struct ArgumentOutline {
  enum class Takes : std::uint8_t { nothing, text, file, folder, choice };

  /// With their dashes. A positional argument has none.
  std::vector<std::string> spellings;
  std::string name;
  std::string description;
  Takes takes = Takes::nothing;
  std::vector<std::string> choices;
  bool repeats = false;
};

struct CommandOutline {
  std::string name;
  /// From the program's name on, such as `querygate audit report`.
  std::string path;
  std::string summary;
  std::vector<ArgumentOutline> options;
  std::vector<ArgumentOutline> positionals;
  std::vector<CommandOutline> commands;
};

CommandOutline outline_of(const CLI::App& command);

}  // namespace querygate::cli
