#include "crawler/crawl/outage_watch.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/text.hpp"
#include "common/net/retry_hints.hpp"
#include "crawler/crawl/stop.hpp"

namespace sitekeep::crawl {
namespace {

constexpr int kSeedsToAsk = 8;
/// One mistaken header must not stop the captures for a year.
constexpr std::chrono::hours kLongestWait{23};

}  // namespace

void OutageWatch::check(const Outcome& outcome) {
  const auto& job = *outcome.job;
  const auto& entry = outcome.entry;
  if (!scope_.is_site_host(frontier_url(job.item.origin))) return;
  if (outcome.exchange.pause > kLongestPause) {
    take_long_pause(outcome);
    return;
  }
  if (job.robots_hops) {
    closed_origins_.insert(job.item.origin);
    const auto closed = [&](const web::Url& url) { return closed_origins_.contains(url.origin()); };
    if (!std::ranges::all_of(scope_.start_urls(), closed)) return;
  } else if ((entry.status > 0 && entry.status < 400) ||
             outcome.exchange.answered_at < answered_at_ || a_seed_answers(outcome)) {
    return;
  }

  const auto cause = as_phrase(entry.message);
  if (outcome.exchange.error == Reason::tls_certificate ||
      outcome.exchange.error == Reason::tls_outdated) {
    throw SiteRefused{fmt::format("cannot capture {}: {}", job.item.origin, cause)};
  }
  const auto attempts = format_count(static_cast<std::uint64_t>(entry.attempts), "attempt");
  if (job.robots_hops && entry.status != 0) {
    throw SiteUnavailable{fmt::format(
        "nothing may be crawled while robots.txt cannot be read. After {} at {}, {}. The site's "
        "owner may use --ignore-robots",
        attempts, job.url.href(), cause)};
  }
  throw SiteUnavailable{
      fmt::format("the site is down. After {} at {}, {}", attempts, job.url.href(), cause)};
}

void OutageWatch::take_long_pause(const Outcome& outcome) {
  const auto& job = *outcome.job;
  const auto pause = std::min<std::chrono::seconds>(*outcome.exchange.pause, kLongestWait);
  const bool alone = !job.robots_hops && a_seed_answers(outcome);
  const bool known_to_ask = frontier_.has_waited();
  frontier_.save_wait(alone ? job.url.href() : job.item.origin,
                      format_time(current_time() + pause));
  if (alone && known_to_ask) return;
  throw SiteUnavailable{fmt::format(
      "{} answered {}, and asks us to come back in {}", job.url.href(), outcome.entry.status,
      format_count(static_cast<std::uint64_t>(outcome.exchange.pause->count() / 60), "minute"))};
}

void OutageWatch::keep_waits() const {
  for (const auto& [address, until] : frontier_.waits()) {
    const auto url = frontier_url(address);
    if (address != url.origin() || !scope_.is_site_host(url)) continue;
    throw SiteUnavailable{
        fmt::format("{} has asked us not to come back before {}", address, until)};
  }
}

bool OutageWatch::a_seed_answers(const Outcome& outcome) {
  int asked = 0;
  for (const auto& seed : scope_.start_urls()) {
    if (seed == outcome.job->url || closed_origins_.contains(seed.origin())) continue;
    if (++asked > kSeedsToAsk) break;
    const auto started = Clock::now();
    const auto exchange = pipeline_.fetch_now({.url = seed, .method = net::Method::head});
    // 501 is how a server says that it has no HEAD.
    if (exchange.status == 501 || (exchange.status != 0 && !net::is_transient(exchange))) {
      answered_at_ = started;
      return true;
    }
  }
  return false;
}

}  // namespace sitekeep::crawl
