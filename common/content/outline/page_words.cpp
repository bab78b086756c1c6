#include "common/content/outline/page_words.hpp"

#include <algorithm>
#include <utility>

#include "common/content/outline/markup.hpp"
#include "common/content/outline/script_values.hpp"
#include "common/web/html/html_tokenizer.hpp"
#include "common/web/text/ascii.hpp"

namespace sitekeep::content {
namespace {

namespace ascii = web::ascii;

bool is_meant_to_be_read(const web::HtmlToken& tag, std::string_view attribute) {
  if (attribute == "content") {
    return !tag.find("http-equiv") && !ascii::is_one_of(tag.value("name"), {"viewport", "robots"});
  }
  if (attribute == "alt") return tag.name != "img";
  return ascii::is_one_of(attribute, {"value", "placeholder", "label", "title", "aria-label",
                                      "aria-description", "aria-valuetext", "srcdoc"}) ||
         (attribute.starts_with("data-") && attribute != "data-cfemail");
}

/// A template that a script fills in.
bool holds_markup(const web::HtmlToken& script) {
  const auto type = ascii::lowered(script.value("type"));
  return type == "text/html" || type.ends_with("template") || type.ends_with("tmpl");
}

}  // namespace

void WordReader::read(const web::HtmlToken& token) {
  if (token.kind == web::TokenKind::start_tag) {
    open(token);
  } else if (token.kind == web::TokenKind::end_tag) {
    close(token.name);
  } else if (inside_ == Inside::script) {
    words.data += words_of_data(token.content);
  } else if ((inside_ == Inside::text || inside_ == Inside::title) && templates_ == 0) {
    add_text(token);
  } else if (inside_ == Inside::markup || (inside_ == Inside::text && wants_data_)) {
    token.append_text(words.data);
  }
}

WordReader::Inline WordReader::inline_named(std::string_view name) {
  if (name == "a") return Inline::link;
  if (name == "span") return Inline::span;
  return name == "sup" ? Inline::footnote : Inline::none;
}

/// As a footnote's mark does, or the next of several links or labels that a style sets apart.
bool WordReader::begins_word(char last, char next) const {
  if (just_opened_ == Inline::footnote) return ascii::is_alpha(last) && ascii::is_digit(next);
  if (just_opened_ == Inline::none || !ascii::is_alnum(last) || !ascii::is_alnum(next))
    return false;
  return just_opened_ == Inline::link || (last == ascii::lower(last) && next != ascii::lower(next));
}

void WordReader::open(const web::HtmlToken& tag) {
  const bool is_inert = tag.name == "template" && !tag.self_closed && !tag.find("shadowrootmode");
  if (is_inert || (tag.name == "template" && templates_ > 0)) ++templates_;
  inside_ = !tag.self_closed && holds_source(tag.name) ? Inside::unseen : Inside::text;
  if (templates_ > 0) {
    if (wants_data_ && (is_inert || is_block(tag.name))) words.data += '\n';
    return;
  }
  if (wants_data_ && tag.name == "script" && !tag.self_closed)
    inside_ = holds_markup(tag) ? Inside::markup : Inside::script;
  if (tag.name == "title" && !std::exchange(has_title_, true)) inside_ = Inside::title;
  if (tag.name == "pre") ++preformatted_;
  if (is_block(tag.name) || tag.name == "td" || tag.name == "th" || tag.name == "button")
    words.text += '\n';
  const auto kind = inline_named(tag.name);
  const bool follows_its_like = std::exchange(last_closed_, Inline::none) == kind;
  if (kind == Inline::footnote || (kind != Inline::none && follows_its_like)) just_opened_ = kind;
  if (tag.attributes.empty()) return;
  if (tag.name == "img" && !ascii::trim(tag.value("alt")).empty()) {
    const auto start = words.text.size();
    join_lines(words.text += " [" + tag.value("alt") + "] ", start);
  }
  if (const auto email = protected_email(tag)) {
    words.text += *email;
    inside_ = Inside::unseen;
  }
  if (wants_data_) add_attributes(tag);
}

void WordReader::add_attributes(const web::HtmlToken& tag) {
  for (const auto& attribute : tag.attributes) {
    if (attribute.value.empty() || attribute.name == "class") continue;
    if (ascii::equals(attribute.name, "href")) {
      if (ascii::starts_with(attribute.value, "mailto:")) words.data += tag.value("href") + '\n';
      continue;
    }
    const auto name = ascii::lowered(attribute.name);
    if (!is_meant_to_be_read(tag, name)) continue;
    const auto start = words.data.size();
    web::append_unescaped(words.data, tag.find(name)->value, web::EscapeContext::attribute);
    const auto value = std::string_view{words.data}.substr(start);
    if (value.starts_with('{') || value.starts_with("[{") || value.starts_with("[\"")) {
      words.data.replace(start, value.size(), words_of_data(value));
    } else {
      words.data += '\n';
    }
  }
}

void WordReader::close(std::string_view name) {
  if (inside_ == Inside::markup || (wants_data_ && name == "template")) words.data += '\n';
  inside_ = Inside::text;
  if (templates_ > 0) {
    if (name == "template") --templates_;
    return;
  }
  last_closed_ = inline_named(name);
  if (is_block(name) || name == "button") words.text += '\n';
  if (name == "pre" && preformatted_ > 0) --preformatted_;
}

void WordReader::add_text(const web::HtmlToken& token) {
  auto& out = inside_ == Inside::title ? words.title : words.text;
  const auto start = out.size();
  if (token.content == "\n") {  // As between most tags.
    out += preformatted_ == 0 ? ' ' : '\n';
  } else {
    token.append_text(out);
    join_lines(out, start);
  }
  if (start > 0 && start < out.size() && begins_word(out[start - 1], out[start]))
    out.insert(start, 1, ' ');
  last_closed_ = just_opened_ = Inline::none;
}

void WordReader::join_lines(std::string& text, std::size_t start) const {
  if (preformatted_ > 0) return;
  const std::string_view all = text;
  for (auto at = all.find('\n', start); at != std::string_view::npos; at = all.find('\n', at + 1))
    text[at] = ' ';
}

PageWords words_of_page(std::string_view html, Detail detail) {
  WordReader reader{detail};
  web::HtmlTokenizer tokenizer{html};
  while (const auto* token = tokenizer.next()) reader.read(*token);
  return std::move(reader.words);
}

std::string words_of_data(std::string_view source) {
  constexpr std::size_t kLongestCode = 10'000;  // A longer piece is the unsplit rest of the data.
  std::string words;
  std::string last_name;
  for (const auto& spot : script_values(source)) {
    // Keys such as "Overdraft fee" or "수수료" are words for people, and not names for a program.
    if (spot.lead != last_name &&
        (!ascii::all_ascii(spot.lead) || spot.lead.find(' ') != std::string::npos))
      words.append(last_name = spot.lead) += '\n';
    const bool is_read = spot.kind == Spot::Kind::data
                             ? !ascii::is_one_of(spot.value, {"true", "false", "null", "(empty)"})
                             : spot.value.size() > kLongestCode;
    if (is_read) words.append(spot.value) += '\n';
  }
  return words;
}

}  // namespace sitekeep::content
