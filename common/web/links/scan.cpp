#include "common/web/links/scan.hpp"

#include <memory_resource>
#include <unordered_set>

#include "common/web/links/css_references.hpp"
#include "common/web/links/import_map.hpp"
#include "common/web/links/json_links.hpp"
#include "common/web/links/page_references.hpp"
#include "common/web/links/xml_links.hpp"
#include "common/web/mime/charset.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/text/utf8.hpp"

namespace sitekeep::web {
namespace {

constexpr std::size_t kMaxTitleBytes = 300;

/// The type to read a body as. Where a server knew no better type, the extension speaks.
std::string_view essence_to_scan(const Url& url, std::string_view essence) {
  if (essence != "text/plain" && essence != "application/octet-stream") return essence;
  const auto has = [&url](std::string_view ending) { return ascii::ends_with(url.path(), ending); };
  if (has(".css")) return "text/css";
  if (has(".js") || has(".mjs")) return "text/javascript";
  if (has(".webmanifest") || has(".json")) return "application/json";
  if (has(".rss") || has(".atom")) return "application/xml";
  return essence;
}

/// A reference as far as it decides the link.
struct ReferenceKey {
  std::string_view text;
  Role role;
  std::size_t document;

  bool operator==(const ReferenceKey&) const = default;
};

struct HashReferenceKey {
  std::size_t operator()(const ReferenceKey& key) const {
    return std::hash<std::string_view>{}(key.text) + key.document;
  }
};

void add_references(const PageReferences& page, const Url& url, LinkCollector& links) {
  std::pmr::monotonic_buffer_resource arena;
  std::pmr::unordered_set<ReferenceKey, HashReferenceKey> seen{page.references.size(), &arena};
  links.expect(page.references.size());
  if (page.references.size() >= kMaxLinks) links.note_too_many();
  for (const Reference& reference : page.references) {
    const auto kind = link_kind(reference.role);
    std::string_view text = reference.text;
    // The "#" stays, so that a space before it is not taken for trailing space.
    text = text.substr(0, ascii::find(text, '#') + 1);
    if (!kind || !seen.insert({text, reference.role, reference.document}).second) continue;
    const Url& base = *page.bases[reference.document];
    // A bare fragment names a part of this document, except in a link under a <base>.
    if (text == "#" && (kind == LinkKind::asset || base == url)) continue;
    links.add(text, base, *kind, page.charset, reference.nofollow);
  }
}

void add_script_imports(const PageReferences& page, LinkCollector& links) {
  std::map<std::size_t, ImportMap> maps;
  for (const auto& [text, is_import_map, document] : page.scripts) {
    if (is_import_map) maps[document].read(text, *page.bases[document], links);
  }
  for (const auto& [text, is_import_map, document] : page.scripts) {
    if (!is_import_map) maps[document].add_imports(text, *page.bases[document], links);
  }
}

void scan_markup(const Url& url, const DecodedBody& body, MarkupSyntax syntax, LinkCollector& links,
                 Scan& result) {
  PageReferences page = find_page_references(url, body.text, syntax, body.charset);
  add_references(page, url, links);
  add_script_imports(page, links);
  for (const auto& playlist : page.playlists.found())
    links.add(playlist, *page.bases.front(), LinkKind::asset);
  result.title = collapse_text(page.title, kMaxTitleBytes);
  result.has_password_field = page.has_password_field;
  result.problem = page.problem;
  result.hidden_links = page.script_links.hidden();
  result.scripts = page.script_use.result(*page.bases.front());
  if (syntax == MarkupSyntax::html) result.shape = std::move(page.shape).result();
  result.is_read_as_html = syntax == MarkupSyntax::html;
  result.hints.noindex = page.noindex;
  if (const auto canonical = Url::parse(page.canonical, page.bases.front().get(), page.charset);
      canonical && !page.canonical.empty()) {
    result.hints.canonical = canonical->canonical().href();
  }
}

void scan_feed(const Url& url, std::string_view text, std::string_view list, LinkCollector& links,
               Scan& result) {
  const std::string_view prolog = text.substr(0, text.size() - list.size());
  add_references(find_page_references(url, prolog, MarkupSyntax::xml), url, links);
  result.problem = add_xml_links(list, url, links);
}

void scan_style_sheet(const Url& url, const DecodedBody& body, LinkCollector& links) {
  PageReferences sheet{.bases = {std::make_shared<const Url>(url)},
                       .charset = std::string{body.charset}};
  find_css_references(body.text, sheet.references);
  add_references(sheet, url, links);
}

}  // namespace

bool can_hold_links(const Url& url, std::string_view essence) {
  essence = essence_to_scan(url, essence);
  return essence == "text/html" || essence == "text/css" || is_xml(essence) ||
         is_javascript(essence) || is_json(essence);
}

Scan scan(const Url& url, const MediaType& type, std::string_view body,
          const ScanOptions& options) {
  Scan result;
  if (!can_hold_links(url, type.essence)) return result;
  const std::string essence{essence_to_scan(url, type.essence)};
  const DecodedBody decoded = decode_body({essence, type.charset}, body, options.referrer_charset);
  result.charset = decoded.charset;

  LinkCollector links{body.size(), options.keep_session_ids};
  if (essence == "text/css") {
    scan_style_sheet(url, decoded, links);
  } else if (is_javascript(essence)) {
    ImportMap{}.add_imports(decoded.text, url, links);
  } else if (is_json(essence)) {
    add_json_links(decoded.text, url, links);
  } else if (const auto list = find_link_list(decoded.text)) {
    // Scripts that write feeds often leave the type at text/html.
    scan_feed(url, decoded.text, *list, links, result);
  } else {
    scan_markup(url, decoded, is_xml(essence) ? MarkupSyntax::xml : MarkupSyntax::html, links,
                result);
  }
  if (result.problem.empty()) result.problem = links.problem();
  result.links = std::move(links).take();
  return result;
}

}  // namespace sitekeep::web
