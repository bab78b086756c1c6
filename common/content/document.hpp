#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "common/content/outline/page_words.hpp"
#include "common/web/mime/media_type.hpp"

namespace sitekeep::content {

/// A larger file is not read.
inline constexpr std::uint64_t kMaxDocumentBytes = 32'000'000;

/// Some of the reasons in Document::unread.
inline constexpr std::string_view kNoText = "it is no text despite its type";
inline constexpr std::string_view kBinaryFile = "it is a binary file";
inline constexpr std::string_view kNoPdfReader = "pdftotext (poppler-utils) is not installed";

/// What a file says. Its text is UTF-8 in NFC, and each line of it ends in "\n".
struct Document {
  std::string title;
  /// Of a page: a line for each block, with white space collapsed, and without scripts, styles and
  /// templates. Of a text file: its lines, without white space at their ends.
  std::string text;

  /// Why the file could not be read, as a phrase; otherwise empty.
  std::string unread;
  /// Why `text` lacks a part of what the file says, as a phrase; otherwise empty.
  std::string partly_unread;
  /// With Detail::data: the values in a page's scripts, controls and attributes, one on each line.
  std::string data;
};

[[nodiscard]] bool is_text_type(std::string_view media_type);

/// The title and the words, as a search wants them; of SVG too. A document file is known by its
/// bytes, whatever its type. Takes linear time, except for what documents/document_file.hpp reads.
[[nodiscard]] Document read_words(const web::MediaType& type, std::string_view bytes,
                                  Detail detail = Detail::words);

/// The same for a page whose words have been read.
[[nodiscard]] Document document_of(const PageWords& page);

/// Without empty lines, and with white space collapsed.
[[nodiscard]] std::string collapsed_lines(std::string_view text);
/// Without white space at the ends of lines, or empty lines at the end.
[[nodiscard]] std::string trimmed_lines(std::string_view text);

}  // namespace sitekeep::content
