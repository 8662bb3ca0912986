#pragma once

#include "cli/command.h"
#include "preset/renderer.h"
#include "render/passes.h"

// The options that say what to render, shared by the commands that render.
namespace halation::cli {

/// `before`, then the shared options, then `after`.
std::vector<Option> around_look_options(std::vector<Option> before, const std::vector<Option>& after);

/// A preset's name or file as typed, where `-` is standard input.
std::string preset_argument(const std::string& text);
LookRequest look_request(const Arguments& arguments);
PassRequest pass_request(const Arguments& arguments);
RenderOptions render_options(const Arguments& arguments);
double start_time(const Arguments& arguments);
/// Reads `WxH`, `Wx` or `xH`. A side that is not given is 0.
Size size_option(const Arguments& arguments, const std::string& name);

}  // namespace halation::cli
