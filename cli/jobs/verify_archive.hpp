#pragma once

#include <string>
#include <vector>

#include "cli/options/command.hpp"
#include "common/net/destinations/destination.hpp"
#include "storage/record/archive.hpp"

namespace sitekeep::cli {

struct ArchiveJob {
  std::vector<std::string> expected;  ///< Digests of captures or of ledger entries.
  bool repair = false;
  bool record = false;             ///< Note a clean result for `status`, as a repair does.
  net::Store* replica = nullptr;   ///< To repair captures/ from.
  bool is_restore = false;         ///< Sum up what came from `replica`, and do not list it.
  std::filesystem::path trust;     ///< Roots that must vouch for every capture, if given.
  std::filesystem::path settings;  ///< The file that --config named, for the advice.
};

/// Checks or repairs an archive, and prints the verdict.
Exit verify_archive(const storage::Archive& archive, const ArchiveJob& job, bool json);

}  // namespace sitekeep::cli
