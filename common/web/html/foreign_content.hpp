#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/web/html/html_token.hpp"

namespace sitekeep::web {

/// The part of tree construction that steers tokenization: which elements are open from the
/// outermost <svg> or <math> inwards. Outside those it keeps nothing.
class ForeignContent {
 public:
  explicit ForeignContent(MarkupSyntax syntax) : syntax_{syntax} {}

  /// Takes in a start tag, and returns the namespace of its element.
  Namespace open(const HtmlToken& tag, bool ends_with_slash) {
    if (stack_.empty() && tag.name != "svg" && tag.name != "math") return Namespace::html;
    return open_inside(tag, ends_with_slash);
  }
  void close(std::string_view name) {
    if (!stack_.empty()) close_inside(name);
  }
  /// Whether the current element is an SVG or MathML one, in which CDATA sections count.
  [[nodiscard]] bool active() const {
    return !stack_.empty() && stack_.back().space != Namespace::html;
  }

 private:
  using OpenCounts = std::map<std::string, std::size_t, std::less<>>;
  struct Element {
    OpenCounts::iterator name;
    Namespace space;
    bool holds_html;
  };

  Namespace open_inside(const HtmlToken& tag, bool ends_with_slash);
  void close_inside(std::string_view name);
  void pop();
  void return_to_html();

  MarkupSyntax syntax_;
  std::vector<Element> stack_;
  OpenCounts open_counts_;  ///< Spares a stray end tag the walk down the stack.
};

}  // namespace sitekeep::web
