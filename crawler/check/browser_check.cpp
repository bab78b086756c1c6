#include "crawler/check/browser_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include <re2/re2.h>
#include "common/web/mime/media_type.hpp"
#include "crawler/response/body_reader.hpp"
#include "crawler/rules/wants.hpp"
#include "storage/record/partial_captures.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::crawl {
namespace {

constexpr std::size_t kFirstSamples = 3;
constexpr std::size_t kMostSamplesOfKind = 8;
constexpr std::size_t kLooksOfNewKind = 3;
// A night's limits.
constexpr std::size_t kMostSamples = 150;
constexpr std::size_t kSpotChecks = 3;
constexpr std::size_t kMostLooks = 12;
constexpr std::size_t kMostRemembered = 5000;

/// The kind of the pages that would be gaps without a browser, and so need no check.
constexpr std::string_view kUnreadableKind = "unreadable";

bool is_stored_page(const CrawlParts& crawl, const Outcome& outcome) {
  const auto& job = *outcome.job;
  return job.variant.empty() && outcome.entry.state == storage::State::stored &&
         web::is_html(outcome.entry.media_type) && (job.item.wants & want::kContent) != 0 &&
         ((job.item.wants & (want::kSeed | want::kPage)) != 0 ||
          crawl.scope.is_site_host(job.url)) &&
         job.item.wants != (want::kAsset | want::kScripted);
}

std::string kind_name(const Outcome& page) {
  const auto& stand_in = page.body.stand_in;
  const bool hides_content = page.entry.gap && stand_in && stand_in->wrapped.empty() &&
                             stand_in->reason != Reason::login_required;
  const auto& kind = page.body.scripts.kind;
  return page.body.hidden_links.size() > 1 || (hides_content && !kind.empty())
             ? std::string{kUnreadableKind}
             : kind;
}

/// Equal for pages on trial that differ only in their queries, or in the numbers of their paths.
std::string trial_group(const Outcome& page) {
  static const RE2 kNumber{R"(\d+)"};
  const auto& scripts = page.body.scripts;
  std::string path{page.job->url.path()};
  RE2::GlobalReplace(&path, kNumber, "");
  return short_digest(fmt::format("{} {} {}", scripts.kind, path, fmt::join(scripts.slots, " ")));
}

storage::BrowserCheck last_check(const storage::Snapshot& snapshot) {
  for (const auto* capture : snapshot.chain() | std::views::reverse) {
    const auto& check = capture->browser_check;
    // A few pages are too few to judge a kind for later nights.
    if (capture->is_partial) continue;
    if (check && (!check->drawn.empty() || !check->plain.empty())) return *check;
  }
  return {};
}

}  // namespace

BrowserCheck::BrowserCheck(const CrawlParts& crawl, LinkFollower& follower,
                           VariantRows::Settle settle)
    : crawl_{crawl},
      renderer_{crawl, follower, std::move(settle), std::bind_front(&BrowserCheck::take, this)},
      past_{last_check(crawl.capture.snapshot())} {
  past_.drawn.emplace(kUnreadableKind);
}

void BrowserCheck::resume() {
  crawl_.capture.frontier().each_settled(
      storage::State::stored, [&](const storage::FrontierItem& item) {
        auto entry = item.entry();
        if (!entry.variant.empty() || !web::is_html(entry.media_type)) return;
        const auto job = job_for(item);
        job->is_clicked =
            entry.reason != Reason::script_links && crawl_.settings.browser.clicks_unasked;
        note_page(crawl_.examiner.reread(job, std::move(entry)));
      });
}

void BrowserCheck::examine(Outcome& outcome) {
  if (!outcome.body.hidden_links.empty() && !renderer_.has_browser()) note_hidden_links(outcome);
}

void BrowserCheck::on_settled(const Outcome& outcome) {
  renderer_.on_settled(outcome);
  note_page(outcome);
}

void BrowserCheck::note_page(const Outcome& outcome) {
  if (!is_stored_page(crawl_, outcome)) return;
  const auto& page = outcome.job->item;
  const auto name = kind_name(outcome);
  auto slots = outcome.body.scripts.slots;
  if (!outcome.body.hidden_links.empty()) slots.emplace("(link)");
  auto* kind = name.empty() ? nullptr : &kind_named(name);
  if (kind != nullptr) kind->pages.add(page.id, page.url, slots);

  if (crawl_.settings.render) {
    const bool is_watched =
        (page.wants & want::kStoredBefore) != 0 &&
        crawl_.capture.index().latest(storage::entry_key(page.url, storage::kDomVariant));
    if (((page.wants & (want::kSeed | want::kPage)) != 0 || is_watched) &&
        crawl_.scope.may_render(outcome.job->url))
      renderer_.keep(page);
    return;
  }
  if (kind == nullptr || !renderer_.obstacle().empty()) return;
  const bool is_rendered =
      kind->state == State::drawn || was_rendered_by_check(page.url) ||
      crawl_.capture.frontier().find(storage::entry_key(page.url, storage::kDomVariant));
  if (is_rendered && renderer_.has_browser()) keep(*kind, page);
}

