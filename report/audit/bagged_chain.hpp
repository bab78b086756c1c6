#pragma once

#include "common/base/json.hpp"
#include "report/audit/site_account.hpp"
#include "report/pages/page_writer.hpp"

namespace sitekeep::report {

// The run starts earlier if a change was measured from an older version. A hold from outside the
// run is listed without its entry.
//
// Two kinds of link are withheld, so that the audit has only their digests: an entry that names an
// address which --address-too has erased, and a capture.json of format 1 that names such an address
// or may quote an erased page. A withheld link and all before it rest on the seal alone, and
// --trust then needs the audit's own signature or time-stamp.

/// Adds the part of the site's two chains that proves the period: an unbroken run of each, from the
/// last crawl before the period to the first one after all that the account rests on. Notes in the
/// account where they are broken, and what they cannot prove. Call it after read_period().
///
/// Returns `captures` and `ledger`, for audit.json.
[[nodiscard]] Json add_chain(const PageWriter& writer, SiteAccount& site,
                             const AuditRequest& request);

}  // namespace sitekeep::report
