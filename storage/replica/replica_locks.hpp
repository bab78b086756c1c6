#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "storage/record/snapshot.hpp"
#include "storage/replica/replica_index.hpp"
#include "storage/replica/replicate.hpp"

namespace sitekeep::storage {

// A folder below captures/ is locked until the period has passed for the last capture that rests on
// a record in it. Each capture.json with its proof, and the ledger, are locked for the newest
// capture. Years are those of the calendar, and a lock ends at midnight UTC. A lock that moves with
// each night's capture gets up to 30 days more, so most nights make no request for an old file.
// --check looks at every lock again.
//
// Holds are mirrored with or without a period. If the bucket has no Object Lock, a note says so.

/// Object Lock for one replication. Each file is locked for as long as any capture that rests on it
/// must be kept, and has a legal hold while any such capture is held. The index remembers what is
/// done, so a file costs a request only if its lock must change.
///
/// Throws net::RemoteError if the store is down. A refusal goes into the result.
class ReplicaLocks {
 public:
  /// Works out what is needed, and contacts nobody. The arguments must outlive it. Throws
  /// DamageError.
  ReplicaLocks(const Snapshot& snapshot, net::Store& store, const ReplicaOptions& options,
               ReplicaIndex& index, Replication& result);

  /// What a file must be sent with.
  [[nodiscard]] std::optional<net::ObjectLock> lock_for(const std::string& path) const;
  /// Call it before a file is sent. If that replaces a version, it frees that of our legal hold.
  void prepare_to_send(const std::string& path);

  /// Extends the locks and places the holds. `save_index` is called before the holds could be
  /// forgotten by a kill.
  void strengthen(const std::function<void()>& save_index);
  /// Lifts the holds that are no longer needed. Call it only once all files are sent.
  void release();

  /// For a file that has expired: until when it is locked for the sake of later captures. Empty if
  /// it is not, or if its own period is not over.
  [[nodiscard]] std::string locked_for_others(const std::string& path) const;

 private:
  using Paths = std::vector<std::string>;

  [[nodiscard]] Timestamp end_of_period(Timestamp start) const;
  [[nodiscard]] std::optional<Timestamp> choose_end(const LockGroup& group) const;
  [[nodiscard]] std::map<std::string, Paths> paths_by_group() const;
  void extend(const std::string& name, const Paths& paths, Paths& refused);
  void place_holds(const std::map<std::string, Paths>& groups,
                   const std::function<void()>& save_index);
  /// Adds a sentence to `refused` if the store refuses.
  bool attempt(const std::string& path, Paths& refused, const std::function<void()>& action) const;

  const Snapshot& snapshot_;
  net::Store& store_;
  const ReplicaOptions& options_;
  ReplicaIndex& index_;
  LockState& state_ = index_.locks;
  Replication& result_;
  Timestamp now_ = current_time();
  CalendarPeriod retention_;  ///< That of the ledger.
  std::map<std::string, Timestamp>
      ends_;  ///< By group: how long its locks must last after this run.
  std::set<std::string> sent_;
  std::map<std::string, LockGroup::Held>
      held_before_;  ///< Of the groups that got a file in this run.
};

}  // namespace sitekeep::storage