bool BrowserCheck::was_rendered_by_check(const std::string& url) const {
  const auto dom = crawl_.capture.index().latest(storage::entry_key(url, storage::kDomVariant));
  const auto& snapshot = crawl_.capture.snapshot();
  const auto* capture = dom ? snapshot.capture(dom->capture) : nullptr;
  if (capture != nullptr && capture->is_partial) {
    capture = &storage::whole_capture_by(snapshot, *capture);
    if (storage::standing_of(snapshot, capture->id, *dom) != storage::Standing::in_crawl)
      return false;
  }
  // A capture with --render has judged no kind.
  return capture != nullptr && capture->browser_check &&
         (!capture->browser_check->drawn.empty() || !capture->browser_check->plain.empty());
}

BrowserCheck::Kind& BrowserCheck::kind_named(const std::string& name) {
  const auto state = past_.drawn.contains(name) ? State::drawn : State::unjudged;
  return kinds_.try_emplace(name, Kind{PageKind{name}, state}).first->second;
}

void BrowserCheck::note_trial(const Outcome& outcome) {
  const auto& scripts = outcome.body.scripts;
  if ((outcome.job->item.wants & want::kTrial) == 0 || scripts.kind.empty() ||
      !is_stored_page(crawl_, outcome) || is_drawn(outcome))
    return;
  const auto kind = kinds_.find(scripts.kind);
  if (scripts.slots.empty() && kind != kinds_.end() && kind->second.state == State::plain) return;
  const auto [known, is_new] = trial_pages_.try_emplace(trial_group(outcome));
  // The last in order, since the first may be what the path shows without a query.
  auto& chosen = known->second;
  if (!is_new && (!chosen || chosen->page.url > outcome.entry.url)) return;
  chosen = {scripts.kind, outcome.job->item};
  chosen->page.line = std::make_shared<const storage::ManifestEntry>(outcome.entry);
}

bool BrowserCheck::open_trial_pages() {
  bool has_work = false;
  for (auto& [group, waiting] : trial_pages_) {
    if (!waiting) continue;
    const auto trial = *std::move(waiting);
    waiting.reset();
    auto& kind = kind_named(trial.kind);
    if (past_.plain.contains(group)) {
      kind.covered_slots.insert(group);
      continue;
    }
    heeded_groups_.insert(group);  // Until the browser has shown otherwise.
    if (sampled_ >= kMostSamples || !renderer_.has_browser() ||
        !kind.opened.insert(trial.page.id).second)
      continue;
    ++sampled_;
    group_of_open_[trial.page.url] = group;
    kind_of_open_[trial.page.url] = trial.kind;
    renderer_.sample(trial.page, browser::Purpose::check);
    has_work = true;
  }
  return has_work;
}

bool BrowserCheck::is_drawn(const Outcome& page) const {
  if (crawl_.settings.render) return crawl_.scope.may_render(page.job->url);
  const auto name = kind_name(page);
  if (!renderer_.obstacle().empty()) return false;
  if (name == kUnreadableKind) return true;
  const auto kind = kinds_.find(name);
  return kind != kinds_.end() && kind->second.state == State::drawn &&
         (kind->second.fetches_data || heeded_groups_.contains(trial_group(page)));
}

void BrowserCheck::keep(const Kind& kind, const storage::FrontierItem& page) {
  kind_of_open_[page.url] = kind.pages.name();
  renderer_.keep(page);
}

void BrowserCheck::note_query(Kind& kind, const Additions& additions) {
  kind.fetches_data |= additions.has_fetched_data;
  if (additions.url.find('?') == std::string::npos && plain_items_.size() < kMostRemembered)
    plain_items_.insert(additions.items.begin(), additions.items.end());
  const auto group = group_of_open_.extract(additions.url);
  if (!group || !additions.doubt.empty() || !std::ranges::includes(plain_items_, additions.items))
    return;
  heeded_groups_.erase(group.mapped());
  kind.covered_slots.insert(group.mapped());
}

