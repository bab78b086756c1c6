#pragma once

#include <string>
#include <string_view>

namespace sitekeep::web {

struct MediaType {
  std::string essence;  ///< Lower case, as "text/html". Never empty.
  std::string charset;  ///< The label in the header, or empty.
};

/// How many leading bytes compute_media_type looks at.
inline constexpr std::size_t kSniffBytes = 1445;

/// What a body is, by the MIME Sniffing Standard. `content_type` is all Content-Type values joined
/// by ", ", and may be empty. Beyond the standard, a font, image or archive that is labelled as
/// HTML is taken for what it is. So is a PDF, ZIP or OLE file under any label but a binary type's.
[[nodiscard]] MediaType compute_media_type(std::string_view content_type,
                                           std::string_view leading_bytes, bool no_sniff = false);

/// text/html or application/xhtml+xml.
[[nodiscard]] bool is_html(std::string_view essence);
/// XHTML and SVG too.
[[nodiscard]] bool is_xml(std::string_view essence);
[[nodiscard]] bool is_json(std::string_view essence);
[[nodiscard]] bool is_javascript(std::string_view essence);

}  // namespace sitekeep::web
