#pragma once

#include <string_view>

/// The byte patterns of the MIME Sniffing Standard. Each match_ function returns the essence that
/// the leading bytes show, or an empty text.
namespace sitekeep::web {

/// PDF, or the ZIP and OLE containers in which office programs keep a document.
[[nodiscard]] std::string_view match_document(std::string_view bytes);
/// HTML, XML or PDF.
[[nodiscard]] std::string_view match_scriptable(std::string_view bytes);
[[nodiscard]] std::string_view match_image(std::string_view bytes);
[[nodiscard]] std::string_view match_audio_or_video(std::string_view bytes);
[[nodiscard]] std::string_view match_font(std::string_view bytes);
[[nodiscard]] std::string_view match_archive(std::string_view bytes);

/// Whether there is a control character that no text has.
[[nodiscard]] bool has_binary_bytes(std::string_view bytes);

}  // namespace sitekeep::web
