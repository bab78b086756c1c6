#pragma once

#include <string_view>

#include "common/web/html/html_tokenizer.hpp"

namespace sitekeep::report {

/// Is given a page's tokens while its copy is made, so that the page is tokenized only once.
class TokenListener {
 public:
  virtual ~TokenListener() = default;

  virtual void take(const web::HtmlToken& token) = 0;

  /// Whether it was given the whole page as it was stored, in HTML syntax. If not, it may have been
  /// given a part.
  bool has_whole_page = false;
};

/// A tokenizer that shows each token to a listener too.
class TokenStream {
 public:
  /// `text` and any `listener` must outlive the stream.
  TokenStream(std::string_view text, web::MarkupSyntax syntax, TokenListener* listener = nullptr)
      : tokenizer_{text, syntax}, listener_{listener} {}

  /// As HtmlTokenizer::next().
  [[nodiscard]] const web::HtmlToken* next() {
    const auto* token = tokenizer_.next();
    if (listener_ == nullptr) return token;
    if (token != nullptr) {
      listener_->take(*token);
    } else {
      listener_->has_whole_page = true;
    }
    return token;
  }

 private:
  web::HtmlTokenizer tokenizer_;
  TokenListener* listener_;
};

}  // namespace sitekeep::report
