#pragma once

#include <catch2/catch.hpp>
#include <string>

#include "common/net/client.hpp"
#include "tests/support/fixture_server.hpp"

namespace sitekeep::net {

using Catch::Matchers::Contains;
using test::FixtureServer;
using test::Reply;

/// For servers on 127.0.0.1, with no proxy.
inline ClientOptions loopback_options() {
  return {.user_agent = "test-agent",
          .spool_folder = std::filesystem::temp_directory_path(),
          .timeout = std::chrono::minutes{1},
          .named_hosts = {"127.0.0.1"},
          .proxies = {}};
}

inline Request get(const std::string& url) { return {.url = web::Url::parse(url).value()}; }

inline Exchange fetch_once(const std::string& url, ClientOptions options = loopback_options()) {
  return Client{std::move(options)}.fetch(get(url));
}

inline std::string body_of(const Exchange& exchange) {
  return exchange.body.read(0, exchange.body.size());
}

/// The body, or the failure as "kind: message".
inline std::string outcome(const Exchange& exchange) {
  if (!exchange.failure) return body_of(exchange);
  return std::string{to_string(exchange.failure->kind)} + ": " + exchange.failure->message;
}

/// What comes of a server that answers with exactly these bytes.
inline Exchange fetch_raw(std::string bytes, ClientOptions options = loopback_options()) {
  FixtureServer site;
  site.serve_raw("/", std::move(bytes));
  return fetch_once(site.url("/"), std::move(options));
}

}  // namespace sitekeep::net
