#include "common/content/documents/document_child.hpp"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdio>

#include "common/content/documents/hwp_file.hpp"
#include "common/content/documents/pdf_objects.hpp"
#include "common/content/documents/zipped_document.hpp"

namespace sitekeep::content {
namespace {

constexpr const char* kInput = "/proc/self/fd/0";

void limit_reader() {
  ::prctl(PR_SET_DUMPABLE, 0);
  const rlimit nothing{0, 0};
  ::setrlimit(RLIMIT_CORE, &nothing);
  const rlimit seconds{30, 31};  // The first sends SIGXCPU, which tells this limit from a kill.
  ::setrlimit(RLIMIT_CPU, &seconds);
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)  // These reserve terabytes.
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
  } else if (job == "pdf-rest") {
    ::execlp("pdftoppm", "pdftoppm", "-r", "72", kInput, nullptr);
  } else {
    ::execlp("pdfinfo", "pdfinfo", "-url", kInput, nullptr);
  }
}

}  // namespace

int serve_document_reader(std::string_view job) {
  limit_reader();
  try {
    if (job.starts_with("pdf-")) {
      become_poppler(job);
      throw Unreadable{ReaderExit::no_poppler};
    }
    const auto part = job == "text" ? Part::text : Part::rest;
    char first = 0;
    const bool zipped = ::pread(STDIN_FILENO, &first, 1, 0) == 1 && first == 'P';
    const auto read = zipped ? read_zipped_document : read_hwp_file;
    const auto out = job == "objects" ? read_pdf_objects(kInput) : read(kInput, part);
    if (std::fwrite(out.data(), 1, out.size(), stdout) == out.size()) return 0;
  } catch (const Unreadable& unreadable) {
    return static_cast<int>(unreadable.exit);
  } catch (const std::exception&) {
    return static_cast<int>(ReaderExit::broken);
  }
  return static_cast<int>(ReaderExit::broken);
}

}  // namespace sitekeep::content
