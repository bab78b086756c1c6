#include "common/web/html/foreign_content.hpp"

#include "common/web/text/ascii.hpp"

namespace sitekeep::web {
namespace {

/// HTML, "The rules for parsing tokens in foreign content".
bool breaks_out(std::string_view name) {
  return ascii::is_one_of(
      name, {"b",      "big",  "blockquote", "body",  "br",   "center", "code",    "dd",   "div",
             "dl",     "dt",   "em",         "embed", "h1",   "h2",     "h3",      "h4",   "h5",
             "h6",     "head", "hr",         "i",     "img",  "li",     "listing", "menu", "meta",
             "nobr",   "ol",   "p",          "pre",   "ruby", "s",      "small",   "span", "strong",
             "strike", "sub",  "sup",        "table", "tt",   "u",      "ul",      "var"});
}

bool is_html_font(const HtmlToken& tag) {
  return tag.name == "font" && (tag.find("color") || tag.find("face") || tag.find("size"));
}

bool is_void_element(std::string_view name) {
  return ascii::is_one_of(name, {"area", "base", "br", "col", "embed", "hr", "image", "img",
                                 "input", "link", "meta", "param", "source", "track", "wbr"});
}

/// The HTML elements around an <svg> are not tracked. An end tag of one of these, with no start
/// inside, is taken to close such an element, and with it an <svg> that was left open.
bool closes_surrounding_html(std::string_view name) {
  return breaks_out(name) ||
         ascii::is_one_of(name, {"a", "article", "aside", "button", "figure", "footer", "header",
                                 "label", "main", "nav", "section", "td", "template", "th", "tr"});
}

bool is_integration_point(const HtmlToken& tag, Namespace space) {
  if (space == Namespace::svg)
    return ascii::is_one_of(tag.name, {"foreignobject", "desc", "title"});
  if (tag.name == "annotation-xml") {
    return ascii::is_one_of(tag.value("encoding"), {"text/html", "application/xhtml+xml"});
  }
  return ascii::is_one_of(tag.name, {"mi", "mo", "mn", "ms", "mtext"});
}

}  // namespace

[[gnu::noinline]] Namespace ForeignContent::open_inside(const HtmlToken& tag,
                                                        bool ends_with_slash) {
  const bool html_syntax = syntax_ == MarkupSyntax::html;
  if (html_syntax && (breaks_out(tag.name) || is_html_font(tag))) return_to_html();

  Namespace space = Namespace::html;
  if (!stack_.empty() && !stack_.back().holds_html) {
    const bool embeds_svg = tag.name == "svg" && stack_.back().name->first == "annotation-xml";
    space = embeds_svg ? Namespace::svg : stack_.back().space;
  } else if (tag.name == "svg") {
    space = Namespace::svg;
  } else if (tag.name == "math") {
    space = Namespace::mathml;
  }

  const bool html = space == Namespace::html;
  const bool ends_here = html && html_syntax ? is_void_element(tag.name) : ends_with_slash;
  constexpr std::size_t kDeepest = 100'000;  // Browsers stop nesting at 512.
  if (ends_here || (html && stack_.empty()) || stack_.size() == kDeepest) return space;
  const auto name = open_counts_.try_emplace(std::string{tag.name}, 0).first;
  ++name->second;
  stack_.push_back({name, space, html || is_integration_point(tag, space)});
  return space;
}

[[gnu::noinline]] void ForeignContent::close_inside(std::string_view name) {
  if (open_counts_.contains(name)) {
    while (stack_.back().name->first != name) pop();
    pop();
  } else if (syntax_ == MarkupSyntax::html && closes_surrounding_html(name)) {
    return_to_html();
  }
}

void ForeignContent::pop() {
  if (--stack_.back().name->second == 0) open_counts_.erase(stack_.back().name);
  stack_.pop_back();
}

void ForeignContent::return_to_html() {
  while (!stack_.empty() && !stack_.back().holds_html) pop();
}

}  // namespace sitekeep::web
