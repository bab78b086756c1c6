// What every kind of destination must do. The other files test what only one kind has.

#include "common/net/destinations/destination.hpp"
#include "tests/report/send/places.hpp"
#include "tests/report/send/sender.hpp"
#include "tests/support/faults.hpp"
#include "tests/support/skip.hpp"

namespace sitekeep::test {
namespace {

std::unique_ptr<net::Store> store_at(const Place& place) {
  net::DestinationSettings settings{.address = place.address};
  if (place.sshd) {
    settings.known_hosts = place.flags.at(1);
    settings.ssh_key = place.flags.at(3);
  }
  if (place.minio) settings.s3 = {place.flags.at(1), "us-east-1", "testkey", "test/secret+"};
  return net::open_store(settings);
}

Texts names_in(net::Store& store, const std::string& folder) {
  Texts names;
  for (const auto& item : store.list(folder)) names.push_back(item.name);
  return names;
}

}  // namespace

TEST_CASE("every destination ends with one whole copy, whatever befalls the upload") {
  const std::string kind = GENERATE("folder", "http", "sftp", "s3");
  const std::string mishap = GENERATE("none", "cut", "kill", "lost reply");
  CAPTURE(kind, mishap);
  const auto place = Place::of_kind(kind);
  if (!place) SKIP("its server is not installed");
  Sender site{300'000};
  site.flags = place->flags;

  if (auto& relay = place->relay; relay && mishap == "cut") {
    relay->cut_after = 150'000;
  } else if (relay && mishap == "kill") {
    site.kill_midway(place->address, *relay, 150'000);
  } else if (relay && mishap == "lost reply") {
    relay->loses_reply = [&](std::string_view request) {
      return place->sshd ? exists(place->folder / site.name) : request.starts_with("PUT");
    };
  } else if (mishap != "none") {
    // A folder's third sync is the one after the rename.
    const Fault fault =
        mishap == "lost reply"
            ? Fault{.folder = place->folder, .at = 3, .calls = "sync"}
            : Fault{place->folder, 2,
                    mishap == "cut" ? Fault::Effect::no_space : Fault::Effect::tear};
    sitekeep(site.command(place->address), with_fault(fault));
    site.forget_deliveries();
  }
  if (mishap == "kill") CHECK_FALSE(place->files().contains(site.name));

  const auto sent = site.deliver(place->address)["sent"].at(0);
  CHECK(sent["confirmed_by"] == (place->minio ? "checksum" : "read_back"));
  if (place->relay || mishap != "cut") CHECK(sent["was_there"] == (mishap == "lost reply"));
  CHECK((place->files() == site.reports()));
  if (place->nginx) CHECK(place->nginx->puts() == 1);
  if (place->minio) CHECK(place->names_of("Version").size() == 1);
}

TEST_CASE("every destination keeps other bytes under a report's name") {
  const std::string kind = GENERATE("folder", "http", "sftp", "s3");
  CAPTURE(kind);
  const auto place = Place::of_kind(kind);
  if (!place) SKIP("its server is not installed");
  const Sender site;
  place->write(site.name, "theirs");
  CHECK_THAT(failure_in(site.deliver(place->address, 3, place->flags)),
             Catch::Contains("a different file"));
  CHECK(place->files() == Tree{{site.name, "theirs"}});
}

TEST_CASE("every destination that is down keeps its report pending") {
  const std::string kind = GENERATE("folder", "http", "sftp", "s3");
  CAPTURE(kind);
  const auto place = Place::of_kind(kind);
  if (!place) SKIP("its server is not installed");
  const Sender site;
  place->go_down();
  CHECK(site.deliver(place->address, 75, place->flags)["outcome"] == "target_down");
  CHECK(site.record("pending").at("attempts").empty());
}

TEST_CASE("every store lists, gives back, replaces and removes its files") {
  const std::string kind = GENERATE("folder", "sftp", "s3");
  CAPTURE(kind);
  const auto place = Place::of_kind(kind);
  if (!place) SKIP("its server is not installed");
  const auto store = store_at(*place);
  CHECK(store->list("").empty());
  for (const auto* name : {"top", "a b/한글 & co", "a b/c/d", "a b/.e.part"})
    store->put(net::OutgoingFile::of(name, name));
  CHECK(names_in(*store, "") == Texts{"a b/", "top"});
  CHECK(names_in(*store, "a b/") == Texts{"a b/.e.part", "a b/c/", "a b/한글 & co"});
  CHECK(store->list("absent/").empty());

  auto newer = net::OutgoingFile::of("top", "newer");
  newer.replaces = true;
  store->put(newer);
  std::string bytes;
  const ByteSink keep = [&](std::string_view piece) { bytes += piece; };
  CHECK(store->get("top", keep));
  CHECK_FALSE(store->get("absent", keep));
  CHECK(bytes == "newer");

  for (const auto* name : {"top", "a b/한글 & co", "a b/.e.part", "absent"}) store->remove(name);
  CHECK(place->files() == Tree{{"a b/c/d", "a b/c/d"}});
}

TEST_CASE("a bucket's listing goes on past its first page, and shows what a DELETE only hid") {
  const auto place = Place::of_kind("s3");
  if (!place) SKIP("MinIO is not installed");
  place->minio->ask(place->object("many/[1000-1520]"), {"-X", "PUT", "--data", "old"});
  place->minio->ask(place->object("many/1520"), {"-X", "DELETE"});
  const auto store = store_at(*place);
  const auto listed = store->list("many/");
  REQUIRE(listed.size() == 521);
  CHECK(listed.front() == net::Listed{"many/1000", false});
  CHECK(listed.back() == net::Listed{"many/1520", true});
  std::string bytes;
  CHECK(store->get_version("many/1520", store->earlier_versions("many/1520").at(0),
                           [&](std::string_view piece) { bytes += piece; }));
  CHECK(bytes == "old");
}

TEST_CASE("a 403 from S3 counts as a missing key only if a listing says so") {
  FixtureServer s3;
  s3.fallback(
      [](const Request&) { return Reply{403, {}, "<Error><Code>AccessDenied</Code></Error>"}; });
  const auto store =
      net::open_store({.address = "s3://bucket", .s3 = {s3.origin(), "r", "a", "b"}});
  const auto get = [&](const char* name) { return store->get(name, [](std::string_view) {}); };
  CHECK_THROWS_WITH(get("absent"), Catch::Contains("needs s3:ListBucket"));

  s3.serve("/bucket/",
           Reply{200, {}, "<R><Version><Key>secret</Key><IsLatest>true</IsLatest></Version></R>"});
  CHECK_FALSE(get("absent"));
  CHECK_THROWS_WITH(get("secret"), Catch::Contains("needs s3:GetObject"));
}

}  // namespace sitekeep::test