bool BrowserCheck::take(const Renderer::Visit& visit) {
  const auto& url = visit.rendering.url;
  const auto name = kind_of_open_.extract(url);
  const auto& page = visit.page;
  if (!name || !page.line) return false;
  auto& kind = kinds_.at(name.mapped());
  auto additions = find_additions(crawl_, page.entry(), visit, kept_items_);
  note_query(kind, additions);
  const bool is_news = !std::ranges::includes(old_items_, additions.items) &&
                       past_.plain.contains(kind.pages.version()) && !was_rendered_by_check(url);
  if (visit.is_kept && was_rendered_by_check(url) && old_items_.size() < kMostRemembered)
    old_items_.insert(additions.items.begin(), additions.items.end());
  const bool is_sample = !visit.is_kept || (kind.samples.size() < kMostSamplesOfKind &&
                                            kind.opened.insert(page.id).second);
  if (is_sample && (kind.state != State::drawn || kind.opened.size() <= kMostSamplesOfKind))
    judge_.note(additions);
  if (is_sample && kind.state != State::drawn)
    note_sample(kind, std::move(additions), visit.rendering.screenshot);
  return is_news;
}

void BrowserCheck::note_sample(Kind& kind, Additions additions, const std::string& screenshot) {
  if (additions.is_kept) {
    kept_items_.insert(additions.items.begin(), additions.items.end());
  } else if (!screenshot.empty()) {
    // With a banner it must look otherwise than its copy, unless it comes to be rendered.
    screenshots_[additions.url] = additions.shows_more() ? "" : screenshot;
  }
  kind.samples.push_back(std::move(additions));
}

bool BrowserCheck::next() {
  if (crawl_.settings.render || !renderer_.obstacle().empty()) return false;
  bool has_work = open_trial_pages();
  std::vector<Kind*> waiting;
  for (auto& [name, kind] : kinds_) {
    if (kind.state == State::drawn || kind.judged == kind.pages.size() + kind.samples.size())
      continue;
    if (!renderer_.has_browser()) return false;
    kind.pages.study(crawl_);
    waiting.push_back(&kind);
  }
  if (!waiting.empty() && !std::exchange(has_shared_out_, true)) share_out_spot_checks();
  // If there are too many kinds for one night, the largest go first.
  std::ranges::stable_sort(waiting, std::greater{}, [](Kind* kind) { return kind->pages.size(); });
  for (auto* kind : waiting) has_work |= choose_samples(*kind);
  // What is common to all pages shows only when each kind has had its samples.
  if (has_work) return true;
  for (auto* kind : waiting) has_work |= judge(*kind);
  return has_work;
}

void BrowserCheck::share_out_spot_checks() {
  std::vector<Kind*> known;
  for (auto& [name, kind] : kinds_) {
    if (kind.state != State::drawn && past_.plain.contains(kind.pages.version()))
      known.push_back(&kind);
  }
  const auto first = kSpotChecks * crawl_.capture.snapshot().chain().size();
  for (std::size_t turn = 0; turn < kSpotChecks && !known.empty(); ++turn) {
    // Each kind gets one before any gets two.
    ++known[(known.size() > kSpotChecks ? first + turn : turn) % known.size()]->spot_checks;
  }
}

bool BrowserCheck::choose_samples(Kind& kind) {
  const auto finding = judge_.judge(kind.samples);
  const bool is_known = past_.plain.contains(kind.pages.version());
  const auto kept =
      static_cast<std::size_t>(std::ranges::count(kind.samples, true, &Additions::is_kept));
  auto wanted = is_known ? kept + kind.spot_checks : kFirstSamples;
  // A banner that is new tonight, or a button beside each listing, shows again on other pages.
  if (finding == Finding::own) wanted = kFirstSamples;
  if (finding == Finding::labels) wanted = kMostSamplesOfKind;

  std::vector<std::int64_t> chosen;
  auto taken = kind.opened;
  const auto has_room = [&] {
    return taken.size() < kMostSamplesOfKind && sampled_ + chosen.size() < kMostSamples;
  };
  for (const auto& [slot, id] : kind.pages.slots()) {
    if (past_.plain.contains(slot) || taken.contains(id)) {
      kind.covered_slots.insert(slot);
    } else if (finding != Finding::own && has_room()) {
      kind.covered_slots.insert(slot);
      chosen.push_back(*taken.insert(id).first);
    }
  }
  const auto night = crawl_.capture.snapshot().chain().size();
  const auto start = is_known
                         ? kFirstSamples + (night - 1) * std::max<std::size_t>(kind.spot_checks, 1)
                         : night * kFirstSamples;
  for (const auto id : kind.pages.in_turn(start, wanted - std::min(wanted, taken.size()), taken)) {
    if (has_room()) chosen.push_back(*taken.insert(id).first);
  }
  kind.opened = std::move(taken);
  sampled_ += chosen.size();
  for (const auto id : chosen) {
    const auto page = crawl_.capture.frontier().at(id);
    kind_of_open_[page.url] = kind.pages.name();
    const bool is_scored = kind.looks < (is_known ? 1 : kLooksOfNewKind) && looks_ < kMostLooks;
    if (is_scored) {
      ++kind.looks;
      ++looks_;
    }
    renderer_.sample(page, is_scored ? browser::Purpose::compare : browser::Purpose::check);
  }
  return !chosen.empty();
}

