#include "common/content/outline/markup.hpp"

#include "common/base/text.hpp"
#include "common/web/html/html_tokenizer.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/text/word_set.hpp"

namespace sitekeep::content {
namespace {

namespace ascii = web::ascii;

/// The first byte is the key, with which each of the others is XORed.
std::optional<std::string> decode_email(std::string_view hex) {
  if (hex.size() < 4 || hex.size() % 2 != 0) return std::nullopt;
  std::string bytes;
  for (std::size_t at = 0; at < hex.size(); at += 2) {
    const int high = ascii::hex_value(hex[at]);
    const int low = ascii::hex_value(hex[at + 1]);
    if (high < 0 || low < 0) return std::nullopt;
    bytes += static_cast<char>(16 * high + low);
  }
  auto address = bytes.substr(1);
  for (char& c : address) c = static_cast<char>(c ^ bytes.front());
  return valid_utf8(address);
}

}  // namespace

bool is_block(std::string_view name) {
  static constexpr ascii::WordSet kBlocks{
      "address", "article", "aside",   "blockquote", "body",      "br",    "caption",  "center",
      "dd",      "details", "dialog",  "div",        "dl",        "dt",    "fieldset", "figure",
      "footer",  "form",    "h1",      "h2",         "h3",        "h4",    "h5",       "h6",
      "header",  "hr",      "legend",  "li",         "main",      "nav",   "ol",       "option",
      "p",       "pre",     "section", "select",     "summary",   "table", "text",     "textarea",
      "title",   "tr",      "ul",      "xmp",        "figcaption"};
  return kBlocks.has(name);
}

bool holds_source(std::string_view name) {
  static constexpr ascii::WordSet kSources{"script", "style", "iframe", "noembed", "noframes"};
  return kSources.has(name);
}

std::optional<std::string> protected_email(const web::HtmlToken& tag) {
  const auto* hidden = tag.find("data-cfemail");
  return hidden != nullptr ? decode_email(hidden->value) : std::nullopt;
}

std::optional<std::string> protected_email(std::string_view href) {
  constexpr std::string_view kMark = "/cdn-cgi/l/email-protection#";
  const auto mark = href.find(kMark);
  if (mark == std::string_view::npos) return std::nullopt;
  return decode_email(href.substr(mark + kMark.size()));
}

std::string xml_as_html(std::string_view xml) {
  std::string html;
  web::HtmlTokenizer tokenizer{xml, web::MarkupSyntax::xml};
  while (const auto* token = tokenizer.next()) {
    if (token->kind == web::TokenKind::raw_text) {
      for (const char c : token->content) {
        html += c == '<' || c == '&' ? "&#" + std::to_string(int{c}) + ";" : std::string(1, c);
      }
    } else if (token->kind == web::TokenKind::start_tag && token->self_closed &&
               token->name != "br") {
      html.append(token->source.substr(0, token->source.rfind('/')));
      html.append("></").append(token->name).append(">");
    } else {
      html += token->source;
    }
  }
  return html;
}

}  // namespace sitekeep::content
