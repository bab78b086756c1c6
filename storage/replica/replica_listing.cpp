#include "storage/replica/replica_listing.hpp"

#include <algorithm>

#include "storage/record/archive.hpp"
#include "storage/replica/replica_index.hpp"

namespace sitekeep::storage {

ReplicaListing ReplicaListing::read(net::Store& store) {
  ReplicaListing listing{store.list("")};
  if (listing.has("ledger/")) listing.ledger = store.list("ledger/");
  if (!listing.has("captures/")) return listing;
  for (const auto& item : store.list("captures/")) {
    if (item.name.ends_with('/')) listing.folders.insert(folder_below_captures(item.name));
  }
  return listing;
}

bool ReplicaListing::has(std::string_view name) const {
  return std::ranges::binary_search(top, net::Listed{std::string{name}});
}

std::set<std::string> ReplicaListing::links_of_chain(bool hidden_too) const {
  std::set<std::string> paths;
  for (const auto& item : ledger) {
    if (is_link_of_chain(item.name) && (hidden_too || !item.is_hidden)) paths.insert(item.name);
  }
  for (const auto& folder : folders) {
    if (is_capture_id(folder)) paths.insert(capture_path(folder, "capture.json"));
  }
  return paths;
}

}  // namespace sitekeep::storage
