#pragma once

#include <string>
#include <vector>

#include "common/formats/zip_entry.hpp"
#include "crawler/import/collector.hpp"
#include "crawler/import/input.hpp"

/// One reader for each format. Each fills the collector, and throws BadInput if the input is cut
/// or damaged.
namespace sitekeep::ingest {

/// What a reader found, as phrases for the steps of the same names.
struct Reading {
  std::string complete;
  std::string check;
};

struct NamedWarc {
  std::string name;  ///< For messages; empty if it is the whole input.
  ByteSource bytes;
};

/// Several WARCs as one input. A revisit's original may be in any of them, or in `archive`.
Reading read_warcs(const std::vector<NamedWarc>& warcs, const storage::Snapshot& snapshot,
                   Collector& collector);
Reading read_wacz(Input& input, const storage::Snapshot& snapshot, Collector& collector);

/// A report's bag, which lies at `root` and has passed `verify`.
Reading read_report(Input& input, const std::string& root, Collector& collector);
/// Takes what an import keeps of our own capture.json, and returns the manifest beside it.
std::vector<storage::ManifestEntry> read_own_capture(Input& input, const std::string& folder,
                                                     Collector& collector);

Reading read_legacy_cache(Input& input, const std::filesystem::path& folder, bool keep_session_ids,
                          Collector& collector);

inline constexpr std::string_view kHttrackCache = "hts-cache/new.zip";
Reading read_httrack(Input& input, Collector& collector);

Reading read_wget_mirror(Input& input, const std::vector<std::string>& logs, Collector& collector);

}  // namespace sitekeep::ingest
