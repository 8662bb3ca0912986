#pragma once

#include <optional>
#include <string>

#include "media/clip/writer.h"

namespace halation::av {

/// The file tag that holds a part's label.
constexpr const char* part_label_key = "HALATION_PART";

std::string format_label(const PartLabel& label);
/// Empty for anything that format_label() did not write.
std::optional<PartLabel> parse_label(const std::string& text);

}  // namespace halation::av
