#include "report/contents/entry_kinds.hpp"

#include <re2/re2.h>

#include "common/content/documents/document_file.hpp"
#include "common/web/links/file_names.hpp"
#include "common/web/mime/media_type.hpp"
#include "common/web/url/url.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::report {

std::string_view kind_of(const storage::ManifestEntry& entry) {
  static const RE2 kDocumentType{
      "pdf|msword|officedocument|opendocument|ms-excel|ms-powerpoint|hwp|rtf|epub|text/"
      "(plain|csv)"};
  static const RE2 kDocument{
      R"((?i)\.(pdf|docx?|xlsx?|pptx?|od[tsp]|hwpx?|rtf|epub|txt|csv)($|[?&]))"};
  static const RE2 kImage{R"((?i)\.(png|jpe?g|gif|svg|webp|avif|ico|bmp)($|[?&]))"};
  static const RE2 kOther{R"((?i)\.(css|m?js|json|xml|woff2?|ttf|zip|gz|mp[34]|webm)($|\?))"};
  if (entry.film_part) return "other";
  if (!entry.film.empty() || entry.variant == storage::kFilmVariant) return "document";
  if (entry.state == storage::State::stored) {
    if (web::is_html(entry.media_type)) return "page";
    if (entry.media_type.starts_with("image/")) return "image";
    const bool is_download = entry.media_type.starts_with("application/") &&
                             !web::is_javascript(entry.media_type) &&
                             RE2::PartialMatch(entry.path, kDocument);
    return is_download || RE2::PartialMatch(entry.media_type, kDocumentType) ? "document" : "other";
  }
  if (RE2::PartialMatch(entry.url, kDocument)) return "document";
  if (RE2::PartialMatch(entry.url, kImage)) return "image";
  const auto kind = web::file_kind(web::without_query(entry.url));
  const bool is_bulky = kind == web::FileKind::recording || kind == web::FileKind::archive;
  return is_bulky || RE2::PartialMatch(entry.url, kOther) ? "other" : "page";
}

bool is_own_try(const storage::ManifestEntry& entry) {
  return entry.via.empty() && !entry.gap &&
         (entry.url.ends_with("/robots.txt") || entry.url.ends_with("/sitemap.xml"));
}

std::string_view unsearched_kind(const storage::ManifestEntry& entry) {
  static const RE2 kCaptions{R"((?i)\.(vtt|srt)($|[?&#]))"};
  const std::string_view type = entry.media_type;
  // What a film's captions say is in its transcript, unless they are TTML.
  if (!entry.film.empty() || (entry.film_part && type != "application/ttml+xml")) return "media";
  if (web::is_html(type) || web::is_json(type) || type == "image/svg+xml" ||
      type == "application/ttml+xml" || RE2::PartialMatch(entry.url, kCaptions))
    return {};
  if (web::is_javascript(type) || type == "text/css") return "code";
  if (web::is_xml(type)) return "xml";
  if (content::is_text_type(type) || content::may_be_document_file(type)) return {};
  if (type.starts_with("image/")) return "pictures";
  return type.starts_with("audio/") || type.starts_with("video/") ? "media" : kOtherFiles;
}

}  // namespace sitekeep::report
