#pragma once

#include "common/base/timestamp.hpp"
#include "common/formats/header_fields.hpp"

namespace sitekeep::crawl {

/// Whether a response that came at `answered_at` is a permanent redirect that a browser would still
/// follow without asking (RFC 9111), and that has nothing to do with cookies.
[[nodiscard]] bool is_lasting_redirect(const HeaderFields& head, Timestamp answered_at,
                                       Timestamp now);

}  // namespace sitekeep::crawl
