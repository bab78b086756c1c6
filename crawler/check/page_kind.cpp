#include "crawler/check/page_kind.hpp"

#include <algorithm>
#include <utility>

#include "common/base/digest.hpp"
#include "common/web/mime/media_type.hpp"
#include "crawler/stages/variant_rows.hpp"

namespace sitekeep::crawl {
namespace {

constexpr std::size_t kMostSlotsOfKind = 1000;
constexpr std::size_t kMostScriptBytes = 20'000'000;

std::uint64_t rank_of(const std::string& url) {
  return std::stoull(short_digest(url), nullptr, 16);
}

struct Scripts {
  std::set<std::string> digests;
  std::string code;
};

Scripts scripts_of(const CrawlParts& crawl, const storage::FrontierItem& page) {
  Scripts scripts;
  if (!page.line) return scripts;
  const auto read = crawl.examiner.reread(job_for(page), page.entry());
  for (const auto& link : read.body.links) {
    const auto row = link.kind == web::LinkKind::asset
                         ? crawl.capture.frontier().find(link.url.href())
                         : std::nullopt;
    if (!row || !row->line) continue;
    const auto entry = row->entry();
    if (entry.state != storage::State::stored ||
        (!web::is_javascript(entry.media_type) && !link.url.path().ends_with(".js")))
      continue;
    scripts.digests.insert(entry.sha256);
    Spool body{crawl.capture.archive().tmp()};
    if (scripts.code.size() + entry.size < kMostScriptBytes &&
        crawl.examiner.read_stored(entry, &body))
      scripts.code += body.read(0, body.size());
  }
  return scripts;
}

}  // namespace

std::string short_digest(std::string_view text) { return sha256_hex(text).substr(0, 12); }

void PageKind::add(std::int64_t id, const std::string& url, const std::set<std::string>& slots) {
  const Page page{rank_of(url), id};
  pages_.insert(page);
  for (const auto& slot : slots) {
    if (const auto known = slots_.find(slot); known != slots_.end()) {
      known->second = std::min(known->second, page);
    } else if (slots_.size() < kMostSlotsOfKind || slot.starts_with('(')) {
      slots_.emplace(slot, page);
    }
  }
}

bool PageKind::has(const storage::FrontierItem& page) const {
  return pages_.contains({rank_of(page.url), page.id});
}

std::vector<std::int64_t> PageKind::ids() const { return in_turn(0, size(), {}); }

std::vector<std::int64_t> PageKind::in_turn(std::size_t start, std::size_t count,
                                            const std::set<std::int64_t>& opened) const {
  std::vector<std::int64_t> chosen;
  if (count == 0 || pages_.empty()) return chosen;
  auto page = std::next(pages_.begin(), static_cast<std::ptrdiff_t>(start % size()));
  for (std::size_t seen = 0; seen < size() && chosen.size() < count; ++seen) {
    if (!opened.contains(page->second)) chosen.push_back(page->second);
    if (++page == pages_.end()) page = pages_.begin();
  }
  return chosen;
}

void PageKind::study(const CrawlParts& crawl) {
  if (std::exchange(studied_, size()) == size()) return;
  const auto scripts = scripts_of(crawl, crawl.capture.frontier().at(pages_.begin()->second));
  if (version_.empty()) {
    auto whole = name_;
    for (const auto& digest : scripts.digests) whole += digest;
    version_ = short_digest(whole);
  }
  for (const auto& [slot, page] : slots_) {
    if (slot.starts_with('(') || scripts.code.find(slot) != std::string::npos)
      named_slots_.try_emplace(short_digest(version_ + slot), page.second);
  }
}

}  // namespace sitekeep::crawl
