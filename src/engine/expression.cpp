#include "engine/expression.h"

#include <fmt/core.h>

#include <algorithm>
#include <cfloat>
#include <charconv>

#include "base/text.h"

namespace halation {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

/// Binary operators from the loosest to the tightest; a longer one comes before its prefix.
const std::vector<std::vector<std::string_view>> operators = {
    {"||"}, {"&&"}, {"==", "!="}, {"<=", ">=", "<", ">"}, {"+", "-"}, {"*", "/", "%"}};

class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text) { skip_blanks(); }

  std::vector<Syntax> statements() {
    std::vector<Syntax> all;
    for (;;) {
      all.push_back(statement());
      const bool is_result =
          all.back().kind != Syntax::Kind::declare && all.back().kind != Syntax::Kind::assign;
      const bool ended = accept(";");
      if (is_result && at_ == text_.size()) return all;
      if (is_result || !ended)
        fail((is_result ? "expected an operator or the end" : "expected ';'") + advice());
      if (at_ == text_.size()) fail("expected the result, as a last line");
    }
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const { throw ExpressionError(at_, cause + "."); }
  char peek(std::size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }

  /// For a character from another language's habits.
  std::string advice() const {
    if (peek() == '^' || (peek() == '*' && at_ > 0 && text_[at_ - 1] == '*')) return ". A power is pow(a, b)";
    if (peek() == '[') return ". Write vec3(1, 0, 0) for a vector, and .r or .x for a component";
    if (peek() == ',')
      return ". Write 0.5 with a point, vec3(1, 0, 0) for a vector, and ':' between a filter's settings";
    return {};
  }

  void skip_blanks() {
    for (;;) {
      at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
      if (peek() != '/' || (peek(1) != '/' && peek(1) != '*')) return;
      const std::string_view closer = peek(1) == '/' ? "\n" : "*/";
      const std::size_t end = text_.find(closer, at_ + 2);
      if (end == std::string_view::npos && closer == "*/") fail("this comment has no '*/'");
      at_ = end == std::string_view::npos ? text_.size() : end + closer.size();
    }
  }

  void advance(std::size_t count) {
    at_ += count;
    skip_blanks();
  }

  bool accept(std::string_view symbol) {
    if (!text_.substr(at_).starts_with(symbol)) return false;
    advance(symbol.size());
    return true;
  }

  void expect(std::string_view symbol) {
    if (!accept(symbol)) fail(fmt::format("expected '{}'{}", symbol, advice()));
  }

  std::string_view next_word() const {
    std::size_t length = 0;
    while (is_letter(peek(length)) || (length > 0 && is_digit(peek(length)))) ++length;
    return text_.substr(at_, length);
  }

  Syntax name() {
    Syntax term{Syntax::Kind::name, at_, std::string(next_word())};
    if (term.text.empty()) fail("expected a name");
    advance(term.text.size());
    return term;
  }

  void require_depth(int depth) const {
    if (depth > Expression::max_depth) {
      fail(fmt::format("it nests more than {} deep. Name its parts with variables", Expression::max_depth));
    }
  }

  void adopt(Syntax& parent, Syntax part) const {
    require_depth(parent.depth = std::max(parent.depth, part.depth + 1));
    parent.parts.push_back(std::move(part));
  }

  template <class... Parts>
  Syntax combine(Syntax::Kind kind, std::size_t position, std::string_view text, Parts&&... parts) const {
    Syntax term{kind, position, std::string(text)};
    (adopt(term, std::forward<Parts>(parts)), ...);
    return term;
  }

  Syntax statement() {
    const std::string_view first = next_word();
    if (first == "if" || first == "for" || first == "while") {
      fail(fmt::format("there is no '{}'. Choose with 'condition ? a : b', and blur with a node", first));
    }
    if (first == "return" || first == "const") advance(first.size());
    const std::size_t start = at_;
    Syntax target = conditional();
    if (target.kind == Syntax::Kind::name && type_size(target.text) > 0 && is_letter(peek())) {
      Syntax variable = name();
      expect("=");
      Syntax value = conditional();
      if (target.text == "int" || target.text == "bool")
        value = combine(Syntax::Kind::call, start, target.text, std::move(value));
      return combine(Syntax::Kind::declare, start, target.text, std::move(variable), std::move(value));
    }
    for (const std::string_view symbol : {"=", "+=", "-=", "*=", "/="}) {
      const std::size_t position = at_;
      if (!accept(symbol)) continue;
      Syntax value = conditional();
      if (symbol != "=")
        value = combine(Syntax::Kind::call, position, symbol.substr(0, 1), target, std::move(value));
      return combine(Syntax::Kind::assign, position, "=", std::move(target), std::move(value));
    }
    return target;
  }

  Syntax conditional() {
    require_depth(++nesting_);
    Syntax term = binary(0);
    if (const std::size_t position = at_; accept("?")) {
      Syntax yes = conditional();
      expect(":");
      term = combine(Syntax::Kind::call, position, "?", std::move(term), std::move(yes), conditional());
    }
    --nesting_;
    return term;
  }

  Syntax binary(std::size_t level) {
    if (level == operators.size()) return unary();
    for (Syntax left = binary(level + 1);;) {
      const std::size_t position = at_;
      const auto symbol =
          std::find_if(operators[level].begin(), operators[level].end(), [&](std::string_view s) {
            const bool is_assignment = level >= 4 && peek(1) == '=';
            return !is_assignment && accept(s);
          });
      if (symbol == operators[level].end()) return left;
      left = combine(Syntax::Kind::call, position, *symbol, std::move(left), binary(level + 1));
    }
  }

  Syntax unary() {
    const std::size_t position = at_;
    const char sign = peek();
    if (sign == '-' || sign == '+' || sign == '!') {
      advance(1);
      require_depth(++nesting_);
      Syntax operand = unary();
      --nesting_;
      if (sign == '+') return operand;
      return combine(Syntax::Kind::call, position, sign == '!' ? "==" : "*", std::move(operand),
                     Syntax{.position = position, .number = sign == '!' ? 0.0 : -1.0});
    }
    Syntax term = primary();
    while (accept(".")) {
      const Syntax letters = name();
      term = combine(Syntax::Kind::swizzle, letters.position, letters.text, std::move(term));
    }
    return term;
  }

  Syntax primary() {
    if (accept("(")) {
      Syntax inner = conditional();
      expect(")");
      return inner;
    }
    if (is_digit(peek()) || (peek() == '.' && is_digit(peek(1)))) return number();
    if (peek() == '#') return hex_color();
    if (!is_letter(peek())) fail("expected a number, a name or '('" + advice());
    Syntax term = name();
    if (!accept("(")) return term;
    term.kind = Syntax::Kind::call;
    while (!accept(")")) {
      if (!term.parts.empty() && !accept(",")) fail("expected ',' or ')'" + advice());
      adopt(term, conditional());
    }
    return term;
  }

  Syntax number() {
    Syntax term{.position = at_};
    const auto [end, error] = std::from_chars(text_.data() + at_, text_.data() + text_.size(), term.number);
    if (error != std::errc{} || term.number > FLT_MAX) fail("this number is out of a float's range");
    at_ = end - text_.data();
    advance(peek() == 'f' ? 1 : 0);
    return term;
  }

  Syntax hex_color() {
    std::size_t length = 0;
    while (is_letter(peek(length + 1)) || is_digit(peek(length + 1))) ++length;
    const std::optional<unsigned> rgb = parse_color(text_.substr(at_ + 1, length));
    if (!rgb) fail("a colour has three or six hexadecimal digits and no alpha, as in #ff8000");
    const auto channel = [&](int shift) {
      return Syntax{.position = at_, .number = (*rgb >> shift & 255) / 255.0};
    };
    Syntax term = combine(Syntax::Kind::call, at_, "vec3", channel(16), channel(8), channel(0));
    advance(length + 1);
    return term;
  }

  std::string_view text_;
  std::size_t at_ = 0;
  int nesting_ = 0;
};

}  // namespace

