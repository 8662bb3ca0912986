#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace halation {

/// One setting of a node or a preset. Parsing, range checks, help, the manual and the JSON Schema all read
/// this.
struct Parameter {
  enum class Kind : std::uint8_t {
    // Expressions of parameters and time.
    number,
    length,  ///< In pixels, multiplied by the pixel scale.
    integer,
    flag,
    pair,
    color,
    direction,
    // An expression of each pixel.
    formula,
    // Plain words.
    choice,
    picture,  ///< The name of a node or a pass.
    file,
  };

  std::string name;
  Kind kind = Kind::number;
  /// As a user would type it. Empty when the setting is off until given.
  std::string initial;
  double min = -1e9;
  double max = 1e9;
  std::string help;
  std::vector<std::string> choices;

  bool is_word() const { return kind >= Kind::choice; }
  int components() const {
    return kind == Kind::pair ? 2 : kind == Kind::color || kind == Kind::direction ? 3 : 1;
  }
  /// What it accepts, for people: "0 to 64 pixels", "add, multiply".
  std::string accepts() const;
};

/// Shorthands for the nodes' tables.
namespace param {

using Text = const char*;
Parameter number(Text name, Text initial, double min, double max, Text help);
Parameter length(Text name, Text initial, double max, Text help);
Parameter integer(Text name, Text initial, int min, int max, Text help);
Parameter angle(Text name, Text initial, Text help);
Parameter flag(Text name, bool initial, Text help);
Parameter pair(Text name, Text initial, Text help);
Parameter color(Text name, Text initial, Text help);
Parameter direction(Text name, Text initial, Text help);
Parameter formula(Text name, Text initial, Text help);
/// `choices` are separated by spaces, and the first is the default.
Parameter choice(Text name, Text choices, Text help);
Parameter picture(Text name, Text initial, Text help);
Parameter file(Text name, Text initial, Text help);

}  // namespace param
}  // namespace halation
