#include <fmt/format.h>

#include "common/net/retry_hints.hpp"
#include "tests/common/net/fetching.hpp"

namespace sitekeep::net {

using namespace std::literals;

namespace {

/// Sends `start`, then `piece` for as long as the client listens.
FixtureServer::RawHandler endless(std::string start, std::string piece,
                                  std::chrono::milliseconds gap = {}) {
  return [start = std::move(start), piece = std::move(piece), gap](const test::Request&,
                                                                   test::Connection& connection) {
    connection.write(start);
    while (connection.write(piece) && connection.pause(gap)) {
    }
  };
}

Exchange fetch_hello_with(const std::string& header) {
  return fetch_raw("HTTP/1.1 200 OK\r\nContent-Length: 5\r\n" + header + "\r\n\r\nhello");
}

}  // namespace

TEST_CASE("a cut body says how much came") {
  const auto exchange =
      fetch_raw("HTTP/1.1 200 OK\r\nContent-Length: 1000\r\n\r\n" + std::string(400, 'x'));
  CHECK(outcome(exchange) == "cut_body: the connection closed after 400 of 1,000 bytes");
  CHECK(is_transient(exchange));
}

TEST_CASE("a response that is cut at any byte is a failure") {
  const auto whole = GENERATE(
      "HTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\nabc"s,
      "HTTP/1.1 100 Go\r\n\r\nHTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n3\r\nabc\r\n0\r\n\r\n"s);
  FixtureServer site;
  Client client{loopback_options()};
  // After the last chunk, the final line feed holds nothing back.
  const auto needed = whole.size() - (whole.ends_with('\n') ? 1 : 0);
  for (std::size_t size = 0; size < needed; ++size) {
    site.serve_raw("/", whole.substr(0, size));
    const auto exchange = client.fetch(get(site.url()));
    CAPTURE(size, outcome(exchange));
    REQUIRE(exchange.failure);
    CHECK(is_transient(exchange));
    CHECK(exchange.response_head.empty() == (exchange.status == 0));
  }
  site.serve_raw("/", whole);
  CHECK(outcome(client.fetch(get(site.url()))) == "abc");
}

TEST_CASE("a reset is not taken for the end of a body without a length") {
  FixtureServer site;
  site.handle_raw("/", [](const test::Request&, test::Connection& connection) {
    connection.write("HTTP/1.1 200 OK\r\n\r\nhalf");
    connection.reset_on_close();
  });
  CHECK(fetch_once(site.url()).failure);
}

TEST_CASE("answers that are not sound HTTP are named") {
  const auto [bytes, expected] = GENERATE(table<std::string, std::string>({
      {"", "connection_lost: the server closed the connection without an answer"},
      {"HTTP/1.1 200 OK\r\nServer: x\r\n", "connection_lost: the connection closed in the middle"},
      {"SSH-2.0-OpenSSH\r\n", "bad_response: the server's answer is not HTTP"},
      {"HTTP/1.1 200 OK\r\nContent-Length: 2\r\nContent-Length: 1\r\n\r\nab", "two different"},
      {"HTTP/1.1 200 OK\r\nContent-Length: -1\r\n\r\nab", "bad_response: "},
      {"HTTP/1.1 200 OK\r\nTransfer-Encoding: gzip, chunked\r\n\r\n0\r\n\r\n", "coding gzip"},
      {"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\nzz\r\n",
       "(faulty chunks) after 1 "},
      {"HTTP/1.1 101 Switching\r\nUpgrade: x\r\n\r\nabc", "bad_response: "},
      {"HTTP/1.1 200 OK\r\nX: " + std::string(150'000, 'x') + "\r\n\r\n", "longer than 100 kB"},
  }));
  CHECK_THAT(outcome(fetch_raw(bytes)), Contains(expected));
}

TEST_CASE("a server that is down refuses, and answers again once it is back") {
  FixtureServer site;
  site.serve("/", "back");
  Client client{loopback_options()};
  site.stop();
  const auto exchange = client.fetch(get(site.url()));
  CHECK(outcome(exchange) ==
        fmt::format("connect: could not connect to 127.0.0.1:{}: connection refused", site.port()));
  CHECK(exchange.request_head.empty());
  site.start();
  CHECK(outcome(client.fetch(get(site.url()))) == "back");
}

TEST_CASE("the size limit cuts endless streams, and refuses announced excess at once") {
  FixtureServer site;
  site.handle_raw("/endless", endless("HTTP/1.1 200 OK\r\n\r\n", std::string(4096, 'x')));
  site.serve("/exact", std::string(10'000, 'x'));
  site.serve("/over", std::string(10'001, 'x'));
  auto options = loopback_options();
  options.max_size = 10'000;
  Client client{options};

  const auto cut = client.fetch(get(site.url("/endless")));
  CHECK_THAT(outcome(cut), Contains("too_large: ") && Contains("10,000 bytes"));
  CHECK(cut.body.size() <= 10'000);
  CHECK_FALSE(is_transient(cut));
  const auto over = client.fetch(get(site.url("/over")));
  CHECK_THAT(outcome(over), Contains("too_large: the body has 10,001 bytes"));
  CHECK(over.body.size() == 0);
  CHECK_FALSE(client.fetch(get(site.url("/exact"))).failure);
}

TEST_CASE("endless headers and endless interim responses are cut") {
  FixtureServer site;
  site.handle_raw("/headers",
                  endless("HTTP/1.1 200 OK\r\n", "X: " + std::string(999, 'x') + "\r\n"));
  site.handle_raw("/interim", endless("", "HTTP/1.1 102 " + std::string(999, 'x') + "\r\n\r\n"));
  for (const auto* path : {"/headers", "/interim"}) {
    CHECK_THAT(outcome(fetch_once(site.url(path))), Contains("more than 256 kB of headers"));
  }
}

TEST_CASE("silence and a trickle end at the time limits") {
  FixtureServer site;
  site.handle_raw("/", endless("HTTP/1.1 200 OK\r\n\r\n", "x", 200ms));
  site.handle_raw("/silent", [](const test::Request&, test::Connection& peer) { peer.stall(); });
  auto hurried = loopback_options();
  hurried.timeout = 500ms;
  auto impatient = loopback_options();
  impatient.stall_timeout = 1s;

  CHECK_THAT(outcome(fetch_once(site.url("/silent"), hurried)),
             Contains("timeout: ") && Contains("0.5 seconds"));
  CHECK_THAT(outcome(fetch_once(site.url(), hurried)),
             Contains("timeout: ") && Contains("0.5 seconds"));
  CHECK_THAT(outcome(fetch_once(site.url(), impatient)),
             Contains("timeout: ") && Contains("1 second"));
}

// The digests of "hello", from openssl dgst.
TEST_CASE("each kind of digest is checked") {
  const auto header = GENERATE(
      "Content-Digest: sha-256=:LPJNul+wow4m6DsqxbninhsWHlwfp0JecwQzYpOLmCQ=:"s,
      "Repr-Digest: crc32c=:AAAAAA==:, sha-256=:LPJNul+wow4m6DsqxbninhsWHlwfp0JecwQzYpOLmCQ=:;a"s,
      "Content-Digest: sha-512=:m3HSJL1i83hdltRq0+o9czGb+8KJDKra4t/3JRlnPKcjI8PZm6XBHXx6zG4UuMXaDEZ"
      "jR1wuXDre9G9zvN7AQw==:"s,
      "Digest: SHA-256=LPJNul+wow4m6DsqxbninhsWHlwfp0JecwQzYpOLmCQ="s,
      "content-md5: XUFAKrxLKna5cZ2REBfFkg=="s, "Content-MD5: 5D41402ABC4B2A76B9719D911017C592"s);
  CAPTURE(header);
  CHECK(outcome(fetch_hello_with(header)) == "hello");

  const auto altered = fetch_raw("HTTP/1.1 200 OK\r\n" + header + "\r\n\r\nhellO");
  CHECK_THAT(outcome(altered), Contains("digest_mismatch: the body (5 bytes) does not match"));
  CHECK(is_transient(altered));
  CHECK(fetch_raw("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\nx\r\n0\r\n" + header +
                  "\r\n\r\n")
            .failure);
  CHECK_FALSE(fetch_raw("HTTP/1.1 304 Not Modified\r\n" + header + "\r\n\r\n").failure);
}

TEST_CASE("a digest that cannot be understood costs no page") {
  for (const auto* header : {"Content-MD5: soon", "Content-MD5:", "Content-Digest: sha-256=:AA==:",
                             "Repr-Digest: future=:AAAA:", "Content-Digest: ,=,"}) {
    CHECK(outcome(fetch_hello_with(header)) == "hello");
  }
}

TEST_CASE("the digest of the plain bytes vouches for a compressed body") {
  const auto head = "HTTP/1.1 200 OK\r\nContent-Encoding: deflate\r\nContent-MD5: "s;
  const auto hello = "\x78\x9c\xcb\x48\xcd\xc9\xc9\x07\x00\x06\x2c\x02\x15"s;
  CHECK(outcome(fetch_raw(head + "XUFAKrxLKna5cZ2REBfFkg==\r\n\r\n" + hello)) == hello);
  CHECK(fetch_raw(head + "YUFAKrxLKna5cZ2REBfFkg==\r\n\r\n" + hello).failure);
}

}  // namespace sitekeep::net
