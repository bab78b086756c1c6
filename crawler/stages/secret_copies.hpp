#pragma once

#include "common/net/redaction.hpp"
#include "crawler/response/outcome.hpp"
#include "storage/writer/open_capture.hpp"

namespace sitekeep::crawl {

// A text gets a copy with ".redacted" in its name, and a PDF or an office document a copy of its
// text as a .txt file. Other binary data, and a file above 64 MB, get no copy and are withheld.
// Each capture stores its own copies, also of pages that have not changed.
//
// The manifest records where the secret stood, and the next capture reads it from there. So a URL
// that showed an old secret stays redacted after the user has changed that secret, even if the page
// is edited.

/// For an outcome whose records have just been appended. If its body holds a secret of this crawl,
/// or one that its last version held, this says so in the entry's `secret`, and appends a redacted
/// copy to the WARC where one can be made. Later commands need only that, and not the secret.
void record_redacted_copy(storage::OpenCapture& capture, const net::Redactor& redactor,
                          Outcome& outcome);

}  // namespace sitekeep::crawl
