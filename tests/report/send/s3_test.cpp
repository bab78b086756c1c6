#include <fmt/format.h>

#include "tests/report/send/places.hpp"
#include "tests/report/send/sender.hpp"
#include "tests/support/skip.hpp"

namespace sitekeep::test {
namespace {

void check_one_locked_copy(const Place& place, const Sender& site) {
  CHECK((place.files() == site.reports()));
  CHECK(place.names_of("Version").size() == 1);
  CHECK_THAT(place.minio->ask(place.object(site.name) + "?retention="),
             Catch::Contains("<Mode>GOVERNANCE</Mode>"));
  CHECK_THAT(place.minio->ask(place.bucket + "?uploads="), !Catch::Contains("<UploadId>"));
}

}  // namespace

TEST_CASE("a report that goes to S3 in parts ends as one locked copy") {
  const auto place = Place::of_kind("s3");
  if (!place) SKIP("MinIO is not installed");
  Sender site{6'000'000};
  site.flags = place->with_access({"--retain-for", "30d", "--s3-multipart-above", "5MiB"});
  SECTION("at the first try") {}
  SECTION("after a kill") {
    site.kill_midway(place->address, *place->relay, 150'000);
    CHECK(place->files().empty());
  }
  SECTION("after a lost reply") {
    place->relay->loses_reply = [](std::string_view request) {
      return request.find("If-None-Match") != std::string_view::npos;
    };
  }
  const auto sent = site.deliver(place->address)["sent"].at(0);
  CHECK(sent["was_there"] == static_cast<bool>(place->relay->loses_reply));
  if (sent["was_there"] == false) CHECK(sent["confirmed_by"] == "checksum");
  check_one_locked_copy(*place, site);
  CHECK_THAT(place->minio->ask(place->object(site.name), {"-I"}), Catch::Contains("-2\""));
}

TEST_CASE("another sender that takes the key just after our look keeps it") {
  const auto place = Place::of_kind("s3");
  if (!place) SKIP("MinIO is not installed");
  const Sender site{GENERATE(0U, 6'000'000U)};
  const auto object = place->object(site.name);
  place->relay->loses_reply = [&, done = false](std::string_view request) mutable {
    if (request.starts_with("HEAD /" + object) && !std::exchange(done, true))
      place->minio->ask(object, {"-X", "PUT", "--data", "theirs"});
    return false;
  };
  CHECK_THAT(failure_in(site.deliver(place->address, 3,
                                     place->with_access({"--s3-multipart-above", "5MiB"}))),
             Catch::Contains("a different file"));
  CHECK(place->minio->ask(object) == "theirs");
}

TEST_CASE("S3's lasting refusals are passed on in its own words") {
  const auto place = Place::of_kind("s3");
  if (!place) SKIP("MinIO is not installed");
  Sender site;
  site.flags = place->flags;
  CHECK_THAT(failure_in(site.deliver(place->address, 3, {"--s3-secret-key", "wrong"})),
             Catch::Contains("SignatureDoesNotMatch"));
  CHECK_THAT(failure_in(site.deliver("s3://absent", 3, {"--retain-for", "0"})),
             Catch::Contains("NoSuchBucket"));
}

TEST_CASE("a delivered report is locked, and its lock is only ever strengthened") {
  const auto place = Place::of_kind("s3");
  if (!place) SKIP("MinIO is not installed");
  Sender site;
  site.flags = place->with_access({"--retain-for", "30d"});
  // One that is there already has no checksum either.
  const bool is_there = GENERATE(false, true);
  if (is_there) place->write(site.name, read_bytes(site.report));
  CHECK(site.deliver(place->address)["sent"][0]["confirmed_by"] ==
        (is_there ? "read_back" : "checksum"));
  check_one_locked_copy(*place, site);

  const auto retention = [&](const Texts& options) {
    site.forget_deliveries();
    site.deliver(place->address, 0, options);
    return place->minio->ask(place->object(site.name) + "?retention=");
  };
  const auto month = retention({});
  CHECK(retention({"--retain-for", "48h"}) == month);
  CHECK(retention({"--retain-for", "10y"}) > month);
  CHECK_THAT(retention({"--lock-mode", "compliance"}), Catch::Contains("COMPLIANCE"));
}

TEST_CASE("S3's passing refusals are tried again, and its spaces are no stall") {
  Sender site{6'000'000};
  FixtureServer s3;
  site.flags = {"--s3-endpoint", s3.origin(), "--s3-access-key", "a", "--s3-secret-key", "b",
                "--attempts",    "2",         "--stall-timeout", "1"};
  s3.serve("/bucket/", Reply{501});
  const auto object = "/bucket/" + site.name;
  const auto puts = [&] {
    return std::ranges::count(s3.requests(object), "PUT", &Request::method);
  };
  SECTION("refusals") {
    const auto [status, code] = GENERATE(table<int, std::string>({{307, "TemporaryRedirect"},
                                                                  {400, "ExpiredToken"},
                                                                  {403, "RequestTimeTooSkewed"},
                                                                  {400, "IncompleteBody"}}));
    s3.handle(object, [reply = Reply{status, {}, "<Error><Code>" + code + "</Code></Error>"}](
                          const Request& request) {
      return request.method == "HEAD" ? Reply{404} : reply;
    });
    site.deliver("s3://bucket", 3);
    CHECK(puts() == 2);
  }
  SECTION("spaces") {
    s3.handle_raw(object, [](const Request& request, Connection& connection) {
      connection.write(fmt::format("HTTP/1.1 {} X\r\n\r\n", request.method == "HEAD" ? 404 : 200));
      if (request.target.ends_with("uploads=")) connection.write("<R><UploadId>1</UploadId></R>");
      if (request.method != "POST" || request.target.ends_with("uploads=")) return;
      for (int i = 0; i < 12; ++i)
        connection.pause(std::chrono::milliseconds{300}), connection.write(" ");
      connection.write("<Error><Code>ReadToTheEnd</Code></Error>");
    });
    CHECK_THAT(failure_in(site.deliver("s3://bucket", 3,
                                       {"--s3-multipart-above", "5MiB", "--attempts", "1"})),
               Catch::Contains("ReadToTheEnd"));
  }
}

}  // namespace sitekeep::test