Expression::Expression(std::string source) : text(std::move(source)) {
  if (text.size() > max_length) {
    throw ExpressionError(
        0, fmt::format("it is longer than {} characters. Split it over several nodes.", max_length));
  }
  statements = Parser(text).statements();
}

std::string Expression::explain(const ExpressionError& error, const std::string& text) {
  constexpr std::size_t shown_before = 60;
  const std::size_t position = std::min(error.position, text.size());
  const std::size_t line_start = position == 0 ? 0 : text.rfind('\n', position - 1) + 1;
  const std::size_t from = std::max(line_start, position - std::min(position, shown_before));
  const std::size_t to = std::min(text.find('\n', position), position + 40);
  const auto line = std::count(text.begin(), text.begin() + std::ptrdiff_t(position), '\n') + 1;
  return fmt::format("{}column {}: {}\n  {}\n  {:>{}}",
                     text.find('\n') == std::string::npos ? "" : fmt::format("line {}, ", line),
                     position - line_start + 1, error.what(), text.substr(from, to - from), '^',
                     position - from + 1);
}

int type_size(std::string_view name) {
  if (name == "float" || name == "half" || name == "int" || name == "bool") return 1;
  if (name.empty() || name.back() < '2' || name.back() > '4') return 0;
  const std::string_view family = name.substr(0, name.size() - 1);
  return family == "vec" || family == "float" || family == "half" ? name.back() - '0' : 0;
}

bool is_identifier(std::string_view text) {
  return !text.empty() && is_letter(text[0]) &&
         std::all_of(text.begin(), text.end(), [](char c) { return is_letter(c) || is_digit(c); });
}

}  // namespace halation
