#pragma once

#include "common/net/redaction.hpp"
#include "crawler/response/outcome.hpp"
#include "storage/writer/open_capture.hpp"

namespace sitekeep::crawl {

/// For an outcome whose records have just been appended. If its body holds a secret of this crawl,
/// or one that its last version held, this says so in the entry's `secret`, and appends a redacted
/// copy to the WARC where one can be made. Later commands need only that, and not the secret.
void record_redacted_copy(storage::OpenCapture& capture, const net::Redactor& redactor,
                          Outcome& outcome);

}  // namespace sitekeep::crawl
