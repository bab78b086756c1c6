#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/changes/selector.hpp"

namespace sitekeep::report {

/// What a reader gets from a document, without its markup.
struct Outline {
  std::string text;  ///< A line for each block. White space is not collapsed yet.
  std::string base;
  std::vector<std::string> links;  ///< As written, in order. Frames and media too.
  std::vector<std::string> images;
};

/// Makes an outline from a page's elements and texts, given in document order.
class OutlineBuilder {
 public:
  /// Whether nothing inside such an element is shown.
  [[nodiscard]] static bool is_unseen(std::string_view name);

  /// Whether the element's own markup hides it.
  [[nodiscard]] static bool is_hidden(const Element& element);

  void open(const Element& element);
  void close(std::string_view name);
  void add_text(std::string_view text);

  /// Hidden text is marked, since a script may show it. A lone hidden word of ASCII is taken for a
  /// token, and dropped.
  void begin_hidden();
  void end_hidden();

  [[nodiscard]] Outline finish() { return std::move(outline_); }

 private:
  void add_addresses(const Element& element);

  Outline outline_;
  std::size_t preformatted_depth_ = 0;
  std::size_t hidden_depth_ = 0;
  std::size_t hidden_start_ = 0;
};

/// By the tokenizer, which takes any page in linear time but knows no tree, and so no selectors.
[[nodiscard]] Outline outline_of_tokens(std::string_view html);

/// XHTML, respelled so that an HTML parser reads the same: there <script/> would swallow the page.
[[nodiscard]] std::string xhtml_as_html(std::string_view xhtml);

}  // namespace sitekeep::report
