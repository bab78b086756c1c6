#pragma once

#include <string>
#include <string_view>

#include "common/web/html/foreign_content.hpp"
#include "common/web/html/html_token.hpp"

namespace sitekeep::web {

/// The HTML standard's tokenizer, with scripting off, so that <noscript> holds markup. It accepts
/// any bytes and takes linear time. In XML syntax it reads on past every error.
class HtmlTokenizer {
 public:
  /// `input` is UTF-8 (see charset.hpp), and must outlive the tokenizer and its tokens' views.
  explicit HtmlTokenizer(std::string_view input, MarkupSyntax syntax = MarkupSyntax::html)
      : input_{input}, syntax_{syntax}, foreign_{syntax} {}
  HtmlTokenizer(const HtmlTokenizer&) = delete;
  HtmlTokenizer& operator=(const HtmlTokenizer&) = delete;

  /// Null at the end. The token and its `name` are valid until the next call.
  [[nodiscard]] const HtmlToken* next();

 private:
  enum class State { data, rcdata, raw_text, script, plaintext };

  // Each fills in the token that begins at position_, and returns where it ends.
  std::size_t read_markup();
  std::size_t read_text();
  std::size_t read_element_content();
  std::size_t read_declaration();
  std::size_t read_instruction();
  std::size_t read_tag(TokenKind kind, std::size_t name_begin);

  std::size_t read_attribute(std::size_t begin);
  std::string_view normalize_name(std::string_view written);
  void enter_element(bool ends_with_slash);

  std::string_view input_;
  MarkupSyntax syntax_;
  ForeignContent foreign_;
  std::size_t position_ = 0;
  State state_ = State::data;
  HtmlToken token_;
  std::string lowered_name_;
};

}  // namespace sitekeep::web
