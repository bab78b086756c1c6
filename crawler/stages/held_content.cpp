#include "crawler/stages/held_content.hpp"

#include "common/base/parallel.hpp"
#include "common/web/url/parameters.hpp"

namespace sitekeep::crawl {

void HeldContent::note(const storage::ManifestEntry& entry) {
  constexpr std::size_t kMostUnread = 128;
  if (!has_begun_ || entry.state != storage::State::stored) return;
  holdings_.add_bytes(entry.sha256);
  if (web::is_html(entry.media_type)) unread_.push_back(entry);
  if (unread_.size() >= kMostUnread) std::ignore = holdings();
}

Holdings& HeldContent::holdings() {
  if (!std::exchange(has_begun_, true)) {
    frontier_.each_settled(storage::State::stored, [&](const storage::FrontierItem& item) {
      const auto entry = item.entry();
      if (entry.variant.empty()) note(entry);
    });
  }
  const auto pages = std::exchange(unread_, {});
  std::vector<Blocks> blocks(pages.size());
  if (!pages.empty())
    for_each_parallel(pages.size(), [&](std::size_t i) { blocks[i] = read(pages[i]); });
  for (std::size_t i = 0; i < pages.size(); ++i)
    holdings_.add(blocks[i], pages[i].url.find('?') == std::string::npos);
  return holdings_;
}

bool HeldContent::read_simpler_files(const storage::ManifestEntry& file) {
  constexpr std::int64_t kMostLookedAt = 50;
  const auto parameters = web::parameters_of(file.url).size();
  bool has_any = false;
  for (const auto& item :
       frontier_.stored_at(std::string{web::without_query(file.url)}, kMostLookedAt)) {
    if (web::parameters_of(item.url).size() >= parameters) continue;
    const auto entry = item.entry();
    if (entry.media_type != file.media_type) continue;
    has_any = true;
    if (files_read_.insert(item.url).second) holdings_.add(read(entry), true);
  }
  return has_any;
}

Blocks HeldContent::read(const storage::ManifestEntry& entry) const {
  return blocks_of(entry, examiner_.read_bytes(entry));
}

}  // namespace sitekeep::crawl
