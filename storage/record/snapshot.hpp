#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/file.hpp"
#include "common/base/progress.hpp"
#include "storage/record/archive.hpp"
#include "storage/record/capture_info.hpp"
#include "storage/record/change.hpp"
#include "storage/record/latest.hpp"
#include "storage/record/ledger.hpp"
#include "storage/record/removals.hpp"

namespace sitekeep::storage {

/// A capture's line for a URL that it stored, or found gone, moved or forbidden; also once that is
/// erased.
struct Sighting {
  const CaptureInfo* capture = nullptr;
  ManifestEntry entry;
  /// When the server said so. For a reused file of unknown age, when the capture began; for an
  /// imported one, empty.
  std::string time;
};

/// The last of a URL's sightings that was made by `moment`, or null. An undated one is made by
/// none.
[[nodiscard]] const Sighting* sighting_at(const std::vector<Sighting>& sightings,
                                          std::string_view moment);

/// An archive as it was at one moment, and the only way to read one. Every list that it gives has
/// matched its digest, and has the ledger's removals applied. stored_bytes.hpp reads the records.
/// It gives no line that leads to a secret of the crawl (see held_secret.hpp), unless it is
/// exact().
///
/// It needs only captures/ and ledger/, writes nothing, and takes no lock but for a glance at the
/// catalog. Copies share one state, and any thread may call. Whatever reads a file throws
/// DamageError if that is damaged.
class Snapshot {
 public:
  /// Reads the abridged ledger, and notes which captures have begun. Throws StorageError.
  explicit Snapshot(Archive archive);

  /// The same moment with the lines as they were written, which may lead to secrets. It is for the
  /// crawler, for the care of the records, and for the operator's own `cat`.
  [[nodiscard]] Snapshot exact() const;

  [[nodiscard]] const Archive& archive() const;
  /// Whether no capture has begun or ended since, the ledger has not grown, and `verify` has not
  /// changed its finding.
  [[nodiscard]] bool is_current() const;

  // The ledger.

  /// All of it, which is read when it is first asked for. Years of reviews make that slow.
  [[nodiscard]] const Ledger& ledger() const;
  /// The ledger without its older reviews. Its entries may be other objects than those of ledger(),
  /// so compare entries by their numbers.
  [[nodiscard]] const Ledger& abridged_ledger() const;
  /// The quicker of those two that has every entry made since the capture, and so all its reviews.
  [[nodiscard]] const Ledger& ledger_since(const CaptureInfo& capture) const;
  /// The entry by which the capture expired, or null.
  [[nodiscard]] const LedgerEntry* expiry_of(const std::string& capture_id) const;
  /// The entry that erased every version of the URL, or null. Such a URL is never captured again.
  [[nodiscard]] const LedgerEntry* erasure_of_url(std::string_view url) const;
  /// Whether that entry took the address too, so that no new list may name it.
  [[nodiscard]] bool is_address_erased(std::string_view url) const;

  // The captures. These throw StorageError if the archive's format is newer than ours.

  /// The finished captures, oldest first: crawls by `sequence`, and each import at its own date.
  /// One whose capture.json is damaged has no `digest`, and only its id and start. One whose
  /// details.json is damaged lacks the details. Both are in damaged().
  [[nodiscard]] const std::vector<CaptureInfo>& captures() const;
  /// The same, in the order in which they were written.
  [[nodiscard]] const std::vector<const CaptureInfo*>& chain() const;
  /// Visits chain() backwards, for as long as `visit` returns true. Where the captures' names are
  /// in the chain's order, it opens only those that it visits. A capture is valid during its visit.
  void each_newest_first(const std::function<bool(const CaptureInfo&)>& visit) const;
  /// Archive::begun_ids(), as they were.
  [[nodiscard]] const std::vector<std::string>& begun_ids() const;
  /// The captures that have expired, in that order too. The two lists above lack them.
  [[nodiscard]] const std::vector<CaptureInfo>& expired() const;
  /// The one of captures() with this id, or null.
  [[nodiscard]] const CaptureInfo* capture(std::string_view id) const;
  /// Reads one capture.json alone. It has nothing of details.json.
  [[nodiscard]] CaptureInfo read_facts(std::string_view id) const;
  /// The same with the details, unless those have expired.
  [[nodiscard]] CaptureInfo read_info(std::string_view id) const;
  /// The last one that had begun by `moment`, or null.
  [[nodiscard]] const CaptureInfo* capture_at(std::string_view moment) const;
  /// The last expired capture that began after `found` and by `moment`, or null. If there is one,
  /// nothing tells what stood then.
  [[nodiscard]] const CaptureInfo* expired_by(const CaptureInfo* found,
                                              std::string_view moment) const;
  /// The import of the same file after it had grown, or an empty text.
  [[nodiscard]] std::string superseded_by(const CaptureInfo& capture) const;

  // The files of one capture.

