#include "crawler/crawl/crawl.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/retry.hpp"
#include "common/base/text.hpp"
#include "crawler/check/browser_check.hpp"
#include "crawler/crawl/listing.hpp"
#include "crawler/crawl/login.hpp"
#include "crawler/crawl/outage_watch.hpp"
#include "crawler/crawl/phone_check.hpp"
#include "crawler/crawl/stop.hpp"
#include "crawler/crawl/sweeps.hpp"
#include "crawler/films/films.hpp"
#include "crawler/journeys/journeys.hpp"
#include "crawler/rules/wants.hpp"
#include "crawler/stages/client_options.hpp"
#include "crawler/stages/dispatcher.hpp"
#include "crawler/stages/known_redirects.hpp"
#include "crawler/stages/link_follower.hpp"
#include "crawler/stages/recorder.hpp"
#include "crawler/stages/stand_ins.hpp"
#include "crawler/stages/variant_rows.hpp"
#include "crawler/stages/view_trials.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::crawl {
namespace {

/// Commits come as often as they can while taking a twentieth of the time, within these bounds.
constexpr Clock::duration kSoonestCommit = std::chrono::milliseconds{250};
constexpr Clock::duration kLatestCommit = std::chrono::seconds{2};

/// Of this run alone, not of earlier runs of the same capture.
struct Tally {
  std::uint64_t settled = 0;
  std::uint64_t gaps = 0;
  std::uint64_t retries = 0;
  std::uint64_t bytes = 0;
};

/// The writer's loop, which wires the stages together.
class Crawl {
 public:
  Crawl(const Settings& settings, storage::OpenCapture& capture, const net::Redactor& redactor,
        const ingest::ReusableCache* cache, storage::KnownVersions& known, const Progress& progress)
      : settings_{settings},
        capture_{capture},
        cache_{cache},
        known_{known},
        progress_{progress},
        redactor_{redactor} {}

  /// Returns why it ended early, if it did.
  std::optional<EarlyEnd> run(const std::function<void(const FinishedCrawl&)>& before_manifest) {
    try {
      auto early_end = loop();
      capture_.run().info.browser_check = check_->result();
      if (!early_end && before_manifest) {
        if (worth_keeping_) capture_.commit_and_flush();
        before_manifest({[this](const auto& visit) { each_final_entry(capture_, visit); },
                         [this](const std::string& url) { return ask_again(url); },
                         [this](const std::string& url) { return final_lines_of(capture_, url); },
                         check_->screenshots()});
        const bool may_ask = !limit_reached() && settings_.scope.only.empty();
        if (const auto warning = may_ask ? check_seed_as_phone(parts()) : std::nullopt)
          capture_.warn(*warning);
      }
      return early_end;
    } catch (const SiteUnavailable&) {
      commit();
      throw;
    } catch (const SiteRefused&) {
      commit();
      throw;
    }
  }

 private:
  CrawlParts parts() {
    return {settings_, scope_,  views_,      redactor_,  examiner_, capture_,
            pipeline_, robots_, dispatcher_, admission_, cookies_,  login_.session()};
  }

  std::optional<EarlyEnd> loop() {
    for (const auto& sentence : pipeline_.warnings()) capture_.warn(sentence);
    check_.emplace(parts(), follower_, [this](Outcome& outcome) { settle(outcome); });
    journeys_.emplace(parts(), follower_, [this](Outcome& outcome) { settle(outcome); });
    dispatcher_.prepare_jobs_with([this](Job& job) {
      if (!settings_.shares_cookies()) cookies_.prepare(job);
      check_->renderer().prepare(job);
      journeys_->prepare(job);
      films_.prepare(job);
      redirects_.prepare(job);
    });
    follower_.add_seeds();
    journeys_->announce();
    outage_.keep_waits();
    login_.begin();
    if (settings_.shares_cookies()) {
      collect_cookies();
    } else {
      cookies_.resume(scope_.start_urls());
    }
    check_->resume();
    films_.resume();
    while (true) {
      films_.advance();
      const bool rendering = check_->renderer().advance();
      const bool replaying = journeys_->advance();
      const bool waiting = dispatcher_.fill(admission_, [&](Outcome outcome) { settle(outcome); });
      if (pipeline_.size() == 0 && !rendering && !replaying) {
        if (films_.advance()) continue;
        if (!waiting && !check_->next() && !trials_.next() && !journeys_->next()) {
          if (redirects_.ask_doubtful(admission_)) {
            sweeps_.begin_again();  // Their answers have yet to be judged.
          } else if (!sweeps_.next()) {
            return std::nullopt;
          }
        }
        tick();
        continue;
      }
      if (auto end = limit_reached()) return end;
      if (auto outcome = pipeline_.next(std::chrono::milliseconds{50})) take(*outcome);
      if (Clock::now() >= commit_due_) commit();
    }
  }

