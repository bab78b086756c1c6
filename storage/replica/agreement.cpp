#include "storage/replica/agreement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>

#include "common/base/digest.hpp"
#include "common/base/text.hpp"
#include "storage/checks/catalog_check.hpp"

namespace sitekeep::storage {
namespace {

struct ChainComparison {
  std::uint64_t shared = 0;
  std::vector<std::string> lost;     ///< Replicated once, and not in the archive.
  std::vector<std::string> altered;  ///< Replicated once, and different in the archive.
  std::vector<std::string> foreign;  ///< Not the archive's, and no replication has listed them.
};

ChainComparison compare_chains(const Snapshot& snapshot, const std::vector<RecordFile>& files,
                               net::Store& store, const ReplicaIndex& index,
                               const ReplicaListing& listing, bool reads_newest) {
  std::map<std::string_view, std::string_view> own;
  for (const auto& file : files) own.emplace(file.path, file.sha256);
  ChainComparison found;
  for (const auto& [path, sha256] : index.files) {
    const auto mine = own.find(path);
    if (!is_link_of_chain(path)) {
      const auto folder = folder_below_captures(path);
      if (mine != own.end() && is_capture_id(folder) &&
          digest_now(snapshot, path.substr(path.find('/') + 1), sha256) != mine->second)
        found.altered.push_back(path);
    } else if (mine == own.end()) {
      found.lost.push_back(path);
    } else if (mine->second != sha256) {
      found.altered.push_back(path);
    } else {
      ++found.shared;
    }
  }
  // Paths in ledger/ sort last.
  const auto newest = reads_newest && !index.files.empty() ? index.files.rbegin()->first : "";
  for (const auto& path : listing.links_of_chain(false)) {
    const auto listed = index.files.find(path);
    if (listed != index.files.end() && (path != newest || !path.starts_with("ledger/"))) continue;
    const auto sha256 = digest_in_store(store, path);
    if (sha256.empty() || (listed != index.files.end() && listed->second == sha256)) continue;
    if (const auto mine = own.find(path); mine != own.end() && mine->second == sha256) {
      ++found.shared;
    } else {
      found.foreign.push_back(path);
    }
  }
  return found;
}

}  // namespace

std::string why_histories_differ(const Snapshot& snapshot, const std::vector<RecordFile>& files,
                                 net::Store& store, const ReplicaIndex& index,
                                 const ReplicaListing& listing, bool reads_newest) {
  auto found = compare_chains(snapshot, files, store, index, listing, reads_newest);
  const bool is_in_use = listing.has(kCatalogName);
  if (is_in_use && !listing.has(kReplicaIndex))
    return "it is an archive, and not a replica. Replicate to an empty place.";
  if (found.shared == 0 && found.lost.size() + found.altered.size() + found.foreign.size() > 0) {
    return "it is the replica of another archive. If this archive began anew after a lost disk, "
           "rename the archive's folder and keep it, and then run `sitekeep restore --from` with "
           "this replica. Otherwise replicate to an empty place.";
  }
  // An erasure that the archive has lost explains why their records differ.
  const bool lacks_entry = !found.lost.empty() && found.lost.back().starts_with(kLedgerFolder);
  if (lacks_entry ? std::ranges::any_of(found.altered, is_link_of_chain) : !found.altered.empty()) {
    return fmt::format(
        "it differs from the archive in {}, so one of the two was changed, or put back from a "
        "backup. Replicate to an empty place, and keep this replica and the archive as they are "
        "until you know which of them is right. Only the replica may know of a legal hold.",
        a_few_of(found.altered));
  }
  if (!found.lost.empty()) {
    return fmt::format(
        "it holds {}, which the archive has lost. To bring that back, run `sitekeep verify "
        "--repair --from` with this replica.",
        a_few_of(found.lost));
  }
  if (is_in_use) found.foreign.emplace_back(kCatalogName);
  if (found.foreign.empty()) return {};
  return fmt::format(
      "it holds {}, which did not come from this archive. A command may have been run on the "
      "replica itself. `sitekeep log` on the replica shows any such entry, which you can repeat in "
      "the archive if it still matters. Then move those files out of the replica, keep them, and "
      "run `sitekeep replicate --check`. Or replicate to an empty place.",
      a_few_of(found.foreign));
}

std::string digest_in_store(net::Store& store, const std::string& path) {
  Hasher hasher;
  return store.get(path, [&](std::string_view piece) { hasher.update(piece); }) ? hasher.hex() : "";
}

std::string a_few_of(const std::vector<std::string>& names) {
  const auto shown = std::span{names}.first(std::min<std::size_t>(names.size(), 3));
  const auto more = names.size() - shown.size();
  return fmt::format("{}{}", fmt::join(shown, ", "),
                     more == 0 ? "" : fmt::format(" and {} more", format_count(more)));
}

}  // namespace sitekeep::storage
