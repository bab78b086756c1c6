#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "common/content/phrase/mapped_text.hpp"
#include "common/web/html/html_token.hpp"

namespace sitekeep::report {

/// How a page's elements nest, and where each stands in its copy. It is built while the copy is
/// written, in linear time. It is a good guess and no HTML parser, so no safety may rest on it.
class PageTree {
 public:
  using Index = std::uint32_t;
  static constexpr Index kHtml = 0;
  static constexpr Index kBody = 1;

  struct Element {
    std::string_view source;  ///< Its start tag as the site wrote it. The roots may have none.
    content::TextSpan tag;    ///< In the copy.
    std::string_view id;
    std::uint64_t name = 0;  ///< Its first eight bytes.
    Index parent = kHtml;
    Index end = 0;              ///< The first element after its descendants.
    std::uint32_t text = 0;     ///< Bytes of text in it.
    std::uint32_t content = 0;  ///< Those outside navigation, headers, footers and dialogs.
    bool is_aside = false;
    bool takes_no_markup = false;  ///< As a <textarea>, or what is in an <svg>.
  };

  struct Text {
    content::TextSpan place;  ///< In the copy.
    Index parent = kBody;
    bool begins_line = false;
  };

  /// Only a tree that `keeps_texts` lists them. `page_bytes` hints at the room that it needs.
  PageTree(bool keeps_texts, std::size_t page_bytes);

  /// The page's text must outlive the tree. `place` is where the copy has the token.
  void open(const web::HtmlToken& tag, content::TextSpan place);
  void close(std::string_view name);
  void add_text(content::TextSpan place, std::size_t bytes_without_space);
  /// Completes `end`, `text` and `content` of each element.
  void finish();

  [[nodiscard]] const Element& operator[](Index index) const { return elements_[index]; }
  [[nodiscard]] Index size() const { return static_cast<Index>(elements_.size()); }
  [[nodiscard]] bool holds(Index outer, Index inner) const {
    return outer <= inner && inner < elements_[outer].end;
  }

  std::vector<Text> texts;
  std::vector<Index> controls;  ///< They say that they open something.
  std::vector<Index> sections;  ///< Tab panels, and the panels of accordions.
  std::vector<Index> cloaked;   ///< With an attribute such as v-cloak.
  std::vector<Index> mains;

 private:
  void note_attributes(const web::HtmlToken& tag, Index index);
  void end_implied(std::string_view name);
  void leave();

  bool keeps_texts_;
  bool line_has_ended_ = false;
  std::vector<Element> elements_;
  Index current_ = kBody;
};

[[nodiscard]] bool has_no_end_tag(std::string_view name);

}  // namespace sitekeep::report
