#pragma once

#include <cstdint>
#include <functional>

#include "crawler/crawl/settings.hpp"
#include "storage/open_capture.hpp"

namespace sitekeep::crawl {

/// Of this run alone, not of earlier runs of the same capture.
struct Progress {
  std::uint64_t settled = 0;
  std::uint64_t pending = 0;
  std::uint64_t gaps = 0;
  std::uint64_t retries = 0;
  std::uint64_t bytes = 0;
};

/// Called after each result and about every 100 ms. It may throw to stop the crawl.
using Tick = std::function<void(const Progress&)>;

/// Throws std::invalid_argument, touching nothing, if a pattern, host, file or folder in the
/// settings is unusable.
void check_settings(const Settings& settings);

/// Fetches what is pending and all that it leads to, then writes the manifest. If the site is
/// down or refuses us (see stop.hpp), or `tick` throws, the results so far are committed first;
/// but nothing at all is committed until one URL of the site is stored.
void run_crawl(Settings settings, storage::OpenCapture& capture, const Tick& tick);

}  // namespace sitekeep::crawl
