#include "crawler/stages/pipeline.hpp"

#include <algorithm>

#include "common/web/mime/media_type.hpp"
#include "crawler/rules/accept.hpp"
#include "crawler/rules/scope.hpp"
#include "crawler/rules/wants.hpp"

namespace sitekeep::crawl {
namespace {

/// A browser would name the page that it came from, which depends on the order of fetching. So each
/// request names the seed, or to another site its origin.
std::string referer_for(const Job& job, const std::vector<web::Url>& seeds) {
  if (!job.referer.empty()) return job.referer;
  if (job.robots_hops || (job.item.wants & (want::kSeed | want::kSitemap | want::kGuess)) != 0)
    return {};
  for (const auto& seed : seeds) {
    if (job.url.hostname() == seed.hostname() || job.url.hostname() == www_twin(seed.hostname()))
      return job.url.origin().append(seed.path());
  }
  return seeds.front().is_https() && !job.url.is_https() ? "" : seeds.front().origin() + "/";
}

std::string_view accept_of(const Job& job) {
  if (!job.accept.empty()) return job.accept;
  const auto wants = job.item.wants;
  if (job.robots_hops || (wants & (want::kSitemap | want::kGuess | want::kScripted)) != 0)
    return kAcceptAnything;
  const bool is_linked_as_page =
      (wants & (want::kSeed | want::kPage)) != 0 && (wants & want::kFile) == 0;
  return accept_for(job.url,
                    is_linked_as_page || (job.previous && web::is_html(job.previous->media_type)));
}

net::Request request_for(const Job& job, const std::vector<web::Url>& seeds) {
  net::Request request{.url = job.signed_anew.value_or(job.url),
                       .method = job.body ? net::Method::post : net::Method::get,
                       .headers = job.headers,
                       .body = job.body.value_or(""),
                       .decline_html = (job.item.wants & ~want::kGuess) == want::kProbe,
                       .referer = referer_for(job, seeds),
                       .cookies = job.cookies,
                       .accept = std::string{accept_of(job)}};
  if (!job.conditional) return request;
  if (!job.previous->etag.empty())
    request.headers.push_back("If-None-Match: " + job.previous->etag);
  if (!job.previous->last_modified.empty()) {
    request.headers.push_back("If-Modified-Since: " + job.previous->last_modified);
  }
  return request;
}

}  // namespace

Pipeline::Pipeline(net::ClientOptions options, const Settings& settings, const Examiner& examiner,
                   std::function<void()> on_tick)
    : seeds_{settings.scope.seeds},
      examiner_{examiner},
      on_tick_{std::move(on_tick)},
      fetcher_{std::move(options),
               Politeness{static_cast<int>(settings.concurrency), settings.delay},
               settings.shares_cookies(),
               [this](const std::exception_ptr& error) { outcomes_.close(error); }} {
  const auto count = std::clamp(std::thread::hardware_concurrency(), 2U, 8U);
  for (unsigned i = 0; i < count; ++i) workers_.emplace_back([this] { work(); });
}

Pipeline::~Pipeline() { tasks_.close(); }

void Pipeline::work() {
  try {
    while (tasks_.is_open()) {
      if (const auto task = tasks_.pop(std::chrono::hours{1})) outcomes_.push((*task)());
    }
  } catch (...) {
    outcomes_.close(std::current_exception());
  }
}

void Pipeline::fetch(std::shared_ptr<Job> job, Clock::time_point not_before) {
  ++under_way_;
  job->login = logins_;
  auto request = request_for(*job, seeds_);
  const bool urgent = job->urgent;
  const auto deliver = [this, job = std::move(job)](net::Exchange exchange, std::size_t weight) {
    tasks_.push([this, job, weight, held = std::make_shared<net::Exchange>(std::move(exchange))] {
      auto outcome = examiner_.examine(job, *held);
      outcome.exchange.weight = weight;
      return outcome;
    });
  };
  fetcher_.submit(std::move(request), deliver, not_before, urgent);
}

void Pipeline::reuse(std::shared_ptr<Job> job) {
  ++under_way_;
  tasks_.push([this, job = std::move(job)] { return examiner_.reuse(job); });
}

void Pipeline::reread(std::shared_ptr<Job> job) {
  ++under_way_;
  tasks_.push([this, job = std::move(job)] { return examiner_.reread(job, job->item.entry()); });
}

std::optional<Outcome> Pipeline::next(std::chrono::milliseconds patience) {
  tick();
  auto outcome = outcomes_.pop(patience);
  if (outcome) {
    --under_way_;
    fetcher_.release(outcome->exchange.weight);
  }
  return outcome;
}

std::future<net::Exchange> Pipeline::fetch_soon(net::Request request) {
  if (request.accept.empty()) request.accept = accept_for(request.url, false);
  return fetcher_.fetch_soon(std::move(request), [this] { wake(); });
}

net::Exchange Pipeline::fetch_now(net::Request request) {
  if (request.accept.empty()) request.accept = accept_for(request.url, true);
  return fetcher_.fetch_now(std::move(request), [this] { tick(); });
}

Outcome Pipeline::fetch_now(const std::shared_ptr<Job>& job) {
  job->login = logins_;
  return examiner_.examine(job, fetch_now(request_for(*job, seeds_)));
}

void Pipeline::wait(Clock::duration duration) {
  for (const auto end = Clock::now() + duration; Clock::now() < end; tick()) {
    std::this_thread::sleep_until(std::min(end, Clock::now() + std::chrono::milliseconds{100}));
  }
}

void Pipeline::tick() {
  if (outcomes_.is_open()) on_tick_();
}

}  // namespace sitekeep::crawl
