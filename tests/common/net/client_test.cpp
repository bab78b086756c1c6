#include <condition_variable>
#include <thread>

#include "common/base/digest.hpp"
#include "common/base/error.hpp"
#include "tests/common/net/fetching.hpp"

namespace sitekeep::net {

using namespace std::literals;

TEST_CASE("an exchange holds the bytes that were sent and received") {
  FixtureServer site;
  const Reply reply{200, {"Content-Encoding: gzip", "X-Odd:  spaced\xe9 "}, "a\0b\r\n\r\n\xff"s};
  site.serve("/blob", reply);

  const auto exchange = fetch_once(site.url("/blob"));

  CHECK(outcome(exchange) == reply.body);
  CHECK(exchange.status == 200);
  CHECK(exchange.response_head == reply.head());
  CHECK(exchange.body_sha256 == sha256_hex(reply.body));
  CHECK(exchange.address == "127.0.0.1");
  const auto seen = site.requests().at(0);
  CHECK(exchange.request_head == seen.head);
  CHECK(seen.header("Accept-Encoding") == "gzip, deflate, br, zstd");
  CHECK(seen.header("User-Agent") == "test-agent");
}

TEST_CASE("a URL is requested byte for byte") {
  FixtureServer site;
  Client client{loopback_options()};
  for (const auto* target : {"/i.php?/t/7/&z", "/a%2Fb/%2541+x", "/docs", "/p?", "//a//b",
                             "/%c3%A9", "/a|b[1]?{x}=^`\\", "/50%?%zz", "/a;b=c"}) {
    CHECK(client.fetch(get(site.url(target) + "#top")).status == 404);
    CHECK(site.requests().back().target == target);
  }
}

TEST_CASE("a redirect is returned, not followed") {
  FixtureServer site;
  site.redirect("/old", "/new", 301);
  CHECK(fetch_once(site.url("/old")).headers.first("location") == "/new");
  CHECK(site.count("/new") == 0);
}

TEST_CASE("one connection carries POST, HEAD and GET, and nothing lingers between them") {
  FixtureServer site;
  site.serve("/", "page");
  Client client{loopback_options()};
  auto post = get(site.url());
  post.method = Method::post;
  post.body = "a=\0b"s + std::string(2'000'000, 'x');
  post.headers = {"X-Once: 1", "X-Empty:", "X-Bad: a\r\nX-Smuggled: b"};
  auto head = get(site.url());
  head.method = Method::head;

  const auto posted = client.fetch(post);
  CHECK(outcome(client.fetch(head)).empty());
  CHECK(outcome(client.fetch(get(site.url()))) == "page");

  const auto seen = site.requests();
  REQUIRE(seen.size() == 3);
  CHECK((seen[0].body == post.body));
  CHECK(posted.request_head == seen[0].head);
  CHECK_THAT(seen[0].head, Contains("X-Empty:") && !Contains("X-Bad") && !Contains("X-Smuggled"));
  CHECK(seen[1].method == "HEAD");
  CHECK(seen[2].method == "GET");
  CHECK_THAT(seen[2].head, !Contains("X-Once") && !Contains("Content-Length"));
  CHECK(seen[2].connection == 1);
}

TEST_CASE("interim responses and trailers stay out of the head, and chunks out of the body") {
  const auto head = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"s;
  const auto exchange = fetch_raw("HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n" + head +
                                  "2\r\nab\r\n1;x=y\r\nc\r\n0\r\nX-Late: 1\r\n\r\n");
  CHECK(outcome(exchange) == "abc");
  CHECK(exchange.response_head == head);
}

TEST_CASE("old servers' bare line feeds and unannounced lengths are accepted") {
  CHECK(outcome(fetch_raw("HTTP/1.0 200\nServer: old\n\nto the end")) == "to the end");
}

TEST_CASE("a request that is silently repeated is recorded once") {
  FixtureServer site;
  site.serve("/first", "1");
  site.handle_raw("/second", [](const test::Request& request, test::Connection& connection) {
    if (request.connection > 1) connection.write("HTTP/1.1 200 OK\r\n\r\n2");
  });
  Client client{loopback_options()};
  REQUIRE(outcome(client.fetch(get(site.url("/first")))) == "1");

  const auto exchange = client.fetch(get(site.url("/second")));

  CHECK(outcome(exchange) == "2");
  CHECK(site.count("/second") == 2);
  CHECK(exchange.request_head == site.requests().back().head);
}

TEST_CASE("transfers run at once, and each returns with its own ticket") {
  constexpr std::size_t kCount = 12;
  std::mutex mutex;
  std::condition_variable arrival;
  std::size_t arrived = 0;
  FixtureServer site;
  site.fallback([&](const test::Request& request) {
    std::unique_lock lock{mutex};
    ++arrived;
    arrival.notify_all();
    arrival.wait_for(lock, 30s, [&] { return arrived == kCount; });
    return Reply{200, {}, request.path};
  });
  Client client{loopback_options()};
  for (std::size_t i = 0; i < kCount; ++i) client.start(i, get(site.url("/" + std::to_string(i))));

  for (std::size_t done = 0; done < kCount;) {
    for (const auto& [ticket, exchange] : client.poll(1min)) {
      CHECK(outcome(exchange) == "/" + std::to_string(ticket));
      ++done;
    }
  }
  CHECK(site.peak_concurrency() == kCount);
}

TEST_CASE("another thread can wake a poll, and a client can end in mid-transfer") {
  FixtureServer site;
  Client client{loopback_options()};
  site.handle_raw("/",
                  [](const test::Request&, test::Connection& connection) { connection.stall(); });
  client.start(1, get(site.url()));
  const std::jthread waker{[&] { client.wake(); }};
  CHECK(client.poll(1h).empty());
}

TEST_CASE("a large body goes to disk, and a failure there is our machine's") {
  const std::string body(Spool::kMemoryLimit + 12345, 'x');
  FixtureServer site;
  site.serve("/", body);
  const auto exchange = fetch_once(site.url());
  CHECK_FALSE(exchange.body.in_memory());
  CHECK((outcome(exchange) == body));

  const test::TempDir dir;
  test::write_bytes(dir / "file", "");
  auto options = loopback_options();
  options.spool_folder = dir / "file/below";
  CHECK_THROWS_AS(fetch_once(site.url(), options), StorageError);
}

TEST_CASE("a page is declined where only a document is wanted") {
  FixtureServer site;
  site.serve("/page", "<p>", "Text/HTML; charset=utf-8");
  site.serve("/paper", "%PDF-", "application/pdf");
  Client client{loopback_options()};
  const auto ask = [&](const char* path) {
    auto request = get(site.url(path));
    request.decline_html = true;
    return outcome(client.fetch(request));
  };
  CHECK_THAT(ask("/page"), Contains("outside_folder: "));
  CHECK(ask("/paper") == "%PDF-");
}

}  // namespace sitekeep::net
