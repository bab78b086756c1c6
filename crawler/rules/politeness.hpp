#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>

namespace sitekeep::crawl {

using Clock = std::chrono::steady_clock;

/// Decides when each request may start: hosts first, then their requests in order. It has no
/// clock and no thread of its own. A request is known by its ticket.
///
/// Each connection carries one request at a time, also by HTTP/2, so --concurrency bounds both the
/// connections and the requests in flight. A 429 or 503 counts as being pushed back, and a
/// Retry-After pauses the whole host.
class Politeness {
 public:
  /// A host with a delay gets one request at a time, each that long after the last one ended.
  Politeness(int per_host, Clock::duration delay) : per_host_{per_host}, delay_{delay} {}

  /// An urgent request goes before the others of its host.
  void push(const std::string& host, std::uint64_t ticket, Clock::time_point not_before,
            bool urgent = false);

  /// A request that may start now. It counts as running until finish().
  [[nodiscard]] std::optional<std::uint64_t> pop(Clock::time_point now, bool urgent_only = false);

  /// `pushed_back` halves the host's connections; they grow back one by one while it answers well.
  void finish(const std::string& host, Clock::time_point now, bool pushed_back);

  void pause(const std::string& host, Clock::time_point until);
  /// A Crawl-delay. It never shortens the delay.
  void slow_down(const std::string& host, Clock::duration delay);

  /// The next time after `now` at which a wait ends, if any does.
  [[nodiscard]] std::optional<Clock::time_point> next_change(Clock::time_point now) const;

 private:
  struct Waiting {
    std::uint64_t ticket;
    bool urgent;
  };
  struct Host {
    std::deque<Waiting> waiting;
    int running = 0;
    int allowed = 0;
    int good_replies = 0;
    Clock::duration delay{};
    Clock::time_point last_end = Clock::time_point::min();
    Clock::time_point paused_until = Clock::time_point::min();

    [[nodiscard]] Clock::time_point free_at() const;
  };

  Host& host_named(const std::string& name);

  int per_host_;
  Clock::duration delay_;
  int running_ = 0;
  std::map<std::string, Host> hosts_;
  std::deque<Host*> busy_;  ///< The hosts with waiting requests; the last served is at the back.
  std::multimap<Clock::time_point, std::pair<std::string, std::uint64_t>> delayed_;
};

}  // namespace sitekeep::crawl
