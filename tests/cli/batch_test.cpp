#include <fmt/core.h>

#include "cli/studio.h"

using namespace halation;
using namespace halation::test;

TEST_CASE_METHOD(Studio, "a folder keeps its tree, and what is not media is skipped and counted") {
  const Frame a = put_noise("in/a.png", 1);
  const Frame b = put_noise("in/deep/er/b.PNG", 2);
  const Frame bare = put_noise("in/take.001", 3);
  put_noise("in/.cache/thumbnail.png");
  write("in/notes.txt", "hello");
  write("in/._a.png", "resource fork");
  expect(0, "ln -s .. in/deep/loop");

  CHECK_THAT(expect(0, "halation render in -o out").err, mentions("skipped 2 files (not media)"));
  CHECK(files("out") == Names{"a.png", "deep/er/b.PNG", "take.001.png"});
  CHECK(identical(picture("out/a.png"), a));
  CHECK(identical(picture("out/deep/er/b.PNG"), b));
  CHECK(identical(picture("out/take.001.png"), bare));

  expect(0, "halation render in --ext .bmp -o bmp");
  CHECK(files("bmp") == Names{"a.bmp", "deep/er/b.bmp", "take.001.bmp"});
  CHECK(read("bmp/a.bmp").starts_with("BM"));
}

TEST_CASE_METHOD(Studio, "the output is a folder if it exists, ends in a slash, or has several inputs") {
  put_noise("a.png");
  put_noise("b.png");
  write("c.ppm", "P6 1 1 255 abc");
  const Outcome quiet =
      expect(0,
             "mkdir there && halation render a.png -o there && halation render c.ppm -o slash/ && "
             "halation render a.png b.png -o several");
  CHECK((quiet.out + quiet.err).empty());
  CHECK(files("there") == Names{"a.png"});
  CHECK(files("slash") == Names{"c.png"});
  CHECK(files("several") == Names{"a.png", "b.png"});

  CHECK_THAT(expect(2, "halation render a.png -o bare").err, mentions("bare/ for a folder"));
  CHECK_THAT(expect(0, "halation render a.png b.png -o odd.mp4").err, mentions("--sequence"));
  CHECK(files("odd.mp4") == Names{"a.png", "b.png"});
  CHECK_THAT(expect(2, "halation render several -o clip.mp4").err, mentions("--sequence"));
  CHECK_THAT(expect(2, "halation render a.png b.png -y -o c.ppm").err, mentions("names one file"));
  CHECK_THAT(expect(2, "halation render a.png -o x.pgn").err, mentions("cannot be written"));
  CHECK_THAT(expect(2, "halation render a.png --ext bmp -o x.png").err, mentions("contradicts"));
  CHECK_THAT(expect(3, "mkdir empty; halation render empty -o out").err, mentions("no pictures or clips"));
}

TEST_CASE_METHOD(Studio, "a bad file is reported and the rest go on") {
  put_noise("in/a.png");
  put_noise("in/z.png");
  write("in/cut.png", read("in/a.png").substr(0, 200));
  write("in/empty.jpg", "");
  const Outcome outcome = expect(3, "halation render in missing.png -o out");
  for (const char* part : {"in/cut.png", "in/empty.jpg", "missing.png", "rendered 2 files", "3 failed"}) {
    CHECK_THAT(outcome.err, mentions(part));
  }
  CHECK(files("out") == Names{"a.png", "z.png"});
}

TEST_CASE_METHOD(Studio, "inputs that would share an output are refused before any work") {
  for (const char* name : {"one/a.png", "one/b.png", "one/b.jpg", "two/a.png", "two/c.png"}) put_noise(name);
  CHECK_THAT(expect(2, "halation render one two -o out").err, mentions("one/a.png and two/a.png"));
  CHECK_THAT(expect(2, "halation render one --ext bmp --shard 1/3 -o out").err, mentions("out/b.bmp"));
  CHECK(files("out").empty());

  expect(2, "mkdir out; ln -s a.png out/c.png; halation render two -y -o out");
  CHECK(files("out") == Names{"c.png"});
}

