#pragma once

#include "report/pages/paged_list.hpp"

/// The lists that come straight from the manifests. `edition` must outlive each.
namespace sitekeep::report {

/// Those on the site's own hosts first.
[[nodiscard]] PagedList list_gaps(const Edition& edition);
[[nodiscard]] PagedList list_reused(const Edition& edition);
/// The files of a cache that were not adopted.
[[nodiscard]] PagedList list_refused(const Edition& edition);

}  // namespace sitekeep::report