bool BrowserCheck::judge(Kind& kind) {
  kind.judged = kind.pages.size() + kind.samples.size();
  if (judge_.judge(kind.samples) > Finding::common) {
    kind.state = State::drawn;
    for (const auto id : kind.pages.ids()) keep(kind, crawl_.capture.frontier().at(id));
    return true;
  }
  const auto doubted =
      std::ranges::find_if(kind.samples, [](const Additions& each) { return !each.doubt.empty(); });
  if (doubted != kind.samples.end()) {
    kind.state = State::doubtful;
    crawl_.capture.warn(crawl_.redactor.redact_text(
        fmt::format("The browser could not check {}. {}", doubted->url, doubted->doubt)));
  } else if (!kind.samples.empty() || past_.plain.contains(kind.pages.version())) {
    kind.state = State::plain;
  }
  return keep_what_is_common(kind);
}

bool BrowserCheck::keep_what_is_common(Kind& kind) {
  bool has_work = false;
  std::ranges::sort(kind.samples, {}, &Additions::url);
  for (const auto& sample : kind.samples) {
    const auto page = crawl_.capture.frontier().find(sample.url).value();
    if (!kind.pages.has(page) || std::ranges::includes(kept_items_, sample.items)) continue;
    kept_items_.insert(sample.items.begin(), sample.items.end());
    keep(kind, page);
    has_work = true;
  }
  return has_work;
}

storage::BrowserCheck BrowserCheck::result() {
  storage::BrowserCheck check{.cause = renderer_.obstacle()};
  auto& frontier = crawl_.capture.frontier();
  std::set<std::int64_t> with_dom;
  frontier.each_settled(storage::State::stored, [&](const storage::FrontierItem& item) {
    if (const auto [url, variant] = storage::split_key(item.url);
        variant == storage::kDomVariant && !storage::is_journey_page(url))
      with_dom.insert(frontier.find(url).value_or(item).id);
  });
  auto opened = with_dom;
  for (const auto& [name, kind] : kinds_) {
    const auto ids = kind.pages.ids();
    const auto rendered = static_cast<std::uint64_t>(
        std::ranges::count_if(ids, [&](std::int64_t id) { return with_dom.contains(id); }));
    opened.insert(kind.opened.begin(), kind.opened.end());
    if (rendered > 0 || !kind.opened.empty()) ++check.kinds;
    if (kind.state != State::doubtful && check.plain.size() < kMostRemembered) {
      check.plain.insert(kind.covered_slots.begin(), kind.covered_slots.end());
      if (kind.state == State::plain && !ids.empty()) check.plain.insert(kind.pages.version());
    }
    if (kind.state == State::plain) continue;
    if (kind.state == State::drawn && rendered > 0) {
      check.drawn.insert(name);
      check.rendered += rendered;
      ++check.rendered_kinds;
    }
    check.unchecked += ids.size() - rendered;
    if (ids.size() > rendered && check.was_possible() && check.cause != "failed") {
      const bool is_put_off = kind.state == State::unjudged && !crawl_.settings.render;
      check.cause = is_put_off ? "later" : "failed";
      if (!crawl_.settings.scope.render_patterns.empty()) check.cause = "not_matching";
    }
  }
  check.checked = opened.size();
  if (crawl_.settings.render) check.rendered = with_dom.size();
  return check;
}

std::map<std::string, std::string> BrowserCheck::screenshots() const {
  std::map<std::string, std::string> all;
  for (const auto& [url, screenshot] : screenshots_) {
    const bool is_rendered =
        crawl_.capture.frontier().find(storage::entry_key(url, storage::kDomVariant)).has_value();
    if (is_rendered || !screenshot.empty()) all[url] = is_rendered ? "" : screenshot;
  }
  return all;
}

}  // namespace sitekeep::crawl