TEST_CASE_METHOD(Studio, "an input is never replaced") {
  put_noise("in/a.png");
  put_noise("in/noise.png");
  put_noise("in/a_000001.png");
  const std::string before = read("in/a.png");
  expect(0, "ln -s in/a.png soft.png && ln in/a.png hard.png && ln -s in alias");
  for (const char* arguments :
       {"in/a.png -o in/a.png", "in/a.png -o in/../in/a.png", "in/a.png -o soft.png", "soft.png -o in/a.png",
        "in/a.png -o hard.png", "in -o in", "in -o alias/", "- -o in/a.png < in/a.png",
        "in/a.png -o - >> in/a.png", "in/noise.png --pass noise=in/a.png -o in/a.png",
        "in/a_000001.png --duration 1 -o in/a.png"}) {
    CHECK_THAT(expect(2, fmt::format("halation render -y -p kuiper {}", arguments)).err,
               mentions("an input is never replaced"));
  }
  CHECK(read("in/a.png") == before);
  CHECK(files("in").size() == 3);
}

TEST_CASE_METHOD(Studio, "an output folder inside the input folder is not read back in") {
  put_noise("in/a.png");
  expect(0, "halation render in -o in/out && halation render in -y -o ./in/out/");
  CHECK(files("in") == Names{"a.png", "out/a.png"});
}

TEST_CASE_METHOD(Studio, "existing outputs stay unless told otherwise") {
  put_noise("in/a.png", 1);
  const Frame b = put_noise("in/b.png", 2);
  write("out/b.png", "precious");
  CHECK_THAT(expect(3, "halation render in -o out").err, mentions("--overwrite"));
  CHECK(files("out") == Names{"b.png"});

  CHECK_THAT(expect(0, "halation render in -o out --skip-existing").err, mentions("skipped 1 already"));
  CHECK(files("out") == Names{"a.png", "b.png"});
  CHECK(read("out/b.png") == "precious");

  expect(0, "halation render in -o out -y");
  CHECK(identical(picture("out/b.png"), b));
}

TEST_CASE_METHOD(Studio, "shards cover a batch once, and neither they nor threads change a bit") {
  for (int i = 0; i < 7; ++i) put_noise(fmt::format("in/{}.png", i), i, {40 + i % 3, 30});
  expect(0, "halation render in -p kuiper --threads 1 -o whole");
  expect(0, "halation render in -p kuiper --threads 7 --simd $(halation --simd list | tail -1) -o many");
  expect(0, "halation render in -p kuiper --shard 2/3 -o parts");
  CHECK(files("parts") == Names{"1.png", "4.png"});
  expect(0, "for k in 3 1; do halation render in -p kuiper --shard $k/3 -o parts || exit; done");
  expect(0, "halation render in/5.png -p kuiper -o alone.png");
  expect(0, "diff -r whole parts && diff -r whole many && cmp alone.png whole/5.png");
}

TEST_CASE_METHOD(Studio, "names are literal") {
  const Names names{"100%d.png",     "a:b.png",    "with space.png", "-dash.png",     "画面.png",
                    "[a,b]",         "#1.png",     "{}.png",         "new\nline.png", "\xff.png",
                    "http:host.png", "{stem}.png", ".dot.png",       "$HOME.png"};
  for (const std::string& name : names) {
    const Frame frame = put_noise(name);
    expect(0, fmt::format("halation render --ext png --output='copy of {0}' -- '{0}'", name));
    CHECK(identical(picture("copy of " + name), frame));
  }
  CHECK_THAT(expect(2, "halation render -dash.png -o out.png").err, mentions("./-dash.png"));
}

TEST_CASE_METHOD(Studio, "stills and clips pass through pipes") {
  const Frame frame = put_noise("a.png");
  expect(0, "set -o pipefail; cat a.png | halation render - --ext bmp -o - | halation render - -o b.png");
  CHECK(identical(picture("b.png"), frame));
  expect(0, "halation render <(cat a.png) -o c.png");
  CHECK(identical(picture("c.png"), frame));

  expect(0, "halation render a.png --duration 0.1 -o - > a.y4m && halation render a.y4m -o file.y4m");
  expect(0, "cat a.y4m | halation render - -o pipe.y4m && cmp file.y4m pipe.y4m");
  expect(
      0,
      "mkfifo fifo; cat a.y4m > fifo & timeout 20 halation render fifo -o fifo.y4m && cmp file.y4m fifo.y4m");
}

