#pragma once

#include <nlohmann/json_fwd.hpp>
#include <vector>

#include "report/audit/site_account.hpp"
#include "report/pack/pack.hpp"

namespace sitekeep::report {

struct PackedAudit {
  Packed packed;
  std::vector<SiteAccount> sites;  ///< One for each archive. They point into the request.
};

/// Packs one account of a period into a ZIP, which gets its name only after it has been verified.
/// Its usual place is the current folder. It takes no lock.
///
/// Damage does not stop it: the account names it, and the audit then fails `verify` wherever its
/// chain is broken. Throws as write_result() does, and then leaves no file.
[[nodiscard]] PackedAudit pack_audit(const AuditRequest& request, const PackOptions& options);

/// `site`, `captures`, `misses`, `changes`, `unreviewed` and the rest, as in docs/evidence.md.
[[nodiscard]] nlohmann::ordered_json summary_json(const SiteAccount& site,
                                                  const AuditRequest& request);

}  // namespace sitekeep::report
