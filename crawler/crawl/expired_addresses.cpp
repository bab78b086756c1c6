#include "crawler/crawl/expired_addresses.hpp"

#include <optional>
#include <ranges>

#include "common/web/url/tokens.hpp"
#include "storage/record/partial_captures.hpp"
#include "storage/record/renames.hpp"

namespace sitekeep::crawl {
namespace {

/// The captures after which a crawl has run to its end. That crawl has asked once more for each of
/// their addresses that had not expired.
std::unordered_set<std::string> followed_up(const storage::Snapshot& snapshot) {
  std::unordered_set<std::string> ids;
  bool is_followed = false;
  for (const auto* capture : snapshot.chain() | std::views::reverse) {
    if (is_followed) ids.insert(capture->id);
    is_followed |= storage::is_site_crawl(*capture) && !capture->digest.empty() &&
                   capture->incomplete_reason.empty();
  }
  return ids;
}

}  // namespace

std::unordered_set<std::string> expired_addresses(storage::OpenCapture& capture) {
  const auto last_capture = capture.index().last_crawl();
  std::unordered_set<std::string> expired;
  std::vector<storage::ManifestEntry> gone;
  std::optional<std::unordered_set<std::string>> settled;
  capture.index().each_unmet([&](const storage::Latest& latest) {
    const auto& entry = latest.entry;
    if (latest.absence || entry.unlinked || !may_be_renamed(entry) ||
        web::masked_address(entry.url) == entry.url)
      return;
    if (!settled) settled = followed_up(capture.snapshot());
    if (settled->contains(latest.capture)) {
      expired.insert(entry.url);
    } else {
      gone.push_back(entry);
    }
  });
  if (gone.empty()) return expired;

  std::vector<storage::ManifestEntry> come;
  capture.frontier().each_settled(storage::State::stored, [&](const storage::FrontierItem& item) {
    const auto known = capture.index().latest(item.url);
    if (known && storage::standing_of(capture.snapshot(), last_capture, *known) ==
                     storage::Standing::in_crawl)
      return;
    auto entry = item.entry();
    if (may_be_renamed(entry)) come.push_back(std::move(entry));
  });
  for (const auto& [now, was] : storage::find_renames(gone, come)) expired.insert(gone[was].url);
  return expired;
}

}  // namespace sitekeep::crawl
