#include "common/web/mime/media_type.hpp"

#include "common/web/mime/field_syntax.hpp"
#include "common/web/mime/signatures.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/text/encoding.hpp"

namespace sitekeep::web {
namespace {

bool is_http_token(std::string_view text) {
  static constexpr auto kTokenBytes = ascii::kAlnum.with("!#$%&'*+-.^_`|~");
  return !text.empty() && kTokenBytes.skip(text) == text.size();
}

/// Fetch, "Extract a MIME type": the last valid value counts. Its essence may be empty.
MediaType supplied_media_type(std::string_view values) {
  MediaType supplied;
  while (!values.empty()) {
    std::string_view value = take_unquoted_until(values, ',');
    const std::string essence = ascii::lowered(ascii::trim(ascii::take_until(value, ';')));
    std::string_view subtype = essence;
    const std::string_view type = ascii::take_until(subtype, '/');
    if (!is_http_token(type) || !is_http_token(subtype) || essence == "*/*") continue;
    if (essence != supplied.essence) supplied = {essence};
    const FieldParameters parameters{value};
    if (const auto charset = parameters.get("charset")) supplied.charset = *charset;
  }
  return supplied;
}

std::string_view first_match(std::initializer_list<std::string_view> matches) {
  const auto* found = std::ranges::find_if(matches, [](auto match) { return !match.empty(); });
  return found == matches.end() ? "" : *found;
}

std::string_view sniff_unknown(std::string_view bytes, bool scriptable) {
  return first_match({scriptable ? match_scriptable(bytes) : "",
                      bytes.starts_with("%!PS-Adobe-") ? "application/postscript" : "",
                      charset_from_bom(bytes) ? "text/plain" : "", match_image(bytes),
                      match_audio_or_video(bytes), match_archive(bytes),
                      has_binary_bytes(bytes) ? "application/octet-stream" : "text/plain"});
}

/// Some signatures are plain letters, as "BM", so binary bytes must bear them out.
std::string_view sniff_mislabelled_page(std::string_view bytes) {
  if (!has_binary_bytes(bytes.substr(0, 32))) return {};
  return first_match({match_image(bytes), match_font(bytes), match_archive(bytes)});
}

bool names_binary_file(std::string_view essence) {
  return essence.starts_with("application/") && !is_xml(essence) && !is_json(essence) &&
         !is_javascript(essence);
}

/// Old versions of Apache send exactly these for any file that they do not know.
bool is_apache_default(std::string_view content_type) {
  return content_type == "text/plain" || content_type == "text/plain; charset=ISO-8859-1" ||
         content_type == "text/plain; charset=iso-8859-1" ||
         content_type == "text/plain; charset=UTF-8";
}

}  // namespace

MediaType compute_media_type(std::string_view content_type, std::string_view leading_bytes,
                             bool no_sniff) {
  const std::string_view bytes = leading_bytes.substr(0, kSniffBytes);
  MediaType type = supplied_media_type(content_type);
  std::string_view sniffed;
  const bool is_unknown =
      ascii::is_one_of(type.essence, {"", "unknown/unknown", "application/unknown"});
  if (const auto document = match_document(bytes);
      !document.empty() && (is_unknown || !names_binary_file(type.essence))) {
    sniffed = document;
  } else if (is_unknown) {
    sniffed = sniff_unknown(bytes, !no_sniff);
  } else if (is_html(type.essence)) {
    sniffed = sniff_mislabelled_page(bytes);
  } else if (no_sniff || is_xml(type.essence)) {
    return type;
  } else if (is_apache_default(content_type)) {
    if (!charset_from_bom(bytes) && has_binary_bytes(bytes)) sniffed = sniff_unknown(bytes, false);
  } else if (type.essence.starts_with("image/")) {
    sniffed = match_image(bytes);
  } else if (type.essence.starts_with("audio/") || type.essence.starts_with("video/")) {
    // A container's signature does not say whether it holds sound alone, so the label stays then.
    sniffed = match_audio_or_video(bytes);
    if (type.essence.ends_with(sniffed.substr(sniffed.find('/') + 1))) sniffed = {};
  }
  if (!sniffed.empty()) type.essence = sniffed;
  return type;
}

bool is_html(std::string_view essence) {
  return essence == "text/html" || essence == "application/xhtml+xml";
}

bool is_xml(std::string_view essence) {
  return essence.ends_with("+xml") || essence == "text/xml" || essence == "application/xml" ||
         essence == "text/xsl";
}

bool is_json(std::string_view essence) {
  return essence.ends_with("+json") || essence == "application/json" || essence == "text/json";
}

bool is_javascript(std::string_view essence) {
  return essence.starts_with("text/javascript") ||
         ascii::is_one_of(essence, {"application/javascript", "application/x-javascript",
                                    "application/ecmascript", "application/x-ecmascript",
                                    "text/ecmascript", "text/x-ecmascript", "text/x-javascript",
                                    "text/jscript", "text/livescript"});
}

}  // namespace sitekeep::web
