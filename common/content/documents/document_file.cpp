#include "common/content/documents/document_file.hpp"

#include "common/base/programs.hpp"
#include "common/base/text.hpp"
#include "common/content/documents/pdf_losses.hpp"
#include "common/content/documents/reader_process.hpp"
#include "common/web/mime/signatures.hpp"
#include "common/web/text/ascii.hpp"

namespace sitekeep::content {
namespace {

std::string_view why_unread(std::optional<ReaderExit> exit, std::string_view bytes) {
  if (exit == ReaderExit::past_limit) return "reading it passed the limit on time or text";
  if (exit == ReaderExit::other_format) return kBinaryFile;
  if (exit == ReaderExit::no_poppler) return kNoPdfReader;
  if (exit == ReaderExit::encrypted) return "it is encrypted";
  if (exit != ReaderExit::broken && exit != ReaderExit::bad_pdf &&
      exit != ReaderExit::protected_pdf)
    return kReaderFailed;
  if (is_pdf(bytes) && bytes.find("/Encrypt") != std::string_view::npos) return "it is encrypted";
  return "it is broken";
}

Document read_text_with(const std::string& job, std::string_view bytes) {
  std::string output;
  const auto [exit, complaints] = run_reader(job, {bytes}, [&](std::string_view piece) {
    return output.append(piece).size() <= kMaxDocumentBytes;
  });
  if (exit != ReaderExit::read) return {.unread = std::string{why_unread(exit, bytes)}};
  std::string_view text = output;
  std::string losses{job == "text" ? web::ascii::take_until(text, '\n') : ""};
  if (trim(text, " \t\r\n\f|").empty()) {
    if (job != "text") losses = losses_in_fonts(complaints);
    return {.unread = losses.empty() ? "it holds no text, and may be a scan" : losses};
  }
  if (job != "text") losses = losses_of_pdf(bytes, text, complaints);
  return {.text = valid_utf8(text), .partly_unread = losses};
}

}  // namespace

std::string pdf_reader_version() {
  // Without poppler-data, pdftotext drops Chinese, Japanese and Korean, and does not fail.
  std::error_code absent;
  return std::to_string(program_stamp(find_in_path("pdftotext"))) +
         (std::filesystem::exists("/usr/share/poppler/cMap", absent) ? " with tables" : "");
}

bool is_pdf(std::string_view bytes) {
  if (const auto type = web::match_document(bytes); !type.empty()) return type == "application/pdf";
  // A download script may print a warning first, but a page that mentions "%PDF-" is no PDF.
  return bytes.substr(0, 1024).find("%PDF-") != std::string_view::npos &&
         (trim(bytes).ends_with("%%EOF") || web::has_binary_bytes(bytes));
}

bool may_be_document_file(std::string_view media_type) {
  const auto family = media_type.substr(0, media_type.find('/'));
  return media_type.ends_with("/octet-stream") ||
         (!is_text_type(media_type) &&
          !web::ascii::is_one_of(family,
                                 {"", "image", "audio", "video", "font", "model", "message"}));
}

bool starts_as_document_file(std::string_view bytes) {
  return is_pdf(bytes) || !web::match_document(bytes).empty();
}

Document read_document_file(std::string_view bytes) {
  if (!starts_as_document_file(bytes)) return {.unread = std::string{kBinaryFile}};
  return read_text_with(is_pdf(bytes) ? "pdf-text" : "text", bytes);
}

Document read_pdf_columns(std::string_view bytes) { return read_text_with("pdf-flow", bytes); }

Document read_pdf_as_drawn(std::string_view bytes) { return read_text_with("pdf-raw", bytes); }

std::optional<PdfObjects> objects_of_pdf(std::string_view bytes) {
  constexpr std::size_t kMostBytes = 256'000'000;
  std::string packed;
  const auto end = run_reader("objects", {bytes}, [&](std::string_view piece) {
    return packed.append(piece).size() <= kMostBytes;
  });
  return end.exit == ReaderExit::read ? std::optional{parse_pdf_objects(packed)} : std::nullopt;
}

}  // namespace sitekeep::content
