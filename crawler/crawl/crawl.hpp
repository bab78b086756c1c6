#pragma once

#include <functional>
#include <optional>
#include <string>

#include <map>
#include <vector>
#include "common/base/progress.hpp"
#include "crawler/rules/settings.hpp"
#include "storage/writer/open_capture.hpp"

namespace sitekeep::crawl {

/// Throws std::invalid_argument, touching nothing, if a pattern, host, file or folder in the
/// settings is unusable.
void check_settings(const Settings& settings);

/// What a crawl offers once it has fetched all that it wanted.
struct FinishedCrawl {
  /// Visits the lines that the manifest will have.
  std::function<void(const std::function<void(const storage::ManifestEntry&)>&)> each_entry;
  /// Fetches a stored URL once more. The answer joins the WARC, and the manifest keeps the first.
  /// Nothing if that gives no version of the URL, or if the crawl has reached a limit.
  std::function<std::optional<storage::Version>(const std::string& url)> ask_again;
  /// The lines of one URL that a viewing copy needs: its own, its DOM's and its screenshot's.
  std::function<std::vector<storage::ManifestEntry>(const std::string& url)> lines_of;
  /// See BrowserCheck::screenshots().
  std::map<std::string, std::string> sample_screenshots;
};

/// Fetches what is pending and all that it leads to, then writes the manifest. If the site is
/// down or refuses us (see stop.hpp), or `progress` throws, the results so far are committed first;
/// but nothing at all is committed until one URL of the site is stored. Unless the crawl ends
/// early, `before_manifest` is called last.
void run_crawl(Settings settings, storage::OpenCapture& capture, const Progress& progress,
               const std::function<void(const FinishedCrawl&)>& before_manifest = {});

}  // namespace sitekeep::crawl
