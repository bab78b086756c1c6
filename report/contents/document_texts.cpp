#include "report/contents/document_texts.hpp"

#include <fmt/format.h>

#include <array>

#include "common/base/programs.hpp"
#include "common/content/phrase/searched_text.hpp"
#include "common/web/text/ascii.hpp"
#include "storage/writer/writer.hpp"

namespace sitekeep::report {

DocumentTexts::DocumentTexts(const storage::Snapshot& snapshot)
    : derived_{storage::Writer::derived(snapshot)} {}

std::string_view DocumentTexts::reader_of(std::string_view bytes) const {
  if (content::is_pdf(bytes)) return pdf_reader_;
  return {};
}

content::Document DocumentTexts::words_of(const storage::ManifestEntry& entry,
                                          std::string_view bytes) {
  if (!content::starts_as_document_file(bytes))
    return content::read_words({entry.media_type, entry.charset}, bytes);
  return content::without_further_readings(searched_words_of(entry, bytes));
}

// A row has a line with why the file is unread, one with why a part of it is, and then the text.
content::Document DocumentTexts::searched_words_of(const storage::ManifestEntry& entry,
                                                   std::string_view bytes,
                                                   const content::PageWords* page) {
  const web::MediaType type{entry.media_type, entry.charset};
  if (!content::starts_as_document_file(bytes)) return content::read_for_search(type, bytes, page);
  const auto subject = storage::Subject::bytes(entry);
  const auto reader = fmt::format("{} {}", own_stamp(), reader_of(bytes));
  if (const auto row = rows_.find(subject, reader)) {
    std::string_view text = *row;
    const auto unread = web::ascii::take_until(text, '\n');
    const auto partly_unread = web::ascii::take_until(text, '\n');
    return {.text = std::string{text},
            .unread = std::string{unread},
            .partly_unread = std::string{partly_unread}};
  }
  auto document = content::read_for_search(type, bytes);
  if (!must_be_read_again(document)) {
    rows_.put(std::array{storage::DerivedRow{
        subject, reader,
        fmt::format("{}\n{}\n{}", document.unread, document.partly_unread, document.text)}});
  }
  return document;
}

}  // namespace sitekeep::report
