#pragma once

#include <set>
#include <string>
#include <vector>

#include "common/net/destinations/destination.hpp"

namespace sitekeep::storage {

/// What a store says that it holds, whatever its index says. It takes three listings.
struct ReplicaListing {
  /// Throws net::RemoteError.
  [[nodiscard]] static ReplicaListing read(net::Store& store);

  /// Whether this file, or folder with its slash, lies at the top and is not hidden.
  [[nodiscard]] bool has(std::string_view name) const;
  /// The path of each entry, and of the capture.json that each capture's folder may hold.
  [[nodiscard]] std::set<std::string> links_of_chain(bool hidden_too) const;

  std::vector<net::Listed> top;
  std::vector<net::Listed> ledger;
  std::set<std::string> folders;  ///< The names below captures/.
};

}  // namespace sitekeep::storage
