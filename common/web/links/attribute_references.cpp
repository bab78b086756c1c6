#include "common/web/links/attribute_references.hpp"

#include "common/web/links/css_references.hpp"
#include "common/web/links/header_values.hpp"
#include "common/web/text/ascii.hpp"

namespace sitekeep::web {
namespace {

/// HTML, "Parse a srcset attribute". Candidates with faulty descriptors are kept.
template <typename Add>
void for_each_srcset_url(std::string_view value, const Add& add) {
  static constexpr auto kBetweenCandidates = ascii::kSpace.with(",");
  static constexpr ascii::ByteSet kDescriptorStops{",("};
  for (std::size_t at = kBetweenCandidates.skip(value); at < value.size();
       at = kBetweenCandidates.skip(value, at)) {
    const std::string_view word = value.substr(at, ascii::kSpace.find(value, at) - at);
    add(word.substr(0, word.find_last_not_of(',') + 1));
    at += word.size();
    if (word.ends_with(',')) continue;
    at = kDescriptorStops.find(value, at);
    while (ascii::at(value, at) == '(')
      at = kDescriptorStops.find(value, ascii::find(value, ')', at));
  }
}

/// Has a slash or an extension, and is no sentence, number, selector, template or JSON.
bool looks_like_url(std::string_view value) {
  if (value.find_first_of("{}<>\"") != std::string_view::npos) return false;
  const std::size_t dot = value.rfind('.');
  const bool has_extension =
      dot != std::string_view::npos && dot > 0 && ascii::is_alpha(ascii::at(value, dot + 1));
  return has_extension ||
         (value.find('/') != std::string_view::npos && ascii::kSpace.find(value) == value.size());
}

}  // namespace

void find_attribute_references(std::string_view value, ValueForm form, Role role,
                               std::vector<Reference>& out) {
  const auto add = [&](std::string_view url) {
    url = ascii::trim(url);
    if (url.empty() || out.size() >= kMaxLinks) return;
    const auto begin = static_cast<std::size_t>(url.data() - value.data());
    out.push_back({begin, begin + url.size(), std::string{url}, role});
  };
  switch (form) {
    case ValueForm::url:
      add(value);
      break;
    case ValueForm::srcset:
      for_each_srcset_url(value, add);
      break;
    case ValueForm::css:
      if (value.find('(') != std::string_view::npos) find_css_references(value, out);
      break;
    case ValueForm::refresh:
      if (const auto target = parse_refresh(value)) add(*target);
      break;
    case ValueForm::lazy:
      if (value.find("url(") != std::string_view::npos) {
        find_css_references(value, out);
      } else if (looks_like_url(ascii::trim(value))) {
        add(value);
      }
      break;
    case ValueForm::document:
      break;
  }
}

}  // namespace sitekeep::web
