#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "crawler/import/collector.hpp"
#include "storage/record/snapshot.hpp"

namespace sitekeep::ingest {

/// Keeps the other tool's payload digest, by which a later file's revisit may name this record.
inline constexpr std::string_view kSourceDigestField = "Sitekeep-Source-Payload-Digest";

/// Finds the original of each revisit record: anywhere in the input, or else in the archive.
class Revisits {
 public:
  /// The arguments must outlive the object.
  Revisits(const storage::Snapshot& snapshot, Collector& collector)
      : snapshot_{snapshot}, collector_{collector} {}

  /// Call it just before the entry joins the collected. `warc` is the foreign record's head.
  void add_original(const storage::ManifestEntry& entry, const std::string& id,
                    const HeaderFields& warc);
  void add_revisit(const web::Url& url, std::string time, RecordDraft draft,
                   const HeaderFields& warc);
  /// Adds an entry for each revisit: a gap, if its original is nowhere.
  void resolve();

  /// The id of a record that an entry rests on.
  [[nodiscard]] std::string record_id(const storage::RecordLocation& location) const;

 private:
  struct Revisit {
    web::Url url;
    std::string time;
    RecordDraft draft;
    std::string digest;
    std::string refers_to;
    std::string original_url;
    std::string original_time;
    std::string etag;
    bool not_modified = false;
  };
  struct Original {
    const storage::Snapshot* home;
    storage::ManifestEntry entry;
  };

  [[nodiscard]] std::optional<Original> find_in_input(const Revisit& revisit) const;
  /// For a "not modified" that names no version: the URL's last one, unless the ETags differ.
  [[nodiscard]] std::optional<Original> last_before(const Revisit& revisit) const;
  [[nodiscard]] std::optional<Original> find_in_archive(const Revisit& revisit);
  void settle(Revisit& revisit, const Original& original);
  void add_entry(storage::ManifestEntry entry, RecordDraft draft);

  const storage::Snapshot& snapshot_;
  Collector& collector_;

  std::vector<Revisit> revisits_;
  /// From a record id, a payload digest or a URL to places in the collected.
  std::multimap<std::string, std::size_t> originals_;
  std::map<std::size_t, std::string> digests_;  ///< By place in the collected.
  std::map<std::uint64_t, std::string> ids_;    ///< By offset.
};

}  // namespace sitekeep::ingest
