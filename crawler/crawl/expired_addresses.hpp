#pragma once

#include <string>
#include <unordered_set>

#include "storage/writer/open_capture.hpp"

namespace sitekeep::crawl {

/// The addresses with a token that earlier captures stored, and whose files have come under new
/// ones since. To ask for them would only bring an error. Call it once nothing is pending.
[[nodiscard]] std::unordered_set<std::string> expired_addresses(storage::OpenCapture& capture);

}  // namespace sitekeep::crawl
