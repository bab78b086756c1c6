#include "common/web/html/html_tokenizer.hpp"

#include "common/web/text/ascii.hpp"

namespace sitekeep::web {
namespace {

constexpr auto kTagNameEnd = ascii::kSpace.with("/>");
constexpr auto kAttributeNameEnd = kTagNameEnd.with("=");
constexpr auto kUnquotedValueEnd = ascii::kSpace.with(">");
constexpr auto kPlainNameEnd = kTagNameEnd.with(":").with_range('A', 'Z');

/// Just past the first `terminator` at or after `from`, or the end.
std::size_t find_past(std::string_view text, std::string_view terminator, std::size_t from) {
  const std::size_t found = text.find(terminator, from);
  return found == std::string_view::npos ? text.size() : found + terminator.size();
}

bool is_tag_name_at(std::string_view text, std::size_t at, std::string_view name) {
  return at + name.size() < text.size() && kTagNameEnd.has(text[at + name.size()]) &&
         ascii::equals(text.substr(at, name.size()), name);
}

bool is_end_tag_at(std::string_view text, std::size_t at, std::string_view name) {
  return ascii::at(text, at + 1) == '/' && is_tag_name_at(text, at + 2, name);
}

std::size_t find_end_tag(std::string_view text, std::size_t from, std::string_view name) {
  std::size_t at = ascii::find(text, '<', from);
  while (at < text.size() && !is_end_tag_at(text, at, name)) at = ascii::find(text, '<', at + 1);
  return at;
}

/// The script data states: between "<!--" and "-->", a "<script" hides the next "</script".
std::size_t find_script_end(std::string_view text, std::size_t from) {
  static constexpr ascii::ByteSet kBrackets{"<>"};
  enum class Escape { none, single, twice };
  Escape escape = Escape::none;
  for (std::size_t at = from;; ++at) {
    at = escape == Escape::none ? ascii::find(text, '<', at) : kBrackets.find(text, at);
    if (at == text.size()) return at;
    if (text[at] == '>') {
      if (text.substr(at - 2, 2) == "--") escape = Escape::none;
    } else if (is_end_tag_at(text, at, "script")) {
      if (escape != Escape::twice) return at;
      escape = Escape::single;
    } else if (escape == Escape::none && text.substr(at, 4) == "<!--") {
      escape = Escape::single;
    } else if (escape == Escape::single && is_tag_name_at(text, at + 1, "script")) {
      escape = Escape::twice;
    }
  }
}

/// `begin` is at "<!--". The dashes of "<!-->" serve twice, those of "<!--!>" do not.
std::size_t find_comment_end(std::string_view text, std::size_t begin) {
  for (std::size_t at = ascii::find(text, '>', begin + 4); at < text.size();
       at = ascii::find(text, '>', at + 1)) {
    if (text.substr(at - 2, 2) == "--") return at + 1;
    if (at >= begin + 7 && text.substr(at - 3, 3) == "--!") return at + 1;
  }
  return text.size();
}

/// An XML declaration may quote a ">". A doctype's "[" ends the token, so that each declaration of
/// the internal subset is a token of its own.
std::size_t find_xml_declaration_end(std::string_view text, std::size_t from) {
  static constexpr ascii::ByteSet kStops{"\"'[>"};
  std::size_t at = kStops.find(text, from);
  while (at < text.size() && (text[at] == '"' || text[at] == '\'')) {
    at = kStops.find(text, find_past(text, text.substr(at, 1), at + 1));
  }
  return std::min(at + 1, text.size());
}

bool starts_markup(std::string_view text, std::size_t at) {
  const char next = ascii::at(text, at + 1);
  return ascii::is_alpha(next) || (next == '/' && at + 2 < text.size()) || next == '!' ||
         next == '?';
}

}  // namespace

// Flattened, since most tokens are a few bytes long and calls would dominate.
[[gnu::flatten]] const HtmlToken* HtmlTokenizer::next() {
  if (position_ == input_.size()) return nullptr;
  token_.attributes.clear();
  token_.content = {};
  token_.self_closed = false;
  std::size_t end = state_ == State::data ? position_ : read_element_content();
  token_.name = {};
  if (end == position_) {
    end = input_[end] == '<' && starts_markup(input_, end) ? read_markup() : read_text();
  }
  token_.source = input_.substr(position_, end - position_);
  position_ = end;
  return &token_;
}

std::size_t HtmlTokenizer::read_markup() {
  const char next = input_[position_ + 1];
  if (next == '!') return read_declaration();
  if (next == '?' && syntax_ == MarkupSyntax::xml) return read_instruction();
  if (ascii::is_alpha(next)) return read_tag(TokenKind::start_tag, position_ + 1);
  if (next == '/' && ascii::is_alpha(input_[position_ + 2])) {
    return read_tag(TokenKind::end_tag, position_ + 2);
  }
  token_.kind = TokenKind::comment;
  return find_past(input_, ">", position_ + 2);
}

std::size_t HtmlTokenizer::read_text() {
  std::size_t end = position_;
  do {
    end = ascii::find(input_, '<', end + 1);
  } while (end < input_.size() && !starts_markup(input_, end));
  token_.kind = TokenKind::text;
  token_.content = input_.substr(position_, end - position_);
  return end;
}

std::size_t HtmlTokenizer::read_element_content() {
  std::size_t end = input_.size();
  if (state_ == State::script) {
    end = find_script_end(input_, position_);
  } else if (state_ != State::plaintext) {
    end = find_end_tag(input_, position_, token_.name);  // Still the start tag's name.
  }
  token_.kind = state_ == State::rcdata ? TokenKind::text : TokenKind::raw_text;
  token_.content = input_.substr(position_, end - position_);
  state_ = State::data;
  return end;
}

std::size_t HtmlTokenizer::read_declaration() {
  constexpr std::string_view kCdata = "<![CDATA[";
  const std::string_view rest = input_.substr(position_);
  const bool xml = syntax_ == MarkupSyntax::xml;
  if (rest.starts_with(kCdata) && (xml || foreign_.active())) {
    token_.kind = TokenKind::raw_text;
    token_.content = rest.substr(0, rest.find("]]>")).substr(kCdata.size());
    return position_ + std::min(kCdata.size() + token_.content.size() + 3, rest.size());
  }
  token_.kind = TokenKind::comment;
  if (rest.starts_with("<!--")) return find_comment_end(input_, position_);
  return xml ? find_xml_declaration_end(input_, position_) : find_past(input_, ">", position_);
}

std::size_t HtmlTokenizer::read_instruction() {
  const std::string_view rest = input_.substr(position_ + 2);
  token_.kind = TokenKind::instruction;
  token_.content = rest.substr(0, rest.find("?>"));
  return std::min(position_ + token_.content.size() + 4, input_.size());
}

std::size_t HtmlTokenizer::read_tag(TokenKind kind, std::size_t name_begin) {
  std::size_t at = kPlainNameEnd.find(input_, name_begin);
  const bool plain_name = kTagNameEnd.has(ascii::at(input_, at));
  if (!plain_name) at = kTagNameEnd.find(input_, at);
  const std::string_view name = input_.substr(name_begin, at - name_begin);
  bool after_slash = false;
  while (at < input_.size() && input_[at] != '>') {
    after_slash = input_[at] == '/';
    at = kTagNameEnd.has(input_[at]) ? at + 1 : read_attribute(at);
  }
  if (at == input_.size()) {  // A tag that the end of the input cuts off is dropped.
    token_.kind = TokenKind::comment;
    token_.attributes.clear();
    return at;
  }
  token_.kind = kind;
  token_.name = plain_name ? name : normalize_name(name);
  if (kind == TokenKind::start_tag) {
    enter_element(after_slash);
  } else {
    foreign_.close(token_.name);
  }
  return at + 1;
}

std::size_t HtmlTokenizer::read_attribute(std::size_t begin) {
  std::size_t end = kAttributeNameEnd.find(input_, begin + 1);  // A name may begin with "=".
  const std::string_view name = input_.substr(begin, end - begin);
  std::string_view value = input_.substr(end, 0);
  if (std::size_t at = ascii::kSpace.skip(input_, end); ascii::at(input_, at) == '=') {
    at = ascii::kSpace.skip(input_, at + 1);
    const char quote = ascii::at(input_, at);
    const bool quoted = quote == '"' || quote == '\'';
    if (quoted) ++at;
    end = quoted ? ascii::find(input_, quote, at) : kUnquotedValueEnd.find(input_, at);
    value = input_.substr(at, end - at);
    if (quoted && end < input_.size()) ++end;
  }
  if (token_.attributes.size() < kMaxTagAttributes) {
    token_.attributes.push_back({name, value, input_.substr(begin, end - begin)});
  }
  return end;
}

std::string_view HtmlTokenizer::normalize_name(std::string_view written) {
  if (syntax_ == MarkupSyntax::xml) written.remove_prefix(written.rfind(':') + 1);
  lowered_name_ = ascii::lowered(written);
  return lowered_name_;
}

void HtmlTokenizer::enter_element(bool ends_with_slash) {
  token_.space = foreign_.open(token_, ends_with_slash);
  if (syntax_ == MarkupSyntax::xml || token_.space != Namespace::html) {
    token_.self_closed = ends_with_slash;
    return;
  }
  const std::string_view name = token_.name;
  if (name == "script") {
    state_ = State::script;
  } else if (name == "title" || name == "textarea") {
    state_ = State::rcdata;
  } else if (name == "style" || name == "iframe" || name == "xmp" || name == "noembed" ||
             name == "noframes") {
    state_ = State::raw_text;
  } else if (name == "plaintext") {
    state_ = State::plaintext;
  }
}

}  // namespace sitekeep::web
