#include "report/view/element_rules.hpp"

#include "common/web/text/ascii.hpp"
#include "common/web/text/word_set.hpp"
#include "report/html/escaping.hpp"
#include "report/view/style_copy.hpp"

namespace sitekeep::report {
namespace {

void keep_attributes(std::string& out, const web::HtmlToken& tag,
                     std::initializer_list<std::string_view> names) {
  for (const auto name : names) {
    if (tag.find(name)) append_attribute(out, name, tag.value(name));
  }
}

}  // namespace

bool is_removed_element(std::string_view name) {
  static constexpr web::ascii::WordSet kRemoved{"script", "noembed", "noframes"};
  return kRemoved.has(name);
}

bool is_unwrapped_element(std::string_view name) {
  static constexpr web::ascii::WordSet kUnwrapped{"noscript",    "base",   "meta",  "link",
                                                  "style",       "applet", "param", "portal",
                                                  "fencedframe", "bgsound"};
  return web::ascii::starts_with(name, "sitekeep-") || kUnwrapped.has(name);
}

std::string read_element_text(const web::HtmlToken& tag, TokenStream& tokenizer) {
  std::string text;
  if (tag.self_closed) return text;
  const std::string name{tag.name};
  for (const auto* token = tokenizer.next(); token && !token->closes(name);
       token = tokenizer.next()) {
    token->append_text(text);
  }
  return text;
}

std::string copy_style_element(const web::HtmlToken& tag, TokenStream& tokenizer, Linker& linker) {
  std::string out = "<style";
  keep_attributes(out, tag, {"media", "type", "title"});
  auto media = tag.value("media");
  auto css = read_element_text(tag, tokenizer);
  out += '>' + copy_style(css, linker) + "</style>";
  linker.sheets.push_back({.css = std::move(css), .media = std::move(media)});
  return out;
}

std::string copy_link_element(const web::HtmlToken& tag, Linker& linker) {
  const auto rel = tag.value("rel");
  const auto has = [&](std::string_view word) { return web::ascii::has_word(rel, word); };
  // Such a handler turns a preloaded or print-only sheet on, once it has arrived.
  const bool deferred = tag.find("onload") != nullptr;
  const bool sheet = has("stylesheet") || (deferred && has("preload"));
  if (!sheet && !has("icon")) return {};
  const auto href =
      sheet ? linker.style_sheet(tag.value("href")) : linker.resource(tag.value("href"));
  if (href.empty()) return {};
  if (sheet) {
    linker.sheets.push_back({.file = linker.stored_file(tag.value("href")),
                             .media = deferred ? "" : tag.value("media"),
                             .applies = !has("alternate") && !tag.find("disabled")});
  }

  std::string out = "<link";
  const std::string_view sheet_rel = has("alternate") ? "alternate stylesheet" : "stylesheet";
  append_attribute(out, "rel", sheet ? sheet_rel : "icon");
  append_attribute(out, "href", href);
  keep_attributes(out, tag, {"title", "disabled"});
  if (!deferred) keep_attributes(out, tag, {"media"});
  return out + '>';
}

}  // namespace sitekeep::report
