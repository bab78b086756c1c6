#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "common/formats/warc_reader.hpp"
#include "report/pack/reuse/entry_note.hpp"
#include "report/pack/reuse/last_report.hpp"
#include "report/pack/reuse/noting_resolver.hpp"
#include "report/pages/page_scan.hpp"

namespace sitekeep::report {

/// What lets a report take members from the last one, and lend its own to the next.
struct Reuse {
  LastReport& last;
  SiteFacts facts;
};

/// Adds the stored entries of one batch to the bag: their files, their viewing copies and their
/// text file. Each member is taken from the last report if all that it was made from is the same.
/// For one thread. Throws DamageError or StorageError.
class BatchPacker {
 public:
  /// The arguments must outlive it. `reuse` may be null.
  BatchPacker(const PageWriter& writer, const Resolver& site, PageScanner& scanner,
              PageScanner::Batch& batch, const Reuse* reuse);

  /// Returns the record that holds the entry's bytes, if that had to be read.
  std::optional<WarcRecord> add(std::size_t number);
  void finish();

 private:
  using Entry = storage::ManifestEntry;

  [[nodiscard]] bool take_text_file();
  [[nodiscard]] bool take_members(std::size_t number, EntryNote& note);
  void take_text(std::size_t number, const EntryNote& note);
  [[nodiscard]] WarcRecord make_members(std::size_t number, EntryNote& note, bool& is_lasting);
  void make_copies(const Entry& entry, std::string_view body, const content::Document& document,
                   TokenListener* listener, EntryNote& note);
  [[nodiscard]] std::string answers_for(const Entry& entry, const EntryNote& note) const;
  /// Returns their SHA-256.
  [[nodiscard]] std::string add_member(const std::string& path, std::string_view bytes) const;
  void note_text_file(const std::string& sha256) const;

  const PageWriter& writer_;
  const Resolver& site_;
  PageScanner& scanner_;
  PageScanner::Batch& batch_;
  const Reuse* reuse_;
  std::optional<NotingResolver> noting_;
  std::string body_;  ///< Of the entry in hand.

  std::string text_key_;  ///< A SHA-256 of all that the text file depends on.
  bool lacks_text_file_ = false;
  bool is_text_lasting_ = true;
  PlacedTexts texts_;
  /// The last report's text file that was read last, and its texts by their places.
  std::optional<std::size_t> old_file_;
  std::map<std::size_t, std::string> old_texts_;
};

}  // namespace sitekeep::report
