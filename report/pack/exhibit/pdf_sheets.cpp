#include "report/pack/exhibit/pdf_sheets.hpp"

// The C++ headers of libqpdf 11.3 do not compile with clang as C++20.
#include <qpdf/qpdf-c.h>

#include <memory>
#include <stdexcept>

namespace sitekeep::report {
namespace {

struct ClosePdf {
  void operator()(qpdf_data pdf) const noexcept { qpdf_cleanup(&pdf); }
};
using PdfHandle = std::unique_ptr<_qpdf_data, ClosePdf>;

PdfHandle new_pdf() {
  PdfHandle pdf{qpdf_init()};
  qpdf_silence_errors(pdf.get());
  qpdf_set_suppress_warnings(pdf.get(), QPDF_TRUE);
  qpdf_set_attempt_recovery(pdf.get(), QPDF_FALSE);  // A repaired file might lack sheets.
  return pdf;
}

/// Throws if a call on `pdf` has failed.
void require_sound(const PdfHandle& pdf) {
  if (qpdf_has_error(pdf.get()) != QPDF_FALSE)
    throw std::runtime_error{qpdf_get_error_full_text(pdf.get(), qpdf_get_error(pdf.get()))};
}

/// `bytes` must outlive the result.
PdfHandle open_pdf(std::string_view bytes) {
  auto pdf = new_pdf();
  qpdf_read_memory(pdf.get(), "the browser's PDF", bytes.data(), bytes.size(), "");
  require_sound(pdf);
  return pdf;
}

std::size_t sheets_of(const PdfHandle& pdf) {
  const int count = qpdf_get_num_pages(pdf.get());
  require_sound(pdf);
  return static_cast<std::size_t>(count);
}

}  // namespace

std::size_t count_sheets(std::string_view pdf) { return sheets_of(open_pdf(pdf)); }

std::string join_sheets(const std::vector<std::string>& pdfs) {
  std::vector<PdfHandle> parts;  // Their streams are read only while writing.
  const auto joined = new_pdf();
  qpdf_empty_pdf(joined.get());
  for (const auto& bytes : pdfs) {
    const auto& part = parts.emplace_back(open_pdf(bytes));
    for (std::size_t index = 0, count = sheets_of(part); index < count; ++index) {
      const auto sheet = qpdf_get_page_n(part.get(), index);
      qpdf_oh_remove_key(part.get(), sheet, "/Annots");
      require_sound(part);
      qpdf_add_page(joined.get(), part.get(), sheet, QPDF_FALSE);
      require_sound(joined);
    }
  }
  qpdf_init_write_memory(joined.get());
  qpdf_set_minimum_pdf_version(joined.get(), "1.4");
  qpdf_set_stream_data_mode(joined.get(), qpdf_s_preserve);
  qpdf_set_deterministic_ID(joined.get(), QPDF_TRUE);
  qpdf_write(joined.get());
  require_sound(joined);
  return {reinterpret_cast<const char*>(qpdf_get_buffer(joined.get())),
          qpdf_get_buffer_length(joined.get())};
}

}  // namespace sitekeep::report
