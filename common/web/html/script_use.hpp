#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "common/web/html/html_token.hpp"
#include "common/web/url/url.hpp"

namespace sitekeep::web {

/// Whether the text is "Loading…", or the like.
[[nodiscard]] bool is_placeholder(std::string_view text);
/// The slot of a page that has such a text.
inline constexpr std::string_view kPlaceholderSlot = "(placeholder)";

/// What a page's markup tells of its scripts.
struct ScriptUse {
  /// Equal for pages that load the same scripts, whatever values those hold. Empty for no script.
  std::string kind;
  /// Places that a script might fill: each word by which it could name an empty element, or
  /// one with a data attribute.
  std::set<std::string> slots;
};

/// Gathers a ScriptUse from a page's tokens, in linear time.
class ScriptUseReader {
 public:
  void read(const HtmlToken& token);
  /// For the code of each <script>.
  void read_code(std::string_view code);
  /// `base` is the page's.
  [[nodiscard]] ScriptUse result(const Url& base) const;

 private:
  void read_tag(const HtmlToken& tag);

  std::vector<std::string> addresses_;
  std::set<std::string, std::less<>> words_;  ///< Of the code, outside its strings.
  std::set<std::string, std::less<>> slots_;
  /// Of the last start tag, while nothing has followed it. Views into the page.
  std::vector<std::string_view> open_names_;
  bool has_handler_ = false;
};

}  // namespace sitekeep::web