  std::optional<storage::Version> ask_again(const std::string& url) {
    if (limit_reached()) return std::nullopt;
    const auto job = job_for(capture_.frontier().find(url).value());
    const auto first = job->item.entry();
    job->accept = first.accept;
    if (!settings_.shares_cookies()) cookies_.prepare(*job);
    pipeline_.fetch(job);
    std::optional<Outcome> outcome;
    while (!outcome) outcome = pipeline_.next(std::chrono::milliseconds{50});
    storage::discard_file(outcome->writes.file);
    record_outcome(capture_, redactor_, *outcome);
    commit();
    const bool is_sound = outcome->entry.state == storage::State::stored && !outcome->entry.gap &&
                          !outcome->body.lacks_logged_in_text &&
                          outcome->entry.media_type == first.media_type;
    return is_sound ? std::optional{version_of(outcome->entry)} : std::nullopt;
  }

  /// Cookies are never saved, so a resumed run asks again for the first URLs that set any.
  void collect_cookies() {
    constexpr int kMostAsked = 50;
    for (const auto state : {storage::State::redirect, storage::State::stored}) {
      int asked = 0;
      capture_.frontier().each_settled(state, [&](const storage::FrontierItem& item) {
        if (!item.sets_cookie || (item.wants & want::kVariant) != 0 ||
            storage::is_posted(item.url) || ++asked > kMostAsked)
          return;
        std::ignore = pipeline_.fetch_now({.url = frontier_url(item.url)});
      });
    }
  }

  void take(Outcome& outcome) {
    auto& job = *outcome.job;
    tally_.bytes += outcome.exchange.transferred;
    check_->examine(outcome);
    record_outcome(capture_, redactor_, outcome);
    if (!job.variant.empty()) {  // A page's POST is sent once, and leads nowhere.
      settle(outcome);
      return;
    }
    if (outcome.kind == Outcome::Kind::refetch) {
      job.conditional = false;
      job.item.line.reset();
      pipeline_.fetch(outcome.job);
      return;
    }
    if (outcome.kind == Outcome::Kind::transient && retry(outcome)) return;
    const bool given_up = outcome.kind == Outcome::Kind::transient ||
                          outcome.exchange.error == Reason::tls_certificate ||
                          outcome.exchange.error == Reason::tls_outdated;
    if (job.robots_hops) {
      if (closes_origin(outcome) && !settings_.ignore_robots) outage_.check(outcome);
      robots_.take(outcome);
      if (job.robots_hops == 0) settle(outcome);
      return;
    }
    if (given_up) outage_.check(outcome);
    if (!login_.accept(outcome) || cookies_.needs_session(outcome)) {
      storage::discard_file(outcome.writes.file);
      pipeline_.fetch(outcome.job);
      return;
    }
    if (auto again = stand_ins_.judge(outcome)) {
      take(*again);
      return;
    }
    cookies_.take(outcome);
    check_->note_trial(outcome);
    if (trials_.keep(outcome)) {
      dispatcher_.release(job);
    } else if (follower_.follow(outcome)) {
      ++job.item.hops;
      cookies_.prepare(job);
      pipeline_.fetch(outcome.job);
    } else {
      settle(outcome);
    }
  }

