#pragma once

#include <optional>
#include <string>
#include <string_view>

/// The encodings of the Encoding Standard. A `charset` is one of its names, such as "Shift_JIS";
/// any other is read as UTF-8. Returned views point to constants.
namespace sitekeep::web {

inline constexpr std::string_view kUtf8 = "UTF-8";
inline constexpr std::string_view kWindows1252 = "windows-1252";

/// "latin1" gives "windows-1252"; an unknown label gives nothing.
[[nodiscard]] std::optional<std::string_view> charset_for_label(std::string_view label);

[[nodiscard]] std::optional<std::string_view> charset_from_bom(std::string_view bytes);

/// The charset in which a page in `charset` writes queries and forms.
[[nodiscard]] std::string_view output_charset(std::string_view charset);

/// Valid UTF-8, with U+FFFD for bad bytes. A byte order mark overrides `charset` and is dropped.
[[nodiscard]] std::string decode_text(std::string_view bytes, std::string_view charset);

/// For files whose bytes count as they are, such as keys: UTF-8 if an editor has put a byte order
/// mark before them, and otherwise unchanged.
[[nodiscard]] std::string decode_if_marked(std::string_view bytes);

/// Encodes UTF-8 in the output charset of `charset`. A character that it lacks becomes its decimal
/// number between `before` and `after`.
[[nodiscard]] std::string encode_text(std::string_view text, std::string_view charset,
                                      std::string_view before = "&#", std::string_view after = ";");

}  // namespace sitekeep::web
