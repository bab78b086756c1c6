#pragma once

#include <string>
#include <vector>

#include "common/formats/zip_entry.hpp"
#include "crawler/import/collector.hpp"
#include "crawler/import/input.hpp"

/// One reader for each format. Each fills the collector, and throws BadInput if the input is cut
/// or damaged.
namespace sitekeep::ingest {

// A file without real headers enters the WARC as a resource record, never as an invented response.
//
// WARC and WACZ: Block and payload digests are checked, in SHA-1, SHA-256, SHA-512 or MD5, and so
// are a WACZ's datapackage.json and its digest. Chunk framing and 1xx answers are removed, and a
// compressed transfer becomes a Content-Encoding. A record that is in our form already is written
// as it came. Headers are redacted like ours, and so are request bodies and any field named like a
// token, key or password. warcinfo, metadata and DNS records are left out, since they may hold the
// crawler's command line. Dates come from WARC-Date.
//
// Reports: A report holds decoded bodies, so Content-Encoding and Content-Length are renamed
// X-Sitekeep-… where they no longer apply. The versions in data/before/ belong to other captures,
// and are left out. Rendered pages come back as they were from a ZIP, and as files that are not
// adopted from a WACZ. Only a report keeps a film as one entry; any other input gives its playlists
// and segments as separate files.
//
// HTTrack: Pages come from hts-cache/new.zip, as the server sent them, and not from the rewritten
// mirror. The cache's CRCs are checked, and the size of each file outside it. Dates come from
// doit.log and new.txt, and what --continue took from the cache has none. The run before, in
// old.zip, is left out.
//
// wget: A redirect's target is stored under its own URL. After -k, the .orig copy that -K keeps is
// used. A log gives only each file's size, so other bytes of that size pass unseen. An -nv log also
// omits which files -k rewrote, and URLs that gave no answer. Logs are read in each of wget's
// languages, but the redirects of a Hebrew log become gaps.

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
