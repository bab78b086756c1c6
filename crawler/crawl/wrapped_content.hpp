#pragma once

#include "crawler/rules/scope.hpp"
#include "crawler/stages/examiner.hpp"
#include "storage/writer/open_capture.hpp"

namespace sitekeep::crawl {

/// Settles the stand-ins that are stored as gaps, by what the capture holds now. One whose content
/// is held, as a file, another page or a rendering, is no gap. A page in place of a file that is
/// not held gives way to the last good version. Call it whenever nothing is pending.
void settle_stand_ins(const Settings& settings, const Scope& scope, storage::OpenCapture& capture,
                      const Examiner& examiner);

/// Makes a gap of each link to a file that redirects to a page which does not lead to the file.
void mark_redirected_files(const Settings& settings, const Scope& scope,
                           storage::OpenCapture& capture, const Examiner& examiner);

}  // namespace sitekeep::crawl
