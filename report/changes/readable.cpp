#include "report/changes/readable.hpp"

#include <fmt/format.h>

#include "crawler/web/ascii.hpp"
#include "crawler/web/charset.hpp"
#include "crawler/web/css_references.hpp"
#include "crawler/web/utf8.hpp"
#include "report/changes/address_diff.hpp"
#include "storage/digest.hpp"
#include "storage/text.hpp"

namespace sitekeep::report {
namespace {

std::string collapsed_lines(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
  std::string result;
  while (!text.empty()) {
    std::string line{web::ascii::take_until(text, '\n')};
    for (auto at = line.find(kNoBreakSpace); at != std::string::npos;
         at = line.find(kNoBreakSpace, at)) {
      line[at] = line[at + 1] = ' ';
    }
    line = web::collapse_text(line);
    if (!line.empty()) result.append(line).append("\n");
  }
  return result;
}

std::string trimmed_lines(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const auto line = web::ascii::take_until(text, '\n');
    result.append(line.substr(0, line.find_last_not_of(" \t\r") + 1)).append("\n");
  }
  result.resize(result.find_last_not_of('\n') + 1);
  return result + "\n";
}

void resolve_addresses(std::vector<std::string>& addresses, const std::optional<web::Url>& base,
                       const Version& version, const IgnorePatterns& ignored) {
  for (auto& address : addresses) {
    const auto written = web::ascii::trim(address);
    if (web::ascii::starts_with(written, "javascript:")) {
      address.clear();
    } else if (web::ascii::starts_with(written, "data:")) {
      address = fmt::format("data:… (SHA-256 {})", storage::sha256_hex(written));
    } else if (const auto url =
                   web::Url::parse(written, base ? &*base : nullptr, version.charset)) {
      address = url->canonical().href();
      address += url->fragment();
    } else {
      address = std::string{written};
    }
    ignored.erase_from(address);
  }
  std::erase(addresses, "");
}

/// Moves the queries of a style sheet's addresses out of its text.
void lift_css_addresses(Outline& sheet) {
  std::vector<web::Reference> references;
  web::find_css_references(sheet.text, references);
  const std::string_view css = sheet.text;
  std::string text;
  std::size_t copied = 0;
  for (auto& reference : references) {
    const auto written = css.substr(reference.begin, reference.end - reference.begin);
    if (web::ascii::starts_with(written, "data:")) continue;
    text.append(css.substr(copied, reference.begin - copied)).append(without_query(written));
    copied = reference.end;
    sheet.images.push_back(std::move(reference.text));
  }
  sheet.text = text.append(css.substr(copied));
}

}  // namespace

bool is_text_type(std::string_view media_type) {
  return media_type.starts_with("text/") || web::is_xml(media_type) || web::is_json(media_type) ||
         web::is_javascript(media_type) ||
         web::ascii::is_one_of(media_type,
                               {"application/yaml", "application/x-yaml", "application/toml",
                                "application/x-ndjson", "application/x-sh", "application/sql"});
}

std::string decode_version(const Version& version, std::string_view content_type,
                           std::string_view bytes) {
  const auto label =
      version.charset.empty() ? web::compute_media_type(content_type, {}).charset : version.charset;
  return web::decode_body({version.media_type, label}, bytes).text;
}

Outline readable_page(Outline outline, const std::string& url, const Version& version,
                      const IgnorePatterns& ignored) {
  auto& text = outline.text;
  text = storage::to_nfc(collapsed_lines(text));
  const auto size = text.size();
  ignored.erase_from(text);
  if (text.size() != size) text = collapsed_lines(text);

  auto base = web::Url::parse(url);
  constexpr std::size_t kMaxBaseBytes = 2048;  // Each address would grow by its length.
  if (outline.base.size() > kMaxBaseBytes) {
    outline.links.push_back(outline.base);
  } else if (base && !outline.base.empty()) {
    if (auto declared = web::Url::parse(outline.base, &*base)) base = std::move(declared);
  }
  resolve_addresses(outline.links, base, version, ignored);
  resolve_addresses(outline.images, base, version, ignored);
  return outline;
}

Outline readable_text(std::string_view text, const std::string& url, const Version& version,
                      const IgnorePatterns& ignored) {
  Outline outline{storage::to_nfc(trimmed_lines(text))};
  ignored.erase_from(outline.text);
  if (version.media_type == "text/css") lift_css_addresses(outline);
  resolve_addresses(outline.images, web::Url::parse(url), version, ignored);
  outline.text = trimmed_lines(outline.text);
  return outline;
}

}  // namespace sitekeep::report
