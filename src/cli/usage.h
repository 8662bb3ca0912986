#pragma once

#include <string>

#include "cli/command.h"

namespace halation::cli {

constexpr std::string_view exit_statuses =
    "0 done, 1 pictures differ, 2 bad arguments or preset, 3 an input or output failed.";

/// "halation render INPUT... -o OUTPUT [OPTIONS]"
std::string synopsis(const Command& command);
/// "-o, --output OUTPUT"
std::string flags(const Option& option);
/// The option's help, with its choices and whether it may be repeated.
std::string explanation(const Option& option);

std::string program_help();
std::string command_help(const Command& command);

}  // namespace halation::cli