  /// Compares a file with its digest in capture.json, once for each snapshot.
  void check_file(const CaptureInfo& capture, const std::string& name,
                  const Progress& progress = {}) const;
  /// The bytes of capture.json, of one of night_proof_files() or of one of shown_lists(), for a
  /// report to carry as evidence.
  void copy_list(const CaptureInfo& capture, const std::string& name, const ByteSink& sink) const;
  void each_entry(const CaptureInfo& capture,
                  const std::function<void(ManifestEntry)>& visit) const;
  [[nodiscard]] std::vector<ManifestEntry> entries(const CaptureInfo& capture) const;
  [[nodiscard]] std::vector<LegacyEntry> legacy_files(const CaptureInfo& capture) const;
  /// Sorted by URL. An import has none, since what comes before it depends on what else is
  /// imported.
  void each_change(const CaptureInfo& capture, const std::function<void(Change)>& visit) const;
  [[nodiscard]] std::vector<Change> changes(const CaptureInfo& capture) const;

  /// Those of details.json, and those for which it had no room.
  [[nodiscard]] std::map<std::string, HostFacts> hosts(const CaptureInfo& capture) const;

  // One URL, by binary search in each manifest.

  /// The capture's own line for the URL: its plain GET, or a route's DOM.
  [[nodiscard]] std::optional<ManifestEntry> find(const CaptureInfo& capture,
                                                  std::string_view url) const;
  /// The same, with the lines of all its variants.
  [[nodiscard]] std::vector<ManifestEntry> lines_of(const CaptureInfo& capture,
                                                    std::string_view url) const;
  /// Visits the lines from `url` onwards, for as long as `visit` returns true.
  void each_from(const CaptureInfo& capture, std::string_view url,
                 const std::function<bool(const ManifestEntry&)>& visit) const;
  /// Whether the capture seems to have a line for the URL. This alone checks no digest, so it is
  /// quick, and is only good for choosing where to look.
  [[nodiscard]] bool seems_to_list(const CaptureInfo& capture, std::string_view url) const;
  /// Oldest first, by the rules of latest.hpp, without a reused copy of bytes that were seen
  /// before. The newest manifest is checked, and each one whose answer differs from the one
  /// before. A damaged capture is passed over, and joins damaged().
  [[nodiscard]] std::vector<Sighting> sightings(std::string_view url) const;
  /// The last of them by a moment, or up to a capture. These read no further back than they must.
  /// They may throw DamageError where sightings() would pass over a capture.
  [[nodiscard]] std::optional<Sighting> last_sighting(std::string_view url,
                                                      std::string_view moment) const;
  [[nodiscard]] std::optional<Sighting> last_sighting(std::string_view url,
                                                      const CaptureInfo& until) const;
  /// The last version that came from the site and not from a cache, unless it was gone after that.
  [[nodiscard]] std::optional<Latest> last_fetched(std::string_view url) const;

  // The damage that has been met so far.

  [[nodiscard]] std::set<std::string> damaged() const;
  /// The captures whose `previous` is not the digest of the one written before them.
  [[nodiscard]] const std::set<std::string>& breaks() const;
  /// The captures after the last finished one that have every file but capture.json, unless the
  /// catalog shows that they are just ending.
  [[nodiscard]] const std::set<std::string>& unclosed() const;
  /// What the archive's witnesses show to be lost, even from the end of a chain (see
  /// witnesses.hpp). Each is a clause, such as "the catalog lists capture 20260102T030405Z, which
  /// is gone".
  [[nodiscard]] const std::vector<std::string>& losses() const;
  /// What the last `verify` found, if that concerns the captures or the ledger. Otherwise an empty
  /// text.
  [[nodiscard]] const std::string& recorded_damage() const;
  /// Adds each capture that has lost its manifest to damaged(). It opens no manifest.
  void look_for_manifests() const;

  [[nodiscard]] bool has_whole_chains() const {
    return damaged().empty() && breaks().empty() && unclosed().empty() && losses().empty();
  }
  /// Only then may a reader's answer count as complete.
  [[nodiscard]] bool is_whole() const { return has_whole_chains() && recorded_damage().empty(); }

 private:
  struct Chain;
  struct Shared;
  friend const Removals& removals_of(const Snapshot& snapshot);

  [[nodiscard]] const Chain& read_chain() const;
  /// Fills `capture` as far as it can be read.
  void read_capture(const std::string& id, CaptureInfo& capture) const;
  /// Visits the lines of a checked list. It has none if capture.json does not name it.
  void each_line(const CaptureInfo& capture, const std::string& name, const ByteSink& visit) const;
  void add_details(CaptureInfo& capture, std::string_view id) const;
  void note_damaged(const CaptureInfo& capture) const;

  /// The file that this snapshot reads for the list with that name.
  [[nodiscard]] std::string file_for(const CaptureInfo& capture, const std::string& name) const;
  /// Makes a line as it was written into the one that this snapshot gives.
  void apply(const CaptureInfo& capture, ManifestEntry& entry) const;
  /// Whether a line of the URL has the bare warning of an earlier release.
  [[nodiscard]] bool warns_of_secret(const CaptureInfo& capture, const std::string& url) const;
  /// each_from(), before any digest is checked.
  void search_manifest(const CaptureInfo& capture, std::string_view url,
                       const std::function<bool(const ManifestEntry&)>& visit) const;
  [[nodiscard]] std::optional<ManifestEntry> own_line(const CaptureInfo& capture,
                                                      std::string_view url) const;

  std::shared_ptr<Shared> state_;
  bool is_exact_ = false;
};

}  // namespace sitekeep::storage
