#include "base/text.h"

#include <nlohmann/json.hpp>

#include "base/json.h"
#include "support/catch.h"
#include "support/scratch.h"

namespace halation {

TEST_CASE("a suggestion names the nearest valid word") {
  CHECK_THAT(suggest("sigam", {"radius", "sigma", "steps"}), mentions("Did you mean 'sigma'?"));
  CHECK_THAT(suggest("gaussian", {"grain", "gaussian_blur"}), mentions("Did you mean 'gaussian_blur'?"));
}

TEST_CASE("numbers are whole words and finite") {
  CHECK(parse_number("+1.5e1") == 15);
  for (const char* wrong : {"", "1,5", "1x", "nan", "inf", "1e999"}) CHECK_FALSE(parse_number(wrong));
}

TEST_CASE("text files lose their byte-order mark and are refused with a cause") {
  const test::Scratch scratch;
  CHECK(read_text_file(scratch.write("a", "\xEF\xBB\xBF{}"), 100) == "{}");
  CHECK_THROWS_WITH(read_text_file(scratch.write("b", "\xFF\xFE{"), 100), mentions("UTF-16"));
  CHECK_THROWS_WITH(read_text_file(scratch.write("c", "12345"), 4), mentions("limit"));
  CHECK_THROWS_WITH(read_text_file(scratch / "none", 100), mentions("No such file"));
  CHECK_THROWS_WITH(read_text_file(scratch.path(), 100), mentions("cannot be read"));
}

TEST_CASE("JSON may have comments, and its faults are placed") {
  CHECK(parse_json("{ // why\r\n \"a\": /* one */ 1 }", "f")["a"] == 1);
  CHECK_THROWS_WITH(parse_json("{\n\"a\": }", "f.json"), mentions("f.json") && mentions("line 2"));
  CHECK_THROWS_WITH(parse_json(R"({"a": 1, "a": 2})", "f"), mentions("'a' appears twice"));
  CHECK_THROWS_WITH(parse_json(std::string(100000, '['), "f"), mentions("deep"));
}

}  // namespace halation
