#include "cli/completion.hpp"

#include <fmt/core.h>

#include "value/text.hpp"

namespace querygate::cli {
namespace {

using Takes = ArgumentOutline::Takes;

/// The command and all below it.
std::vector<const CommandOutline*> every_command(const CommandOutline& top) {
  std::vector<const CommandOutline*> found{&top};
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (const CommandOutline& below : found[i]->commands) found.push_back(&below);
  }
  return found;
}

/// In single quotes, as all three shells read them.
std::string shell_quoted(std::string_view text) { return '\'' + join(split(text, '\''), R"('\'')") + '\''; }

/// What bash and fish need to work out which command is being typed. Each entry is a command's path and one more word.
struct CommandPaths {
  std::vector<std::string> commands;
  /// Options whose value comes before a command, and could be taken for one.
  std::vector<std::string> valued_options;

  explicit CommandPaths(const CommandOutline& program) {
    for (const CommandOutline* command : every_command(program)) {
      for (const CommandOutline& below : command->commands) commands.push_back(shell_quoted(below.path));
      for (const ArgumentOutline& option : command->options) {
        if (command->commands.empty() || option.takes == Takes::nothing) continue;
        for (const std::string& spelling : option.spellings)
          valued_options.push_back(shell_quoted(command->path + ' ' + spelling));
      }
    }
  }
};

/// Arguments for `compgen`.
std::string bash_offer(const ArgumentOutline& argument) {
  if (argument.takes == Takes::file) return "-f";
  return argument.takes == Takes::folder ? "-d" : "-W " + shell_quoted(join(argument.choices, " "));
}

std::string zsh_action(const ArgumentOutline& argument) {
  if (argument.takes == Takes::file) return "_files";
  if (argument.takes == Takes::folder) return "_files -/";
  return argument.takes == Takes::choice ? '(' + join(argument.choices, " ") + ')' : " ";
}

std::string zsh_option(const ArgumentOutline& option, const std::string& spelling) {
  std::string spec = (option.repeats ? "*" : '(' + join(option.spellings, " ") + ')') + spelling;
  if (option.takes != Takes::nothing) spec += spelling.starts_with("--") ? '=' : '+';
  spec += '[' + join(split(option.description, ']'), "\\]") + ']';
  return option.takes == Takes::nothing ? spec : fmt::format("{}:{}:{}", spec, option.name, zsh_action(option));
}

std::string zsh_function_name(const CommandOutline& command) { return '_' + join(split(command.path, ' '), "_"); }

std::string zsh_function(const CommandOutline& command) {
  std::vector<std::string> specs;
  for (const ArgumentOutline& option : command.options) {
    for (const std::string& spelling : option.spellings) specs.push_back(shell_quoted(zsh_option(option, spelling)));
  }
  for (const ArgumentOutline& positional : command.positionals)
    specs.push_back(shell_quoted(fmt::format(":{}:{}", positional.name, zsh_action(positional))));
  std::string body = "  _arguments \\\n    " + join(specs, " \\\n    ");
  if (!command.commands.empty()) {
    std::string listed;
    std::string dispatch;
    for (const CommandOutline& below : command.commands) {
      listed += fmt::format("    {}\n", shell_quoted(below.name + ':' + below.summary));
      dispatch += fmt::format("    rest/{}) {} ;;\n", below.name, zsh_function_name(below));
    }
    body = fmt::format(R"(  local context state state_descr line
  local -A opt_args
  local -a choices=(
{}  )
{} \
    '(-): :->command' '(-)*:: :->rest' && return
  case $state/$line[1] in
    command/*) _describe command choices ;;
{}  esac)",
                       listed, body, dispatch);
  }
  return fmt::format("{}() {{\n{}\n}}\n\n", zsh_function_name(command), body);
}

std::string fish_offer(const ArgumentOutline& argument) {
  if (argument.takes == Takes::file) return "-F";
  if (argument.takes == Takes::folder) return "-f -a '(__fish_complete_directories)'";
  return argument.takes == Takes::choice ? "-f -a " + shell_quoted(join(argument.choices, " ")) : "-f";
}

}  // namespace

std::string bash_completion(const CommandOutline& program) {
  std::string values;
  std::string words;
  for (const CommandOutline* command : every_command(program)) {
    std::vector<std::string> spellings;
    for (const ArgumentOutline& option : command->options) {
      for (const std::string& spelling : option.spellings) {
        spellings.push_back(spelling);
        if (option.takes == Takes::nothing) continue;
        values += fmt::format("    '{} {}') offer=({}) ;;\n", command->path, spelling, bash_offer(option));
      }
    }
    ArgumentOutline first = command->positionals.empty() ? ArgumentOutline() : command->positionals[0];
    for (const CommandOutline& below : command->commands) first.choices.push_back(below.name);
    words += fmt::format("    '{0}:-') offer=(-W '{1}') ;;\n    '{0}:'*) offer=({2}) ;;\n", command->path,
                         join(spellings, " "), bash_offer(first));
  }
  const CommandPaths paths(program);
  return fmt::format(R"(_{0}() {{
  local word=$2 previous=$3 command={0} at offer=()
  # Bash breaks --option=value into three words.
  [[ $previous == = ]] && previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  for ((at = 1; at < COMP_CWORD; at++)); do
    case "$command ${{COMP_WORDS[at]}}" in
      {1}) command+=" ${{COMP_WORDS[at]}}" ;;
      {2}) ((at++)) ;;
    esac
  done
  case "$command $previous" in
{3}  esac
  ((${{#offer[@]}})) || case "$command:${{word:0:1}}" in
{4}  esac
  [[ ${{offer[0]}} == -W ]] || compopt -o filenames
  mapfile -t COMPREPLY < <(compgen "${{offer[@]}}" -- "$word")
}}

complete -F _{0} {0}
)",
                     program.name, join(paths.commands, " | "), join(paths.valued_options, " | "), values, words);
}

std::string zsh_completion(const CommandOutline& program) {
  std::string functions;
  for (const CommandOutline* command : every_command(program)) functions += zsh_function(*command);
  return fmt::format(R"(#compdef {0}

{1}if [[ $funcstack[1] == _{0} ]]; then
  _{0} "$@"
else
  compdef _{0} {0}
fi
)",
                     program.name, functions);
}

std::string fish_completion(const CommandOutline& program) {
  const CommandPaths paths(program);
  std::string script = fmt::format(R"(function __{0}_is_at
    set -l command {0}
    set -l words (commandline -opc)[2..]
    while set -q words[1]
        switch "$command $words[1]"
            case {1}
                set command "$command $words[1]"
            case {2}
                set -e words[1]
        end
        set -e words[1]
    end
    test "$command" = "$argv"
end

complete -c {0} -f
)",
                                   program.name, join(paths.commands, " "), join(paths.valued_options, " "));
  for (const CommandOutline* command : every_command(program)) {
    const std::string start = fmt::format("complete -c {0} -n '__{0}_is_at {1}'", program.name, command->path);
    for (const CommandOutline& below : command->commands)
      script += fmt::format("{} -a {} -d {}\n", start, below.name, shell_quoted(below.summary));
    if (!command->positionals.empty()) script += fmt::format("{} {}\n", start, fish_offer(command->positionals[0]));
    for (const ArgumentOutline& option : command->options) {
      script += start;
      for (const std::string& spelling : option.spellings)
        script += spelling.starts_with("--") ? " -l " + spelling.substr(2) : " -s " + spelling.substr(1);
      if (option.takes != Takes::nothing) script += " -r " + fish_offer(option);
      script += fmt::format(" -d {}\n", shell_quoted(option.description));
    }
  }
  return script;
}

}  // namespace querygate::cli
