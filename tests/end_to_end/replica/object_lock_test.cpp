#include <mutex>
#include <set>

#include "tests/end_to_end/replica/replicated_site.hpp"
#include "tests/support/skip.hpp"

namespace sitekeep::test {
namespace {

/// S3 refuses a request from a wrong clock, so only captures are made in the past.
struct LockedSite : ReplicatedSite {
  LockedSite() : ReplicatedSite{"s3"} {}

  void capture_at(const std::string& time) {
    process = with_clock(time, {.env = {{"TZ", "UTC"}}});
    capture({"--report", "never"});
    process = {};
  }

  /// After this, no capture rests on an earlier one.
  void change_everything() {
    home += "<p>More";
    page("/fees", "Fee " + home);
    page("/kim", "Kim " + home);
  }

  [[nodiscard]] std::string head(const std::string& path, const std::string& field) const {
    const auto text = to_lower(place->minio->ask(place->object(path), {"-I"}));
    const auto at = text.find("x-amz-object-lock-" + field + ": ");
    if (at == std::string::npos) return {};
    const auto value = text.substr(text.find(' ', at) + 1);
    return value.substr(0, value.find('\r'));
  }
  [[nodiscard]] std::string locked_until(const std::string& path) const {
    return head(path, "retain-until-date").substr(0, 10);
  }
  [[nodiscard]] bool is_held(const std::string& path) const {
    return head(path, "legal-hold") == "on";
  }

