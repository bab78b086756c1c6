#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sitekeep::content {

/// What a PDF holds beside the text of its pages.
struct PdfObjects {
  /// A line for each string: the author and title, comments, form fields, bookmarks and links.
  std::string strings;
  std::vector<std::string> files;  ///< Attachments, XMP metadata, scripts, XML forms and JPEGs.
  bool has_pictures = false;
};

/// Reads the file with libqpdf, and gives what parse_pdf_objects() takes. It has no limits of its
/// own. Throws Unreadable if the file is broken or needs a password.
[[nodiscard]] std::string read_pdf_objects(const char* path);

[[nodiscard]] PdfObjects parse_pdf_objects(std::string_view packed);

}  // namespace sitekeep::content
