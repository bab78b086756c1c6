#pragma once

#include "crawler/rules/scope.hpp"
#include "crawler/stages/examiner.hpp"
#include "storage/writer/open_capture.hpp"

namespace sitekeep::crawl {

// Answers that look sound one by one, but behind which content is missing. Each becomes a gap. Call
// these once nothing is pending.

/// Where a redirect ends, after any further ones. Only `url` is set if that is not settled.
[[nodiscard]] std::optional<storage::ManifestEntry> end_of(storage::Frontier& frontier,
                                                           storage::ManifestEntry entry);

/// Makes a stored URL a failed one, as if tonight's answer had not come: its last good file is
/// back, and its renderings are gone. The capture must have been committed since it was stored.
void take_back(storage::OpenCapture& capture, const std::string& url, Reason reason,
               std::string_view phrase);

/// Finds URLs that all gave one maintenance, challenge or "access denied" page with a status of
/// success, and gives them their last good files back. Returns whether there were any.
bool mark_notices(storage::OpenCapture& capture, const Examiner& examiner);

/// Finds pages that redirect to a login, or out of the seed's folder.
void mark_dead_end_redirects(storage::OpenCapture& capture, const Scope& scope,
                             const Examiner& examiner, bool signed_in);

}  // namespace sitekeep::crawl
