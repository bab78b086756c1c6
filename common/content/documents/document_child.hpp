#pragma once

#include <exception>
#include <string>
#include <string_view>

namespace sitekeep::content {

/// A program that is started with this argument and a job must return serve_document_reader(job).
inline constexpr std::string_view kDocumentReaderArgument = "--read-document";

/// How the child ends. Poppler's own codes are 1 for a broken file and 3 for a protected one.
enum class ReaderExit {
  read = 0,
  bad_pdf = 1,
  protected_pdf = 3,
  past_limit = 9,
  other_format = 10,
  encrypted = 11,
  broken = 12,
  no_poppler = 13
};

/// What the readers of single formats throw.
struct Unreadable : std::exception {
  explicit Unreadable(ReaderExit code) : exit{code} {}
  ReaderExit exit;
};

/// What they return.
struct ReadText {
  std::string text;
  std::string partly_unread;  ///< As in Document.
};

inline constexpr std::string_view kEmbeddedFiles = "the files that are embedded in it are not read";

/// Reads the file on standard input, within limits on memory and processor time, and writes to
/// standard output. These are the jobs:
///
/// - "pdf-text", "pdf-flow" and "pdf-raw" write a PDF's text, and "pdf-pages" a picture of each
/// page.
/// - "objects" writes what read_pdf_objects() gives.
/// - "text" writes a line with ReadText::partly_unread, and then the text.
/// - "compare" reads a second file on descriptor 3, and writes a line for each difference.
[[nodiscard]] int serve_document_reader(std::string_view job);

}  // namespace sitekeep::content
