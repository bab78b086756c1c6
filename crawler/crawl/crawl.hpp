#pragma once

#include "common/base/progress.hpp"
#include "crawler/rules/settings.hpp"
#include "storage/writer/open_capture.hpp"

namespace sitekeep::crawl {

/// Throws std::invalid_argument, touching nothing, if a pattern, host, file or folder in the
/// settings is unusable.
void check_settings(const Settings& settings);

/// Fetches what is pending and all that it leads to, then writes the manifest. If the site is
/// down or refuses us (see stop.hpp), or `progress` throws, the results so far are committed first;
/// but nothing at all is committed until one URL of the site is stored.
void run_crawl(Settings settings, storage::OpenCapture& capture, const Progress& progress);

}  // namespace sitekeep::crawl
