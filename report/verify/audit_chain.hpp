#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/base/problem.hpp"
#include "report/words/words.hpp"
#include "storage/record/capture_info.hpp"
#include "storage/record/ledger.hpp"

namespace sitekeep::report {

// A capture that was dropped is `missing` under the path "A..B", with the ids on either side. That
// is "..B" at the start, and "A.." at the end if an entry names it. Entries that were dropped after
// the last one are "ledger/N.json..". Only the seal covers the pages, the answers, the CSV files
// and the choice of sites and versions.

/// A capture or an entry of the ledger, as a link of its chain.
struct ChainLink {
  std::string name;  ///< A capture's id, or an entry's path, relative to the site's folder.
  std::uint64_t sequence = 0;
  std::string digest;
  std::string previous;
  std::string other;       ///< The digest of what was then the newest link of the other chain.
  std::string crawled_at;  ///< Of a capture, unless it is an import.
  bool is_erasure = false;
  /// The audit lacks its file, which may hold what was erased, and only repeats the fields above.
  bool is_withheld = false;
  bool is_public = false;  ///< A capture of format 2. None of format 1 can follow it.
};

[[nodiscard]] ChainLink link_of(const storage::CaptureInfo& capture);
[[nodiscard]] ChainLink link_of(const storage::LedgerEntry& entry);

/// The part of one site's two chains that an audit holds, each in its order.
struct AuditChain {
  std::string site;
  std::string folder;  ///< In the bag, as "data/site-1/".
  std::vector<ChainLink> captures;
  std::vector<ChainLink> entries;
};

struct ChainVerdict {
  std::vector<Problem> problems;
  std::vector<std::string> limits;  ///< A sentence for each thing that only the seal covers.
};

/// Whether each link follows from the one before, each chain holds all that the other names, and
/// both begin before the period does. Packing and verifying both judge by this, and
/// audit_check.js repeats it. `from` is empty for a period without a start.
[[nodiscard]] ChainVerdict judge_chain(const AuditChain& chain, const std::string& from,
                                       const std::string& to, const Words& words);

}  // namespace sitekeep::report
