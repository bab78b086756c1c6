#pragma once

#include <cstdint>
#include <vector>

#include "report/pages/page_scan.hpp"
#include "report/pages/paged_list.hpp"

namespace sitekeep::report {

struct Findings {
  /// Broken links, redirect chains, mixed content, third-party hosts and certificates.
  std::vector<PagedList> lists;
  /// Their items, but of certificates only those that expire within 30 days of the capture.
  std::uint64_t count = 0;
};

/// The arguments must outlive the lists.
///
/// - A broken link leads from a page, style sheet, sitemap or feed to a 404 or 410, directly or
///   after redirects. A link that the crawl did not follow is not judged.
/// - A redirect chain is two or more redirects in a row.
/// - Mixed content is an http image, script, style, font or frame that an https page or style sheet
///   names. A third-party host is one that is not the site's and is named for such a file.
/// A finding counts all the pages that hold it, and names the first 100. A file above 32 MB is not
/// read for findings.
[[nodiscard]] Findings list_findings(const PageWriter& writer, const PageScan& scan);

}  // namespace sitekeep::report
