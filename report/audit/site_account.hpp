#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "report/audit/audit_request.hpp"
#include "report/audit/erased_addresses.hpp"
#include "report/search/missed_nights.hpp"
#include "report/signing/night_proof.hpp"

namespace sitekeep::report {

/// Counts of URLs that have changed.
struct ReviewTally {
  std::uint64_t changes = 0;
  std::uint64_t unreviewed = 0;
  std::uint64_t flagged = 0;
  /// Of a capture that has expired or is damaged. They are not among `changes`.
  std::uint64_t unlisted = 0;
  std::uint64_t ignored = 0;  ///< By a rule of the ledger. Nor are these among `changes`.

  ReviewTally& operator+=(const ReviewTally& other);
};

/// A capture that began in the period.
struct AuditedCapture {
  const storage::CaptureInfo* info = nullptr;
  bool has_expired = false;
  bool is_damaged = false;
  ReviewTally tally;
  std::string changes_link;  ///< From index.html to its changes, if it has any.

  [[nodiscard]] std::uint64_t count_of(const std::string& change_kind) const;
  /// Whether it was cut short, has gaps on the site, or did not ask the site for a known URL.
  [[nodiscard]] bool is_lacking() const;
};

/// One URL that was a gap for one reason, in captures that follow each other.
struct GapStretch {
  storage::ManifestEntry line;  ///< The last.
  const storage::CaptureInfo* first = nullptr;
  const storage::CaptureInfo* last = nullptr;
  std::uint64_t captures = 0;
};

/// What an audit says of one site. It points into the request.
struct SiteAccount {
  const AuditedArchive* archive = nullptr;
  std::string name;    ///< No other site of the audit has it.
  std::string anchor;  ///< As "site-1". It also names the site's folder and pages.
  ErasedAddresses erased;

  std::vector<AuditedCapture> captures;  ///< By their start.
  std::vector<MissedNights> misses;
  std::vector<const storage::LedgerEntry*> failed_runs;
  /// The retention periods, holds, releases, erasures, expiries, rules and withdrawals that bear on
  /// the period.
  std::vector<const storage::LedgerEntry*> custody;

  // These grow as the captures are read.
  std::vector<GapStretch> gaps;
  std::set<const storage::LedgerEntry*>
      reviews;  ///< Those that hold for a change, and the rules that hide one.
  /// The number of versions that the bag holds of each capture, by its id.
  std::map<std::string, std::uint64_t> versions;
  std::map<std::string, NightProof> proofs;  ///< By the capture's id.
  std::set<std::string> damage;              ///< Sentences.
  std::vector<std::string> limits;           ///< As in ChainVerdict.
  bool withholds_links = false;

  [[nodiscard]] const storage::Snapshot& snapshot() const { return archive->snapshot.value(); }
  [[nodiscard]] std::string folder() const { return "data/" + anchor + '/'; }
  [[nodiscard]] ReviewTally tally() const;
  /// Takes the archive's own path out of the message.
  void note_damage(std::string_view message);
};

/// An account for each archive, with all that capture.json and the ledger tell.
[[nodiscard]] std::vector<SiteAccount> open_accounts(const AuditRequest& request);

}  // namespace sitekeep::report