  /// The first line of each request that a replication makes.
  Words requests_of(const Words& flags) {
    std::mutex mutex;
    std::set<std::string> lines;
    place->relay->loses_reply = [&](std::string_view request) {
      const std::scoped_lock lock{mutex};
      lines.emplace(request.substr(0, request.find('\r')));
      return false;
    };
    replicate(flags);
    place->relay->loses_reply = {};
    return {lines.begin(), lines.end()};
  }
};

}  // namespace

TEST_CASE("each file of an existing replica is locked for as long as a capture rests on it") {
  LockedSite site;
  if (!site.place) SKIP("MinIO is not installed");
  site.capture_at("@2020-01-10 12:00:00");
  site.change_everything();
  site.capture_at("@2021-01-10 12:00:00");
  site.capture_at("@2024-02-29 12:00:00");
  site.replicate();
  site.age_index();
  REQUIRE(site.locked_until(site.warc(0)).empty());

  site.replicate({"--retain-for", "50y"});
  for (const auto& [path, bytes] : site.record()) {
    CAPTURE(path);
    const bool is_alone =
        path.find(site.ids[0]) != std::string::npos && !path.ends_with("capture.json");
    CHECK(site.locked_until(path) == (is_alone ? "2070-01-11" : "2074-03-02"));
  }

  SECTION("a longer --retain-for extends it") { site.replicate({"--retain-for", "60y"}); }
  SECTION("so does a longer period in the ledger, without the flag") {
    site.decide({"retain", "--for", "60y"});
    site.replicate();
    CHECK(site.locked_until("ledger/000001.json") == "2084-03-01");
  }
  CHECK(site.locked_until(site.warc(0)) == "2080-01-11");
  CHECK(site.locked_until(site.warc(1)) == "2084-03-01");

  site.replicate({"--retain-for", "55y", "--lock-mode", "compliance"});
  CHECK(site.locked_until(site.warc(1)) == "2084-03-01");
  CHECK(site.head(site.warc(1), "mode") == "compliance");
}

TEST_CASE("a quiet night makes no request for an old file whose lock is long enough") {
  LockedSite site;
  if (!site.place) SKIP("MinIO is not installed");
  const Words lock{"--retain-for", "50y"};
  site.capture_at("@2020-01-10 12:00:00");
  site.decide({"hold", "case-1"});
  site.replicate(lock);
  site.capture_at("@2020-01-11 12:00:00");
  site.replicate(lock);
  CHECK(site.locked_until(site.warc(0)) == "2070-02-11");

  site.capture_at("@2020-01-12 12:00:00");
  const auto requests = Json(site.requests_of(lock)).dump();
  CHECK_THAT(requests, Contains(site.warc(2)) && !Contains(site.ids[0]) && !Contains(site.ids[1]));
  CHECK(site.is_held(site.warc(2)));
  CHECK(site.locked_until(site.warc(2)) == "2070-01-13");
}

TEST_CASE("a hold is a legal hold on all that its captures rest on, until it is released") {
  LockedSite site;
  if (!site.place) SKIP("MinIO is not installed");
  site.capture_at("@2020-01-10 12:00:00");
  site.change_everything();
  site.capture_at("@2021-01-10 12:00:00");
  site.capture_at("@2022-01-10 12:00:00");
  site.capture_at("@2023-01-10 12:00:00");
  site.decide({"hold", "case-1", "--from", "2022", "--to", "2022", "--url", "/fees"});
  site.decide({"hold", "case-2", "--url", "/absent"});
  site.replicate();
  CHECK_FALSE(site.is_held(site.warc(0)));
  CHECK(site.is_held(site.warc(1)));
  CHECK(site.is_held(site.warc(2)));
  CHECK_FALSE(site.is_held(site.warc(3)));
  CHECK(site.is_held("ledger/000001.json"));

  // The hold moves to the file's new version, and to the folder that keeps the records.
  site.decide({"erase", "/kim"});
  site.replicate();
  CHECK(site.is_held(site.warc(1)));
  site.decide({"expire", "--before", "2999"});
  site.replicate();
  CHECK(site.is_held("captures/entry-000004/00000.warc.gz"));
  CHECK(site.is_mirrored());

  for (const auto* name : {"case-1", "case-2"}) site.decide({"hold", name, "--release"});
  site.replicate();
  for (const auto& [path, bytes] : site.record()) CHECK_FALSE(site.is_held(path));
}

TEST_CASE("a bucket without Object Lock takes a replica, and says that holds are not mirrored") {
  LockedSite site;
  if (!site.place) SKIP("MinIO is not installed");
  REQUIRE(site.place->minio->ask("plain", {"-X", "PUT"}).empty());
  site.place->address = "s3://plain";
  site.capture();
  site.decide({"hold", "case-1"});
  CHECK_THAT(site.replicate().at("notes").dump(), Contains("could not be set as legal holds"));
  CHECK_THAT(site.replicate({"--retain-for", "1y"}, 3).dump(), Contains("Lock"));
}

TEST_CASE("locked versions are found after each key was deleted or overwritten") {
  LockedSite site;
  if (!site.place) SKIP("MinIO is not installed");
  site.capture();
  site.decide({"hold", "case-1"});
  site.replicate({"--retain-for", "1y"});
  const auto record = site.record();
  const bool overwrites = GENERATE(false, true);
  for (const auto& [path, bytes] : site.place->files()) {
    if (overwrites) site.place->write(path, "ransom");
    if (!overwrites) site.place->minio->ask(site.place->object(path), {"-X", "DELETE"});
  }
  REQUIRE_FALSE(site.is_mirrored());
  remove_all(site.archive);
  site.restore();
  CHECK((site.record() == record));

  if (overwrites) site.place->minio->ask(site.place->object("replica.json"), {"-X", "DELETE"});
  site.replicate();
  CHECK(site.is_mirrored());
  CHECK(site.is_held(site.warc(0)));
  CHECK_FALSE(site.locked_until(site.warc(0)).empty());
}

TEST_CASE("a deletion that Object Lock refuses is reported on every run") {
  LockedSite site;
  if (!site.place) SKIP("MinIO is not installed");
  site.capture();
  site.capture();
  site.replicate({"--retain-for", "18 months"});
  const bool erases = GENERATE(false, true);
  site.decide(erases ? Words{"erase", "/kim"} : Words{"expire", "--before", "2999"});
  for (int run = 0; run < 2; ++run) {
    CHECK_THAT(site.replicate({}, 3).at("problems").dump(),
               Contains(erases ? "as it was before the erasure" : "is expired, but stays"));
  }
}

TEST_CASE("an expired file that was locked for a later capture waits, until an erasure") {
  LockedSite site;
  if (!site.place) SKIP("MinIO is not installed");
  site.capture_at("@2015-01-10 12:00:00");
  site.capture();
  site.replicate({"--retain-for", "7y"});
  site.decide({"expire", "--before", "2016"});
  CHECK_THAT(site.replicate().at("notes").dump(), Contains("deleted when its lock ends"));
  CHECK(site.locked_until("captures/entry-000001/00000.warc.gz") ==
        site.locked_until(site.warc(1)));

  site.decide({"erase", "/kim"});
  CHECK_THAT(site.replicate({}, 3).at("problems").dump(),
             Contains(site.warc(0) + " may hold what was erased"));
}

}  // namespace sitekeep::test
