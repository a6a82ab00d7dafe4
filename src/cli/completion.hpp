#pragma once

#include "cli/outline.hpp"

// Scripts that complete the command line. Each works both when it is sourced and from its shell's completion folder.
namespace querygate::cli {

std::string bash_completion(const CommandOutline& program);
std::string zsh_completion(const CommandOutline& program);
std::string fish_completion(const CommandOutline& program);

}  // namespace querygate::cli