  bool retry(const Outcome& outcome) {
    auto& job = *outcome.job;
    const auto& entry = outcome.entry;
    job.failures.push_back({entry.fetched_at, entry.status, entry.reason, entry.message});
    // The fetcher keeps a pause that was asked for, since that concerns the whole host.
    const auto wait = policy_.wait_after(static_cast<int>(job.failures.size()));
    if (!wait || outcome.exchange.pause > kLongestPause ||
        (job.robots_hops && settings_.ignore_robots))
      return false;
    ++tally_.retries;
    dispatcher_.release(job);
    pipeline_.fetch(outcome.job, outcome.exchange.answered_at + *wait);
    return true;
  }

  void settle(Outcome& outcome) {
    auto& job = *outcome.job;
    auto& entry = outcome.entry;
    Films::note_playlist(outcome);
    entry.offsite = !scope_.is_site_host(job.url);
    if (entry.offsite && entry.reason == Reason::outside_folder)  // A probe met a page.
      entry = {.url = entry.url,
               .reason = Reason::other_host,
               .message = as_sentence(meaning_of(Reason::other_host)),
               .offsite = true};
    const bool content = (job.item.wants & want::kContent) != 0;
    const bool dead = outcome.kind == Outcome::Kind::transient && content;
    dispatcher_.release(job);
    dispatcher_.note_settled();
    admission_.settle(job.item, {entry, entry.record ? capture_.warc_size() : 0,
                                 outcome.exchange.sets_cookie, dead ? dead_letter_line(job) : ""});
    capture_.stage(std::move(outcome.writes.file));
    if (entry.state == storage::State::stored && !outcome.writes.notes.empty() &&
        !outcome.writes.is_untouched)
      known_.add(entry, outcome.writes.notes);
    if (content && entry.state == storage::State::stored) worth_keeping_ = true;
    ++tally_.settled;
    if (content && entry.gap) ++tally_.gaps;
    check_->on_settled(outcome);
    journeys_->on_settled(outcome);
    films_.on_settled(outcome);
  }

  [[nodiscard]] std::optional<EarlyEnd> limit_reached() const {
    const auto& limits = settings_.limits;
    if (Clock::now() - started_at_ > limits.max_time) {
      return EarlyEnd{Reason::max_time, "the crawl reached its time limit (--max-time)"};
    }
    if (capture_.warc_size() > limits.max_bytes || tally_.bytes > limits.max_bytes) {
      return EarlyEnd{Reason::max_bytes,
                      fmt::format("the crawl reached its limit of {} (--max-bytes)",
                                  format_size(limits.max_bytes))};
    }
    return std::nullopt;
  }

  void commit() {
    const auto began = Clock::now();
    if (worth_keeping_ && capture_.warc_size() != capture_.run().warc_size) capture_.commit();
    const auto ended = Clock::now();
    commit_due_ = ended + std::clamp(20 * (ended - began), kSoonestCommit, kLatestCommit);
  }

  void tick() {
    try {
      progress_.begin(fmt::format("Capturing: {} done, {} to go, {}, {} retries, {}",
                                  format_count(tally_.settled), format_count(dispatcher_.pending()),
                                  format_size(tally_.bytes), format_count(tally_.retries),
                                  format_count(tally_.gaps, "gap")));
    } catch (...) {
      commit();
      throw;
    }
  }

