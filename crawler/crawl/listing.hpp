#pragma once

#include <string>

#include "common/base/progress.hpp"
#include "common/net/redaction.hpp"
#include "common/web/reasons.hpp"
#include "crawler/cache/reusable_cache.hpp"
#include "storage/writer/open_capture.hpp"

namespace sitekeep::crawl {

/// Why a crawl ended with URLs still pending.
struct EarlyEnd {
  Reason reason = Reason::none;
  std::string phrase;
};

/// Visits the lines that write_manifest() would write now. `visit` must not change the frontier.
void each_final_entry(storage::OpenCapture& capture,
                      const std::function<void(const storage::ManifestEntry&)>& visit);

/// Writes the manifest from the frontier. With `early_end`, the capture is incomplete and each
/// pending URL becomes a gap.
void write_manifest(storage::OpenCapture& capture, const net::Redactor& redactor,
                    const std::optional<EarlyEnd>& early_end);

/// Writes legacy.jsonl, and puts each file of the cache that was not adopted into the WARC.
/// `same_folder` says that the cache is the archive itself. A file that holds a secret gets no
/// place in a report.
void list_cache(storage::OpenCapture& capture, const ingest::ReusableCache& cache, bool same_folder,
                const net::Redactor& redactor, const Progress& progress);

/// See FinishedCrawl::lines_of.
[[nodiscard]] std::vector<storage::ManifestEntry> final_lines_of(storage::OpenCapture& capture,
                                                                 const std::string& url);

}  // namespace sitekeep::crawl
