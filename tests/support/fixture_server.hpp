#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tests/support/certificates.hpp"
#include "tests/support/fixture_connection.hpp"
#include "tests/support/fixture_listener.hpp"

namespace sitekeep::test {

struct ServerOptions {
  std::string address = "127.0.0.1";  ///< Any 127.x.y.z.
  bool tls = false;
  bool require_client_certificate = false;  ///< One that authority() issued. Needs `tls`.
  /// Gives each 200 an ETag made from its body, and answers If-None-Match with 304.
  bool etags = false;
  std::string certificate_name;  ///< Empty for `address`.
  int certificate_days_left = 30;
};

/// An HTTP/1.1 server with keep-alive on a free loopback port, running from construction.
/// A route's `path` matches a request's whole target or, failing that, its path without the query.
/// Anything else gets 404. Any thread may call, handlers too, except for start() and stop().
///
/// Handlers run on the server's threads, several at once: no Catch2 assertions there, and what
/// they refer to must outlive the server.
class FixtureServer {
 public:
  using Handler = std::function<Reply(const Request&)>;
  /// Writes whatever it likes. The connection closes when it returns.
  using RawHandler = std::function<void(const Request&, Connection&)>;

  explicit FixtureServer(ServerOptions options = {});

  /// "http://127.0.0.1:40000".
  [[nodiscard]] std::string origin() const;
  [[nodiscard]] std::string url(std::string_view path = "/") const;
  [[nodiscard]] std::uint16_t port() const { return listener_.port(); }

  /// These two need `tls`.
  [[nodiscard]] std::filesystem::path ca_file() const { return authority_.value().ca_file(); }
  [[nodiscard]] TestAuthority& authority() { return authority_.value(); }

  void serve(const std::string& path, std::string body,
             const std::string& content_type = "text/html");
  void serve(const std::string& path, Reply reply);
  void redirect(const std::string& from, const std::string& to, int status = 302);
  void handle(const std::string& path, Handler handler);
  void handle_raw(const std::string& path, RawHandler handler);
  /// Sends exactly these bytes, and closes.
  void serve_raw(const std::string& path, std::string bytes);
  void remove(const std::string& path);

  /// For requests that match no route.
  void fallback(Handler handler) { handle("", std::move(handler)); }
  void fallback_raw(RawHandler handler) { handle_raw("", std::move(handler)); }

  /// In order of arrival. A request is logged before its handler runs.
  [[nodiscard]] std::vector<Request> requests() const;
  /// Those whose target or path is `path`.
  [[nodiscard]] std::vector<Request> requests(std::string_view path) const;
  [[nodiscard]] std::size_t count(std::string_view path) const { return requests(path).size(); }
  /// The most handlers that ran at once.
  [[nodiscard]] int peak_concurrency() const;
  /// Also starts peak_concurrency() afresh.
  void clear_log();

  /// Closes every connection, and refuses new ones.
  void stop() { listener_.stop(); }
  /// Listens again, on the same port.
  void start() { listener_.start(); }

 private:
  struct Route {
    Handler reply;
    RawHandler raw;
  };

  void set_up_tls();
  void serve_connection(int socket);
  /// Logs the request and counts it as under way. Null if there is no route.
  std::shared_ptr<const Route> begin(const Request& request);
  void end();

  ServerOptions options_;
  std::optional<TestAuthority> authority_;
  std::shared_ptr<ssl_ctx_st> tls_;
  mutable std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const Route>> routes_;
  std::vector<Request> log_;
  int connections_ = 0;
  int under_way_ = 0;
  int peak_ = 0;
  Listener listener_;  // Last, so that its threads end before the rest is destroyed.
};

}  // namespace sitekeep::test
