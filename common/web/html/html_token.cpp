#include "common/web/html/html_token.hpp"

#include "common/web/text/ascii.hpp"

namespace sitekeep::web {

const HtmlAttribute* HtmlToken::find(std::string_view attribute) const {
  for (const HtmlAttribute& candidate : attributes) {
    if (ascii::equals(candidate.name, attribute)) return &candidate;
  }
  return nullptr;
}

[[gnu::noinline]] std::string HtmlToken::value(std::string_view attribute) const {
  const HtmlAttribute* found = find(attribute);
  if (found == nullptr) return {};
  std::string value;
  append_unescaped(value, found->value, EscapeContext::attribute);
  return value;
}

void HtmlToken::append_text(std::string& out) const {
  if (kind == TokenKind::text) append_unescaped(out, content, EscapeContext::text);
  if (kind == TokenKind::raw_text) out += content;
}

}  // namespace sitekeep::web
