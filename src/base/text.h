#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace halation {

/// The bytes of a preset, suite, LUT or palette, without a UTF-8 byte-order mark.
/// Throws UsageError for a file that is unreadable, is UTF-16, or is larger than `max_bytes`.
std::string read_text_file(const std::filesystem::path& path, std::size_t max_bytes);

/// "Did you mean 'x'?" with the nearest of `valid`, followed by the choices when they are few.
std::string suggest(std::string_view wrong, const std::vector<std::string>& valid);

std::string join(const std::vector<std::string>& parts, std::string_view separator = ", ");
std::vector<std::string_view> split(std::string_view text, char separator);
/// The lines of a text, however they end.
std::vector<std::string_view> lines(std::string_view text);
/// The non-empty pieces between any of `separators`.
std::vector<std::string_view> words(std::string_view text, std::string_view separators = " \t");
std::string_view trim(std::string_view text);
std::string lowercase(std::string_view text);

/// The finite number that the whole of `text` spells, in any locale.
std::optional<double> parse_number(std::string_view text);
std::optional<std::int64_t> parse_integer(std::string_view text);
/// 0xRRGGBB from six hexadecimal digits, or from three as in CSS.
std::optional<unsigned> parse_color(std::string_view digits);

}  // namespace halation