  const Settings& settings_;
  storage::OpenCapture& capture_;
  const ingest::ReusableCache* cache_;
  storage::KnownVersions& known_;
  const Progress& progress_;
  const RetryPolicy policy_{static_cast<int>(settings_.attempts), settings_.retry_delay};
  const net::Redactor& redactor_;
  const Examiner examiner_{settings_, capture_.snapshot(), redactor_, cache_, known_};
  KnownRedirects redirects_{settings_, capture_};  // Jobs point into it, so it outlives them.
  Scope scope_{settings_.scope, settings_.signed_in()};
  Pipeline pipeline_{client_options(settings_, scope_, capture_.archive().tmp()), settings_,
                     examiner_, [this] { tick(); }};
  RobotsGate robots_{settings_, capture_, pipeline_};
  Dispatcher dispatcher_{settings_, capture_, pipeline_, robots_, cache_};
  const Views views_{settings_, scope_};
  Admission admission_{settings_,
                       scope_,
                       views_,
                       capture_.snapshot(),
                       capture_.frontier(),
                       [this](const std::string& origin) { dispatcher_.note_pending(origin); },
                       [this](const storage::FrontierItem& item) { capture_.withdraw_file(item); }};
  VisitorCookies cookies_{capture_.frontier(), pipeline_, examiner_};
  StandIns stand_ins_{settings_, scope_, capture_, examiner_, pipeline_, robots_, cookies_};
  LinkFollower follower_{settings_, scope_, capture_, admission_, cookies_};
  ViewTrials trials_{
      views_,
      scope_,
      capture_,
      admission_,
      examiner_,
      {.follow = [this](Outcome& sample) { follower_.follow(sample); },
       .settle = [this](Outcome& sample) { settle(sample); },
       .fetch = [this](std::shared_ptr<Job> job) { pipeline_.fetch(std::move(job)); },
       .is_drawn = [this](const Outcome& page) { return check_->is_drawn(page); }}};
  VariantRows variant_rows_{settings_.limits, capture_.frontier(), dispatcher_,
                            [this](Outcome& outcome) { settle(outcome); }};
  Films films_{settings_, capture_, admission_, variant_rows_, examiner_, redactor_};
  Sweeps sweeps_{settings_, scope_, views_, capture_, admission_, examiner_};
  OutageWatch outage_{scope_, pipeline_, capture_.frontier()};
  Login login_{settings_, scope_, pipeline_, {settings_, capture_, pipeline_, redactor_}};
  std::optional<BrowserCheck> check_;
  std::optional<Journeys> journeys_;

  Tally tally_;
  bool worth_keeping_ = capture_.run().warc_size > 0;
  Clock::time_point started_at_ = Clock::now();
  Clock::time_point commit_due_ = started_at_ + kSoonestCommit;
};

void add_seed_origins(Settings& settings) {
  auto& origins = settings.credentials.origins;
  for (const auto& seed : settings.scope.seeds) {
    if (std::ranges::find(origins, seed.origin()) == origins.end())
      origins.push_back(seed.origin());
  }
}

}  // namespace

void check_settings(const Settings& settings) {
  const Scope scope{settings.scope, false};
  const net::Client client{client_options(settings, scope, {})};
  if (!settings.reuse_cache.empty() && !std::filesystem::is_directory(settings.reuse_cache)) {
    throw std::invalid_argument{"--reuse-cache: there is no folder " +
                                settings.reuse_cache.string()};
  }
}

void run_crawl(Settings settings, storage::OpenCapture& capture, const Progress& progress,
               const std::function<void(const FinishedCrawl&)>& before_manifest) {
  add_seed_origins(settings);
  std::optional<ingest::ReusableCache> cache;
  if (!settings.reuse_cache.empty()) {
    cache.emplace(settings.reuse_cache, settings.scope.keep_session_ids);
    for (const auto& sentence : cache->warnings()) capture.warn(sentence);
  }
  storage::KnownVersions known{storage::Writer::derived(capture.snapshot()),
                               settings.scope.keep_session_ids};
  const auto redactor = make_redactor(settings);
  const auto early_end =
      Crawl{settings, capture, redactor, cache ? &*cache : nullptr, known, progress}.run(
          before_manifest);
  if (cache) {
    list_cache(capture, *cache,
               std::filesystem::equivalent(settings.reuse_cache, capture.archive().root()),
               redactor, progress);
  }
  write_manifest(capture, redactor, early_end);
  known.save();
}

}  // namespace sitekeep::crawl
