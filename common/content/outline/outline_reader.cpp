#include "common/content/outline/outline_reader.hpp"

#include <fmt/format.h>

#include "common/base/digest.hpp"
#include "common/base/text.hpp"
#include "common/content/document.hpp"
#include "common/content/documents/document_file.hpp"
#include "common/content/outline/markup.hpp"
#include "common/content/outline/outline_builder.hpp"
#include "common/content/outline/style_rules.hpp"
#include "common/content/structured_text.hpp"
#include "common/web/mime/charset.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/url/url.hpp"

namespace sitekeep::content {
namespace {

Outline outline_of_lines(std::string_view text) {
  constexpr std::size_t kMostLines = 500'000;
  if (text.find('\0') != std::string_view::npos) return {.unread = std::string{kNoText}};
  Outline outline;
  while (!text.empty()) {
    const auto line = outline.spots.size() < kMostLines ? web::ascii::take_until(text, '\n')
                                                        : std::exchange(text, {});
    outline.spots.push_back(
        {.lead = outline.spots.empty() ? "" : "\n", .value = std::string{line}});
  }
  return outline;
}

Outline outline_of_text(const web::MediaType& type, const std::string& text) {
  if (type.essence == "text/css") return {.spots = style_spots(text)};
  if (web::is_javascript(type.essence)) return outline_of_lines(trimmed_lines(script_lines(text)));
  if (web::is_xml(type.essence) && type.essence != "image/svg+xml")
    return outline_of_lines(collapsed_lines(xml_lines(text)));
  return outline_of_lines(
      trimmed_lines((web::is_json(type.essence) ? json_lines(text) : std::nullopt).value_or(text)));
}

std::string resolved(std::string_view address, const std::optional<web::Url>& base,
                     std::string_view charset) {
  const auto written = web::ascii::trim(address);
  // Rendering marks the pixels of an animated canvas so.
  if (written.starts_with("data:image/png;frame;")) return {};
  if (web::ascii::starts_with(written, "data:"))
    return fmt::format("data:… (SHA-256 {})", sha256_hex(written));
  const auto url = web::Url::parse(written, base ? &*base : nullptr, charset);
  return url ? url->canonical().href() + std::string{url->fragment()} : std::string{written};
}

void apply_base(Outline& outline, std::optional<web::Url>& base) {
  constexpr std::size_t kMaxBaseBytes = 2048;  // Each address would grow by its length.
  if (outline.base.size() > kMaxBaseBytes) {
    outline.spots.push_back({.kind = Spot::Kind::link, .value = outline.base});
  } else if (base && !outline.base.empty()) {
    if (auto declared = web::Url::parse(outline.base, &*base)) base = std::move(declared);
  }
}

}  // namespace

OutlineReader::OutlineReader(const IgnoreRules& rules)
    : selectors_{rules.selectors}, patterns_{rules.patterns} {
  check_rules(rules);
}

Outline OutlineReader::read(const std::string& url, const web::MediaType& type,
                            std::string_view bytes, Parser parser) {
  if (!is_text_type(type.essence) || starts_as_document_file(bytes)) {
    auto document = read_words(type, bytes);
    return {.spots = {{.value = std::move(document.text)}},
            .unread = std::move(document.unread),
            .partly_unread = std::move(document.partly_unread)};
  }
  auto body = web::decode_body(type, bytes);
  std::optional<Outline> outline;
  if (web::is_html(type.essence)) {
    if (web::is_xml(type.essence)) body.text = xml_as_html(body.text);
    outline = parser == Parser::tree ? outline_of_tree(body.text) : outline_of_tokens(body.text);
    if (!outline) return {.unread = "the HTML parser failed on it"};
  } else {
    outline = outline_of_text(type, body.text);
  }
  auto base = web::Url::parse(url);
  apply_base(*outline, base);
  for (auto& spot : outline->spots) {
    if (spot.is_address()) {
      spot.value = resolved(spot.value, base, body.charset);
    } else if (!web::ascii::all_ascii(spot.value)) {
      spot.value = to_nfc(spot.value);
    }
    if (!spot.is_text()) patterns_.erase_from(spot.value);
  }
  std::erase_if(outline->spots,
                [](const Spot& spot) { return spot.is_address() && spot.value.empty(); });
  return *std::move(outline);
}

std::string OutlineReader::as_lines(std::string texts, bool of_page) const {
  const auto tidy = of_page ? collapsed_lines : trimmed_lines;
  texts = to_nfc(tidy(texts));
  const auto size = texts.size();
  patterns_.erase_from(texts);
  return texts.size() == size ? texts : tidy(texts);
}

std::optional<Outline> OutlineReader::outline_of_tree(std::string_view html) {
  std::unique_lock lock{mutex_};
  if (idle_parsers_.empty()) idle_parsers_.push_back(std::make_unique<PageParser>(selectors_));
  auto parser = std::move(idle_parsers_.back());
  idle_parsers_.pop_back();
  lock.unlock();
  auto outline = parser->parse(html);
  lock.lock();
  idle_parsers_.push_back(std::move(parser));
  return outline;
}

}  // namespace sitekeep::content
