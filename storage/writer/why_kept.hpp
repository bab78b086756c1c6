#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "storage/record/snapshot.hpp"
#include "storage/writer/filler.hpp"

namespace sitekeep::storage {

/// What someone wants to have deleted or overwritten.
struct Unwanted {
  struct Record {
    std::string file;  ///< Below captures/: where it lies today.
    Extent extent;
  };

  /// Records to overwrite, by the place that the manifests give for them.
  std::map<std::string, Record> records;
  /// Lists to rewrite, by their path below captures/. Each has the URLs of the lines that change.
  std::map<std::string, std::set<std::string>> lists;
  /// Captures to expire. All their files go but capture.json.
  std::set<std::string> captures;
  /// Kept folders to delete, once the records that are still needed have moved.
  std::set<std::string> kept_folders;
  /// Files in reports/, relative to the archive. A report that holds erased content always goes
  /// with it.
  std::set<std::string> reports;
  /// Those of the reports in which an erasure found what has expired from the captures. A hold
  /// keeps these.
  std::set<std::string> only_copies;
  /// Other files outside captures/, relative to the archive.
  std::set<std::string> files;
  /// Records to overwrite in the WARCs of set-aside/, by such a path.
  std::map<std::string, std::vector<Extent>> stray_records;
  bool despite_retention = false;

  /// Takes one item out, whatever its kind.
  void keep(const std::string& item);
};

/// Why one item of those must stay.
struct KeptBecause {
  enum class Rule { hold, retention, delivery, damaged_ledger };

  Rule rule;
  std::string item;        ///< As Unwanted names it.
  std::string capture_id;  ///< The capture that needs it, if one does.
  std::string url;         ///< Of a record or a list.
  std::string hold;        ///< The name of the hold.
  /// What keeps it, as "the hold \"case-114\" (entry 3)".
  std::string keeper;
};

struct KeepVerdict;

/// Proof that nothing requires these items to be kept. Only why_kept() can make one, and the Writer
/// removes nothing else.
class Removable {
 public:
  [[nodiscard]] const Unwanted& items() const { return items_; }
  /// Of the newest entry that was taken into account.
  [[nodiscard]] const std::string& ledger_digest() const { return ledger_digest_; }

 private:
  friend KeepVerdict why_kept(const Snapshot& snapshot, Unwanted unwanted);

  Removable(Unwanted items, std::string ledger_digest)
      : items_{std::move(items)}, ledger_digest_{std::move(ledger_digest)} {}

  Unwanted items_;
  std::string ledger_digest_;
};

struct KeepVerdict {
  Removable removable;
  std::vector<KeptBecause> kept;  ///< The rest, with those that a hold keeps first.
};

/// The one gate before anything is deleted or overwritten. It knows the holds, the retention period
/// and the outbox. A record belongs to the capture that wrote it, and to every capture that rests
/// on it. Writes nothing. Throws DamageError if it cannot read a manifest that it needs.
[[nodiscard]] KeepVerdict why_kept(const Snapshot& snapshot, Unwanted unwanted);

/// The same, for all or nothing. Throws Forbidden, with the first reason, if anything must stay.
[[nodiscard]] Removable require_removable(const Snapshot& snapshot, Unwanted unwanted);

/// The ids of the captures that a file in reports/ holds, whatever its name.
[[nodiscard]] std::set<std::string> captures_in_report(const Archive& archive,
                                                       const std::string& path);

}  // namespace sitekeep::storage
