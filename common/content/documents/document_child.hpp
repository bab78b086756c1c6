#pragma once

#include <exception>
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

/// Which part of a file is wanted.
enum class Part { text, rest };

/// Reads the file on standard input, within limits on memory and processor time, and writes to
/// standard output. `job` is "text", "rest", or one of these after "pdf-", or "pdf-links",
/// "pdf-flow" or "objects".
[[nodiscard]] int serve_document_reader(std::string_view job);

}  // namespace sitekeep::content
