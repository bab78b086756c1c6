#pragma once

#include <vector>

#include "common/base/problem.hpp"
#include "common/net/destinations/destination.hpp"

namespace sitekeep::report {

/// Fetches from a replica each file of the record that the archive at `root` lacks or holds
/// damaged; the archive may be empty. It never brings back what the ledger has removed. Takes the
/// archive's lock. Returns what it fetched and, as `unexpected`, what it could not. Throws
/// std::runtime_error if the store holds no replica of this archive.
[[nodiscard]] std::vector<Problem> fetch_from_replica(const std::filesystem::path& root,
                                                      net::Store& store, const Progress& progress);

}  // namespace sitekeep::report
