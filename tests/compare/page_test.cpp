#include <unistd.h>

#include "base/text.h"
#include "compare/comparison.h"
#include "compare/html_report.h"
#include "support/catch.h"
#include "support/frames.h"
#include "support/scratch.h"

using namespace halation;
using namespace halation::test;

namespace {

/// Two flat pictures, of which the actual has one pixel that is 255 levels greener.
Result speck(const std::string& name, int speck_x, int speck_y) {
  const auto picture = [&](double green) {
    return lone_frame([=] {
      return painted({200, 120}, PixelFormat::rgb(), [&](int x, int y) {
        return Rgba{0.2, x == speck_x && y == speck_y ? green : 0, 0.4, 1};
      });
    });
  };
  Result result = compare_frames(picture(1), picture(0), {});
  result.name = name;
  return result;
}

}  // namespace

TEST_CASE("The page stops growing with its pictures once they pass its budget") {
  const Frame noise = random_frame({200, 120}, PixelFormat::rgb(), 1);
  const Result result{
      .status = Status::different, .figures = Figures{.pixels = 1}, .evidence = {noise, noise}};
  std::string page;
  HtmlReport html([&](std::string_view piece) { page += piece; }, 300'000);
  for (std::size_t index = 0; index < 50; ++index) html.add(index, result);
  html.finish({});
  CHECK(page.size() < 1'200'000);
  CHECK_THAT(page, mentions(R"(id="actual-6")"));
}

TEST_CASE("The page shows every view from the keyboard, and names stay text") {
  const Scratch scratch;
  if (scratch.run("command -v chromium").status != 0) {
    WARN("Chromium is not installed, so the page was not tested. `scripts/packages ci` installs it.");
    return;
  }
  const Report report{"<b>title</b>",
                      {{.name = "same.png"},
                       speck("</script><img src=x onerror=hacked=1><!--", 30, 20),
                       speck("second.png", 150, 100),
                       {.name = "gone.png", .status = Status::missing, .reason = "<b>gone</b>"}},
                      {"<b>old</b>"}};
  std::string page;
  HtmlReport html([&](std::string_view piece) { page += piece; }, 1);
  for (std::size_t index = 1; index < report.results.size(); ++index) html.add(index, report.results[index]);
  html.finish(report);
  const std::string driver = read_text_file(HALATION_SOURCE_DIR "/tests/compare/page_driver.js", 1 << 20);
  scratch.write("report.html", page + "<script>" + driver + "</script>");

  const Outcome browser = scratch.run(
      std::string(
          "timeout 120 chromium --headless --disable-gpu --no-first-run --disable-background-networking ") +
      "--disable-component-update --disable-sync --user-data-dir=profile --window-size=1200,800 " +
      (geteuid() == 0 ? "--no-sandbox " : "") +
      "--virtual-time-budget=20000 --dump-dom \"file://$PWD/report.html\"");
  INFO(browser.err);
  const std::string seen = browser.out.substr(0, 2000);
  for (const char* line : {
           "order: different different missing stale passed\n",
           "name: &lt;/script&gt;&lt;img src=x onerror=hacked=1&gt;&lt;!--\n",
           "worst: 30, 20    expected 51 0 102 255    actual 51 255 102 255\n",
           "injected: 0 undefined\n",
           "zoom: 2400%\n",
           "side: 51 0 102 | 51 255 102\n",
           "slider right: 51 0 102\n",
           "slider left: 51 255 102\n",
           "blink: 51 0 102 | 51 255 102\n",
           "heat: 255 249 189\n",
           "moved: 31, 21    expected 51 0 102 255    actual 51 0 102 255 1200%\n",
           "next: second.png 150, 100    expected 51 0 102 255    actual 51 255 102 255\n",
           "note: To keep this page small, these pictures are reduced",
           "filtered: passed<",
       }) {
    CHECK_THAT(seen, mentions(line));
  }
}
