#include "common/net/retry_policy.hpp"

#include <catch2/catch.hpp>

namespace sitekeep::net {

using namespace std::literals;

TEST_CASE("waits double up to 32 times the delay, with up to a quarter of jitter") {
  const RetryPolicy policy{.delay = 100ms};
  std::vector<long> waits;
  for (const int failures : {1, 2, 3, 4, 5, 6, 7, 1000}) {
    waits.push_back(policy.backoff(failures, 0).count());
  }
  CHECK(waits == std::vector<long>{100, 200, 400, 800, 1600, 3200, 3200, 3200});
  CHECK(policy.backoff(3, 0.5) == 450ms);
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
