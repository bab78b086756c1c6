#pragma once

#include <memory>

#include "common/content/document.hpp"
#include "common/formats/warc_reader.hpp"
#include "common/net/redaction.hpp"
#include "crawler/cache/reusable_cache.hpp"
#include "crawler/response/outcome.hpp"
#include "crawler/response/revalidation.hpp"
#include "crawler/rules/settings.hpp"
#include "storage/derived/known_versions.hpp"
#include "storage/record/snapshot.hpp"

namespace sitekeep::crawl {

/// The workers' part: decodes, hashes, scans and compresses, and writes files to tmp/. It changes
/// nothing else, so any number of threads may use it. Throws StorageError.
class Examiner {
 public:
  /// The arguments must outlive the examiner. `cache` may be null.
  Examiner(const Settings& settings, const storage::Snapshot& snapshot,
           const net::Redactor& redactor, const ingest::ReusableCache* cache,
           const storage::KnownVersions& known)
      : settings_{settings},
        snapshot_{snapshot},
        redactor_{redactor},
        cache_{cache},
        known_{known} {}

  [[nodiscard]] Outcome examine(std::shared_ptr<Job> job, const net::Exchange& exchange) const;

  /// Takes the URL from the reused cache or, if the job is carried, from what was last known of it.
  [[nodiscard]] Outcome reuse(std::shared_ptr<Job> job) const;

  /// Reads the links of an entry again, from its record.
  [[nodiscard]] Outcome reread(std::shared_ptr<Job> job, storage::ManifestEntry entry) const;

  using Original = std::optional<WarcRecord>;
  /// Checks a stored entry's bytes, and gives them to any `body`. Nothing if they are damaged.
  Original read_stored(const storage::ManifestEntry& entry, Spool* body) const;
  /// Empty if the entry is too large or damaged.
  [[nodiscard]] std::string read_bytes(const storage::ManifestEntry& entry) const;
  [[nodiscard]] content::Document read_words(const storage::ManifestEntry& entry) const;

 private:
  /// These two return the record that the exchange revisits, if any.
  Original take_body(Outcome& outcome, const net::Exchange& exchange) const;
  Original take_not_modified(Outcome& outcome, const net::Exchange& exchange) const;
  /// Takes the last stored version by its notes, if there are any and `is_it` holds of its record.
  /// Nothing, with the outcome as it was, otherwise.
  Original take_known(Outcome& outcome, const std::function<bool(const WarcRecord&)>& is_it) const;
  /// Empty if the job's versions are always read in full.
  [[nodiscard]] std::string context_of(const Job& job) const;
  /// Leaves the outcome as it was if the last version is damaged.
  void carry_over(Outcome& outcome) const;
  /// The same for a redirect, whose record is copied as it is.
  void carry_redirect(Outcome& outcome) const;
  void make_notes(Outcome& outcome, WarcRecord record) const;
  void store(Outcome& outcome, const HeaderFields& headers, const Spool& body) const;

  const Settings& settings_;
  const storage::Snapshot& snapshot_;
  const net::Redactor& redactor_;
  const ingest::ReusableCache* cache_;
  const storage::KnownVersions& known_;
  const std::string settings_key_ = resume_key(settings_).substr(0, 12);
};

}  // namespace sitekeep::crawl
