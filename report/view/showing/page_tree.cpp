#include "report/view/showing/page_tree.hpp"

#include <algorithm>
#include <utility>

#include "common/content/outline/markup.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/text/word_set.hpp"

namespace sitekeep::report {
namespace {

/// Later elements are left out, so that memory stays bounded.
constexpr std::size_t kMostElements = 500'000;

constexpr std::uint64_t code_of_name(std::string_view name) {
  std::uint64_t code = 0;
  for (const char c : name.substr(0, sizeof code))
    code = code << 8U | static_cast<unsigned char>(c);
  return code;
}

bool parts_lines(std::string_view name) {
  return content::is_block(name) || web::ascii::is_one_of(name, {"td", "th", "button"});
}

/// For the accordions and tabs that have no role and no control to tell them by.
bool names_section(std::string_view classes) {
  constexpr std::string_view kShortest = "tab-pane";
  if (classes.size() < kShortest.size() || classes.find('-') == std::string_view::npos)
    return false;
  static constexpr web::ascii::WordSet kNames{"accordion-collapse", "accordion-content",
                                              "accordion-body", "panel-collapse", "tab-pane"};
  while (!classes.empty()) {
    if (kNames.has(web::ascii::take_until(classes, ' '))) return true;
  }
  return false;
}

}  // namespace

bool has_no_end_tag(std::string_view name) {
  static constexpr web::ascii::WordSet kVoid{"area", "br",    "col",    "embed", "hr",
                                             "img",  "input", "source", "track", "wbr"};
  return kVoid.has(name);
}

PageTree::PageTree(bool keeps_texts, std::size_t page_bytes) : keeps_texts_{keeps_texts} {
  constexpr std::size_t kBytesPerElement = 50;
  elements_.reserve(std::min(page_bytes / kBytesPerElement, kMostElements));
  elements_.resize(2);
}

void PageTree::open(const web::HtmlToken& tag, content::TextSpan place) {
  static constexpr web::ascii::WordSet kAside{"nav", "header", "footer", "dialog"};
  static constexpr web::ascii::WordSet kPlain{"textarea", "select", "svg", "math"};
  const auto name = code_of_name(tag.name);
  if (name == code_of_name("html") || name == code_of_name("body")) {
    auto& root = elements_[name == code_of_name("html") ? kHtml : kBody];
    if (root.source.empty()) root.source = tag.source;
    return;
  }
  if (keeps_texts_) line_has_ended_ |= parts_lines(tag.name);
  if (name == code_of_name("head") || has_no_end_tag(tag.name) || size() == kMostElements) return;
  end_implied(tag.name);
  const auto& parent = elements_[current_];
  elements_.push_back({.source = tag.source,
                       .tag = place,
                       .name = name,
                       .parent = current_,
                       .is_aside = parent.is_aside || kAside.has(tag.name),
                       .takes_no_markup = parent.takes_no_markup || kPlain.has(tag.name)});
  current_ = size() - 1;
  if (name == code_of_name("main")) mains.push_back(current_);
  note_attributes(tag, current_);
}

void PageTree::note_attributes(const web::HtmlToken& tag, Index index) {
  namespace ascii = web::ascii;
  const auto add_to = [&](std::vector<Index>& list) {
    if (list.empty() || list.back() != index) list.push_back(index);
  };
  for (const auto& [name, value, source] : tag.attributes) {
    if (ascii::equals(name, "class")) {
      if (names_section(value)) add_to(sections);
    } else if (ascii::equals(name, "id")) {
      elements_[index].id = value;
    } else if (ascii::equals(name, "role")) {
      if (value == "tabpanel") add_to(sections);
      if (value == "main") add_to(mains);
      elements_[index].is_aside |= value.ends_with("dialog") || value == "navigation";
    } else if (ascii::equals(name, "aria-controls") || ascii::equals(name, "aria-expanded") ||
               name.ends_with("-toggle")) {
      add_to(controls);
    } else if (name.ends_with("-cloak")) {
      add_to(cloaked);
    }
  }
}

void PageTree::end_implied(std::string_view name) {
  const auto is_in = [&](std::string_view open) {
    return elements_[current_].name == code_of_name(open);
  };
  if (is_in("p") && content::is_block(name)) leave();
  if (name.size() != 2) return;
  if (name == "li" && is_in("li")) leave();
  if ((name == "dt" || name == "dd") && (is_in("dt") || is_in("dd"))) leave();
  if ((name == "td" || name == "th" || name == "tr") && (is_in("td") || is_in("th"))) leave();
  if (name == "tr" && is_in("tr")) leave();
}

void PageTree::leave() {
  elements_[current_].end = size();
  current_ = elements_[current_].parent;
}

void PageTree::close(std::string_view name) {
  constexpr int kMostUnclosed = 16;
  if (keeps_texts_) line_has_ended_ |= parts_lines(name);
  const auto code = code_of_name(name);
  auto match = current_;
  for (int steps = 0; match != kBody && elements_[match].name != code; ++steps) {
    if (steps == kMostUnclosed) return;
    match = elements_[match].parent;
  }
  while (match != kBody && current_ >= match) leave();
}

void PageTree::add_text(content::TextSpan place, std::size_t bytes_without_space) {
  auto& parent = elements_[current_];
  parent.text += static_cast<std::uint32_t>(bytes_without_space);
  if (keeps_texts_ && !parent.takes_no_markup && texts.size() < 2 * kMostElements)
    texts.push_back({place, current_, std::exchange(line_has_ended_, false)});
}

void PageTree::finish() {
  while (current_ != kBody) leave();
  elements_[kHtml].end = elements_[kBody].end = size();
  for (auto& element : elements_) element.content = element.is_aside ? 0 : element.text;
  for (auto index = size() - 1; index > kHtml; --index) {
    const auto& element = elements_[index];
    elements_[element.parent].text += element.text;
    elements_[element.parent].content += element.content;
  }
}

}  // namespace sitekeep::report
