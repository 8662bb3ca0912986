#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace halation {

using Json = nlohmann::ordered_json;

/// Parses JSON as people write it, comments included. Throws UsageError, naming `origin`, for a syntax error
/// (with its line and column), a repeated key, or nesting deeper than any real file's.
Json parse_json(std::string_view text, const std::string& origin);

/// Throws UsageError unless `object` is an object whose keys are all in `known`. `place` starts the message.
void require_known_keys(const Json& object, const std::vector<std::string>& known, const std::string& place);

}  // namespace halation
