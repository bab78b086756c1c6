#include "common/web/html/script_shell.hpp"

#include <algorithm>

#include "common/web/html/html_tokenizer.hpp"
#include "common/web/text/ascii.hpp"

namespace sitekeep::web {

bool looks_like_script_shell(std::string_view html) {
  constexpr std::ptrdiff_t kLongestPlaceholder = 60;  // "Loading…", or a plea for JavaScript.
  HtmlTokenizer tokenizer{html};
  bool has_script = false;
  bool has_mount_point = false;
  bool aside = false;
  std::ptrdiff_t shown = 0;
  while (const HtmlToken* token = tokenizer.next()) {
    if (token->kind == TokenKind::text && !aside) {
      shown += std::ranges::count_if(token->content, [](char c) { return !ascii::is_space(c); });
      if (shown > kLongestPlaceholder) return false;
    } else if (token->kind == TokenKind::start_tag || token->kind == TokenKind::end_tag) {
      const auto name = token->name;
      const bool opens = token->kind == TokenKind::start_tag;
      if (name == "title" || name == "noscript" || name == "template") aside = opens;
      if (!opens || aside) continue;
      if (name == "frame" || name == "form" || (name == "a" && token->find("href"))) return false;
      has_script |= name == "script";
      has_mount_point |= name == "div" || name == "main" || token->find("id") != nullptr ||
                         name.find('-') != std::string_view::npos;
    }
  }
  return has_script && (has_mount_point || shown == 0);
}

}  // namespace sitekeep::web
