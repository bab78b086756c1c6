#include "common/content/selector_parser.hpp"

#include <fmt/format.h>

#include <charconv>

#include "common/web/text/ascii.hpp"
#include "common/web/text/utf8.hpp"

namespace sitekeep::content {
namespace {

class SelectorParser {
 public:
  using Kind = Selectors::Condition::Kind;

  explicit SelectorParser(std::string_view text) : text_{text} {}

  std::vector<Selectors::Compound> list() {
    std::vector<Selectors::Compound> compounds;
    char combinator = '\0';
    while (true) {
      skip_space();
      compounds.push_back({combinator, compound(true)});
      const bool spaced = skip_space();
      if (at_ == text_.size()) return compounds;
      combinator = peek();
      if (take(",")) {
        combinator = '\0';
      } else if (!take(">") && !take("+") && !take("~")) {
        if (!spaced) fail("a space, a comma, >, + or ~");
        combinator = ' ';
      }
    }
  }

 private:
  std::vector<Selectors::Condition> compound(bool may_negate) {
    std::vector<Selectors::Condition> conditions;
    const auto start = at_;
    if (!take("*") && is_name_byte(peek())) {
      conditions.push_back({.kind = Kind::name, .name = web::ascii::lowered(name())});
    }
    while (true) {
      if (take("#")) {
        conditions.push_back({Kind::attribute, "id", '=', name()});
      } else if (take(".")) {
        conditions.push_back({Kind::attribute, "class", '~', name()});
      } else if (take("[")) {
        conditions.push_back(attribute());
      } else if (peek() == ':') {
        conditions.push_back(pseudo_class(may_negate));
      } else {
        if (at_ == start) fail("an element's name, #id, .class or [attribute]");
        return conditions;
      }
    }
  }

  Selectors::Condition attribute() {
    skip_space();
    Selectors::Condition condition{.kind = Kind::attribute, .name = web::ascii::lowered(name())};
    skip_space();
    for (const std::string_view sign : {"=", "~=", "|=", "^=", "$=", "*="}) {
      if (!take(sign)) continue;
      condition.comparison = sign.front();
      skip_space();
      condition.value = peek() == '"' || peek() == '\'' ? quoted() : name();
      break;
    }
    close("]");
    return condition;
  }

  Selectors::Condition pseudo_class(bool may_negate) {
    if (take(":first-child")) return {.kind = Kind::position, .position = 1};
    if (take(":last-child")) return {.kind = Kind::last};
    Selectors::Condition condition{.kind = Kind::position};
    if (take(":nth-child(")) {
      skip_space();
      const auto digits = text_.substr(at_, web::ascii::kDigits.skip(text_, at_) - at_);
      std::from_chars(digits.data(), digits.data() + digits.size(), condition.position);
      if (condition.position == 0) fail("a number from 1");
      at_ += digits.size();
    } else if (may_negate && take(":not(")) {
      skip_space();
      condition = {.kind = Kind::negation, .negated = compound(false)};
    } else {
      fail(":first-child, :last-child, :nth-child(N) or :not(…), the only pseudo-classes known,");
    }
    close(")");
    return condition;
  }

  std::string name() {
    std::string read;
    while (is_name_byte(peek())) append_character(read);
    if (read.empty()) fail("a name");
    return read;
  }

  std::string quoted() {
    const auto quote = text_.substr(at_++, 1);
    std::string read;
    while (!take(quote)) {
      if (at_ == text_.size()) fail("a closing quote");
      append_character(read);
    }
    return read;
  }

  /// A browser's "Copy selector" writes escapes, as in "#\31 23" and ".md\:flex".
  void append_character(std::string& out) {
    if (take("\\") && web::ascii::hex_value(peek()) >= 0) {
      char32_t code = 0;
      for (int digits = 0; digits < 6 && web::ascii::hex_value(peek()) >= 0; ++digits) {
        code = code * 16 + static_cast<char32_t>(web::ascii::hex_value(text_[at_++]));
      }
      take(" ");
      web::append_code_point(out, code);
      return;
    }
    if (at_ == text_.size()) fail("a character after the backslash");
    out += text_[at_++];
  }

  static bool is_name_byte(char c) {
    return web::ascii::is_alnum(c) || c == '-' || c == '_' || c == '\\' || !web::ascii::is_ascii(c);
  }

  [[nodiscard]] char peek() const { return web::ascii::at(text_, at_); }

  bool take(std::string_view word) {
    if (!web::ascii::starts_with(text_.substr(at_), word)) return false;
    at_ += word.size();
    return true;
  }

  void close(std::string_view bracket) {
    skip_space();
    if (!take(bracket)) fail(bracket);
  }

  bool skip_space() {
    const auto start = at_;
    at_ = web::ascii::kSpace.skip(text_, at_);
    return at_ > start;
  }

  [[noreturn]] void fail(std::string_view expected) const {
    throw std::invalid_argument{fmt::format(
        "'{}' needs {} {}", text_, expected,
        at_ == text_.size() ? "at its end" : fmt::format("at '{}'", text_.substr(at_)))};
  }

  std::string_view text_;
  std::size_t at_ = 0;
};

}  // namespace

std::vector<Selectors::Compound> parse_selector_list(std::string_view text) {
  return SelectorParser{text}.list();
}

}  // namespace sitekeep::content
