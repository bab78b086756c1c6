#include "crawler/rules/admission.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "common/base/text.hpp"
#include "common/base/timestamp.hpp"
#include "common/web/mime/media_type.hpp"
#include "crawler/rules/traps.hpp"
#include "crawler/rules/wants.hpp"
#include "storage/record/manifest.hpp"

namespace sitekeep::crawl {
namespace {

/// What counts towards --max-urls.
constexpr unsigned kCounted = want::kContent | want::kFilmPart;
constexpr std::size_t kKnownUrls = 50'000;
constexpr std::size_t kLongestKnownUrl = 500;

/// Of the pages that link to a URL, the manifest names the one with the shortest address.
bool is_better_via(std::string_view candidate, std::string_view present) {
  if (candidate.empty() || present.empty()) return !candidate.empty();
  return std::pair{candidate.size(), candidate} < std::pair{present.size(), present};
}

/// What the scope's verdict wants a link for or, with no want, why it refuses it.
std::pair<unsigned, Reason> meaning_of(Verdict verdict) {
  switch (verdict) {
    case Verdict::page:
      return {want::kPage, Reason::none};
    case Verdict::probe:
      return {want::kProbe, Reason::none};
    case Verdict::asset:
      return {want::kAsset, Reason::none};
    case Verdict::sitemap:
      return {want::kSitemap, Reason::none};
    case Verdict::excluded:
      return {0, Reason::excluded};
    case Verdict::logout:
      return {0, Reason::logout};
    case Verdict::other_host:
      return {0, Reason::other_host};
    case Verdict::too_deep:
      return {0, Reason::too_deep};
    case Verdict::outside_folder:
      break;
  }
  return {0, Reason::outside_folder};
}

storage::ManifestEntry trap_entry(const web::Url& url, std::string_view sign,
                                  std::string_view flag) {
  return storage::skipped_entry(
      url.href(), Reason::trap,
      fmt::format("this looks like a crawler trap: {}. If it is real, use {}", sign, flag));
}

}  // namespace

Reason reason_for(Verdict refusal) {
  return refusal == Verdict::asset ? Reason::other_host : meaning_of(refusal).second;
}

Admission::Admission(const Settings& settings, const Scope& scope, const Views& views,
                     const storage::Snapshot& snapshot, storage::Frontier& frontier,
                     std::function<void(const std::string&)> on_pending,
                     std::function<void(const storage::FrontierItem&)> on_withdrawn)
    : settings_{settings},
      scope_{scope},
      views_{views},
      snapshot_{snapshot},
      frontier_{frontier},
      on_pending_{std::move(on_pending)},
      on_withdrawn_{std::move(on_withdrawn)},
      wanted_{frontier.count_wanted(kCounted)},
      year_{std::stoi(format_time(current_time()))} {}

void Admission::offer(const web::Link& link, const Lead& lead, unsigned wants) {
  if (snapshot_.is_address_erased(link.url.href())) return;
  const auto verdict = meaning_of(scope_.check(link, lead.depth));
  if (verdict.first == 0) {
    enter(link.url, 0, lead,
          [&] { return storage::skipped_entry(link.url.href(), verdict.second); });
    return;
  }
  if (wants == 0) wants = verdict.first;
  std::optional<web::Url> instead;
  const auto refusal = [&]() -> std::optional<storage::ManifestEntry> {
    auto ruling = views_.leaves_out(link, lead.beside);
    if (!ruling) return past_limit(link.url, wants, lead);
    instead = std::move(ruling->instead);
    return std::move(ruling->entry);
  };
  const bool is_page = wants == want::kPage && link.kind == web::LinkKind::page;
  // A redirect's target may be signed, and expire.
  const bool needs_trial = lead.hops == 0 && views_.is_doubtful(link.url) &&
                           (is_page ? lead.second_hand || !looks_like_document(link.url)
                                    : lead.second_hand && link.kind != web::LinkKind::sitemap);
  enter(link.url, wants, lead, refusal, needs_trial || (is_page && lead.has_own_cookies));
  if (instead) offer({*instead}, lead);
}

void Admission::release(const storage::FrontierItem& item, unsigned further_wants) {
  const Lead lead{.via = item.via,
                  .depth = item.depth,
                  .hops = item.hops,
                  .setter = item.setter,
                  .second_hand = item.second_hand};
  const auto url = web::Url::parse(item.url).value();
  const bool is_probe = scope_.check({url}, item.depth) == Verdict::probe;
  want_url(url, (is_probe ? want::kProbe : want::kPage) | further_wants, lead);
}

void Admission::want_url(const web::Url& url, unsigned wants, const Lead& lead) {
  if (wants == want::kSeed && snapshot_.is_address_erased(url.href())) return;
  enter(url, wants, lead, [&] { return past_limit(url, wants, lead); });
}

void Admission::list(const web::Url& url, const storage::ManifestEntry& entry, const Lead& lead) {
  enter(url, 0, lead, [&] { return entry; });
}

template <typename WhyNot>
void Admission::enter(const web::Url& url, unsigned wants, const Lead& lead, const WhyNot& refusal,
                      bool may_hold) {
  const auto via = lead.via == url.href() ? std::string_view{} : std::string_view{lead.via};
  if (const auto known = known_.find(url.href()); known != known_.end()) {
    const auto& was = known->second;
    if ((wants & ~was.wants) == 0 && lead.depth >= was.depth && !is_better_via(via, was.via) &&
        (lead.second_hand || !was.second_hand))
      return;
  }
  const auto before = frontier_.find(url.href());
  const bool was_wanted = before && before->wants != 0;
  // Which views are tried changes from night to night, so they leave no mark on other lines.
  if (was_wanted && lead.second_hand) return;
  auto refused = was_wanted ? std::nullopt : std::optional<storage::ManifestEntry>{refusal()};
  if (const auto* erasure = snapshot_.erasure_of_url(url.href()); erasure && !was_wanted)
    refused = storage::skipped_entry(url.href(), Reason::erased,
                                     "it was erased " + when_and_by(*erasure));
  auto item = before.value_or(storage::FrontierItem{.url = url.href(),
                                                    .origin = url.origin(),
                                                    .depth = lead.depth,
                                                    .hops = lead.hops,
                                                    .referrer_charset = lead.charset});
  const bool held = may_hold && !was_wanted && !refused;
  const bool admitted = !refused && !held;
  if ((item.wants & kCounted) == 0 && admitted && (wants & kCounted) != 0) ++wanted_;
  if (admitted) item.wants |= wants;
  if (!was_wanted && !refused) {
    const bool has_way = before && before->held();
    if (!has_way || !lead.has_own_cookies) item.setter = lead.setter;
  }
  if (!refused) item.second_hand = lead.second_hand && (!before || before->second_hand);
  item.depth = std::min(item.depth, lead.depth);
  if (is_better_via(via, item.via)) item.via = via;

  if (!before) {
    frontier_.add(item);
    if (admitted) on_pending_(item.origin);
  } else if (held || item.wants != before->wants || item.depth != before->depth ||
             item.via != before->via || item.second_hand != before->second_hand) {
    frontier_.update(item);
    if (!item.pending()) revisit_if_needed(*before, item);
  }
  if (held) frontier_.hold(item);
  if (refused && (!before || refused->gap)) {
    refused->offsite = !scope_.is_site_host(url);
    frontier_.settle(item, {*refused});
  }

  if (known_.size() == kKnownUrls) known_.clear();
  if (item.url.size() + item.via.size() < kLongestKnownUrl) {
    known_.insert_or_assign(item.url, Known{item.via, item.wants, item.depth, item.second_hand});
  }
}

void Admission::settle(const storage::FrontierItem& item, const storage::Settlement& settlement) {
  auto now = item;
  frontier_.settle(now, settlement);
  revisit_if_needed(item, now);
}

void Admission::revisit_if_needed(const storage::FrontierItem& done, storage::FrontierItem& now) {
  const auto added = now.wants & ~done.wants;
  const bool nearer = settings_.scope.depth >= 0 && now.depth < done.depth && now.wants != 0;
  // A stored page links to it after all, so it is judged anew.
  const bool is_promoted = done.second_hand && !now.second_hand && now.wants != 0;
  if (added == 0 && !nearer && !is_promoted) return;
  const auto entry = done.wants == 0 ? storage::ManifestEntry{} : now.entry();
  // A page is judged by what its links promise, and a film's part that a page names is its own.
  const bool is_judged_anew =
      (done.wants == want::kFilmPart && (added & want::kContent) != 0) ||
      ((added & want::kFile) != 0 && web::is_html(entry.media_type)) ||
      ((added & (want::kSeed | want::kPage)) != 0 && entry.reason == Reason::not_the_file);
  if (done.wants == 0 || is_judged_anew || (added != 0 && entry.reason == Reason::outside_folder) ||
      ((added != 0 || is_promoted) && entry.reason == Reason::duplicate)) {
    fetch_again(now);
    return;
  }
  if (added == 0 && !nearer) return;
  const bool reads_more = nearer || (added & (want::kSitemap | want::kGuess)) != 0 ||
                          (!settings_.no_render && (added & (want::kSeed | want::kPage)) != 0) ||
                          (done.wants & ~want::kRobots) == want::kStoredBefore;
  if (entry.state == storage::State::redirect ||
      (entry.state == storage::State::stored && reads_more)) {
    frontier_.requeue(now);
    on_pending_(now.origin);
  }
}

void Admission::fetch_again(storage::FrontierItem item) {
  on_withdrawn_(item);
  item.line.reset();
  frontier_.requeue(item);
  on_pending_(item.origin);
}

std::optional<storage::ManifestEntry> Admission::past_limit(const web::Url& url, unsigned wants,
                                                            const Lead& lead) const {
  const auto& limits = settings_.limits;
  const auto gap = [&](Reason reason, const char* format, std::int64_t limit) {
    const auto count = format_count(static_cast<std::uint64_t>(limit));
    return storage::skipped_entry(url.href(), reason, fmt::format(fmt::runtime(format), count));
  };
  if (std::cmp_greater(url.href().size(), limits.max_url_length)) {
    return gap(Reason::url_too_long, "the address is longer than {} bytes (--max-url-length)",
               limits.max_url_length);
  }
  if (lead.hops > kMaxRedirects) {
    return gap(Reason::too_many_redirects, "it lies at the end of more than {} redirects",
               kMaxRedirects);
  }
  if (!limits.follow_traps && (wants & (want::kSeed | want::kFilmPart)) == 0) {
    if (lead.echoing && lies_deeper(url.href(), lead.via)) {
      return trap_entry(url, "ever deeper folders give the same page", "--follow-traps");
    }
    if (const auto sign = find_trap(url, lead.via, year_)) {
      return trap_entry(url, *sign, "--follow-traps");
    }
  }
  if (lead.depth > limits.max_depth) {
    if (!same_shape(url.href(), lead.via)) {
      return gap(Reason::max_depth, "it is more than {} links from a seed (--max-depth)",
                 limits.max_depth);
    }
    return trap_entry(url, "numbered pages lead on and on", "a higher --max-depth");
  }
  if ((wants & kCounted) != 0 && std::cmp_greater_equal(wanted_, limits.max_urls)) {
    return gap(Reason::max_urls, "the limit on URLs, {}, was reached (--max-urls)",
               limits.max_urls);
  }
  return std::nullopt;
}

}  // namespace sitekeep::crawl
