#include "storage/replica/replica_removals.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "common/base/text.hpp"
#include "storage/replica/agreement.hpp"
#include "storage/replica/leftovers.hpp"

namespace sitekeep::storage {
namespace {

bool is_erasure(const LedgerEntry* entry) { return entry->as<action::Erase>() != nullptr; }

void owe_removal(const Snapshot& snapshot, const LedgerEntry& entry, const ReplicaListing& listing,
                 ReplicaIndex& index) {
  for (const auto& path : files_deleted_by(snapshot, entry)) {
    index.files.erase(path);
    if (listing.folders.contains(folder_below_captures(path))) index.owed[path].is_whole = true;
  }
  const auto* erase = entry.as<action::Erase>();
  if (erase == nullptr) return;
  for (const auto& file : erase->rewritten) index.owed.try_emplace("captures/" + file.first);
  // The erasure could not search what has expired, and still lies in the replica.
  for (auto& [path, deletion] : index.owed) deletion.may_hold_erased = true;
}

std::string_view why_it_must_go(const OwedDeletion& deletion) {
  if (!deletion.is_whole) return "stays in the replica as it was before the erasure";
  return deletion.may_hold_erased ? "may hold what was erased, but stays in the replica"
                                  : "is expired, but stays in the replica";
}

}  // namespace

void note_owed_deletions(const Snapshot& snapshot, const std::vector<RecordFile>& files,
                         net::Store& store, const ReplicaListing& listing,
                         const ReplicaOptions& options, ReplicaIndex& index, Replication& result) {
  const bool everywhere = !index.is_swept || options.check;
  std::vector<const LedgerEntry*> removals;
  for (const auto& entry : snapshot.ledger().entries) {
    if (entry.removes() && (everywhere || entry.sequence > index.followed))
      removals.push_back(&entry);
  }
  if (everywhere || !removals.empty()) {
    Leftovers leftovers;
    net::retry_remote(options.retry, options.progress, [&] {
      leftovers = find_leftovers(snapshot, files, store, listing, removals, everywhere);
    });
    const bool has_erasure = std::ranges::any_of(removals, is_erasure);
    for (const auto& path : leftovers.to_delete)
      index.owed.try_emplace(path, OwedDeletion{true, has_erasure});
    if (has_erasure && !leftovers.foreign.empty()) {
      result.notes.push_back(
          fmt::format("The replica also holds files that are not copies of the archive's: {}. "
                      "sitekeep has not searched them for what was erased, so check them yourself. "
                      "A file that you put there only to confirm the folder can now be deleted.",
                      a_few_of(leftovers.foreign)));
    }
  }
  for (const auto* entry : removals) {
    if (entry->sequence > index.followed) owe_removal(snapshot, *entry, listing, index);
  }
  index.followed = snapshot.ledger().next_sequence() - 1;
  index.is_swept = true;
}

void delete_what_is_owed(const std::vector<RecordFile>& files, net::Store& store,
                         const ReplicaLocks& locks, const ReplicaOptions& options,
                         ReplicaIndex& index, Replication& result) {
  std::set<std::string_view> record;
  for (const auto& file : files) record.insert(file.path);
  std::uint64_t waiting = 0;
  std::string last_end;
  for (auto owed = index.owed.begin(); owed != index.owed.end();) {
    const auto& path = owed->first;
    auto& deletion = owed->second;
    // A name that was a leftover's may have become part of the record since.
    if (record.contains(path)) deletion.is_whole = false;
    const auto end = deletion.may_hold_erased ? "" : locks.locked_for_others(path);
    if (!end.empty()) {
      last_end = std::max(last_end, end);
      ++waiting;
    } else if (const auto why = refusal_of(options, [&] {
                 deletion.is_whole ? store.remove(path) : store.remove_earlier_versions(path);
               })) {
      result.problems.push_back(fmt::format("{} {}: {}", path, why_it_must_go(deletion), *why));
    } else {
      result.removed += deletion.is_whole ? 1 : 0;
      owed = index.owed.erase(owed);
      continue;
    }
    ++owed;
  }
  if (waiting == 0) return;
  result.notes.push_back(fmt::format(
      "The replica still holds {}. Each is deleted when its lock ends, the last on {:.10}.",
      format_count(waiting, "expired file"), last_end));
}

}  // namespace sitekeep::storage
