#include "report/changes/outline.hpp"

#include <algorithm>
#include <iterator>
#include <unordered_set>

#include "crawler/web/ascii.hpp"
#include "crawler/web/css_references.hpp"
#include "crawler/web/html_tokenizer.hpp"

namespace sitekeep::report {
namespace {

namespace ascii = web::ascii;

bool is_block(std::string_view name) {
  static const std::unordered_set<std::string_view> kBlocks{
      "address", "article", "aside",   "blockquote", "body",      "br",    "caption",  "center",
      "dd",      "details", "dialog",  "div",        "dl",        "dt",    "fieldset", "figure",
      "footer",  "form",    "h1",      "h2",         "h3",        "h4",    "h5",       "h6",
      "header",  "hr",      "legend",  "li",         "main",      "nav",   "ol",       "option",
      "p",       "pre",     "section", "select",     "summary",   "table", "text",     "textarea",
      "title",   "tr",      "ul",      "xmp",        "figcaption"};
  return kBlocks.contains(name);
}

bool is_cell(std::string_view name) { return name == "td" || name == "th"; }

bool is_struck(std::string_view name) { return ascii::is_one_of(name, {"del", "s", "strike"}); }

/// The number that a list or its item sets, where it is not the default.
std::string number_mark(const Element& element) {
  if (element.name != "ol" && element.name != "li") return {};
  const bool is_list = element.name == "ol";
  const auto value = element.attribute(is_list ? "start" : "value").value_or("");
  const std::string number{ascii::trim(value)};
  if (number.empty() || (is_list && number == "1")) return {};
  return "[from " + number + "] ";
}

void add_style_images(const Element& element, std::vector<std::string>& out) {
  const auto style = element.attribute("style");
  if (!style) return;
  std::vector<web::Reference> references;
  web::find_css_references(*style, references);
  std::ranges::transform(references, std::back_inserter(out), &web::Reference::text);
}

/// The URLs of a srcset, without their descriptors.
void add_candidates(std::string_view srcset, std::vector<std::string>& out) {
  constexpr auto kSeparators = ascii::kSpace.with(",");
  for (auto begin = kSeparators.skip(srcset); begin < srcset.size();) {
    const auto end = ascii::kSpace.find(srcset, begin);
    const bool bare = srcset[end - 1] == ',';
    out.emplace_back(srcset.substr(begin, end - begin - (bare ? 1 : 0)));
    begin = kSeparators.skip(srcset, bare ? end : ascii::find(srcset, ',', end));
  }
}

}  // namespace

bool OutlineBuilder::is_unseen(std::string_view name) {
  return ascii::is_one_of(name, {"script", "style", "template", "iframe", "noembed", "noframes"});
}

bool OutlineBuilder::is_hidden(const Element& element) {
  if (element.attribute("hidden")) return true;
  auto style = ascii::lowered(element.attribute("style").value_or(""));
  std::erase_if(style, ascii::is_space);
  return style.find("display:none") != std::string::npos ||
         style.find("visibility:hidden") != std::string::npos;
}

void OutlineBuilder::open(const Element& element) {
  const auto name = element.name;
  auto& text = outline_.text;
  if (is_block(name)) text += '\n';
  if (name == "pre") ++preformatted_depth_;
  // A row reads best as one line.
  if (is_cell(name) && element.position > 1) text += " | ";
  if (name == "sup") text += "^(";
  if (name == "sub") text += "_(";
  if (is_struck(name)) text += "[struck: ";
  add_text(number_mark(element));
  if (name == "img") {
    const auto alt = element.attribute("alt").value_or("");
    if (!ascii::trim(alt).empty()) add_text(" [" + alt + "] ");
  }
  if (name == "input" &&
      ascii::is_one_of(element.attribute("type").value_or(""), {"submit", "button", "reset"})) {
    add_text(" " + element.attribute("value").value_or("") + " ");
  }
  add_addresses(element);
}

void OutlineBuilder::add_addresses(const Element& element) {
  const auto name = element.name;
  const auto add = [&](std::vector<std::string>& list, const char* attribute) {
    if (auto value = element.attribute(attribute)) list.push_back(std::move(*value));
  };
  if (name == "a" || name == "area") add(outline_.links, "href");
  if (name == "object") add(outline_.links, "data");
  if (ascii::is_one_of(name, {"iframe", "frame", "embed", "video", "audio", "source"})) {
    add(outline_.links, "src");
  }
  if (name == "img" || name == "input") {
    add(outline_.images, "src");
    add(outline_.images, "data-src");
  }
  if (name == "img" || name == "source") {
    add_candidates(element.attribute("srcset").value_or(""), outline_.images);
  }
  add_style_images(element, outline_.images);
  if (name == "video") add(outline_.images, "poster");
  if (name == "image") add(outline_.images, "href");
  if (name == "base" && outline_.base.empty())
    outline_.base = element.attribute("href").value_or("");
  if (name == "meta" && ascii::equals(element.attribute("http-equiv").value_or(""), "refresh")) {
    const auto content = element.attribute("content").value_or("");
    const auto sign = content.find('=');
    if (sign != std::string::npos) outline_.links.push_back(content.substr(sign + 1));
  }
}

void OutlineBuilder::close(std::string_view name) {
  if (name == "sup" || name == "sub") outline_.text += ')';
  if (is_struck(name)) outline_.text += ']';
  if (is_block(name)) outline_.text += '\n';
  if (name == "pre" && preformatted_depth_ > 0) --preformatted_depth_;
}

void OutlineBuilder::add_text(std::string_view text) {
  for (const char c : text) outline_.text += c == '\n' && preformatted_depth_ == 0 ? ' ' : c;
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

Outline outline_of_tokens(std::string_view html) {
  OutlineBuilder builder;
  web::HtmlTokenizer tokenizer{html};
  std::size_t cells = 0;
  while (const auto* token = tokenizer.next()) {
    if (token->kind == web::TokenKind::start_tag) {
      cells = token->name == "tr" ? 0 : cells + (is_cell(token->name) ? 1 : 0);
      const auto attribute = [&](const char* name) {
        return token->find(name) ? std::optional{token->value(name)} : std::nullopt;
      };
      builder.open({token->name, attribute, cells});
      if (token->name == "iframe") builder.add_text(attribute("srcdoc").value_or(""));
    } else if (token->kind == web::TokenKind::end_tag) {
      builder.close(token->name);
    } else if (token->kind == web::TokenKind::text) {
      std::string text;
      token->append_text(text);
      builder.add_text(text);
    }
  }
  return builder.finish();
}

std::string xhtml_as_html(std::string_view xhtml) {
  std::string html;
  web::HtmlTokenizer tokenizer{xhtml, web::MarkupSyntax::xml};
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

}  // namespace sitekeep::report