TEST_CASE_METHOD(Studio, "a preset may come through a pipe, however often it is needed") {
  put_noise("a.png");
  write("own.hex", "000000\nffffff\n");
  write("own.json", R"({"version": 1, "nodes": [{"type": "quantize", "palette": "own.hex"}]})");
  const std::string render = "halation render a.png --duration 0.1 -o - ";
  const std::string expected = expect(0, render + "-p own.json").out;
  CHECK(expect(0, "cat own.json | " + render + "-p -").out == expected);
  CHECK(expect(0, render + "-p - < own.json").out == expected);
  CHECK(expect(0, render + "-p <(cat own.json)").out == expected);
  CHECK_THAT(expect(0, "cat own.json | halation check - --graph").out, mentions("quantize"));
  CHECK_THAT(expect(2, "halation render - -p - -o b.png < a.png").err, mentions("only once"));

  for (const char* part : {"psx --json | halation render a.png --shard 1/2 -o 1.nut",
                           "vhs --json | halation render a.png --shard 2/2 -o 2.nut"}) {
    expect(0, fmt::format("halation presets {} --duration 0.1 -p -", part));
  }
  CHECK_THAT(expect(3, "halation join 1.nut 2.nut -o whole.nut").err, mentions("2.nut"));
}

TEST_CASE_METHOD(Studio, "in a folder, a clip whose container is only read becomes MP4") {
  put_noise("a.png");
  expect(0, "mkdir in && for name in godot.ogv obs.flv; do ffmpeg -v error -i a.png in/$name; done");
  expect(0, "halation render in -o out");
  CHECK(files("out") == Names{"godot.mp4", "obs.mp4"});
  CHECK_THAT(expect(2, "halation render in --ext flv -o flv").err, mentions("cannot be written"));
}

TEST_CASE_METHOD(Studio, "numbered frames always end in their format's extension") {
  put_noise("a.png");
  expect(0, "halation render a.png --duration 1 --frames 0:2 --ext png -o out/walk");
  CHECK(files("out") == Names{"walk_000000.png", "walk_000001.png"});
}

TEST_CASE_METHOD(Studio, "a still that becomes a clip lasts through --frames") {
  put_noise("a.png");
  const std::string render = "halation render a.png -p limbo --frames 2:5 --ext y4m -o -";
  CHECK(expect(0, render).out == expect(0, render + " --duration 1").out);
}

TEST_CASE_METHOD(Studio, "a folder may mix stills and clips") {
  put_noise("in/a.png");
  expect(0, "halation render in/a.png --duration 0.1 -o in/walk.mp4");
  expect(0, "halation render in -p psx -o same && halation render in --ext png -o stills");
  CHECK(files("same") == Names{"a.png", "walk.mp4"});
  CHECK(files("stills") == Names{"a.png", "walk_000000.png", "walk_000001.png", "walk_000002.png"});

  put_noise("in/walk_000001.png");
  CHECK_THAT(expect(2, "halation render in --ext png -o clash").err, mentions("clash/walk_000001.png"));
}

TEST_CASE_METHOD(Studio, "a sequence is a folder's own stills in numeric order") {
  const Frame second = put_noise("take/f10.png", 1);
  const Frame first = put_noise("take/f2.png", 2);
  put_noise("take/rejects/f3.png");
  write("take/log.txt", "hello");
  expect(0, "halation render take --sequence -o out/");
  CHECK(files("out") == Names{"take_000000.png", "take_000001.png"});
  CHECK(identical(picture("out/take_000000.png"), first));
  CHECK(identical(picture("out/take_000001.png"), second));

  // An earlier result among the frames is none of them.
  expect(0, "for i in 1 2; do halation render take --sequence -y -o take/take.mp4 || exit; done");
  CHECK_THAT(expect(0, "halation render take/rejects --fps 60 -o stills").err, mentions("--sequence"));
}
