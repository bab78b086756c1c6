#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "common/base/calendar_period.hpp"
#include "common/net/destinations/destination.hpp"

namespace sitekeep::storage {

/// The files of one folder below captures/, or those of the chain, which are locked alike.
struct LockGroup {
  enum class Held { none, some, all };

  std::string needed_by;  ///< When the last capture ended that rests on them.
  bool needs_hold = false;
  std::string locked_until;  ///< Each of them is locked at least this long.
  Held held = Held::none;    ///< How many of them have our legal hold.

  bool operator==(const LockGroup&) const = default;
};

/// What a replica must lock, and what it has locked. replica_locks.hpp keeps it.
struct LockState {
  CalendarPeriod period;  ///< The last one that was asked for.
  bool is_compliance = false;
  // What the groups need was worked out up to this capture, and this entry of the ledger.
  std::uint64_t last_capture = 0;
  std::uint64_t last_entry = 0;
  std::map<std::string, LockGroup> groups;

  bool operator==(const LockState&) const = default;
};

/// A deletion that the store has not carried out yet.
struct OwedDeletion {
  bool is_whole = false;         ///< Otherwise only the file's earlier versions must go.
  bool may_hold_erased = false;  ///< Otherwise it has only expired.

  bool operator==(const OwedDeletion&) const = default;
};

class DamagedIndex : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// replica.json. It marks a replica, and spares a run from reading the files that earlier runs
/// sent.
struct ReplicaIndex {
  /// Nothing if the store has none, not even behind a delete marker. Throws DamagedIndex or
  /// net::RemoteError.
  [[nodiscard]] static std::optional<ReplicaIndex> read(net::Store& store);
  void write(net::Store& store, const std::optional<net::ObjectLock>& lock) const;

  std::map<std::string, std::string> files;  ///< Path to SHA-256.
  std::uint64_t followed = 0;  ///< The last ledger entry whose removals are done, or are in `owed`.
  bool is_swept = false;       ///< Whether every folder was once searched for leftovers.
  std::map<std::string, OwedDeletion> owed;  ///< By path.
  LockState locks;

  bool operator==(const ReplicaIndex&) const = default;
};

/// A capture.json or an entry of the ledger: the files that say what all others should hold.
[[nodiscard]] bool is_link_of_chain(std::string_view path);

/// "<id>" for "captures/<id>/…". Empty for any other path.
[[nodiscard]] std::string folder_below_captures(std::string_view path);

}  // namespace sitekeep::storage
