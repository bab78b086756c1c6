#include "crawler/stages/fetcher.hpp"

#include <algorithm>
#include <future>
#include <memory>
#include <utility>

#include "common/net/retry_hints.hpp"

namespace sitekeep::crawl {
namespace {

constexpr std::size_t kUndigestedLimit = std::size_t{16} << 20U;

}  // namespace

std::optional<std::chrono::seconds> requested_pause(const net::Exchange& exchange) {
  if (exchange.status != 429 && exchange.status != 503) return std::nullopt;
  return net::retry_after(exchange.headers, current_time());
}

Fetcher::Fetcher(net::ClientOptions options, Politeness politeness, bool watch_cookies,
                 std::function<void(std::exception_ptr)> on_error)
    : client_{std::move(options)},
      politeness_{std::move(politeness)},
      watch_cookies_{watch_cookies},
      cookies_{watch_cookies ? std::optional{client_.cookies()} : std::nullopt},
      thread_{[this, on_error = std::move(on_error)] {
        try {
          run();
        } catch (...) {
          on_error(std::current_exception());
        }
      }} {}

Fetcher::~Fetcher() {
  stopping_ = true;
  client_.wake();
  thread_.join();
}

void Fetcher::submit(net::Request request, Deliver deliver, Clock::time_point not_before,
                     bool urgent) {
  enqueue({std::move(request), std::move(deliver)}, not_before, urgent);
}

std::future<net::Exchange> Fetcher::fetch_soon(net::Request request,
                                               std::function<void()> on_done) {
  const auto promise = std::make_shared<std::promise<net::Exchange>>();
  auto answer = promise->get_future();
  const auto deliver = [this, promise, on_done = std::move(on_done)](net::Exchange exchange,
                                                                     std::size_t weight) {
    release(weight);
    promise->set_value(std::move(exchange));
    on_done();
  };
  enqueue({std::move(request), deliver}, {}, true);
  return answer;
}

net::Exchange Fetcher::fetch_now(net::Request request, const std::function<void()>& tick) {
  auto answer = fetch_soon(std::move(request), [] {});
  while (answer.wait_for(std::chrono::milliseconds{100}) != std::future_status::ready) tick();
  return answer.get();
}

void Fetcher::enqueue(Order order, Clock::time_point not_before, bool urgent) {
  order.host = order.request.url.host();
  {
    const std::scoped_lock lock{mutex_};
    politeness_.push(order.host, ++last_ticket_, not_before, urgent);
    orders_.emplace(last_ticket_, std::move(order));
  }
  client_.wake();
}

void Fetcher::release(std::size_t weight) {
  const auto before = undigested_.fetch_sub(weight);
  if (before >= kUndigestedLimit && before - weight < kUndigestedLimit) client_.wake();
}

void Fetcher::slow_down(const web::Url& url, Clock::duration delay) {
  const std::scoped_lock lock{mutex_};
  politeness_.slow_down(std::string{url.host()}, delay);
}

std::optional<std::vector<std::string>> Fetcher::changed_cookies(int& version) {
  const std::scoped_lock lock{mutex_};
  return std::exchange(version, jar_version_) == jar_version_ ? std::nullopt : cookies_;
}

void Fetcher::run() {
  while (!stopping_) {
    for (auto& finished : client_.poll(start_due())) hand_over(std::move(finished));
  }
}

std::chrono::milliseconds Fetcher::start_due() {
  const std::scoped_lock lock{mutex_};
  const auto now = Clock::now();
  while (const auto ticket = politeness_.pop(now, undigested_ >= kUndigestedLimit)) {
    client_.start(*ticket, std::move(orders_.at(*ticket).request));
  }
  const auto latest = now + std::chrono::seconds{1};
  const auto next = std::min(politeness_.next_change(now).value_or(latest), latest);
  return std::chrono::ceil<std::chrono::milliseconds>(next - now);
}

void Fetcher::hand_over(net::Client::Finished finished) {
  auto& exchange = finished.exchange;
  Order order;
  {
    const std::scoped_lock lock{mutex_};
    order = std::move(orders_.extract(finished.ticket).mapped());
    const auto now = Clock::now();
    politeness_.finish(order.host, now, exchange.status == 429 || exchange.status == 503);
    const auto pause = requested_pause(exchange);
    if (pause && *pause <= kLongestPause) politeness_.pause(order.host, now + *pause);
    if (watch_cookies_ && !exchange.headers.first("Set-Cookie").empty()) {
      cookies_ = client_.cookies();
      ++jar_version_;
    }
  }
  const std::size_t weight =
      (16U << 10U) + std::min<std::uint64_t>(exchange.body.size(), Spool::kMemoryLimit);
  undigested_ += weight;
  order.deliver(std::move(exchange), weight);
}

}  // namespace sitekeep::crawl
