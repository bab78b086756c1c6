#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <mutex>
#include <string>
#include <thread>

namespace sitekeep::test {

/// Accepts TCP connections on a free port of a loopback address, and serves each on its own thread.
class Listener {
 public:
  /// `serve` gets a socket, which is closed when it returns. Nothing is accepted before start().
  Listener(std::string address, std::function<void(int socket)> serve);
  ~Listener();
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;

  void start();
  /// Shuts every connection and waits for its thread. The port stays ours, and refuses.
  void stop();

  [[nodiscard]] std::uint16_t port() const { return port_; }

 private:
  struct Served {
    int socket;  ///< -1 once closed.
    std::thread thread;
  };

  void bind_port();
  void accept_all();

  std::string address_;
  std::function<void(int)> serve_;
  std::uint16_t port_ = 0;
  int socket_ = -1;
  std::thread acceptor_;
  std::mutex mutex_;
  std::list<Served> served_;
};

}  // namespace sitekeep::test
