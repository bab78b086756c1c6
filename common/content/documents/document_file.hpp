#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/content/document.hpp"
#include "common/content/documents/pdf_objects.hpp"

namespace sitekeep::content {

// PDF, docx, xlsx, pptx, OpenDocument, HWP 5 and HWPX, known by their bytes. Each is read in a
// child process with limits. Any thread may call. They throw StorageError if no child can be
// started.

/// A reason in Document::unread. It may lie with the machine and not with the file, so it is the
/// only one that must not be remembered.
inline constexpr std::string_view kReaderFailed = "its reader was killed or ran out of memory";

/// Stands for the pdftotext that would run now, with its fonts' tables.
[[nodiscard]] std::string pdf_reader_version();

/// Servers give documents all kinds of types, so this is true of all but text and media.
[[nodiscard]] bool may_be_document_file(std::string_view media_type);

[[nodiscard]] bool starts_as_document_file(std::string_view bytes);

/// `text` is as the file has it: valid UTF-8, with its white space not yet collapsed.
///
/// The child has 1 GB of memory and 30 s of processor time. The text includes:
/// - PDF: the pages, as pdftotext reads them.
/// - docx: the body, tables, text boxes, headers, footers, notes, comments, charts, and imported
///   HTML or text. Struck or deleted words are marked [struck], and hidden ones [hidden].
/// - xlsx: the cells and names of all sheets, headers, footers, comments, charts and text boxes.
/// - pptx: the slides, speaker's notes, comments, charts, and what a layout or master puts on a
///   slide.
/// - OpenDocument: the body, sheets or slides, with headers, footers, notes and embedded charts.
/// - HWP 5 and HWPX: the body, tables, text boxes, headers, footers, notes, equations and ruby
///   text. Tracked deletions in HWPX are marked.
[[nodiscard]] Document read_document_file(std::string_view bytes);

[[nodiscard]] bool is_pdf(std::string_view bytes);

/// A PDF's text in the order of reading: one column after the other, and not line by line.
[[nodiscard]] Document read_pdf_columns(std::string_view bytes);

/// A PDF's text in the order in which the file draws it, which keeps a table's cells together.
[[nodiscard]] Document read_pdf_as_drawn(std::string_view bytes);

/// What a PDF holds beside the text of its pages. Nothing if that cannot be read.
[[nodiscard]] std::optional<PdfObjects> objects_of_pdf(std::string_view bytes);

/// A sentence for each part in which two files differ beside their text. None only if all that
/// differs is known to come from saving a file again.
///
/// These come from saving:
/// - PDF: dates, ids, the producer's name, and how objects are numbered and compressed. Other
///   drawing commands count only if the pages look different at 72 dpi. Pictures always count.
/// - docx, xlsx, pptx, OpenDocument and HWPX: see compare/lasting_markup.hpp and
///   traits/rewriting_noise.hpp.
/// - HWP 5: dates, who saved it, previews, the cursor, and computed line breaks.
/// - doc, xls and ppt: the dates and counts in the summary.
/// - ZIP: the members' dates, order and compression.
[[nodiscard]] std::vector<std::string> differences_beside_text(std::string_view before,
                                                               std::string_view after);

}  // namespace sitekeep::content
