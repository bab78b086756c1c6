#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace sitekeep {

[[nodiscard]] bool is_valid_utf8(std::string_view text);
/// `bytes` with each ill-formed UTF-8 sequence replaced by U+FFFD.
[[nodiscard]] std::string valid_utf8(std::string_view bytes);

[[nodiscard]] std::string to_nfc(std::string_view text);
/// In NFC, and the same in every locale.
[[nodiscard]] std::string to_lower(std::string_view text);

/// Equal for two names that a file system may take as one: NFC and case folded.
[[nodiscard]] std::string fold_name(std::string_view name);

/// The longest prefix of UTF-8 `text` that fits `max_bytes` and ends between two characters as a
/// reader sees them (grapheme clusters).
[[nodiscard]] std::string_view cut_text(std::string_view text, std::size_t max_bytes);

/// `text` with what `replacement` gives for each control or invisible formatting character and
/// each ill-formed sequence.
[[nodiscard]] std::string replace_controls(
    std::string_view text, const std::function<std::string(std::string_view)>& replacement);

/// Safe to print on one terminal line: controls, bidirectional overrides and ill-formed bytes
/// become escapes such as \x1B.
[[nodiscard]] std::string printable(std::string_view text);

[[nodiscard]] std::string replace_all(std::string_view text, std::string_view old_text,
                                      std::string_view new_text);
[[nodiscard]] std::string_view trim(std::string_view text, std::string_view characters = " \t\r\n");
/// Keeps empty parts.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);

/// "1,000".
[[nodiscard]] std::string format_count(std::uint64_t count);
/// "1 file", "1,000 files".
[[nodiscard]] std::string format_count(std::uint64_t count, std::string_view noun);
/// "512 bytes", "55.3 MB".
[[nodiscard]] std::string format_size(std::uint64_t bytes);

}  // namespace sitekeep
