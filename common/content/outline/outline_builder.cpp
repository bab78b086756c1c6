#include "common/content/outline/outline_builder.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "common/content/outline/attribute_spots.hpp"
#include "common/content/outline/markup.hpp"
#include "common/content/outline/script_values.hpp"
#include "common/content/outline/style_rules.hpp"
#include "common/web/html/html_tokenizer.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/text/word_set.hpp"

namespace sitekeep::content {
namespace {

namespace ascii = web::ascii;
using web::HtmlToken;

/// Past this many, a page's further spots and elements are joined to the last one.
constexpr std::size_t kMostSpots = 500'000;

bool is_struck(std::string_view name) { return ascii::is_one_of(name, {"del", "s", "strike"}); }

bool breaks_line(std::string_view name, bool hidden) {
  return is_block(name) && (name != "br" || !hidden);
}

bool is_hidden(const HtmlToken& tag) {
  if (tag.find("hidden") || (tag.name == "template" && !tag.find("shadowrootmode"))) return true;
  auto style = ascii::lowered(tag.value("style"));
  std::erase_if(style, ascii::is_space);
  return style.find("display:none") != std::string::npos ||
         style.find("visibility:hidden") != std::string::npos;
}

/// Makes the spaces that line up columns figure spaces, which nothing collapses.
void keep_columns(std::string& text) {
  std::string kept;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool is_padding = text[at] == ' ' && at > 0 && ascii::is_space(text[at - 1]);
    kept += is_padding ? "\u2007" : std::string_view{&text[at], 1};
  }
  text = std::move(kept);
}

void append_spot(std::vector<Spot>& spots, Spot spot) {
  if (spots.size() < kMostSpots) {
    spots.push_back(std::move(spot));
  } else {
    spots.back().value += spot.lead + spot.value;
  }
}

}  // namespace

void OutlineBuilder::open(const HtmlToken& tag) {
  auto& parent = open_.back();
  auto names = names_of(tag);
  if (outline_.nodes.size() < kMostSpots) {
    outline_.nodes.push_back({parent.node, ++parent.children, std::move(names)});
  } else {
    add({.kind = Spot::Kind::attribute, .value = std::move(names)});
  }
  open_.push_back({.name = std::string{tag.name},
                   .node = static_cast<std::uint32_t>(outline_.nodes.size() - 1),
                   .first_spot = outline_.spots.size(),
                   .hidden = parent.hidden || is_hidden(tag),
                   .preformatted = parent.preformatted || tag.name == "pre",
                   .is_in_form = parent.is_in_form || tag.name == "form",
                   .is_replaced = parent.is_replaced});
  in_text_ = false;
  if (tag.name == "base" && outline_.base.empty()) outline_.base = tag.value("href");
  add_marks(tag);
  if (tag.attributes.empty()) return;
  ties_.add_element(tag, open_.back().node, open_.back().is_in_form);
  // Where a script stands among the text is of no account.
  const bool is_source = ascii::is_one_of(tag.name, {"script", "style"});
  for (auto& spot : attribute_spots(tag))
    is_source ? append_spot(sources_, std::move(spot)) : add(std::move(spot));
  if (tag.name == "img" && !ascii::trim(tag.value("alt")).empty())
    add_text(" [" + tag.value("alt") + "] ");
  if (const auto email = protected_email(tag)) {
    add_text(*email);
    open_.back().is_replaced = true;
  }
}

void OutlineBuilder::add_marks(const HtmlToken& tag) {
  const auto name = tag.name;
  if (breaks_line(name, open_.back().hidden)) lead_ += '\n';
  // A row reads best as one line.
  if (name == "tr") row_has_cell_ = false;
  if ((name == "td" || name == "th") && std::exchange(row_has_cell_, true)) lead_ += " | ";
  if (name == "sup") lead_ += "^(";
  if (name == "sub") lead_ += "_(";
  if (is_struck(name)) lead_ += "[struck: ";
}

