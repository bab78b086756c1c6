#include "common/net/retry_hints.hpp"

#include <catch2/catch.hpp>

#include "common/base/calendar_period.hpp"
#include "common/base/retry.hpp"

namespace sitekeep::net {

using namespace std::literals;

TEST_CASE("waits double up to 32 times the delay, with up to a quarter of jitter") {
  std::vector<std::chrono::milliseconds> waits;
  CHECK_FALSE(
      retry({9, 100ms}, [&](auto wait) { waits.push_back(wait); }, [] { return Setback{}; }));
  const std::vector least{100ms, 200ms, 400ms, 800ms, 1600ms, 3200ms, 3200ms, 3200ms};
  REQUIRE(waits.size() == least.size());
  for (std::size_t i = 0; i < waits.size(); ++i) {
    CHECK(waits[i] >= least[i]);
    CHECK(waits[i] <= least[i] * 5 / 4);
  }
  CHECK(waits != least);
}

TEST_CASE("a wait that was asked for is kept, unless it is too long") {
  const RetryPolicy policy{.delay = 100ms};
  CHECK(policy.wait_after(1, {60s}) == 60s);
  CHECK_FALSE(policy.wait_after(1, {61s}));
}

TEST_CASE("a period counts in calendar years, and is never cut short") {
  const auto end = [](CalendarPeriod period, const char* start) {
    return format_time(period.after(parse_time(start).value()));
  };
  CHECK(end({.months = 84}, "2027-03-01T02:17:00Z") == "2034-03-01T02:17:00Z");
  CHECK(end({.months = 12}, "2028-02-29T23:00:00Z") == "2029-03-01T23:00:00Z");
  CHECK(end({.months = 1}, "2027-01-31T00:00:00Z") == "2027-03-01T00:00:00Z");
  CHECK(end({.days = 2}, "2027-12-31T00:00:00Z") == "2028-01-02T00:00:00Z");
}

TEST_CASE("only 408, 429 and 5xx are statuses worth asking again") {
  for (const int status : {408, 429, 500, 503, 599})
    CHECK(is_transient({.status = status, .body = Spool{}}));
  for (const int status : {200, 304, 401, 403, 404})
    CHECK_FALSE(is_transient({.status = status, .body = Spool{}}));
}

TEST_CASE("Retry-After is read as seconds, or as a date on the server's clock") {
  const auto wait = [](const std::string& fields) {
    return retry_after(HeaderFields::parse("HTTP/1.1 503 Busy\r\n" + fields + "\r\n\r\n"),
                       parse_time("2026-12-25T12:00:00Z").value())
        .value_or(-1s)
        .count();
  };
  CHECK(wait("Retry-After: 3") == 3);
  CHECK(wait("Retry-After: 1.5") == 2);
  CHECK(wait("Retry-After: Fri, 25 Dec 2026 12:01:00 GMT") == 60);
  CHECK(wait("Retry-After: Friday, 25-Dec-26 12:01:00 GMT") == 60);
  CHECK(wait("Retry-After: Fri, 25 Dec 2026 11:00:00 GMT") == 0);
  CHECK(wait("Date: Fri, 25 Dec 2026 11:00:00 GMT\r\nRetry-After: Fri Dec 25 11:00:07 2026") == 7);
  CHECK(wait("Retry-After: " + std::string(400, '9')) == 365 * 86400);
  for (const auto* fields : {"Retry-After: soon", "Retry-After: -5", "Retry-After: .", "A: 1"}) {
    CHECK(wait(fields) == -1);
  }
}

}  // namespace sitekeep::net
