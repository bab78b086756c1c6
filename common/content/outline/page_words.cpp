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
                                      "aria-description", "aria-valuetext"}) ||
         (attribute.starts_with("data-") && attribute != "data-cfemail");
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
        data_ += words_of_data(token->content);
      } else if (inside_ != Inside::unseen && templates_ == 0) {
        add_text(*token);
      }
    }
    if (wants_data_) words_.text += '\n' + data_;
    return std::move(words_);
  }

 private:
  enum class Inside { text, title, script, unseen };

  void open(const web::HtmlToken& tag) {
    const bool is_inert = tag.name == "template" && !tag.self_closed && !tag.find("shadowrootmode");
    if (is_inert || (tag.name == "template" && templates_ > 0)) ++templates_;
    inside_ = !tag.self_closed && holds_source(tag.name) ? Inside::unseen : Inside::text;
    if (templates_ > 0) return;
    if (wants_data_ && tag.name == "script" && !tag.self_closed) inside_ = Inside::script;
    if (tag.name == "title" && !std::exchange(has_title_, true)) inside_ = Inside::title;
    if (tag.name == "pre") ++preformatted_;
    if (is_block(tag.name) || ascii::is_one_of(tag.name, {"td", "th", "button"}))
      words_.text += '\n';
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
      if (attribute.value.empty() || !is_meant_to_be_read(tag, name)) continue;
      const auto value = tag.value(name);
      data_ += value.starts_with('{') ? words_of_data(value) : value + '\n';
    }
  }

  void close(std::string_view name) {
    inside_ = Inside::text;
    if (templates_ > 0) {
      if (name == "template") --templates_;
      return;
    }
    if (is_block(name) || name == "button") words_.text += '\n';
    if (name == "pre" && preformatted_ > 0) --preformatted_;
  }

  void add_text(const web::HtmlToken& token) {
    auto& out = inside_ == Inside::title ? words_.title : words_.text;
    const auto start = out.size();
    token.append_text(out);
    join_lines(out, start);
  }

  void join_lines(std::string& text, std::size_t start) const {
    if (preformatted_ == 0)
      std::replace(text.begin() + static_cast<std::ptrdiff_t>(start), text.end(), '\n', ' ');
  }

  bool wants_data_;
  PageWords words_;
  std::string data_;
  Inside inside_ = Inside::text;
  bool has_title_ = false;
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
  for (const auto& spot : script_values(source)) {
    const bool is_read = spot.kind == Spot::Kind::data
                             ? !ascii::is_one_of(spot.value, {"true", "false", "null", "(empty)"})
                             : spot.value.size() > kLongestCode;
    if (is_read) words.append(spot.value) += '\n';
  }
  return words;
}

}  // namespace sitekeep::content
