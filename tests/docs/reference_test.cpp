#include <algorithm>
#include <set>

#include "base/text.h"
#include "docs/pages.h"
#include "engine/evaluator.h"
#include "engine/functions.h"
#include "preset/pass.h"
#include "support/catch.h"

namespace halation::test {
namespace {

namespace fs = std::filesystem;

std::string output_of(const Scratch& scratch, const std::string& command) {
  const Outcome outcome = scratch.run(command);
  INFO(command << "\n" << outcome.out << outcome.err);
  CHECK(outcome.status == 0);
  return outcome.out;
}

std::string text_of(const fs::path& file) { return read_text_file(checkout / file, 1 << 20); }

std::set<std::string> first_words(const std::string& text) {
  std::set<std::string> found;
  for (const std::string_view line : lines(text)) {
    if (!line.empty()) found.emplace(words(line).at(0));
  }
  return found;
}

TEST_CASE("every link and picture resolves, and every page and picture is linked") {
  std::set<fs::path> linked;
  for (const Page& page : all_pages()) {
    for (const std::string& link : page.links) {
      if (link.starts_with("https://")) continue;
      CAPTURE(page.path, link);
      const std::vector<std::string_view> parts = split(link, '#');
      const fs::path target = parts[0].empty() ? page.path : page.path.parent_path() / parts[0];
      CHECK(fs::exists(target));
      if (parts.size() > 1) CHECK(std::ranges::count(Page(target).anchors, parts[1]) == 1);
      // Pages count only from the README's table.
      if (page.path == checkout / "README.md" || target.extension() != ".md") linked.insert(target);
    }
  }
  for (const auto& entry : fs::recursive_directory_iterator(checkout / "docs")) {
    CAPTURE(entry.path());
    if (entry.path().extension() == ".md" || entry.path().extension() == ".jpg")
      CHECK(linked.count(entry) == 1);
  }
}

TEST_CASE("the assets and the gallery stay under 8 MB") {
  std::uintmax_t bytes = 0;
  for (const char* folder : {"assets", "docs/gallery"}) {
    for (const auto& entry : fs::recursive_directory_iterator(checkout / folder))
      bytes += entry.is_regular_file() ? entry.file_size() : 0;
  }
  CHECK(bytes < 8'000'000);
}

TEST_CASE("the generated pages are current") {
  const std::string command = GENERATE("nodes", "presets");
  INFO("To bring them up to date: scripts/gallery");
  output_of(Scratch(),
            "halation " + command + " --markdown | diff - '" HALATION_SOURCE_DIR "/docs/" + command + ".md'");
}

TEST_CASE("the written pages name every function, built-in name, pass and preset") {
  const std::string expressions = text_of("docs/expressions.md");
  for (const auto& names : {function_names(), built_in_names()}) {
    for (const std::string& name : names)
      CHECK_THAT(expressions, mentions("`" + name + "`") || mentions("`" + name + "("));
  }
  for (const PassDeclaration& pass : standard_passes())
    CHECK_THAT(text_of("docs/passes.md"), mentions("`" + pass.name + "`"));
  for (const auto& file : fs::directory_iterator(checkout / "presets"))
    CHECK_THAT(text_of("README.md"), mentions("gallery/" + file.path().stem().string() + ".jpg"));
}

TEST_CASE("check and the schema accept every built-in and documented preset") {
  const Scratch scratch;
  fs::copy(checkout / "presets", scratch.path());
  int documented = 0;
  for (const Page& page : all_pages()) {
    for (const Block& block : page.blocks) {
      if (block.language != "json" || block.text.find(R"("nodes")") == std::string::npos) continue;
      scratch.write(block.file.empty() ? block.place + ".json" : block.file, block.text);
      ++documented;
    }
  }
  CHECK(documented >= 4);
  std::string validate = "halation schema > schema && jsonschema schema";
  for (const auto& file : fs::directory_iterator(scratch.path())) {
    const std::string name = file.path().filename();
    CHECK(output_of(scratch, "halation check " + name) == name + ": ok\n");
    validate += " -i " + name;
  }
  output_of(scratch, validate);
}

TEST_CASE("check and the schema both reject a misspelt key") {
  const auto [wrong, preset] = GENERATE(table<std::string, std::string>({
      {"descripton", R"({"descripton": "", "nodes": [{"type": "bloom"}]})"},
      {"raduis", R"({"nodes": [{"type": "bloom", "raduis": 8}]})"},
      {"blom", R"({"nodes": [{"type": "blom"}]})"},
      {"mni", R"({"parameters": {"a": {"default": 1, "mni": 0}}, "nodes": [{"type": "bloom"}]})"},
      {"optinal", R"({"passes": {"depth": {"optinal": true}}, "nodes": [{"type": "fog"}]})"},
  }));
  const Scratch scratch;
  scratch.write("wrong.json", preset);
  const Outcome checked = scratch.run("halation check wrong.json");
  CHECK(checked.status == 2);
  CHECK_THAT(checked.err, mentions("'" + wrong + "'"));
  const Outcome validated = scratch.run("halation schema > schema && jsonschema schema -i wrong.json");
  CHECK(validated.status == 1);
  CHECK_THAT(validated.err, mentions("'" + wrong + "'"));
}

TEST_CASE("presets lists the built-in files and the user's, and prints each") {
  const Scratch scratch;
  scratch.write(".halation/presets/mine.json", R"({"description": "My own.", "nodes": [{"type": "grain"}]})");
  scratch.write("config/halation/presets/broken.json", "{");
  std::set<std::string> expected = {"mine", "broken"};
  for (const auto& file : fs::directory_iterator(checkout / "presets")) {
    const std::string name = file.path().stem();
    expected.insert(name);
    CHECK(output_of(scratch, "halation presets --json " + name) == text_of(file));
  }
  const std::string list = output_of(scratch, "XDG_CONFIG_HOME=$PWD/config halation presets");
  CHECK(first_words(list) == expected);
  CHECK_THAT(list, mentions("My own.") && mentions("has a mistake"));
  CHECK_THAT(output_of(scratch, "halation presets accessibility"),
             mentions("(0 to 32)") && mentions("id (required)") && mentions("depth (optional)"));
  const Outcome misspelt = scratch.run("halation presets limbu");
  CHECK(misspelt.status == 2);
  CHECK_THAT(misspelt.err, mentions("'limbo'"));
}

TEST_CASE("nodes lists what the manual describes, and prints each one's parameters") {
  const Scratch scratch;
  const std::vector<std::string> headings = Page(checkout / "docs/nodes.md").anchors;
  CHECK(first_words(output_of(scratch, "halation nodes")) == std::set(headings.begin() + 1, headings.end()));
  CHECK_THAT(output_of(scratch, "halation nodes gaussian_blur"), mentions("sigma = 4  (0 to 2048 pixels)"));
  const Outcome misspelt = scratch.run("halation nodes blum");
  CHECK(misspelt.status == 2);
  CHECK_THAT(misspelt.err, mentions("'bloom'"));
}

TEST_CASE("check draws what each node reads, and plans only what the result needs") {
  const Scratch scratch;
  scratch.write("a.json", R"json({
    "parameters": {"share": {"default": 0.5, "min": 0, "max": 1}},
    "nodes": [{"id": "soft", "type": "gaussian_blur", "sigma": 1},
              {"id": "sum", "type": "expression", "rgb": "share > 0 ? mix(source, soft, share) : 1 - source"}]})json");
  CHECK_THAT(output_of(scratch, "halation check a.json --graph"),
             mentions("digraph") && mentions(R"("source" -> "soft")") && mentions(R"("soft" -> "sum")") &&
                 mentions(R"("source" -> "sum")") && !mentions(R"("sum" ->)"));
  CHECK_THAT(output_of(scratch, "halation check a.json --plan"), mentions("1920x1080") && mentions("taps"));
  CHECK_THAT(output_of(scratch, "halation check a.json --plan --size 64x48 --set share=0"),
             mentions("64x48") && !mentions("taps"));
  CHECK(scratch.run("halation check a.json --set share=2").status == 2);
}

}  // namespace
}  // namespace halation::test
