#pragma once

#include <string>
#include <string_view>

#include "common/web/html/html_token.hpp"

namespace sitekeep::content {

enum class Detail {
  words,  ///< What a visitor reads.
  data,   ///< Also the values in scripts, in controls, and in attributes that are meant to be read.
};

struct PageWords {
  std::string title;
  std::string text;  ///< A line for each block. White space is not collapsed yet.
  std::string data;  ///< A line for each value.
};

/// Gathers the words of a page from its tokens, for a caller that has those anyway.
class WordReader {
 public:
  explicit WordReader(Detail detail) : wants_data_{detail == Detail::data} {}

  void read(const web::HtmlToken& token);

  PageWords words;

 private:
  enum class Inside { text, title, script, markup, unseen };
  /// The elements with which a word may begin, though no space comes before them.
  enum class Inline { none, link, span, footnote };

  [[nodiscard]] static Inline inline_named(std::string_view name);
  [[nodiscard]] bool begins_word(char last, char next) const;
  void open(const web::HtmlToken& tag);
  void add_attributes(const web::HtmlToken& tag);
  void close(std::string_view name);
  void add_text(const web::HtmlToken& token);
  void join_lines(std::string& text, std::size_t start) const;

  bool wants_data_;
  Inside inside_ = Inside::text;
  bool has_title_ = false;
  Inline last_closed_ = Inline::none;  ///< If nothing has come since.
  Inline just_opened_ = Inline::none;  ///< For begins_word().
  std::size_t templates_ = 0;
  std::size_t preformatted_ = 0;
};

/// By the tokenizer, in linear time.
[[nodiscard]] PageWords words_of_page(std::string_view html, Detail detail);

/// The strings and numbers in JSON or in a script, each on a line, and the keys that are words.
[[nodiscard]] std::string words_of_data(std::string_view source);

}  // namespace sitekeep::content
