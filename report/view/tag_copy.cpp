#include "report/view/tag_copy.hpp"

#include "common/base/text.hpp"
#include "common/formats/header_fields.hpp"
#include "common/web/links/attribute_references.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/text/word_set.hpp"
#include "report/html/escaping.hpp"
#include "report/view/markup_copy.hpp"
#include "report/view/style_copy.hpp"

namespace sitekeep::report {
namespace {

namespace ascii = web::ascii;

/// Each tag's attributes are compared with each other.
constexpr std::size_t kMaxAttributes = 256;

bool is_dropped_attribute(std::string_view name) {
  static constexpr ascii::WordSet kDropped{
      "action",     "allow",       "altimg",    "archive",    "attributionsrc",
      "cite",       "classid",     "code",      "codebase",   "crossorigin",
      "csp",        "download",    "dynsrc",    "formaction", "formmethod",
      "http-equiv", "imagesrcset", "integrity", "longdesc",   "lowsrc",
      "manifest",   "ping",        "sandbox"};
  return name.starts_with("on") || name.starts_with("data-was-") || kDropped.has(name);
}

bool holds_css(std::string_view name) {
  const auto* known = web::find_url_attribute(name);
  // An SVG animation gives values to properties.
  return (known && known->form == web::ValueForm::css) ||
         ascii::is_one_of(name, {"values", "from", "to", "by"});
}

/// Whether an SVG animation of this attribute could set an address that we have not seen.
bool is_unsafe_to_animate(std::string_view name) {
  const auto* known = web::find_url_attribute(name);
  return !is_plain_name(name) || ascii::starts_with(name, "on") ||
         (known && known->form != web::ValueForm::css);
}

bool is_known_namespace(std::string_view name) {
  return name == "http://www.w3.org/2000/svg" || name == "http://www.w3.org/1999/xhtml" ||
         name == "http://www.w3.org/1998/Math/MathML";
}

bool is_frame(std::string_view element) {
  return ascii::is_one_of(element, {"iframe", "frame", "embed", "object"});
}

/// The classes that lazy-loading scripts leave on an image once they have shown it.
std::string loaded_classes(std::string_view classes) {
  std::string out;
  for (const auto word : split(classes, ' ')) {
    if (!ascii::is_one_of(word, {"lazy", "lazyload", "lazyloading"})) out.append(word) += ' ';
  }
  return out + "lazyloaded loaded";
}

}  // namespace

bool is_plain_name(std::string_view name) {
  static constexpr auto kNameBytes = ascii::kAlnum.with("-_.");
  return ascii::is_alpha(ascii::at(name, 0)) && kNameBytes.skip(name) == name.size();
}

TagCopy::TagCopy(const web::HtmlToken& tag, Linker& linker) : tag_{tag}, linker_{linker} {
  if (!tag.attributes.empty()) attributes_.reserve(std::min(tag.attributes.size(), kMaxAttributes));
  for (std::size_t i = 0; i < std::min(tag.attributes.size(), kMaxAttributes); ++i) {
    const auto& [name, value, source] = tag.attributes[i];
    if (i > 0 && tag.find(ascii::lowered(name)) != &tag.attributes[i]) continue;
    auto decoded = value;
    if (web::needs_unescaping(value)) {
      std::string unescaped;
      web::append_unescaped(unescaped, value, web::EscapeContext::attribute);
      decoded = kept_in(memory_, unescaped);
    }
    if (ascii::equals(name, "class") || ascii::equals(name, "title")) {
      attributes_.emplace_back(name, decoded);  // The commonest by far, and harmless.
    } else if (ascii::equals(name, "href") ||
               (ascii::ends_with(name, ":href") && !tag.find("href"))) {
      set("href", copy_href(decoded));
      written_.push_back({"data-was-href", value});
    } else if (!ascii::ends_with(name, ":href")) {
      copy(name, decoded);
      if (ascii::equals(name, "src") && !ascii::starts_with(decoded, "data:"))
        written_.push_back({"data-was-src", value});
    }
  }
  load_lazy_content();
  if (ascii::equals(tag.name, "form")) set("method", "dialog");  // Such a form is sent nowhere.
}

std::string_view TagCopy::get(std::string_view name) const {
  for (const auto& attribute : attributes_) {
    if (ascii::equals(attribute.first, name)) return attribute.second;
  }
  return {};
}

void TagCopy::set(std::string_view name, std::string_view value) {
  std::erase_if(attributes_,
                [&](const auto& attribute) { return equal_ignoring_case(attribute.first, name); });
  if (!value.empty()) attributes_.emplace_back(kept_in(memory_, name), kept_in(memory_, value));
}

void TagCopy::append_to(std::string& out) const {
  for (const auto& [name, value] : attributes_) append_attribute(out, name, value);
}

void TagCopy::copy(std::string_view written_name, std::string_view value) {
  const auto lowered = ascii::lowered(written_name);
  const std::string_view name = lowered;
  if (name == "src" || (name == "data" && tag_.name == "object")) {
    set(name, copy_source(value, name == "src"));
  } else if (name == "poster" || name == "background") {
    set(name, linker_.resource(value));
  } else if (name == "srcset") {
    set(name, copy_srcset(value));
  } else if (name == "srcdoc") {
    if (auto inner = linker_.nested()) set(name, copy_inner_page(value, *inner));
  } else if (name == "id") {
    set(name, linker_.id_prefix + std::string{value});
  } else if (holds_css(name)) {
    const bool is_plain =
        value.find('(') == std::string::npos && value.find("z-index") == std::string::npos;
    set(name, is_plain ? std::string{value} : copy_style(value, linker_));
  } else if (is_plain_name(name) || name == "xml:space" || name == "xml:lang") {
    const bool dropped = is_dropped_attribute(name) || (name == "type" && is_frame(tag_.name)) ||
                         (name == "attributename" && is_unsafe_to_animate(value)) ||
                         (name == "xmlns" && !is_known_namespace(value));
    if (!dropped)
      attributes_.emplace_back(name.starts_with("xml") ? kept_in(memory_, name) : written_name,
                               value);
  }
}

std::string TagCopy::copy_href(std::string_view value) {
  if (tag_.name == "a" || tag_.name == "area") return linker_.link(value);
  if (tag_.name == "use") return linker_.symbol(value);
  const bool is_image = tag_.name == "image" || tag_.name == "feimage";
  return is_image || value.starts_with('#') ? linker_.resource(value) : "";
}

std::string TagCopy::copy_source(std::string_view value, bool explain) {
  if (tag_.name == "track") return linker_.captions(value);
  if (auto notice = linker_.foreign_player(tag_); !notice.empty()) return notice;
  if (!is_frame(tag_.name)) {
    const auto url = linker_.resource(value);
    // The browser then shows that an image is missing.
    return url.empty() && tag_.name == "img" ? "data:," : url;
  }
  auto url = linker_.frame(value, explain);
  // The fragment hides the inner banner.
  if (url.ends_with(".html") && !url.starts_with("data:")) {
    url += "#sitekeep-framed";
  }
  return url;
}

std::string TagCopy::copy_srcset(std::string_view value) {
  static constexpr auto kDescriptorBytes = ascii::kDigits.with(".wxh ");
  std::vector<web::Reference> candidates;
  web::find_attribute_references(value, web::ValueForm::srcset, web::Role::asset, candidates);
  std::string out;
  for (const auto& candidate : candidates) {
    auto rest = value.substr(candidate.end);
    const auto descriptor = ascii::trim(ascii::take_until(rest, ','));
    const auto url = linker_.resource(candidate.text);
    if (url.empty() || kDescriptorBytes.skip(descriptor) != descriptor.size()) continue;
    linker_.state.spend(url.size());
    out.append(out.empty() ? "" : ", ").append(url).append(" ").append(descriptor);
  }
  return out;
}

void TagCopy::load_lazy_content() {
  std::vector<std::pair<std::string_view, std::string_view>> lazy;
  for (const auto& [name, value] : attributes_) {
    if (name.starts_with("data-") && web::find_url_attribute(name)) lazy.emplace_back(name, value);
  }
  for (const auto& [name, value] : lazy) load_lazy(name, value);
  if (was_lazy_) set("class", loaded_classes(get("class")));
}

void TagCopy::load_lazy(std::string_view name, std::string_view value) {
  const bool has_source =
      ascii::is_one_of(tag_.name, {"img", "source", "video", "audio", "iframe"});
  std::string_view target = "src";
  std::string loaded;
  if (name.starts_with("data-b") || !has_source) {
    // On other elements, data-src is as often a link that a script opens.
    if (!name.starts_with("data-b")) return;
    std::vector<web::Reference> images;
    web::find_attribute_references(
        value, name.ends_with("set") ? web::ValueForm::srcset : web::ValueForm::lazy,
        web::Role::asset, images);
    const auto url = images.empty() ? "" : linker_.resource(images.back().text);
    target = "style";
    // First, since what the page wrote may leave a string open.
    if (!url.empty()) loaded = "background-image:url(" + url + ");" + std::string{get("style")};
  } else if (name.ends_with("set")) {
    target = "srcset";
    loaded = copy_srcset(value);
  } else if (name == "data-poster") {
    target = "poster";
    loaded = linker_.resource(value);
  } else {
    loaded = is_frame(tag_.name) ? copy_source(value, true) : linker_.resource(value);
  }
  if (loaded.empty()) return;
  if (target == "src" && get("srcset").starts_with("data:")) set("srcset", "");  // A placeholder.
  set(target, loaded);
  set(name, "");
  was_lazy_ = true;
}

}  // namespace sitekeep::report
