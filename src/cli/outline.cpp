#include "cli/outline.hpp"

#include <CLI/CLI.hpp>

#include "value/text.hpp"

namespace querygate::cli {
namespace {

ArgumentOutline outline_of_option(const CLI::Option& option) {
  using Takes = ArgumentOutline::Takes;
  ArgumentOutline outline{.name = option.get_single_name(),
                          .description = option.get_description(),
                          .repeats = option.get_expected_max() > 1};
  for (const std::string& name : option.get_snames()) outline.spellings.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) outline.spellings.push_back("--" + name);
  if (option.get_items_expected_max() == 0) return outline;

  // CLI11 tells the members of a set only in the type's name, as `TEXT:{json,table,csv}`.
  const std::string type = option.get_type_name();
  if (const std::size_t open = type.find('{'); open != std::string::npos) {
    for (const std::string_view choice : split(std::string_view(type).substr(open + 1, type.find('}') - open - 1), ','))
      outline.choices.emplace_back(choice);
    outline.takes = Takes::choice;
  } else if (type == "DIR") {
    outline.takes = Takes::folder;
  } else {
    outline.takes = type == "FILE" ? Takes::file : Takes::text;
  }
  return outline;
}

}  // namespace

CommandOutline outline_of(const CLI::App& command) {
  CommandOutline outline{.name = command.get_name(), .path = command.get_name(), .summary = command.get_description()};
  for (const CLI::App* above = command.get_parent(); above; above = above->get_parent())
    outline.path.insert(0, above->get_name() + ' ');
  for (const CLI::Option* option : command.get_options())
    (option->nonpositional() ? outline.options : outline.positionals).push_back(outline_of_option(*option));
  for (const CLI::App* below : command.get_subcommands({})) outline.commands.push_back(outline_of(*below));
  return outline;
}

}  // namespace querygate::cli
