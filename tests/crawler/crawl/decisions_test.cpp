#include <catch2/catch.hpp>

#include "crawler/response/unstored.hpp"
#include "crawler/rules/politeness.hpp"
#include "crawler/rules/scope.hpp"
#include "crawler/rules/seeds.hpp"
#include "crawler/rules/traps.hpp"
#include "crawler/stages/dispatcher.hpp"

namespace sitekeep::crawl {
namespace {

using namespace std::chrono_literals;

web::Url url(std::string_view text) { return web::Url::parse(text).value(); }

int start_all(Politeness& politeness, Clock::time_point now) {
  int count = 0;
  while (politeness.pop(now)) ++count;
  return count;
}

}  // namespace

TEST_CASE("a host that pushes back gets fewer connections, and earns them back") {
  const Clock::time_point now{1h};
  Politeness politeness{4, {}};
  for (std::uint64_t ticket = 0; ticket < 500; ++ticket) politeness.push("a", ticket, {});
  REQUIRE(start_all(politeness, now) == 4);
  for (int i = 0; i < 4; ++i) politeness.finish("a", now, i == 0);
  int running = start_all(politeness, now);
  CHECK(running == 2);
  for (int i = 0; i < 200; ++i) {
    politeness.finish("a", now, false);
    running += start_all(politeness, now) - 1;
  }
  CHECK(running == 4);
}

TEST_CASE("a delay, a pause or a retry holds up only its own host or URL") {
  const Clock::time_point now{1h};
  Politeness politeness{4, {}};
  politeness.slow_down("slow", 2s);
  politeness.pause("paused", now + 5s);
  politeness.push("paused", 1, {});
  politeness.push("slow", 2, {});
  politeness.push("slow", 3, {});
  politeness.push("free", 4, now + 3s);
  politeness.push("free", 5, {});

  CHECK(politeness.pop(now) == 2U);
  CHECK(politeness.pop(now) == 5U);
  CHECK_FALSE(politeness.pop(now));
  politeness.finish("slow", now, false);
  for (const auto& [wait, ticket] : {std::pair{2s, 3U}, {3s, 4U}, {5s, 1U}}) {
    CHECK(politeness.next_change(now + wait - 1ms) == now + wait);
    CHECK_FALSE(politeness.pop(now + wait - 1ms));
    CHECK(politeness.pop(now + wait) == ticket);
  }
}

TEST_CASE("the scope follows a seed to its www twin and to HTTPS, and keeps its folder") {
  const ScopeSettings settings{.seeds = {url("http://a.test/docs/")}};
  Scope scope{settings, false};
  CHECK_FALSE(scope.follow_seed(settings.seeds[0], url("https://b.test/docs/")));
  CHECK(scope.follow_seed(settings.seeds[0], url("https://www.a.test/docs/en/start")));
  CHECK(scope.check({url("https://www.a.test/docs/ko/")}, 1) == Verdict::page);
  CHECK(scope.check({url("https://www.a.test/docs-old/")}, 1) == Verdict::outside_folder);
  CHECK(scope.check({url("https://b.test/docs/")}, 1) == Verdict::other_host);
  CHECK(scope.check({url("https://a.test.b.test/docs/")}, 1) == Verdict::other_host);
}

TEST_CASE("signed in, links that sign out are skipped, and their look-alikes are not") {
  const ScopeSettings settings{.seeds = {url("http://a.test/")}};
  const Scope scope{settings, true};
  const auto verdict = [&](const std::string& path) {
    return scope.check({url("http://a.test" + path)}, 1);
  };
  for (const auto* path : {"/logout", "/ajax-logout", "/users/logOutUser", "/users/sign_out",
                           "/a?do=logout", "/Account/LogOff", "/logout.php?x=1",
                           "/member/logoutProc.do", "/wp-login.php?action=logout"}) {
    CHECK(verdict(path) == Verdict::logout);
  }
  for (const auto* path : {"/blog-outline", "/catalog-offers", "/design-outreach", "/catalogout"}) {
    CHECK(verdict(path) == Verdict::page);
  }
}

TEST_CASE("a calendar is a trap where it crosses the horizon, and other numbers are not") {
  const auto trap = [](const std::string& to, const std::string& from) {
    return find_trap(url("http://a.test" + to), "http://a.test" + from, 2026).has_value();
  };
  CHECK(trap("/cal/2037-01", "/cal/2036-12"));
  CHECK(trap("/c?year=2037&month=1", "/c?year=2036&month=12"));
  CHECK_FALSE(trap("/cal/2027-01", "/cal/2026-12"));
  CHECK_FALSE(trap("/news/2570/01", "/news/2569/12"));
  CHECK_FALSE(trap("/rfc/2037", "/rfc/2036"));
  CHECK_FALSE(trap("/h/a/a/a/a/a/a/a/a/x.png", "/"));
  CHECK(trap("/s?p=1&p=1&p=1&p=1&p=1&p=1&p=1&p=1", "/"));
}

TEST_CASE("a 304 is trusted for 30 days after the last full body, and never for a reused page") {
  const auto now = parse_time("2026-12-25T00:00:00Z").value();
  storage::ManifestEntry previous{.fetched_at = "2026-12-24T00:00:00Z", .etag = "\"a\""};
  previous.downloaded_at = "2026-11-25T00:00:01Z";
  CHECK(may_ask_conditionally(previous, now));
  CHECK_FALSE(may_ask_conditionally(previous, now + 1s));
  previous.source = storage::Source::legacy;
  CHECK_FALSE(may_ask_conditionally(previous, now));
}

TEST_CASE("a stream that ran for an hour into its time limit is not asked for again") {
  const net::Exchange exchange{
      .status = 200, .body = Spool{}, .failure = net::FetchFailure{Reason::timeout}};
  CHECK(is_worth_retrying(exchange, exchange.started_at + 1min));
  CHECK_FALSE(is_worth_retrying(exchange, exchange.started_at + 2h));
}

TEST_CASE("a seed is read as people type it") {
  CHECK(parse_seed(" Example.com ").url.href() == "https://example.com/");
  CHECK(parse_seed("localhost:8080/docs").url.href() == "https://localhost:8080/docs");
  CHECK(parse_seed("<HTTP://a.test>").has_scheme);
  for (const auto* wrong : {"", "ftp://a.test", "./folder", "/var/www", "file:/etc", "a b"}) {
    CHECK_THROWS_AS(parse_seed(wrong), std::invalid_argument);
  }
}

}  // namespace sitekeep::crawl
