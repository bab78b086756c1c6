#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/web/html/character_references.hpp"

namespace sitekeep::web {

/// XHTML and SVG files are `xml`: no element holds raw text, and "/>" ends any element.
enum class MarkupSyntax { html, xml };

enum class Namespace { html, svg, mathml };

/// A tag keeps only its first.
inline constexpr std::size_t kMaxTagAttributes = 10'000;

/// All three are views into the tokenizer's input, as written there.
struct HtmlAttribute {
  std::string_view name;
  std::string_view value;   ///< Without its quotes.
  std::string_view source;  ///< From the name through the closing quote.
};

enum class TokenKind {
  text,      ///< Character references count in it. So in a title or textarea.
  raw_text,  ///< Literal: the content of a script, style and the like, or of a CDATA section.
  start_tag,
  end_tag,
  comment,      ///< Or a doctype, or other markup that a parser drops.
  instruction,  ///< <?target data?>, in XML only.
};

struct HtmlToken {
  TokenKind kind = TokenKind::text;
  /// The token's span of the input. One after the other, the spans make up the whole input.
  std::string_view source;
  /// A text without any CDATA brackets, or an instruction without "<?" and "?>".
  std::string_view content;
  /// Of a tag: in lower case, and in XML without its prefix.
  std::string_view name;
  /// Of a tag, in order. Where a name repeats, only the first counts.
  std::vector<HtmlAttribute> attributes;
  /// Of a start tag.
  Namespace space = Namespace::html;
  /// Whether "/>" ends this element, which it never does for an HTML element in HTML syntax.
  bool self_closed = false;

  [[nodiscard]] bool opens(std::string_view element) const {
    return kind == TokenKind::start_tag && name == element;
  }
  [[nodiscard]] bool closes(std::string_view element) const {
    return kind == TokenKind::end_tag && name == element;
  }
  /// The first attribute of a name, given in lower case; or null.
  [[nodiscard]] const HtmlAttribute* find(std::string_view attribute) const;
  /// That attribute's decoded value; empty if it is absent.
  [[nodiscard]] std::string value(std::string_view attribute) const;
  /// Appends the decoded characters of a text or raw text; nothing for other tokens.
  void append_text(std::string& out) const;
};

}  // namespace sitekeep::web
