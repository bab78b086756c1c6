#include "common/web/links/url_attributes.hpp"

#include <array>
#include <cstdint>

#include "common/web/links/link_relations.hpp"
#include "common/web/text/ascii.hpp"

namespace sitekeep::web {
namespace {

constexpr auto kUrlAttributes = std::to_array<UrlAttribute>({
    {"href"},
    {"src",
     "img script source iframe frame video audio track embed input image bgsound mglyph amp-img "
     "amp-anim amp-video amp-audio amp-iframe"},
    {"style", "", ValueForm::css},
    {"content", "meta"},
    {"value", "param"},
    {"xlink:href"},
    {"srcset", "img source amp-img amp-anim", ValueForm::srcset},
    {"imagesrcset", "link", ValueForm::srcset},
    {"srcdoc", "iframe", ValueForm::document},
    {"poster", "video amp-video"},
    {"data", "object"},
    {"background", "body table thead tbody tfoot tr td th"},
    {"lowsrc", "img"},
    {"dynsrc", "img"},
    {"manifest", "html"},
    {"altimg", "math"},
    {"cite", "blockquote q ins del", ValueForm::url, Role::page},
    {"longdesc", "img frame iframe", ValueForm::url, Role::page},
    {"action", "form", ValueForm::url, Role::inert},
    {"formaction", "button input", ValueForm::url, Role::inert},
    // SVG's presentation attributes.
    {"fill", "", ValueForm::css},
    {"stroke", "", ValueForm::css},
    {"filter", "", ValueForm::css},
    {"mask", "", ValueForm::css},
    {"cursor", "", ValueForm::css},
    {"clip-path", "", ValueForm::css},
    {"marker-start", "", ValueForm::css},
    {"marker-mid", "", ValueForm::css},
    {"marker-end", "", ValueForm::css},
    // What lazy-loading scripts read.
    {"data-src", "", ValueForm::lazy},
    {"data-lazy", "", ValueForm::lazy},
    {"data-lazy-src", "", ValueForm::lazy},
    {"data-lazyload", "", ValueForm::lazy},
    {"data-original", "", ValueForm::lazy},
    {"data-original-src", "", ValueForm::lazy},
    {"data-echo", "", ValueForm::lazy},
    {"data-poster", "", ValueForm::lazy},
    {"data-bg", "", ValueForm::lazy},
    {"data-background", "", ValueForm::lazy},
    {"data-background-image", "", ValueForm::lazy},
    {"data-srcset", "", ValueForm::srcset},
    {"data-lazy-srcset", "", ValueForm::srcset},
    {"data-original-set", "", ValueForm::srcset},
    {"data-bgset", "", ValueForm::srcset},
});

/// For each first byte, a bit for each length that a name above has.
constexpr auto kUrlAttributeLengths = [] {
  std::array<std::uint32_t, 256> lengths{};
  for (const UrlAttribute& entry : kUrlAttributes) {
    lengths[static_cast<unsigned char>(entry.name.front())] |= 1U << entry.name.size();
  }
  return lengths;
}();

std::optional<Role> role_of_href(const HtmlToken& tag) {
  if (tag.name == "a" || tag.name == "area") {
    if (tag.find("download")) return Role::download;
    return tag.find("type") ? role_of_type(tag.value("type")) : Role::page;
  }
  if (tag.space == Namespace::svg) return Role::asset;
  if (tag.space == Namespace::mathml) return Role::page;
  if (tag.name == "link") {
    return role_of_relation(tag.value("rel"), tag.value("type"), tag.value("as"));
  }
  if (tag.name == "base") return Role::base;
  // SVG elements whose <svg> is missing, and XSLT's.
  if (ascii::is_one_of(tag.name, {"use", "image", "import", "include"})) return Role::asset;
  return std::nullopt;
}

[[gnu::noinline]] bool meta_names_media(const HtmlToken& tag) {
  const auto names_media = [&tag](std::string_view attribute) {
    return ascii::is_one_of(
        tag.value(attribute),
        {"og:image", "og:image:url", "og:image:secure_url", "og:video", "og:video:url",
         "og:video:secure_url", "og:audio", "og:audio:url", "og:audio:secure_url", "twitter:image",
         "twitter:image:src", "msapplication-tileimage"});
  };
  return names_media("property") || names_media("name");
}

}  // namespace

const UrlAttribute* find_url_attribute(std::string_view name) {
  const auto first = static_cast<unsigned char>(ascii::lower(ascii::at(name, 0)));
  if (name.size() >= 32 || ((kUrlAttributeLengths[first] >> name.size()) & 1U) == 0) return nullptr;
  for (const UrlAttribute& entry : kUrlAttributes) {
    if (ascii::equals(name, entry.name)) return &entry;
  }
  return nullptr;
}

[[gnu::flatten]] std::optional<UrlAttribute> apply_to(UrlAttribute entry, const HtmlToken& tag) {
  if (!entry.elements.empty() && !ascii::has_word(entry.elements, tag.name)) return std::nullopt;
  bool applies = true;
  if (entry.name.ends_with("href")) {
    const auto role = role_of_href(tag);
    applies = role.has_value();
    entry.role = role.value_or(Role::inert);
  } else if (entry.name == "content") {
    const bool refreshes = ascii::equals(ascii::trim(tag.value("http-equiv")), "refresh");
    if (refreshes) return UrlAttribute{entry.name, entry.elements, ValueForm::refresh, Role::page};
    applies = meta_names_media(tag);
  } else if (entry.name == "value") {
    applies = ascii::is_one_of(tag.value("name"), {"movie", "src", "url", "filename"});
  } else if (entry.name == "src" && tag.name == "input") {
    applies = ascii::equals(tag.value("type"), "image");
  } else if (entry.name == "data-src" && ascii::is_one_of(tag.name, {"img", "source", "iframe"})) {
    entry.form = ValueForm::url;
  }
  return applies ? std::optional{entry} : std::nullopt;
}

}  // namespace sitekeep::web
