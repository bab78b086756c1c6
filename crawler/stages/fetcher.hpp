#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <unordered_map>

#include <future>
#include "common/net/client.hpp"
#include "crawler/rules/politeness.hpp"

namespace sitekeep::crawl {

/// A host that asks for a longer pause is not waited for.
inline constexpr std::chrono::minutes kLongestPause{5};

/// The pause that a 429 or 503 asks for.
[[nodiscard]] std::optional<std::chrono::seconds> requested_pause(const net::Exchange& exchange);

/// The one thread that talks to the network, as politely as Politeness says. Any thread may call.
class Fetcher {
 public:
  /// Called on the fetcher's thread. `weight` is to be given back to release().
  using Deliver = std::function<void(net::Exchange, std::size_t weight)>;

  /// `on_error` gets what the thread throws, such as a full disk; nothing is fetched after that.
  Fetcher(net::ClientOptions options, Politeness politeness, bool watch_cookies,
          std::function<void(std::exception_ptr)> on_error);
  /// Drops the transfers under way.
  ~Fetcher();

  /// An `urgent` request goes ahead of its host's queue.
  void submit(net::Request request, Deliver deliver, Clock::time_point not_before, bool urgent);

  /// Fetches ahead of the queue. `on_done` is called on the fetcher's thread.
  [[nodiscard]] std::future<net::Exchange> fetch_soon(net::Request request,
                                                      std::function<void()> on_done);
  /// Fetches ahead of the queue, and waits. Calls `tick` meanwhile, which may throw.
  [[nodiscard]] net::Exchange fetch_now(net::Request request, const std::function<void()>& tick);

  /// No transfer starts while too many bytes are delivered and not released.
  void release(std::size_t weight);

  [[nodiscard]] const std::vector<std::string>& warnings() const { return client_.warnings(); }

  void slow_down(const web::Url& url, Clock::duration delay);

  /// With `watch_cookies`: the lines of the jar, unless nothing was set since the last call.
  [[nodiscard]] std::optional<std::vector<std::string>> changed_cookies(int& version);

 private:
  struct Order {
    net::Request request;
    Deliver deliver;
    std::string host;
  };

  void enqueue(Order order, Clock::time_point not_before, bool urgent);
  void run();
  /// Returns how long nothing else needs starting.
  std::chrono::milliseconds start_due();
  void hand_over(net::Client::Finished finished);

  net::Client client_;
  std::mutex mutex_;
  Politeness politeness_;
  bool watch_cookies_;
  std::optional<std::vector<std::string>> cookies_;
  int jar_version_ = 1;
  std::unordered_map<std::uint64_t, Order> orders_;
  std::uint64_t last_ticket_ = 0;
  std::atomic<std::size_t> undigested_{0};
  std::atomic<bool> stopping_{false};
  std::thread thread_;
};

}  // namespace sitekeep::crawl
