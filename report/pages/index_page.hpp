#pragma once

#include "report/pages/page_scan.hpp"

namespace sitekeep::report {

/// Adds index.html and everything in data/index, on all cores.
///
/// Only its search and filters need JavaScript; without that, it lists the first 1,000 URLs. The
/// search also lists a URL whose address and title hold all the words, even as parts of words. The
/// address bar keeps the query, the filters and the page, so that Back loses none of them.
void add_index_page(const PageWriter& writer, const PageScan& scan);

}  // namespace sitekeep::report
