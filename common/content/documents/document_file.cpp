#include "common/content/documents/document_file.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include <csignal>
#include "common/base/child_process.hpp"
#include "common/base/digest.hpp"
#include "common/base/file.hpp"
#include "common/base/programs.hpp"
#include "common/base/text.hpp"
#include "common/content/documents/document_child.hpp"

namespace sitekeep::content {
namespace {

/// Gives the child's output to `take`, until that returns false. Returns nothing if the child was
/// killed for another cause than a limit.
std::optional<ReaderExit> run_reader(const std::string& job, std::string_view bytes,
                                     const std::function<bool(std::string_view)>& take) {
  auto input = File::in_memory();
  input.write(bytes);
  auto [output, theirs] = File::socket_pair();
  // If Ctrl-C ended the child, its death would be blamed on the file.
  ChildProcess child{{"sitekeep", std::string{kDocumentReaderArgument}, job},
                     {.files = {&input, &theirs, nullptr}, .blocks_interrupts = true}};
  theirs = File{-1};  // So that the output ends when the child does.
  std::array<char, 65536> buffer{};
  bool whole = true;
  for (ssize_t size = 0;
       whole && (size = ::read(output.descriptor(), buffer.data(), buffer.size())) !=
                    0;)  // NOLINT(*-assignment-in-if-condition)
    whole = size < 0 ? errno == EINTR : take({buffer.data(), static_cast<std::size_t>(size)});
  if (!whole) return ReaderExit::past_limit;
  const int status = child.wait();
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU) return ReaderExit::past_limit;
  if (!WIFEXITED(status)) return std::nullopt;
  return static_cast<ReaderExit>(WEXITSTATUS(status));
}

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
  std::string text;
  const auto exit = run_reader(job, bytes, [&](std::string_view piece) {
    return text.append(piece).size() <= kMaxDocumentBytes;
  });
  if (exit != ReaderExit::read) return {.unread = std::string{why_unread(exit, bytes)}};
  if (trim(text, " \t\r\n\f|").empty()) return {.unread = "it holds no text, and may be a scan"};
  return {.text = valid_utf8(text)};
}

std::string digest_of_rest(std::string_view bytes) {
  Hasher hasher;
  for (const auto* job :
       is_pdf(bytes) ? std::vector{"pdf-rest", "pdf-links"} : std::vector<const char*>{"rest"}) {
    const auto exit = run_reader(job, bytes, [&](std::string_view piece) {
      hasher.update(piece);
      return true;
    });
    if (exit != ReaderExit::read) return {};
  }
  return hasher.hex();
}

}  // namespace

std::string pdf_reader_version() {
  // Without poppler-data, pdftotext drops Chinese, Japanese and Korean, and does not fail.
  std::error_code absent;
  return std::to_string(program_stamp(find_in_path("pdftotext"))) +
         (std::filesystem::exists("/usr/share/poppler/cMap", absent) ? " with tables" : "");
}

bool is_pdf(std::string_view bytes) {
  return bytes.substr(0, 1024).find("%PDF-") != std::string_view::npos && !bytes.starts_with("PK");
}

bool may_be_document_file(std::string_view media_type) {
  return (media_type.starts_with("application/") || media_type.ends_with("/octet-stream")) &&
         !is_text_type(media_type);
}

bool starts_as_document_file(std::string_view bytes) {
  return is_pdf(bytes) || bytes.starts_with("PK\3\4") || bytes.starts_with("\xD0\xCF\x11\xE0");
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
  const auto exit = run_reader("objects", bytes, [&](std::string_view piece) {
    return packed.append(piece).size() <= kMostBytes;
  });
  return exit == ReaderExit::read ? std::optional{parse_pdf_objects(packed)} : std::nullopt;
}

std::vector<std::string> differences_beside_text(std::string_view before, std::string_view after) {
  const auto rest = digest_of_rest(before);
  if (rest.empty()) return {"The text is the same; the pictures could not be compared."};
  if (rest == digest_of_rest(after)) return {};
  return {"The text is the same, but pictures, links or the layout differ."};
}

}  // namespace sitekeep::content
