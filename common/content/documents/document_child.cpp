#include "common/content/documents/document_child.hpp"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdio>

#include "common/base/file.hpp"
#include "common/base/text.hpp"
#include "common/content/documents/compare/ole_differences.hpp"
#include "common/content/documents/compare/pdf_differences.hpp"
#include "common/content/documents/compare/zip_differences.hpp"
#include "common/content/documents/document_file.hpp"
#include "common/content/documents/hwp_file.hpp"
#include "common/content/documents/office/zipped_document.hpp"
#include "common/content/documents/pdf_objects.hpp"

namespace sitekeep::content {
namespace {

constexpr const char* kInput = "/proc/self/fd/0";
constexpr const char* kSecondInput = "/proc/self/fd/3";

void limit_reader() {
  ::prctl(PR_SET_DUMPABLE, 0);
  const rlimit nothing{0, 0};
  ::setrlimit(RLIMIT_CORE, &nothing);
  const rlimit seconds{30, 31};  // The first sends SIGXCPU, which tells this limit from a kill.
  ::setrlimit(RLIMIT_CPU, &seconds);
  const rlimit complaints{4'000'000, 4'000'000};  // Standard error is a file in memory.
  ::setrlimit(RLIMIT_FSIZE, &complaints);
#ifndef SITEKEEP_SANITIZED  // A sanitizer reserves terabytes.
  const rlimit memory{1'000'000'000, 1'000'000'000};
  ::setrlimit(RLIMIT_DATA, &memory);
#endif
}

/// Returns only if poppler is not installed. It is under the GPL, so it is run and not linked.
void become_poppler(std::string_view job) {
  if (job == "pdf-text") {
    ::execlp("pdftotext", "pdftotext", "-layout", "-enc", "UTF-8", kInput, "-", nullptr);
  } else if (job == "pdf-flow") {
    ::execlp("pdftotext", "pdftotext", "-enc", "UTF-8", kInput, "-", nullptr);
  } else if (job == "pdf-raw") {
    ::execlp("pdftotext", "pdftotext", "-raw", "-enc", "UTF-8", kInput, "-", nullptr);
  } else {
    ::execlp("pdftoppm", "pdftoppm", "-r", "72", kInput, nullptr);
  }
}

bool is_zip_file(const char* path) {
  char first = 0;
  return File::open_to_read(path).read_at(0, &first, 1) == 1 && first == 'P';
}

std::string text_of_input() {
  const auto read = is_zip_file(kInput) ? read_zipped_document(kInput) : read_hwp_file(kInput);
  return read.partly_unread + '\n' + read.text;
}

std::string differences_of_inputs() {
  auto compare = is_zip_file(kInput) ? zip_differences : ole_differences;
  if (is_pdf(read_file(kInput))) compare = pdf_differences;
  std::string lines;
  for (const auto& difference : compare(kInput, kSecondInput))
    lines += printable(difference) + '\n';
  return lines;
}

std::string output_of(std::string_view job) {
  if (job == "objects") return read_pdf_objects(kInput);
  return job == "compare" ? differences_of_inputs() : text_of_input();
}

}  // namespace

int serve_document_reader(std::string_view job) {
  limit_reader();
  try {
    if (job.starts_with("pdf-")) {
      become_poppler(job);
      throw Unreadable{ReaderExit::no_poppler};
    }
    const auto out = output_of(job);
    if (std::fwrite(out.data(), 1, out.size(), stdout) == out.size()) return 0;
  } catch (const Unreadable& unreadable) {
    return static_cast<int>(unreadable.exit);
  } catch (const std::exception&) {
    return static_cast<int>(ReaderExit::broken);
  }
  return static_cast<int>(ReaderExit::broken);
}

}  // namespace sitekeep::content
