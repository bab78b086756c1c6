#pragma once

#include <string_view>

#include "storage/record/manifest.hpp"

namespace sitekeep::report {

/// "page", "document", "image" or "other". Of a URL that is not stored, by its address.
[[nodiscard]] std::string_view kind_of(const storage::ManifestEntry& entry);

/// Whether it is a robots.txt or a sitemap.xml that nothing links to. sitekeep asks every site for
/// them, and a site need not have them.
[[nodiscard]] bool is_own_try(const storage::ManifestEntry& entry);

inline constexpr std::string_view kOtherFiles = "other";

/// Empty if a search reads the stored file. Otherwise "code", "xml", "pictures", "media" or
/// kOtherFiles.
[[nodiscard]] std::string_view unsearched_kind(const storage::ManifestEntry& entry);

[[nodiscard]] inline bool is_searchable(const storage::ManifestEntry& entry) {
  return unsearched_kind(entry).empty();
}

}  // namespace sitekeep::report
