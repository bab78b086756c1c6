#include "common/content/outline.hpp"

#include <algorithm>
#include <utility>

#include "common/web/html/html_tokenizer.hpp"
#include "common/web/links/attribute_references.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/text/word_set.hpp"

namespace sitekeep::content {
namespace {

namespace ascii = web::ascii;
using web::HtmlToken;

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

bool is_cell(std::string_view name) { return name == "td" || name == "th"; }
bool is_struck(std::string_view name) { return ascii::is_one_of(name, {"del", "s", "strike"}); }

/// The number that a list or its item sets, where it is not the default.
std::string number_mark(const HtmlToken& tag) {
  if (tag.name != "ol" && tag.name != "li") return {};
  const bool is_list = tag.name == "ol";
  const std::string number{ascii::trim(tag.value(is_list ? "start" : "value"))};
  if (number.empty() || (is_list && number == "1")) return {};
  return "[from " + number + "] ";
}

bool is_picture(const HtmlToken& tag, const web::UrlAttribute& use) {
  return use.role == web::Role::asset &&
         !(ascii::is_one_of(use.name, {"src", "data"}) &&
           ascii::is_one_of(tag.name,
                            {"iframe", "frame", "embed", "object", "video", "audio", "source"}));
}

}  // namespace

bool OutlineBuilder::is_unseen(const HtmlToken& tag) {
  static constexpr ascii::WordSet kUnseen{"script", "style", "iframe", "noembed", "noframes"};
  return kUnseen.has(tag.name) || (tag.name == "template" && !tag.find("shadowrootmode"));
}

bool OutlineBuilder::is_hidden(const HtmlToken& tag) {
  if (tag.find("hidden")) return true;
  auto style = ascii::lowered(tag.value("style"));
  std::erase_if(style, ascii::is_space);
  return style.find("display:none") != std::string::npos ||
         style.find("visibility:hidden") != std::string::npos;
}

void OutlineBuilder::open(const HtmlToken& tag) {
  if (is_block(tag.name)) outline_.text += '\n';
  if (tag.name == "pre") ++preformatted_depth_;
  if (tag.name == "title" && title_ == Title::not_met) title_ = Title::open;
  if (tag.name == "img" && !ascii::trim(tag.value("alt")).empty())
    add_text(" [" + tag.value("alt") + "] ");
  if (detail_ == Detail::marks) {
    add_marks(tag);
    add_addresses(tag);
  } else if (is_cell(tag.name) || tag.name == "button") {
    outline_.text += '\n';
  }
}

void OutlineBuilder::add_marks(const HtmlToken& tag) {
  const auto name = tag.name;
  // A row reads best as one line.
  if (name == "tr") row_has_cell_ = false;
  if (is_cell(name) && std::exchange(row_has_cell_, true)) add_text(" | ");
  if (name == "sup") add_text("^(");
  if (name == "sub") add_text("_(");
  if (is_struck(name)) add_text("[struck: ");
  add_text(number_mark(tag));
  if (name == "input" && ascii::is_one_of(tag.value("type"), {"submit", "button", "reset"})) {
    add_text(" " + tag.value("value") + " ");
  }
}

void OutlineBuilder::add_addresses(const HtmlToken& tag) {
  // A reader sees no script or style sheet, and each is compared under its own address.
  if (tag.name == "script" || tag.name == "link") return;
  std::vector<web::Reference> references;
  for (const auto& attribute : tag.attributes) {
    const auto* entry = web::find_url_attribute(attribute.name);
    if (entry == nullptr || tag.find(entry->name) != &attribute) continue;
    const auto use = web::apply_to(*entry, tag);
    if (!use) continue;
    references.clear();
    web::find_attribute_references(tag.value(use->name), use->form, use->role, references);
    for (auto& reference : references) {
      if (use->role != web::Role::base) {
        (is_picture(tag, *use) ? outline_.images : outline_.links)
            .push_back(std::move(reference.text));
      } else if (outline_.base.empty()) {
        outline_.base = std::move(reference.text);
      }
    }
  }
}

void OutlineBuilder::close(std::string_view name) {
  if (name == "title") title_ = Title::read;
  if (detail_ == Detail::marks) {
    if (name == "sup" || name == "sub") add_text(")");
    if (is_struck(name)) add_text("]");
  } else if (name == "button") {
    outline_.text += '\n';
  }
  if (is_block(name)) outline_.text += '\n';
  if (name == "pre" && preformatted_depth_ > 0) --preformatted_depth_;
}

void OutlineBuilder::add_text(std::string_view text) {
  auto& out = title_ == Title::open ? outline_.title : outline_.text;
  out += text;
  if (preformatted_depth_ == 0) std::replace(out.end() - std::ssize(text), out.end(), '\n', ' ');
}

void OutlineBuilder::begin_hidden() {
  if (hidden_depth_++ == 0) hidden_start_ = outline_.text.size();
}

void OutlineBuilder::end_hidden() {
  if (--hidden_depth_ > 0) return;
  auto& text = outline_.text;
  const auto hidden = ascii::trim(std::string_view{text}.substr(hidden_start_));
  if (ascii::all_ascii(hidden) && ascii::kSpace.find(hidden) == hidden.size()) {
    text.resize(hidden_start_);
  } else {
    text.insert(ascii::kSpace.skip(text, hidden_start_), " [hidden] ");
  }
}

Outline outline_of_tokens(std::string_view html, Detail detail) {
  OutlineBuilder builder{detail};
  web::HtmlTokenizer tokenizer{html};
  bool unseen = false;
  std::size_t templates = 0;
  std::string text;
  while (const auto* token = tokenizer.next()) {
    if (token->kind == web::TokenKind::start_tag) {
      unseen = !token->self_closed && OutlineBuilder::is_unseen(*token);
      if (token->name == "template" && (unseen || templates > 0)) ++templates;
      if (templates > 0) continue;
      builder.open(*token);
      if (token->name == "iframe" && detail == Detail::marks)
        builder.add_text(token->value("srcdoc"));
    } else if (token->kind == web::TokenKind::end_tag) {
      unseen = false;
      if (templates == 0) builder.close(token->name);
      if (templates > 0 && token->name == "template") --templates;
    } else if (!unseen && templates == 0) {
      text.clear();
      token->append_text(text);
      builder.add_text(text);
    }
  }
  return builder.finish();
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
