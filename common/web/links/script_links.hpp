#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "common/web/html/html_token.hpp"

namespace sitekeep::web {

/// In a DOM, on each element that was clicked: where that led, or nothing.
inline constexpr std::string_view kLinkAttribute = "data-sitekeep-link";

/// The links of a page that are written as script: `javascript:`, `onclick`, or a jump menu.
class ScriptLinks {
 public:
  /// The address that a start tag leads to, if its script spells that out; otherwise empty.
  [[nodiscard]] std::string read(const HtmlToken& tag);

  /// The distinct calls, as "fn_view('123')", that hide where they lead: those of the function that
  /// has the most.
  [[nodiscard]] std::vector<std::string> hidden() const;

 private:
  std::string read_script(const HtmlToken& tag, const HtmlAttribute* href, bool scripted);

  std::map<std::string, std::set<std::string>> calls_;  ///< By function.
  bool in_jump_menu_ = false;
};

}  // namespace sitekeep::web
