#include "storage/record/extensions.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "common/base/text.hpp"

namespace sitekeep::storage {
namespace {

/// Each type's extensions, the usual one first. Scripts are absent on purpose: Windows runs ".js".
constexpr auto kExtensions = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"text/html", "html"},
    {"application/xhtml+xml", "xhtml"},
    {"text/css", "css"},
    {"text/plain", "txt"},
    {"text/csv", "csv"},
    {"text/tab-separated-values", "tsv"},
    {"text/markdown", "md"},
    {"text/calendar", "ics"},
    {"text/vtt", "vtt"},
    {"text/xml", "xml"},
    {"application/xml", "xml"},
    {"application/json", "json"},
    {"application/pdf", "pdf"},
    {"application/postscript", "ps eps"},
    {"application/rtf", "rtf"},
    {"text/rtf", "rtf"},
    {"application/epub+zip", "epub"},
    {"application/msword", "doc"},
    {"application/vnd.ms-excel", "xls csv"},
    {"application/vnd.ms-powerpoint", "ppt"},
    {"application/vnd.openxmlformats-officedocument.wordprocessingml.document", "docx"},
    {"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", "xlsx"},
    {"application/vnd.openxmlformats-officedocument.presentationml.presentation", "pptx"},
    {"application/vnd.oasis.opendocument.text", "odt"},
    {"application/vnd.oasis.opendocument.spreadsheet", "ods"},
    {"application/vnd.oasis.opendocument.presentation", "odp"},
    {"application/x-hwp", "hwp"},
    {"application/haansofthwp", "hwp"},
    {"application/vnd.hancom.hwp", "hwp"},
    {"application/vnd.hancom.hwpx", "hwpx"},
    {"application/zip", "zip docx xlsx pptx odt ods odp epub hwpx"},
    {"application/x-zip-compressed", "zip"},
    {"application/gzip", "gz tgz"},
    {"application/x-gzip", "gz tgz"},
    {"application/x-tar", "tar"},
    {"application/x-bzip2", "bz2"},
    {"application/x-xz", "xz"},
    {"application/zstd", "zst"},
    {"application/x-7z-compressed", "7z"},
    {"application/vnd.rar", "rar"},
    {"application/x-rar-compressed", "rar"},
    {"application/wasm", "wasm"},
    {"image/png", "png"},
    {"image/apng", "png"},
    {"image/jpeg", "jpg jpeg"},
    {"image/gif", "gif"},
    {"image/webp", "webp"},
    {"image/avif", "avif"},
    {"image/heic", "heic"},
    {"image/jxl", "jxl"},
    {"image/svg+xml", "svg"},
    {"image/bmp", "bmp"},
    {"image/tiff", "tif tiff"},
    {"image/x-icon", "ico cur"},
    {"image/vnd.microsoft.icon", "ico"},
    {"font/woff", "woff"},
    {"font/woff2", "woff2"},
    {"font/ttf", "ttf"},
    {"font/otf", "otf"},
    {"font/collection", "ttc"},
    {"application/font-woff", "woff"},
    {"application/vnd.ms-fontobject", "eot"},
    {"audio/mpeg", "mp3"},
    {"audio/mp4", "m4a"},
    {"audio/aac", "aac"},
    {"audio/flac", "flac"},
    {"audio/ogg", "ogg oga opus"},
    {"application/ogg", "ogg oga ogv opus"},
    {"audio/wav", "wav"},
    {"audio/wave", "wav"},
    {"audio/x-wav", "wav"},
    {"audio/webm", "webm"},
    {"video/mp4", "mp4 m4v m4a"},
    {"video/webm", "webm"},
    {"video/ogg", "ogv"},
    {"video/mpeg", "mpg"},
    {"video/quicktime", "mov"},
    {"video/avi", "avi"},
    {"video/x-msvideo", "avi"},
});

/// `offered` as it stands in the list, or an empty text.
std::string_view listed_extension(std::string_view list, std::string_view offered) {
  const auto words = split(list, ' ');
  const auto found = std::ranges::find(words, offered);
  return found == words.end() ? std::string_view{} : *found;
}

}  // namespace

std::string_view extension_for(std::string_view media_type, std::string_view offered) {
  for (const auto& [type, list] : kExtensions) {
    if (type != media_type) continue;
    const auto listed = listed_extension(list, offered);
    return listed.empty() ? list.substr(0, list.find(' ')) : listed;
  }
  if (media_type.ends_with("+json")) return "json";
  if (media_type.ends_with("+xml")) return "xml";
  if (media_type.starts_with("text/") || media_type.ends_with("script")) return "txt";
  // What was not served as a page must not become one by its name.
  if (offered == "html" || offered == "xhtml" || offered == "svg") return "bin";
  for (const auto& [type, list] : kExtensions) {
    if (const auto listed = listed_extension(list, offered); !listed.empty()) return listed;
  }
  return "bin";
}

}  // namespace sitekeep::storage
