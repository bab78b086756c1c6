#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/formats/warc_reader.hpp"
#include "common/web/links/scan.hpp"

namespace sitekeep::crawl {

/// All that a crawl needs of a version that it meets again, so that neither its record nor its
/// links need be read. storage::KnownVersions keeps it.
struct VersionNotes {
  std::string context;  ///< What the links depend on, beside the bytes and the head.
  WarcRecord record;
  std::vector<web::Link> links;
  web::IndexHints hints;
  web::ScriptUse scripts;
  bool is_sitemap = false;
  bool are_links_as_scanned = false;  ///< web::scan() gives just these.
};

/// Of the record, only the fields that a revisit, a 304 and a comparison of responses need.
[[nodiscard]] std::string encode_notes(const VersionNotes& notes);
[[nodiscard]] VersionNotes decode_notes(std::string_view bytes);

}  // namespace sitekeep::crawl
