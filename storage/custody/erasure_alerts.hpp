#pragma once

#include <set>
#include <string>

#include "storage/custody/erasure.hpp"

// An alert that waits in the outbox has a capture's summary, and its message is made from that and
// from the capture's lists when it is sent. Neither may pass on what was erased meanwhile.
namespace sitekeep::storage {

/// The files of those that the erasure changes, relative to the archive. The plan needs its lists.
[[nodiscard]] std::set<std::string> alerts_to_clean(const Archive& archive,
                                                    const ErasureRequest& request,
                                                    const ErasurePlan& plan);

/// Changes them, durably. Throws ArchiveBusy while alerts are being sent.
void clean_alerts(const Writer& writer, const ErasureRequest& request, const ErasurePlan& plan);

}  // namespace sitekeep::storage
