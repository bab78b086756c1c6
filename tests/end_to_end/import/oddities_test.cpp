#include <thread>

#include "tests/end_to_end/import/import_site.hpp"

namespace sitekeep::test {
namespace {

constexpr const char* kFront = "http://a.test/";
constexpr const char* kMidday = "2020-01-01T12:00:00Z";
constexpr const char* kNextMidday = "2020-01-02T12:00:00Z";

std::string revisit_of_kind(const std::string& profile) {
  return foreign_record("revisit", kFront, kNextMidday, "",
                        "WARC-Profile: http://netpreserve.org/warc/1.0/revisit/" + profile +
                            "\r\nWARC-Payload-Digest: sha256:" + sha256_hex("") + "\r\n");
}

TEST_CASE_METHOD(Importing, "a revisit with the digest of nothing is never an empty file") {
  const auto earlier =
      foreign_page("http://a.test/empty", kMidday, "") + foreign_page(kFront, kMidday, "home");
  SECTION("not modified") {
    take_bytes(earlier + revisit_of_kind("server-not-modified"));
    CHECK(entry(kFront)["size"] == 4);
    CHECK(entry(kFront)["fetched_at"] == kNextMidday);
  }
  SECTION("of an unknown kind") {
    take_bytes(earlier + revisit_of_kind("similar"), 3);
    CHECK(entry(kFront)["reason"] == "no_original");
  }
}

TEST_CASE_METHOD(Importing, "wget's deduplicated WARC is imported") {
  FixtureServer site;
  site.serve("/", "<p>Home");
  const auto wget = [&](const std::string& name, const std::string& option) {
    REQUIRE(run_process(
                {"wget", "-q", "--no-proxy", "-O", "out", "--warc-file", name, option, site.url()},
                {.cwd = dir.path()})
                .exit_code == 0);
    take(dir / (name + ".warc.gz"));
  };
  wget("first", "--warc-cdx");
  std::this_thread::sleep_for(std::chrono::seconds{1});
  wget("second", "--warc-dedup=first.cdx");
  CHECK(holds(records(), "WARC-Type: revisit"));
  CHECK(entry(site.url())["sha256"] == sha256_hex("<p>Home"));
}

TEST_CASE_METHOD(Importing, "the site is the host of the pages, also if they failed") {
  take_bytes(foreign_record("response", "http://cdn.test/a.js", kMidday,
                            "HTTP/1.1 200 OK\r\nContent-Type: text/javascript\r\n\r\nf()") +
                 foreign_record("response", kFront, kMidday, "HTTP/1.1 500 No\r\n\r\n"),
             3);
  CHECK(run({"list"})["captures"][0]["counts"]["gaps"] == 1);
}

TEST_CASE_METHOD(Importing, "records without an address are kept, and the archive stays sound") {
  const std::string nameless =
      "WARC/1.0\r\nWARC-Type: resource\r\nContent-Length: 1\r\n\r\nx\r\n\r\n";
  take_bytes(foreign_page(kFront, kMidday, "home") + nameless + nameless);
  require_sound();
  CHECK(storage::parse_legacy_line(R"({"path":"records/","report_path":"legacy"})").report_path ==
        "legacy/unnamed");
}

TEST_CASE_METHOD(Importing, "what older and odder tools wrote is read") {
  SECTION("dates to the minute or the day") {
    take_bytes(foreign_page(kFront, "2020-01-01T00:30Z", "home") +
               foreign_page("http://a.test/b", "2020-01-01", "b"));
    CHECK(entry(kFront)["fetched_at"] == "2020-01-01T00:30:00Z");
    CHECK(entry("http://a.test/b")["fetched_at"] == "2020-01-01T00:00:00Z");
  }
  SECTION("an interim answer") {
    take_bytes(
        foreign_record("response", kFront, kMidday,
                       fmt::format("HTTP/1.1 103 Early\r\nLink: <a>\r\n\r\n{}home", kHtmlHead)));
  }
  SECTION("a gzipped transfer") {
    const auto packed = run_process({"gzip"}, {.input = "home"}).out;
    take_bytes(foreign_record(
        "response", kFront, kMidday,
        fmt::format(
            "HTTP/1.1 200 OK\r\nTransfer-Encoding: gzip, chunked\r\n\r\n{:x}\r\n{}\r\n0\r\n\r\n",
            packed.size(), packed)));
  }
  SECTION("an empty last record, one line end short") {
    take_bytes(foreign_page(kFront, kMidday, "home") +
               "WARC/1.0\r\nWARC-Type: metadata\r\nContent-Length: 0\r\n\r\n\r\n");
  }
  SECTION("headers of a body that was stored unpacked") {
    take_bytes(foreign_record("response", kFront, kMidday,
                              "HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\nTransfer-Encoding: "
                              "chunked\r\nContent-Length: 24\r\n\r\nhome"));
  }
  SECTION("an ARC file") {
    take_bytes(
        fmt::format("filedesc://a.arc 0.0.0.0 20200101120000 text/plain 4\n1 0\n\n{} 10.0.0.1 "
                    "20200101120000 text/html {}\n{}home\n",
                    kFront, kHtmlHead.size() + 4, kHtmlHead));
    CHECK(entry(kFront)["fetched_at"] == kMidday);
  }
  SECTION("a WACZ of WACZs") {
    Importing inner;
    inner.take_bytes(foreign_page(kFront, kMidday, "home"));
    static_cast<void>(inner.run({"report", "--format", "wacz", "--output", dir / "one.wacz"}));
    write_bytes(dir / "datapackage.json",
                nlohmann::json{{"resources",
                                {{{"path", "one.wacz"},
                                  {"hash", "sha256:" + sha256_of_file(dir / "one.wacz")}}}}}
                    .dump());
    REQUIRE(
        run_process({"zip", "-q", "all.wacz", "one.wacz", "datapackage.json"}, {.cwd = dir.path()})
            .exit_code == 0);
    take(dir / "all.wacz");
  }
  CHECK(cat(kFront) == "home");
  require_sound();
}

}  // namespace
}  // namespace sitekeep::test
