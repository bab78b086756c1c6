#include "storage/replica/leftovers.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "common/base/scratch_folder.hpp"
#include "common/base/text.hpp"
#include "storage/record/retention.hpp"
#include "storage/replica/replica_index.hpp"
#include "storage/writer/why_kept.hpp"

namespace sitekeep::storage {
namespace {

/// Only names that sitekeep gives, since a replica may share its folder with other files.
bool is_our_scrap(const std::string& path) {
  static const RE2 kScrap{
      R"((captures/[^/]+|ledger)/\.[^/]*part|\.replica\.json.*\.part|reports/\..*\.(zip|wacz)\.part|)"
      R"(tmp/sitekeep-.*|texts/(.*/)?[0-9a-f]{64}|search\.sqlite.*)"};
  return RE2::FullMatch(path, kScrap);
}

/// Locks and notes, which hold nothing of a site.
bool is_without_content(const std::string& path) {
  static const RE2 kHarmless{
      R"(replica\.json|verified\.json|ledger/\.lock|\.sitekeep-lock|replicas/|lost\+found/)"};
  return RE2::FullMatch(path, kHarmless);
}

class LeftoverSearch {
 public:
  LeftoverSearch(const Snapshot& snapshot, const std::vector<RecordFile>& files, net::Store& store,
                 const std::vector<const LedgerEntry*>& removals)
      : snapshot_{snapshot}, store_{store} {
    for (const auto& file : files) {
      known_.insert(file.path);
      known_folders_.insert(folder_below_captures(file.path));
    }
    for (const auto* entry : removals) note_removal(*entry);
  }

  Leftovers run(const ReplicaListing& listing, bool everywhere) {
    for (const auto* names : {&listing.top, &listing.ledger}) {
      for (const auto& item : *names) {
        if (item.name == "reports/" || item.name == "tmp/" || item.name == "texts/") {
          search(item.name);
        } else if (item.name != "captures/" && item.name != "ledger/") {
          judge(item.name);
        }
      }
    }
    for (const auto& folder : listing.folders) {
      if (everywhere || touched_.contains(folder) || !known_folders_.contains(folder))
        search(capture_path(folder, ""));
    }
    return std::move(found_);
  }

 private:
  void note_removal(const LedgerEntry& entry) {
    for (const auto& path : files_deleted_by(snapshot_, entry)) {
      known_.insert(path);
      touched_.insert(folder_below_captures(path));
    }
    if (const auto* erase = entry.as<action::Erase>()) {
      stale_reports_.insert(erase->captures.begin(), erase->captures.end());
      for (const auto& file : erase->rewritten)
        touched_.insert(file.first.substr(0, file.first.find('/')));
    } else if (const auto* expire = entry.as<action::Expire>()) {
      stale_reports_.insert(expire->captures.begin(), expire->captures.end());
      note_successors(*expire);
    }
  }

  /// Their reports hold the expired version of what had changed.
  void note_successors(const action::Expire& expire) {
    std::set<std::string> digests;
    for (const auto& id : expire.captures) digests.insert(snapshot_.read_info(id).digest);
    for (const auto* capture : snapshot_.chain()) {
      if (digests.contains(capture->previous) && in_force_.holds_on(*capture).empty())
        stale_reports_.insert(capture->id);
    }
  }

  void search(const std::string& folder) {  // NOLINT(misc-no-recursion)
    for (const auto& item : store_.list(folder)) {
      if (item.name.ends_with('/')) {
        search(item.name);
      } else {
        judge(item.name);
      }
    }
  }

  void judge(const std::string& path) {
    if (known_.contains(path) || is_without_content(path)) return;
    // A kept folder holds only copies, and is of no use without its entry.
    const bool is_unclaimed = folder_below_captures(path).starts_with("entry-");
    const bool goes = is_unclaimed || is_our_scrap(path) || is_stale_report(path);
    (goes && stays_inside(path) ? found_.to_delete : found_.foreign).push_back(path);
  }

  bool is_stale_report(const std::string& path) {
    if (stale_reports_.empty() || !path.starts_with("reports/")) return false;
    static const RE2 kUsualName{R"(.*-(\d{8}T\d{6}Z(?:-\d+)?)(?: \(\d+\))?\.(?:zip|wacz))"};
    if (std::string id; RE2::FullMatch(path, kUsualName, &id)) return stale_reports_.contains(id);
    const ScratchFolder scratch;
    auto copy = File::create(scratch.path() / "report");
    if (!store_.get(path, [&](std::string_view piece) { copy.write(piece); })) return false;
    return std::ranges::any_of(captures_in_report(Archive{scratch.path()}, "report"),
                               [&](const auto& id) { return stale_reports_.contains(id); });
  }

  const Snapshot& snapshot_;
  net::Store& store_;
  InForce in_force_{snapshot_.ledger()};
  std::set<std::string> known_;  ///< The record, and what the ledger itself deletes.
  std::set<std::string> known_folders_;
  std::set<std::string> touched_;        ///< Folders below captures/.
  std::set<std::string> stale_reports_;  ///< By the id of their capture.
  Leftovers found_;
};

}  // namespace

Leftovers find_leftovers(const Snapshot& snapshot, const std::vector<RecordFile>& files,
                         net::Store& store, const ReplicaListing& listing,
                         const std::vector<const LedgerEntry*>& removals, bool everywhere) {
  return LeftoverSearch{snapshot, files, store, removals}.run(listing, everywhere);
}

}  // namespace sitekeep::storage
