#pragma once

#include <string>
#include <vector>

#include "cli/options/site_folder.hpp"

namespace sitekeep::cli {

/// Searches each site, and ends by naming those that were not searched, or not wholly. The exit is
/// 3 if a site could not be searched at all, so that nobody takes that for a site without hits.
Exit search_sites(const std::vector<FoundSite>& sites, const std::string& text,
                  const CommonOptions& common);

}  // namespace sitekeep::cli
