#include "report/view/captured_site.hpp"

#include <fmt/format.h>

#include "storage/variants.hpp"

namespace sitekeep::report {

CapturedSite::CapturedSite(const std::vector<storage::ManifestEntry>& entries, Reader read,
                           std::string_view language)
    : entries_{entries}, read_{std::move(read)}, words_{view_words(language)} {
  names_.reserve(entries.size());
  for (const auto& entry : entries) {
    view_path(entry).copy(names_.emplace_back().data(), kViewNameDigits, kViewFolder.size());
  }
}

const storage::ManifestEntry* CapturedSite::listed(const web::Url& url) const {
  const auto* entry = by_url_.find(url.canonical(true).href());
  if (!entry) entry = by_url_.find(url.canonical(false).href());
  // Links lead to a page as it was rendered. A URL's variants follow its own line.
  if (!entry || entry == &entries_.back() || entry[1].variant.empty()) return entry;
  const auto* dom = variant(entry->url, storage::kDomVariant);
  return dom ? dom : entry;
}

const storage::ManifestEntry* CapturedSite::variant(std::string_view url,
                                                    std::string_view name) const {
  return storage::find_stored(entries_, url, name);
}

LinkGoal CapturedSite::find(web::Url url) const {
  constexpr int kMaxRedirects = 20;
  std::string fragment{url.fragment()};
  for (int hops = 0; hops <= kMaxRedirects; ++hops) {
    const auto* entry = listed(url);
    if (entry && entry->state == storage::State::stored) return {entry, std::move(fragment)};
    auto next = entry && entry->state == storage::State::redirect
                    ? web::Url::parse(entry->location, &url)
                    : std::nullopt;
    if (!next) {
      std::string why{entry ? entry->message : words_.never_requested};
      if (entry && why.empty()) why = fmt::format("HTTP {}", entry->status);
      if (hops > 0) why = fmt::format("{} {} — {}", words_.redirects_to, url.href(), why);
      return {.why_not = std::move(why)};
    }
    url = *std::move(next);
    if (!url.fragment().empty()) fragment = url.fragment();
  }
  return {.why_not = std::string{words_.redirect_loop}};
}

std::string CapturedSite::name(const storage::ManifestEntry& entry) const {
  return {names_.at(&entry - entries_.data()).data(), kViewNameDigits};
}

std::shared_ptr<const Drawing> CapturedSite::drawing(const std::string& key,
                                                     const std::function<Drawing()>& make) const {
  constexpr std::size_t kRoom = std::size_t{32} << 20U;
  std::unique_lock lock{mutex_};
  if (const auto found = drawings_.find(key); found != drawings_.end()) return found->second;
  lock.unlock();
  auto made = std::make_shared<const Drawing>(make());
  lock.lock();
  if (drawing_bytes_ > kRoom) {
    drawings_.clear();
    drawing_bytes_ = 0;
  }
  drawing_bytes_ += made->text.size();
  drawings_.emplace(key, made);
  return made;
}

}  // namespace sitekeep::report
