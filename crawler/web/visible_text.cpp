#include "crawler/web/visible_text.hpp"

#include "crawler/web/ascii.hpp"
#include "crawler/web/charset.hpp"
#include "crawler/web/html_tokenizer.hpp"
#include "crawler/web/utf8.hpp"
#include "crawler/web/word_set.hpp"

namespace sitekeep::web {
namespace {

bool breaks_line(std::string_view element) {
  static constexpr ascii::WordSet kBlocks{
      "address",    "article", "aside",    "blockquote", "body",    "br",     "button",  "caption",
      "center",     "dd",      "details",  "dialog",     "div",     "dl",     "dt",      "fieldset",
      "figcaption", "figure",  "footer",   "form",       "h1",      "h2",     "h3",      "h4",
      "h5",         "h6",      "header",   "hr",         "legend",  "li",     "main",    "nav",
      "ol",         "option",  "p",        "pre",        "section", "select", "summary", "table",
      "td",         "text",    "textarea", "th",         "tr",      "ul",     "xmp"};
  return kBlocks.has(element);
}

bool hides_its_text(std::string_view element) {
  static constexpr ascii::WordSet kHiding{"script", "style",   "title",   "desc",
                                          "iframe", "noembed", "noframes"};
  return kHiding.has(element);
}

}  // namespace

std::string visible_text(const MediaType& type, std::string_view body) {
  const DecodedBody decoded = decode_body(type, body);
  std::string out;
  std::string line;
  const auto end_line = [&] {
    if (!ascii::trim(line).empty()) {
      const std::string collapsed = collapse_text(line);
      if (!collapsed.empty() && !out.empty()) out += '\n';
      out += collapsed;
    }
    line.clear();
  };

  HtmlTokenizer tokenizer{decoded.text,
                          is_xml(type.essence) ? MarkupSyntax::xml : MarkupSyntax::html};
  bool hidden = false;
  std::size_t template_depth = 0;
  while (const HtmlToken* token = tokenizer.next()) {
    if (token->kind != TokenKind::start_tag && token->kind != TokenKind::end_tag) {
      if (!hidden && template_depth == 0) token->append_text(line);
      continue;
    }
    const bool opens = token->kind == TokenKind::start_tag && !token->self_closed;
    hidden = opens && hides_its_text(token->name);
    // A declarative shadow root is shown.
    if (opens && ascii::equals(token->name, "template") &&
        (template_depth > 0 || !token->find("shadowrootmode"))) {
      ++template_depth;
    }
    if (template_depth > 0 && token->closes("template")) --template_depth;
    if (template_depth == 0 && breaks_line(token->name)) end_line();
  }
  end_line();
  return out;
}

}  // namespace sitekeep::web
