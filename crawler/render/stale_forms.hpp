#pragma once

#include <set>
#include <string>

#include "storage/writer/open_capture.hpp"

namespace sitekeep::crawl {

/// A form's token may hold only for the session that fetched it, and a resumed capture has a new
/// session. Returns the pages that it must therefore fetch again: those not yet rendered, the POSTs
/// not yet sent, and for each of these a way of clicks that starts at a page with a plain GET.
[[nodiscard]] std::set<std::string> pages_with_stale_forms(storage::OpenCapture& capture);

}  // namespace sitekeep::crawl
