#pragma once

#include <map>
#include <optional>
#include <string>

#include "common/net/destinations/destination.hpp"

namespace sitekeep::report {

/// A replica's own list of its files, so that no store need be asked for one.
struct ReplicaIndex {
  /// Nothing if the store has none. Throws net::RemoteError, also for a damaged one.
  [[nodiscard]] static std::optional<ReplicaIndex> read(net::Store& store);
  void write(net::Store& store) const;

  std::map<std::string, std::string> files;  ///< Path to SHA-256.
  std::uint64_t followed = 0;  ///< The last ledger entry whose removals are done there.

  bool operator==(const ReplicaIndex&) const = default;
};

}  // namespace sitekeep::report
