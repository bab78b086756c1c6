#include "crawler/render/stale_forms.hpp"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "common/base/json.hpp"
#include "storage/record/stored_bytes.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::crawl {
namespace {

std::vector<std::string> unfinished_pages(storage::Frontier& frontier) {
  std::vector<std::string> pages;
  const auto add = [&](const storage::FrontierItem& row) {
    const auto [address, variant] = storage::split_key(row.url);
    if (variant == storage::kDomVariant || storage::is_posted(address))
      pages.emplace_back(storage::served_url(address));
  };
  for (const auto& queue : frontier.pending_origins()) {
    constexpr std::int64_t kAtOnce = 1000;
    for (auto rows = frontier.pending(queue, 0, kAtOnce); !rows.empty();
         rows = frontier.pending(queue, rows.back().turn, kAtOnce))
      std::ranges::for_each(rows, add);
  }
  // These were waiting for a new form when a resumed run was interrupted in its turn.
  frontier.each_settled(storage::State::skipped, [&](const storage::FrontierItem& row) {
    if (row.entry().reason == Reason::interrupted) add(row);
  });
  return pages;
}

struct PostingPage {
  int depth = 0;
  std::string url;
};

/// For each page that a click posts to, the page nearest to a seed that has such a click. A row's
/// `via` would not do: it is the shortest address, so two lists may name each other.
std::map<std::string, PostingPage> posting_pages(storage::OpenCapture& capture) {
  std::map<std::string, PostingPage> pages;
  auto& frontier = capture.frontier();
  frontier.each_settled(storage::State::stored, [&](const storage::FrontierItem& row) {
    const auto [address, variant] = storage::split_key(row.url);
    if (variant != storage::kClicksVariant) return;
    const auto page = frontier.find(storage::served_url(address)).value();
    const auto entry = row.entry();
    std::string clicks;
    read_content(capture.snapshot(), entry.content_record(), entry.sha256,
                 [&](std::string_view piece) { clicks += piece; });
    for (const auto& click : Json::parse(clicks, nullptr, false)) {
      const std::string goal = click.is_object() ? click.value("leads_to", "") : "";
      if (!storage::is_posted(goal)) continue;
      auto& nearest = pages[goal];
      if (nearest.url.empty() || page.depth < nearest.depth) nearest = {page.depth, page.url};
    }
  });
  return pages;
}

}  // namespace

std::set<std::string> pages_with_stale_forms(storage::OpenCapture& capture) {
  std::set<std::string> stale;
  auto pages = unfinished_pages(capture.frontier());
  if (pages.empty()) return stale;
  const auto posting = posting_pages(capture);
  for (auto& page : pages) {
    while (stale.insert(page).second) {
      if (const auto before = posting.find(page); before != posting.end())
        page = before->second.url;
    }
  }
  return stale;
}

}  // namespace sitekeep::crawl
