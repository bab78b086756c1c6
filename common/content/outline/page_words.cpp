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

/// Whether a new word begins with an element, though no space comes before it: a footnote's mark,
/// or the next of several links or labels that a style sets apart.
bool begins_word(std::string_view element, char last, char next) {
  if (element == "sup") return ascii::is_alpha(last) && ascii::is_digit(next);
  if (!ascii::is_alnum(last) || !ascii::is_alnum(next)) return false;
  return element == "a" ||
         (element == "span" && last == ascii::lower(last) && next != ascii::lower(next));
}

class WordReader {
 public:
  explicit WordReader(Detail detail) : wants_data_{detail == Detail::data} {}

  PageWords run(std::string_view html) {
    web::HtmlTokenizer tokenizer{html};
    while (const auto* token = tokenizer.next()) {
      if (token->kind == web::TokenKind::start_tag) {
        open(*token);
      } else if (token->kind == web::TokenKind::end_tag) {
        close(token->name);
      } else if (inside_ == Inside::script) {
        words_.data += words_of_data(token->content);
      } else if ((inside_ == Inside::text || inside_ == Inside::title) && templates_ == 0) {
        add_text(*token);
      } else if (inside_ == Inside::markup || (inside_ == Inside::text && wants_data_)) {
        token->append_text(words_.data);
      }
    }
    return std::move(words_);
  }

 private:
  enum class Inside { text, title, script, markup, unseen };

  void open(const web::HtmlToken& tag) {
    const bool is_inert = tag.name == "template" && !tag.self_closed && !tag.find("shadowrootmode");
    if (is_inert || (tag.name == "template" && templates_ > 0)) ++templates_;
    inside_ = !tag.self_closed && holds_source(tag.name) ? Inside::unseen : Inside::text;
    if (templates_ > 0) {
      if (wants_data_ && (is_inert || is_block(tag.name))) words_.data += '\n';
      return;
    }
    if (wants_data_ && tag.name == "script" && !tag.self_closed)
      inside_ = holds_markup(tag) ? Inside::markup : Inside::script;
    if (tag.name == "title" && !std::exchange(has_title_, true)) inside_ = Inside::title;
    if (tag.name == "pre") ++preformatted_;
    if (is_block(tag.name) || ascii::is_one_of(tag.name, {"td", "th", "button"}))
      words_.text += '\n';
    if (std::exchange(last_closed_, {}) == tag.name || tag.name == "sup") may_part_ = tag.name;
    if (tag.attributes.empty()) return;
    if (tag.name == "img" && !ascii::trim(tag.value("alt")).empty()) {
      const auto start = words_.text.size();
      join_lines(words_.text += " [" + tag.value("alt") + "] ", start);
    }
    if (const auto email = protected_email(tag)) {
      words_.text += *email;
      inside_ = Inside::unseen;
    }
    if (wants_data_) add_attributes(tag);
  }

  void add_attributes(const web::HtmlToken& tag) {
    for (const auto& attribute : tag.attributes) {
      const auto name = ascii::lowered(attribute.name);
      if (name == "href" && ascii::starts_with(attribute.value, "mailto:"))
        words_.data += tag.value(name) + '\n';
      if (attribute.value.empty() || !is_meant_to_be_read(tag, name)) continue;
      const auto value = tag.value(name);
      words_.data += value.starts_with('{') || value.starts_with("[{") || value.starts_with("[\"")
                         ? words_of_data(value)
                         : value + '\n';
    }
  }

  void close(std::string_view name) {
    if (inside_ == Inside::markup || (wants_data_ && name == "template")) words_.data += '\n';
    inside_ = Inside::text;
    if (templates_ > 0) {
      if (name == "template") --templates_;
      return;
    }
    last_closed_ = name == "a" || name == "span" ? name : "";
    if (is_block(name) || name == "button") words_.text += '\n';
    if (name == "pre" && preformatted_ > 0) --preformatted_;
  }

  void add_text(const web::HtmlToken& token) {
    auto& out = inside_ == Inside::title ? words_.title : words_.text;
    const auto start = out.size();
    token.append_text(out);
    join_lines(out, start);
    if (start > 0 && start < out.size() && begins_word(may_part_, out[start - 1], out[start]))
      out.insert(start, 1, ' ');
    last_closed_.clear();
    may_part_.clear();
  }

  void join_lines(std::string& text, std::size_t start) const {
    if (preformatted_ == 0)
      std::replace(text.begin() + static_cast<std::ptrdiff_t>(start), text.end(), '\n', ' ');
  }

  bool wants_data_;
  PageWords words_;
  Inside inside_ = Inside::text;
  bool has_title_ = false;
  std::string last_closed_;  ///< A link or a span, if nothing has come since.
  std::string may_part_;     ///< The element that has just begun, for begins_word().
  std::size_t templates_ = 0;
  std::size_t preformatted_ = 0;
};

}  // namespace

PageWords words_of_page(std::string_view html, Detail detail) {
  return WordReader{detail}.run(html);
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
