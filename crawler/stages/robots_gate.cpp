#include "crawler/stages/robots_gate.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include "common/base/text.hpp"
#include "storage/record/manifest.hpp"

namespace sitekeep::crawl {
namespace {

constexpr int kRobotsRedirects = 5;
constexpr std::chrono::hours kRobotsLifetime{24};
constexpr std::chrono::seconds kNotableCrawlDelay{10};

/// A crawler that begins its user agent as a browser does names itself later.
std::string product_token(const std::string& agent) {
  static const RE2 kRobot{
      R"((?i)compatible; *([a-z_-]+)|^mozilla/.*?[ (;]([a-z_-]*(?:bot|crawler|spider)[a-z_-]*))"};
  if (to_lower(agent).find("sitekeep") != std::string::npos) return "sitekeep";
  std::string compatible;
  std::string robot;
  if (RE2::PartialMatch(agent, kRobot, &compatible, &robot)) return compatible + robot;
  return agent.substr(0, agent.find_first_of("/ "));
}

}  // namespace

bool closes_origin(const Outcome& outcome) {
  const auto& entry = outcome.entry;
  if (entry.status == 204 || entry.status == 205) return false;
  if (entry.state == storage::State::http_error) return outcome.kind == Outcome::Kind::transient;
  return entry.state != storage::State::stored && entry.state != storage::State::redirect &&
         entry.reason != Reason::bad_redirect;
}

web::Robots parse_robots(std::string_view text, const Settings& settings) {
  return web::Robots::parse(text, product_token(settings.user_agent));
}

RobotsGate::RobotsGate(const Settings& settings, storage::OpenCapture& capture, Pipeline& pipeline)
    : settings_{settings}, capture_{capture}, pipeline_{pipeline} {
  const auto start = parse_time(capture.run().info.started_at).value_or(Timestamp{});
  capture.frontier().each_robots(
      [&](std::string_view origin, std::string_view, std::string_view text) {
        learn(std::string{origin}, text, start);
      });
}

bool RobotsGate::knows(const std::string& origin) const {
  const auto found = origins_.find(origin);
  return found != origins_.end() && current_time() - found->second.asked_at < kRobotsLifetime;
}

void RobotsGate::take(const Outcome& outcome) {
  const auto& job = *outcome.job;
  const auto& origin = job.item.origin;
  if (outcome.entry.state == storage::State::redirect && *job.robots_hops < kRobotsRedirects) {
    pipeline_.fetch(std::make_shared<Job>(Job{.item = {.origin = origin},
                                              .url = frontier_url(outcome.entry.location),
                                              .robots_hops = *job.robots_hops + 1}));
  } else if (closes_origin(outcome) && !settings_.ignore_robots) {
    const auto [known, is_new] = origins_.try_emplace(origin);
    if (is_new) known->second.failure = outcome.entry;  // Otherwise yesterday's rules stand.
    known->second.asked_at = current_time();
  } else {
    capture_.frontier().save_robots(origin, job.url.href(), outcome.body.robots_text);
    learn(origin, outcome.body.robots_text, current_time());
  }
}

void RobotsGate::learn(const std::string& origin, std::string_view text, Timestamp time) {
  auto& rules = (origins_[origin] = {.asked_at = time}).rules;
  if (settings_.ignore_robots) return;
  rules = parse_robots(text, settings_);
  pipeline_.slow_down(frontier_url(origin), rules.crawl_delay());
  if (rules.crawl_delay() >= kNotableCrawlDelay) {
    capture_.warn(fmt::format("The robots.txt of {} asks for {} seconds between requests.", origin,
                              rules.crawl_delay().count() / 1000));
  }
}

std::optional<storage::ManifestEntry> RobotsGate::refusal(const web::Url& url) const {
  const auto& [rules, failure, asked_at] = origins_.at(url.origin());
  if (failure && failure->reason == Reason::private_address) {
    return storage::skipped_entry(url.href(), failure->reason, failure->message);
  }
  if (failure) {
    return storage::skipped_entry(
        url.href(), Reason::robots_unreachable,
        fmt::format("nothing on this host may be fetched, since its robots.txt "
                    "could not be read: {}",
                    as_phrase(failure->message)));
  }
  const auto rule = rules.forbidding_rule(url);
  if (!rule) return std::nullopt;
  return storage::skipped_entry(url.href(), Reason::robots,
                                fmt::format("robots.txt forbids it ({})", cut_text(*rule, 200)));
}

}  // namespace sitekeep::crawl
