#include "crawler/response/files_under_tokens.hpp"

#include "common/web/url/tokens.hpp"
#include "crawler/response/revalidation.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::crawl {

FilesUnderTokens::FilesUnderTokens(storage::HistoryIndex& index) {
  const auto last_crawl = index.last_crawl();
  index.each_latest([&](const storage::Latest& latest) {
    const auto& entry = latest.entry;
    if (latest.capture != last_crawl || latest.absence || !entry.variant.empty() ||
        storage::is_posted(entry.url) || !came_from_network(entry))
      return;
    if (const auto masked = web::masked_address(entry.url); masked != entry.url)
      files_.emplace(entry.sha256 + masked, entry);
  });
}

const storage::ManifestEntry* FilesUnderTokens::find(const std::string& url,
                                                     const std::string& sha256) const {
  const auto found = files_.find(sha256 + web::masked_address(url));
  return found == files_.end() ? nullptr : &found->second;
}

}  // namespace sitekeep::crawl
