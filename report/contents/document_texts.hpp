#pragma once

#include <string>
#include <string_view>

#include "common/content/document.hpp"
#include "common/content/documents/document_file.hpp"
#include "storage/derived/row_store.hpp"
#include "storage/record/manifest.hpp"
#include "storage/record/snapshot.hpp"

namespace sitekeep::report {

/// Gives the words of stored files. Those of a PDF or an office file are kept in Derived, so that
/// each is parsed once by each version of its reader. Any thread may call.
class DocumentTexts {
 public:
  explicit DocumentTexts(const storage::Snapshot& snapshot);

  /// For a person to read.
  [[nodiscard]] content::Document words_of(const storage::ManifestEntry& entry,
                                           std::string_view bytes);
  /// As content::read_for_search() gives them.
  [[nodiscard]] content::Document searched_words_of(const storage::ManifestEntry& entry,
                                                    std::string_view bytes,
                                                    const content::PageWords* page = nullptr);
  /// The version of the other program that reads such a file. Empty if sitekeep does so itself.
  [[nodiscard]] std::string_view reader_of(std::string_view bytes) const;
  [[nodiscard]] const std::string& pdf_reader() const { return pdf_reader_; }

 private:
  storage::Derived derived_;
  storage::RowStore rows_{derived_, storage::Derived::Part::texts};
  std::string pdf_reader_ = content::pdf_reader_version();
};

/// Whether its reader failed in a way that may not happen again.
[[nodiscard]] inline bool must_be_read_again(const content::Document& document) {
  return document.unread == content::kReaderFailed ||
         document.partly_unread == content::kReaderFailed;
}

/// For a single file.
[[nodiscard]] inline content::Document words_of(const storage::Snapshot& snapshot,
                                                const storage::ManifestEntry& entry,
                                                std::string_view bytes) {
  return DocumentTexts{snapshot}.words_of(entry, bytes);
}

}  // namespace sitekeep::report