void OutlineBuilder::close(std::string_view name) {
  constexpr std::size_t kMostUnclosed = 32;
  const auto inner =
      open_ | std::views::drop(1) | std::views::reverse | std::views::take(kMostUnclosed);
  const auto found = std::ranges::find(inner, name, &OpenElement::name);
  if (found == inner.end()) return;
  for (auto count = found - inner.begin() + 1; count > 0; --count) close_last();
}

void OutlineBuilder::close_last() {
  const auto& element = open_.back();
  const bool has_names = outline_.nodes[element.node].names.size() > element.name.size();
  const bool is_widget =
      ascii::is_one_of(element.name, {"video", "audio", "canvas", "object", "textarea", "select",
                                      "button", "details", "dialog", "noscript"});
  if (element.first_spot == outline_.spots.size() && (has_names || is_widget) &&
      !holds_source(element.name) && element.name != "link")
    add({.kind = Spot::Kind::shape});
  if (element.name == "title") has_title_ = true;
  if (element.name == "sup" || element.name == "sub") lead_ += ')';
  if (is_struck(element.name)) lead_ += ']';
  if (breaks_line(element.name, element.hidden)) lead_ += '\n';
  in_text_ = false;
  open_.pop_back();
}

void OutlineBuilder::add_text(std::string_view text) {
  const auto& element = open_.back();
  if (element.is_replaced) return;
  if (holds_source(element.name)) {
    add_source(element.name, text);
    return;
  }
  std::string words{text};
  if (element.preformatted) {
    keep_columns(words);
  } else {
    std::ranges::replace(words, '\n', ' ');
  }
  if (element.name == "title" && !has_title_) outline_.title += words;
  if (in_text_) {
    outline_.spots.back().value += words;
    return;
  }
  const auto start = ascii::kSpace.skip(words);
  // A hidden space does not part the visible words around it.
  if (!element.hidden || last_text_was_hidden_) lead_.append(words, 0, start);
  if (start == words.size()) return;
  if (element.hidden != std::exchange(last_text_was_hidden_, element.hidden))
    lead_ += element.hidden ? " [hidden] " : " [end of hidden] ";
  add({.lead = std::exchange(lead_, {}), .value = words.substr(start)});
  in_text_ = true;
}

void OutlineBuilder::add_source(std::string_view element, std::string_view source) {
  for (auto& spot : element == "style" ? style_spots(source) : script_values(source))
    append_spot(sources_, std::move(spot));
}

void OutlineBuilder::add(Spot spot) {
  spot.node = open_.back().node;
  spot.hidden |= open_.back().hidden;
  append_spot(outline_.spots, std::move(spot));
  in_text_ = false;
}

Outline OutlineBuilder::finish() {
  while (open_.size() > 1) close_last();
  ties_.resolve(outline_.spots);
  outline_.spots.push_back({.lead = std::move(lead_)});
  std::ranges::move(sources_, std::back_inserter(outline_.spots));
  return std::move(outline_);
}

Outline outline_of_tokens(std::string_view html) {
  static constexpr ascii::WordSet kVoid{"area",  "base", "br",   "col",    "embed", "hr", "img",
                                        "input", "link", "meta", "source", "track", "wbr"};
  OutlineBuilder builder;
  web::HtmlTokenizer tokenizer{html};
  std::string text;
  while (const auto* token = tokenizer.next()) {
    if (token->kind == web::TokenKind::start_tag) {
      builder.open(*token);
      if (token->name == "iframe") builder.add_text(token->value("srcdoc"));
      if (token->self_closed || kVoid.has(token->name)) builder.close(token->name);
    } else if (token->kind == web::TokenKind::end_tag) {
      builder.close(token->name);
    } else {
      text.clear();
      token->append_text(text);
      builder.add_text(text);
    }
  }
  return builder.finish();
}

}  // namespace sitekeep::content
