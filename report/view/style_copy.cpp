#include "report/view/style_copy.hpp"

#include <re2/re2.h>

#include "common/web/links/css_references.hpp"
#include "common/web/text/ascii.hpp"
#include "report/html/escaping.hpp"
#include "report/view/written_addresses.hpp"

namespace sitekeep::report {
namespace {

/// Whether the declaration that `before` ends in sets a mask, or a variable that may become one.
bool may_be_mask(std::string_view before) {
  constexpr std::size_t kLookBack = 200;
  before.remove_prefix(before.size() - std::min(before.size(), kLookBack));
  before.remove_prefix(before.find_last_of(";{") + 1);
  const auto property = web::ascii::trim(before.substr(0, before.find(':')));
  return property.starts_with("--") || property.find("mask") != std::string_view::npos;
}

/// An address that only the browser could work out cannot be redirected, so it is made invalid.
std::string without_computed_urls(std::string_view css) {
  std::string out;
  std::size_t done = 0;
  for (const auto begin : web::find_computed_css_urls(css)) {
    out.append(css.substr(done, begin - done)).append("no-");
    done = begin;
  }
  return out.append(css.substr(done));
}

/// Selectors get the addresses as they were written, and nothing is stacked as high as our banner.
void adapt_rules(std::string& css) {
  static const RE2 kTopmost{
      R"((z-index\s*:\s*)(?:214748364[7-9]|2[2-9]\d{8}|[3-9]\d{9}|\d{11,})\b)"};
  if (css.find("z-index") != std::string::npos)
    RE2::GlobalReplace(&css, kTopmost, R"(\12147483646)");
  if (css.find('{') != std::string::npos) ask_for_written_addresses(css);
}

}  // namespace

std::string copy_style(std::string_view css, Linker& linker) {
  std::string adapted{css};
  adapt_rules(adapted);
  const auto text = without_computed_urls(markup_proof_css(adapted, linker.in_drawing));
  std::vector<web::Reference> references;
  web::find_css_references(text, references);
  if (references.size() >= web::kMaxLinks) throw TooLargeToView{};
  std::string out;
  std::size_t done = 0;
  for (const auto& reference : references) {
    const auto url = may_be_mask(std::string_view{text}.substr(0, reference.begin))
                         ? linker.mask(reference.text)
                         : linker.resource(reference.text);
    linker.state.spend(url.size());
    out.append(text, done, reference.begin - done).append(url.empty() ? "data:," : url);
    done = reference.end;
  }
  return out.append(text, done);
}

std::string never_blank(std::string_view declarations) {
  static const RE2 kHides{R"((?i)\b(display\s*:\s*none|visibility|opacity))"};
  std::string shown{declarations};
  RE2::GlobalReplace(&shown, kHides, R"(no-\1)");
  return shown;
}

}  // namespace sitekeep::report
