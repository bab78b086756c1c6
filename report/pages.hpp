#pragma once

#include <string>

#include "report/contents.hpp"
#include "storage/file.hpp"

namespace sitekeep::report {

/// Writes index.html from templates/. It loads nothing, runs nothing, links to no captured file,
/// and shows captured text as text.
void write_index_page(const Contents& contents, const storage::ByteSink& sink);

/// README.txt, with CRLF line ends.
[[nodiscard]] std::string readme_text(const storage::CaptureInfo& info);

}  // namespace sitekeep::report
