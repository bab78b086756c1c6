#include "report/contents/document_texts.hpp"

#include <fmt/format.h>

#include <array>

#include "common/base/programs.hpp"
#include "common/web/text/ascii.hpp"
#include "storage/writer/writer.hpp"

namespace sitekeep::report {

DocumentTexts::DocumentTexts(const storage::Snapshot& snapshot)
    : derived_{storage::Writer::derived(snapshot)} {}

std::string_view DocumentTexts::reader_of(const storage::ManifestEntry& entry,
                                          std::string_view bytes) const {
  if (content::may_be_document_file(entry.media_type) && content::is_pdf(bytes)) return pdf_reader_;
  return {};
}

// A row has a line with why the file is unread, and then the text.
content::Document DocumentTexts::words_of(const storage::ManifestEntry& entry,
                                          std::string_view bytes) {
  const web::MediaType type{entry.media_type, entry.charset};
  if (!content::may_be_document_file(entry.media_type) || !content::starts_as_document_file(bytes))
    return content::read_words(type, bytes);
  const auto subject = storage::Subject::bytes(entry);
  const auto reader = fmt::format("{} {}", own_stamp(), reader_of(entry, bytes));
  if (const auto row = rows_.find(subject, reader)) {
    std::string_view text = *row;
    const auto unread = web::ascii::take_until(text, '\n');
    return {.text = std::string{text}, .unread = std::string{unread}};
  }
  auto document = content::read_words(type, bytes);
  if (document.unread == content::kReaderFailed) {
    has_failed_ = true;
  } else {
    rows_.put(
        std::array{storage::DerivedRow{subject, reader, document.unread + '\n' + document.text}});
  }
  return document;
}

}  // namespace sitekeep::report
