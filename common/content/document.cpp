#include "common/content/document.hpp"

#include <fmt/format.h>

#include "common/base/digest.hpp"
#include "common/base/text.hpp"
#include "common/content/documents/document_file.hpp"
#include "common/content/structured_text.hpp"
#include "common/web/links/css_references.hpp"
#include "common/web/mime/charset.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/text/utf8.hpp"
#include "common/web/url/url.hpp"

namespace sitekeep::content {
namespace {

std::string collapsed_lines(std::string_view text) {
  const auto spaced = replace_all(text, "\u00A0", " ");
  std::string result;
  for (std::string_view rest = spaced; !rest.empty();) {
    const auto written = web::ascii::trim(web::ascii::take_until(rest, '\n'));
    if (written.empty()) continue;
    if (const auto line = web::collapse_text(written); !line.empty()) result.append(line) += '\n';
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

std::string as_html(const web::MediaType& type, std::string text) {
  return web::is_xml(type.essence) ? xml_as_html(text) : std::move(text);
}

Document page_document(Outline outline) {
  return {.title = to_nfc(web::collapse_text(outline.title)),
          .text = to_nfc(collapsed_lines(outline.text)),
          .links = std::move(outline.links),
          .images = std::move(outline.images)};
}

Document text_document(std::string_view text) {
  if (text.find('\0') != std::string_view::npos)
    return {.unread = "it is no text despite its type"};
  return {.text = to_nfc(trimmed_lines(text))};
}

Document binary_document(const web::MediaType& type, std::string_view bytes) {
  if (!may_be_document_file(type.essence)) return {.unread = std::string{kBinaryFile}};
  auto document = read_document_file(bytes);
  document.text = to_nfc(collapsed_lines(document.text));
  return document;
}

/// Moves the queries of a style sheet's addresses out of its text.
void lift_css_addresses(Document& sheet) {
  std::vector<web::Reference> references;
  web::find_css_references(sheet.text, references);
  const std::string_view css = sheet.text;
  std::string text;
  std::size_t copied = 0;
  for (auto& reference : references) {
    const auto written = css.substr(reference.begin, reference.end - reference.begin);
    if (web::ascii::starts_with(written, "data:")) continue;
    text.append(css.substr(copied, reference.begin - copied)).append(web::without_query(written));
    copied = reference.end;
    sheet.images.push_back(std::move(reference.text));
  }
  sheet.text = text.append(css.substr(copied));
}

void resolve_addresses(std::vector<std::string>& addresses, const std::optional<web::Url>& base,
                       std::string_view charset, const IgnorePatterns& ignored) {
  for (auto& address : addresses) {
    const auto written = web::ascii::trim(address);
    // Rendering marks the pixels of an animated canvas so.
    if (web::ascii::starts_with(written, "javascript:") ||
        written.starts_with("data:image/png;frame;")) {
      address.clear();
    } else if (web::ascii::starts_with(written, "data:")) {
      address = fmt::format("data:… (SHA-256 {})", sha256_hex(written));
    } else if (const auto url = web::Url::parse(written, base ? &*base : nullptr, charset)) {
      address = url->canonical().href();
      address += url->fragment();
    } else {
      address = std::string{written};
    }
    ignored.erase_from(address);
  }
  std::erase(addresses, "");
}

void apply_base(Outline& outline, std::optional<web::Url>& base) {
  constexpr std::size_t kMaxBaseBytes = 2048;  // Each address would grow by its length.
  if (outline.base.size() > kMaxBaseBytes) {
    outline.links.push_back(outline.base);
  } else if (base && !outline.base.empty()) {
    if (auto declared = web::Url::parse(outline.base, &*base)) base = std::move(declared);
  }
}

}  // namespace

bool is_text_type(std::string_view media_type) {
  return media_type.starts_with("text/") || web::is_xml(media_type) || web::is_json(media_type) ||
         web::is_javascript(media_type) ||
         web::ascii::is_one_of(media_type,
                               {"application/yaml", "application/x-yaml", "application/toml",
                                "application/x-ndjson", "application/x-sh", "application/sql"});
}

Document read_words(const web::MediaType& type, std::string_view bytes) {
  if (!is_text_type(type.essence)) return binary_document(type, bytes);
  auto text = web::decode_body(type, bytes).text;
  if (!web::is_html(type.essence) && type.essence != "image/svg+xml") return text_document(text);
  return page_document(outline_of_tokens(as_html(type, std::move(text)), Detail::words));
}

DocumentReader::DocumentReader(const IgnoreRules& rules)
    : selectors_{rules.selectors}, patterns_{rules.patterns} {
  check_rules(rules);
}

Document DocumentReader::read(const std::string& url, const web::MediaType& type,
                              std::string_view bytes, Parser parser) {
  if (!is_text_type(type.essence)) {
    auto document = binary_document(type, bytes);
    patterns_.erase_from(document.text);
    return document;
  }
  auto body = web::decode_body(type, bytes);
  auto base = web::Url::parse(url);
  const bool is_page = web::is_html(type.essence);
  Document document;
  if (is_page) {
    const auto html = as_html(type, std::move(body.text));
    auto outline =
        parser == Parser::tree ? outline_of_tree(html) : outline_of_tokens(html, Detail::marks);
    if (!outline) return {.unread = "the HTML parser failed on it"};
    apply_base(*outline, base);
    document = page_document(*std::move(outline));
  } else if (web::is_xml(type.essence) && type.essence != "image/svg+xml") {
    document.text = to_nfc(collapsed_lines(xml_lines(body.text)));
  } else {
    document = text_document(
        (web::is_json(type.essence) ? json_lines(body.text) : std::nullopt).value_or(body.text));
  }
  const auto size = document.text.size();
  patterns_.erase_from(document.title);
  patterns_.erase_from(document.text);
  if (document.text.size() != size)
    document.text = (is_page ? collapsed_lines : trimmed_lines)(document.text);
  if (type.essence == "text/css") lift_css_addresses(document);
  resolve_addresses(document.links, base, body.charset, patterns_);
  resolve_addresses(document.images, base, body.charset, patterns_);
  return document;
}

std::optional<Outline> DocumentReader::outline_of_tree(std::string_view html) {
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
