#include "base/json.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "base/text.h"
#include "halation/error.h"

namespace halation {
namespace {

constexpr int max_depth = 32;
constexpr std::size_t max_keys = 4096;

std::string_view remedy(std::string_view error) {
  constexpr std::pair<std::string_view, std::string_view> known[] = {
      {"after backslash", "Separate folders with / and not \\."},
      {"must be followed by 4 hex", "Separate folders with / and not \\."},
      {"unexpected end of input", "The file is empty, or a bracket is not closed."},
      {"ill-formed UTF-8", "Save the file as UTF-8."},
      {"'}'; expected string literal", "Remove the comma before the bracket."},
      {"']'; expected '[', '{', or a literal", "Remove the comma before the bracket."},
      {"U+000A (LF) must be escaped", "Close the quote, or write several lines as a list of strings."},
      {"U+000D (CR) must be escaped", "Close the quote, or write several lines as a list of strings."},
      {"invalid literal",
       R"(Put names, colours and expressions in straight double quotes, as in "#ff8000".)"},
      {"string literal; expected", "Add the comma or colon before it."},
      {"'{'; expected ']'", "Add the comma before it."}};
  const auto* const found = std::ranges::find_if(
      known, [&](const auto& entry) { return error.find(entry.first) != std::string_view::npos; });
  return found != std::end(known) ? found->second : "Correct the JSON there.";
}

/// A pass over the text that finds what the tree builder would accept silently or slowly.
class Checker final : public nlohmann::json_sax<Json> {
 public:
  explicit Checker(const std::string& origin) : origin_(origin) {}

  bool null() override { return true; }
  bool boolean(bool) override { return true; }
  bool number_integer(number_integer_t) override { return true; }
  bool number_unsigned(number_unsigned_t) override { return true; }
  bool number_float(number_float_t, const string_t&) override { return true; }
  bool string(string_t&) override { return true; }
  bool binary(binary_t&) override { return true; }
  bool start_object(std::size_t) override { return enter(); }
  bool start_array(std::size_t) override { return enter(); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }

  bool key(string_t& name) override {
    if (!keys_.back().insert(name).second) fail(fmt::format("the key '{}' appears twice. Remove one.", name));
    if (keys_.back().size() > max_keys) fail(fmt::format("an object has more than {} keys.", max_keys));
    return true;
  }

  bool parse_error(std::size_t, const std::string&, const nlohmann::detail::exception& error) override {
    const std::string_view what = error.what();
    fail(fmt::format("{}. {}", what.substr(what.find("] ") + 2, 300), remedy(what)));
  }

 private:
  bool enter() {
    if (keys_.size() == max_depth) fail(fmt::format("brackets nest more than {} deep.", max_depth));
    keys_.emplace_back();
    return true;
  }
  bool leave() {
    keys_.pop_back();
    return true;
  }
  [[noreturn]] void fail(const std::string& cause) const { throw UsageError(origin_ + ": " + cause); }

  const std::string& origin_;
  std::vector<std::set<std::string>> keys_;
};

}  // namespace

Json parse_json(std::string_view text, const std::string& origin) {
  Checker checker(origin);
  Json::sax_parse(text, &checker, Json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
  return Json::parse(text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
}

void require_known_keys(const Json& object, const std::vector<std::string>& known, const std::string& place) {
  if (!object.is_object()) {
    throw UsageError(fmt::format("{}: expected an object in {{ }}, found {:.60}.", place, object.dump()));
  }
  for (const auto& item : object.items()) {
    if (std::find(known.begin(), known.end(), item.key()) == known.end()) {
      throw UsageError(
          fmt::format("{}: unknown key '{}'. {}", place, item.key(), suggest(item.key(), known)));
    }
  }
}

}  // namespace halation
