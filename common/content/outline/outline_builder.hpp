#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/content/outline/outline.hpp"
#include "common/content/outline/ties.hpp"
#include "common/web/html/html_token.hpp"

namespace sitekeep::content {

/// Makes an outline from a page's elements and texts, given in document order. The text gets marks
/// for what gives it another sense, as "[struck: ".
class OutlineBuilder {
 public:
  void open(const web::HtmlToken& tag);
  /// Also closes the elements inside it. Does nothing if no such element is open.
  void close(std::string_view name);
  void add_text(std::string_view text);

  [[nodiscard]] Outline finish();

 private:
  struct OpenElement {
    std::string name;
    std::uint32_t node = 0;
    std::size_t first_spot = 0;
    std::uint32_t children = 0;
    bool hidden = false;
    bool preformatted = false;
    bool is_in_form = false;
    bool is_replaced = false;  ///< Its own text is not what a visitor sees.
  };

  void add(Spot spot);
  void add_marks(const web::HtmlToken& tag);
  void add_source(std::string_view element, std::string_view source);
  void close_last();

  Outline outline_;
  Ties ties_;
  std::vector<Spot> sources_;  ///< Of scripts and styles.
  std::vector<OpenElement> open_{1};
  std::string lead_;  ///< Of the next text.
  bool in_text_ = false;
  bool last_text_was_hidden_ = false;
  bool row_has_cell_ = false;
  bool has_title_ = false;
};

/// By the tokenizer, which takes any page in linear time but knows no tree, and so no selectors.
[[nodiscard]] Outline outline_of_tokens(std::string_view html);

}  // namespace sitekeep::content
