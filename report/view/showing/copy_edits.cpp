#include "report/view/showing/copy_edits.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/web/html/html_tokenizer.hpp"
#include "common/web/text/ascii.hpp"
#include "report/html/escaping.hpp"
#include "report/view/style_copy.hpp"

namespace sitekeep::report {

void CopyEdits::replace(content::TextSpan place, std::string markup) {
  changes_.push_back({place, std::move(markup)});
}

void CopyEdits::set_attribute(PageTree::Index element, const std::string& name,
                              std::string_view value) {
  tags_[element].attributes[name] = value;
}

void CopyEdits::remove_attribute(PageTree::Index element, const std::string& name) {
  tags_[element].attributes[name].reset();
}

void CopyEdits::add_style(PageTree::Index element, std::string_view declarations) {
  tags_[element].style += declarations;
}

void CopyEdits::show(PageTree::Index element, Cascade& cascade) {
  const auto declarations = cascade.style_of(element).unhiding();
  const auto& name = cascade.tag_of(element).name;
  if (element <= PageTree::kBody) {
    if (!declarations.empty()) rules += fmt::format("{}{{{}}}", name, declarations);
    return;
  }
  add_style(element, declarations);
  remove_attribute(element, "hidden");
  if (name == "details" || name == "dialog") set_attribute(element, "open", "");
  // Of the <details> that share a name, only one may be open.
  if (name == "details") remove_attribute(element, "name");
}

std::string CopyEdits::changed_tag(content::TextSpan place, const TagChange& change) const {
  web::HtmlTokenizer tokenizer{copy_.substr(place.begin, place.end - place.begin)};
  const auto& tag = *tokenizer.next();
  auto out = '<' + std::string{tag.name};
  for (const auto& attribute : tag.attributes) {
    const auto name = web::ascii::lowered(attribute.name);
    if (!change.attributes.contains(name) && (name != "style" || change.style.empty()))
      out.append(" ").append(attribute.source);
  }
  for (const auto& [name, value] : change.attributes) {
    if (value) append_attribute(out, name, *value);
  }
  // Ours come first, since what the page wrote may leave a string open.
  if (!change.style.empty())
    append_attribute(out, "style", change.style + never_blank(tag.value("style")));
  return out;
}

std::string CopyEdits::apply(std::string head) {
  for (const auto& [element, change] : tags_) {
    const auto place = tree_[element].tag;
    replace({place.begin, place.end - 1}, changed_tag(place, change));
  }
  std::ranges::stable_sort(changes_, {}, &Change::place);
  auto out = std::move(head);
  if (!rules.empty()) out += "<style>@layer sitekeep{" + rules + "}</style>";
  auto size = out.size() + copy_.size();
  for (const auto& change : changes_) size += change.markup.size();
  out.reserve(size);
  std::size_t done = 0;
  for (const auto& [place, markup] : changes_) {
    out.append(copy_.substr(done, place.begin - done)).append(markup);
    done = place.end;
  }
  out += copy_.substr(done);
  return out;
}

}  // namespace sitekeep::report
