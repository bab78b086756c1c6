#include "tests/end_to_end/import/import_site.hpp"
#include "tests/support/faults.hpp"
#include "tests/support/skip.hpp"

namespace sitekeep::test {
namespace {

const std::string kHome = "http://site.test/";
const std::string kFares = "http://site.test/fares";
constexpr std::string_view kIn2019 = "2019-05-01T10:00:00Z";
constexpr std::string_view kIn2020 = "2020-05-01T10:00:00Z";

std::string two_pages() {
  return foreign_page(kHome, kIn2019, "<p>Home") + foreign_page(kFares, kIn2019, "<p>Costs 10");
}

std::string gzipped(const std::string& bytes) {
  return run_process({"gzip"}, {.input = bytes}).out;
}

std::string foreign_revisit(const std::string& url, std::string_view head, std::string_view body) {
  return foreign_record("revisit", url, kIn2020, head,
                        fmt::format("WARC-Payload-Digest: sha-256:{}\r\n", sha256_hex(body)));
}

TEST_CASE("an imported WARC keeps its dates, and is marked as imported") {
  Importing site;
  site.take_bytes(two_pages());
  CHECK(read_bytes(site.dir / "in.warc") == two_pages());
  CHECK(site.file(kFares) == "<p>Costs 10");
  CHECK(site.entry(kFares)["source"] == "import");
  CHECK(site.entry(kFares)["fetched_at"] == kIn2019);
  const auto capture = site.run({"list"})["captures"].at(0);
  CHECK(capture["started_at"] == kIn2019);
  CHECK(capture["imported"]["sha256"] == sha256_hex(two_pages()));
  const auto page = run_process({"unzip", "-p", site.require_sound(), "*/statement.html"}).out;
  CHECK(holds(page, "taken in from in.warc"));
  CHECK(holds(page, "did not ask the site"));
}

TEST_CASE("a WARC that is imported again under another name adds nothing but a note") {
  Importing site;
  site.take_bytes(two_pages());
  const auto before = site.tree();
  write_bytes(site.dir / "other name", gzipped(two_pages()));
  CHECK(site.take(site.dir / "other name")["outcome"] == "duplicate");
  CHECK(site.tree() == before);
  const auto attempts = site.run({"list", "--imports"})["imports"];
  REQUIRE(attempts.size() == 2);
  CHECK(attempts[0]["steps"].size() == 6);
}

TEST_CASE("a cut or damaged WARC is refused by its record, and leaves the archive as it was") {
  Importing site;
  site.take_bytes(foreign_page("http://site.test/other", kIn2019, "<p>Other"));
  const auto before = site.tree();
  const auto first = foreign_page(kHome, kIn2019, "<p>Home");
  const auto second = foreign_page(kFares, kIn2019, "<p>Costs 10");
  for (const auto& [start, rest] : {std::pair{first, second}, {gzipped(first), gzipped(second)}}) {
    for (const std::size_t kept :
         {std::size_t{1}, std::size_t{30}, rest.size() - 9, rest.size() - 1}) {
      site.take_bytes(start + rest.substr(0, kept), 1);
      CHECK(site.message() == "The file ends in the middle of record 2.");
    }
  }
  auto altered = two_pages();
  site.take_bytes(altered.replace(altered.find("Costs 10"), 8, "Costs 99"), 1);
  CHECK(site.message() == "Record 2 does not match its WARC-Block-Digest.");
  site.take_bytes(
      foreign_record("response", kHome, kIn2019, kHtmlHead, "WARC-Payload-Digest: sha1:AAAA\r\n"),
      1);
  CHECK(site.message() == "Record 1 does not match its WARC-Payload-Digest.");
  site.take_bytes("<html>", 1);
  CHECK(holds(site.message(), "not a WARC"));
  site.take_bytes("", 1);
  CHECK(site.tree() == before);
  CHECK(site.run({"list", "--imports"})["imports"].back()["message"] == "The file is empty.");
}

TEST_CASE("a .sha256 file is checked, as people's tools write it") {
  Importing site;
  const auto digest = sha256_hex(two_pages());
  const auto side = site.dir / "in.warc.sha256";
  for (const auto& text : {sha256_hex("x") + "  in.warc\n", std::string{"soon\n"}}) {
    write_bytes(side, text);
    site.take_bytes(two_pages(), 1);
    CHECK(holds(site.message(), "in.warc.sha256"));
  }
  std::string utf16 = "\xFF\xFE";
  for (const char c : "SHA256  " + digest + "  C:\\in.warc\r\n") {
    utf16 += {static_cast<char>(std::toupper(c)), '\0'};
  }
  for (const auto& text : {digest, "SHA256 (in.warc) = " + digest + "\r\n", utf16,
                           digest + " *./in.warc\n" + sha256_hex("x") + "  b.warc\n"}) {
    write_bytes(side, text);
    CHECK(holds(site.take_bytes(two_pages())["steps"][1]["message"].get<std::string>(), "matches"));
  }
}

TEST_CASE("visits become captures, and no version of a URL is lost") {
  Importing site;
  site.take_bytes(
      foreign_page(kFares, kIn2020, "<p>Costs 11") + two_pages() +
      foreign_page(kFares, "2020-05-01T10:00:09.5Z", "<p>Costs 12") +
      foreign_record("response", kFares, "2020-05-01T10:01:00Z", "HTTP/1.1 503 No\r\n\r\n") +
      foreign_revisit(kHome, kHtmlHead, "<p>Home") +
      foreign_revisit("http://site.test/copy", kHtmlHead, "<p>Home"));
  CHECK(site.last["captures"].size() == 2);
  CHECK(site.cat(kFares, "2019") == "<p>Costs 10");
  CHECK(site.file(kFares) == "<p>Costs 12");
  CHECK(site.entry(kHome).contains("original"));
  CHECK(site.file("http://site.test/copy") == "<p>Home");
  CHECK(site.run({"diff"})["counts"] == nlohmann::json{{"added", 1}, {"changed", 1}});
  CHECK(run_process({"unzip", "-p", site.require_sound(), "*/data/legacy/*"}).out == "<p>Costs 11");
}

TEST_CASE("a page that was watched without a pause keeps each day's version") {
  Importing site;
  std::string warc;
  for (int step = 0; step < 3 * 48; ++step) {
    warc += foreign_page(
        kFares,
        fmt::format("2020-05-0{}T{:02}:{}0:00Z", 1 + step / 48, step % 48 / 2, step % 2 * 3),
        fmt::format("<p>Costs {}", step / 48));
  }
  CHECK(site.take_bytes(warc)["captures"].size() == 3);
  CHECK(site.cat(kFares, "2020-05-02") == "<p>Costs 1");
}

TEST_CASE("the archives in a folder that are not read are named") {
  Importing site;
  write_bytes(site.dir / "in/a.warc", two_pages());
  write_bytes(site.dir / "in/a.cdx", "an index");
  write_bytes(site.dir / "in/2020/b.warc", foreign_page(kFares, kIn2020, "<p>Costs 11"));
  CHECK(holds(site.take(site.dir / "in", 3)["warnings"].dump(),
              "2 other files, such as 2020/b.warc"));
  site.require_sound();
}

TEST_CASE("a revisit is a gap until its original is in the archive") {
  Importing site;
  const auto revisit = foreign_revisit(kHome, "HTTP/1.1 304 Not Modified\r\n\r\n", "<p>Home");
  site.take_bytes(revisit, 3);
  CHECK(site.entry(kHome)["reason"] == "no_original");
  site.take_bytes(two_pages());
  site.take_bytes(revisit);
  CHECK(site.entry(kHome)["sha256"] == sha256_hex("<p>Home"));
  site.require_sound();
}

TEST_CASE("foreign records lose their secrets and framing, and nothing partial is adopted") {
  Importing site;
  const auto response = [](const std::string& path, const std::string& rest,
                           const char* fields = "") {
    return foreign_record("response", kHome + path, kIn2019,
                          "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n" + rest, fields);
  };
  const std::string chunked = "Transfer-Encoding: chunked\r\n\r\n";
  site.take_bytes(
      response("", "Set-Cookie: a=hunter2\r\n" + chunked + "3\r\n<p>\r\n2;x\r\nHi\r\n0\r\n\r\n") +
          foreign_record("request", kHome, kIn2019,
                         "GET / HTTP/1.1\r\nAuthorization: hunter2\r\nX-Api-Key: hunter2\r\n\r\n") +
          response("unframed", chunked + "<p>Plain") +
          response("zipped", "Content-Encoding: gzip\r\n\r\n" + gzipped("<p>Zipped")) +
          response("cut1", chunked + "9\r\n<p>") +
          response("cut2", "Content-Length: 9\r\n\r\n<p>") +
          response("cut3", "\r\n<p>", "WARC-Truncated: time\r\n") + response("login", "\r\n<p>In") +
          foreign_record("request", kHome + "login", kIn2019,
                         "POST /login HTTP/1.1\r\n\r\np=hunter2") +
          foreign_record("resource", "metadata://wget/arguments", kIn2019, "--password hunter2") +
          foreign_page("http://cdn.test/../../x", kIn2019, "<p>Elsewhere"),
      3);
  CHECK(site.file(kHome) == "<p>Hi");
  CHECK(site.file(kHome + "unframed") == "<p>Plain");
  CHECK(site.file(kHome + "zipped") == "<p>Zipped");
  for (const auto* path : {"cut1", "cut2", "cut3"})
    CHECK(site.entry(kHome + path)["reason"] == "cut_body");
  CHECK(site.entry(kHome + "login")["reason"] == "not_get");
  CHECK(site.entry("http://cdn.test/x")["offsite"] == true);
  CHECK(holds(site.records(), "X-Api-Key: [redacted]"));
  CHECK_FALSE(holds(site.records(), "hunter2"));
  site.require_sound();
}

/// A live capture, and then an import of what the same site said in 2019.
struct OldImport {
  OldImport() {
    live.capture();
    site.take_bytes(foreign_page(fares, kIn2019, "<p>A ticket costs 5.") +
                    foreign_record("response", live.server.url("/logo.png"), kIn2019,
                                   "HTTP/1.1 404 No\r\n\r\n"));
  }

  SmallSite live;
  Importing site{live.root};
  std::string fares = live.server.url("/fares");
};

TEST_CASE_METHOD(OldImport, "an old import displaces nothing, and takes its place by its date") {
  CHECK(site.file(fares) == "<p>A ticket costs 10.");
  CHECK(site.cat(fares) == "<p>A ticket costs 10.");
  CHECK(site.cat(fares, "2020") == "<p>A ticket costs 5.");
  CHECK(site.run({"history", fares})["versions"].size() == 2);
  CHECK(site.run({"diff"})["from"] == site.last["capture_id"]);
  CHECK(site.run({"diff"})["counts"]["changed"] == 1);
  CHECK(site.run({"report"})["capture_id"] == live.ids[0]);
}

TEST_CASE_METHOD(OldImport,
                 "an old import is not the latest after a repair, nor the next baseline") {
  remove_all(live.root / "pages");
  remove(live.root / "catalog.sqlite");
  CHECK(live.verify(0, {"--repair"})["ok"] == true);
  CHECK(site.file(fares) == "<p>A ticket costs 10.");
  const auto next = live.capture({"--report", "changed"});
  CHECK(read_bytes(live.folder(1) / "changes.jsonl").empty());
  CHECK(next["report"].is_null());
  CHECK(live.verify(0)["ok"] == true);
}

TEST_CASE("a first capture is compared with the newest import, whatever their order") {
  SmallSite live;
  Importing site{live.root};
  const auto fares = live.server.url("/fares");
  site.take_bytes(foreign_page(fares, kIn2020, "<p>A ticket costs 10."));
  site.take_bytes(foreign_page(fares, kIn2019, "<p>A ticket costs 5."));
  CHECK(site.file(fares) == "<p>A ticket costs 10.");
  live.capture();
  CHECK_FALSE(holds(read_bytes(live.folder(0) / "changes.jsonl"), fares));
}

TEST_CASE(
    "after a kill or a full disk at any sync or rename, the same command completes the import") {
  const auto effect = GENERATE(Fault::Effect::kill, Fault::Effect::no_space);
  const Importing base;
  write_bytes(base.dir / "old.warc", foreign_page(kFares, "2018-01-01T00:00:00Z", "<p>Costs 9"));
  write_bytes(base.dir / "new.warc", two_pages() + foreign_page(kFares, kIn2020, "<p>Costs 11"));
  REQUIRE(base.run({"import", base.dir / "old.warc"})["outcome"] == "imported");
  const auto import_with = [&](const Importing& site, Fault fault) {
    copy(base.root, site.root, std::filesystem::copy_options::recursive);
    fault.folder = site.root;
    fault.calls = "sync,rename";
    return sitekeep({"import", base.dir / "new.warc", "--archive", site.root}, with_fault(fault));
  };
  REQUIRE(import_with(Importing{}, {.log = base.dir / "calls"}).exit_code == 0);
  const auto calls = logged_calls(base.dir / "calls").size();
  REQUIRE(calls > 10);
  for (std::size_t at = 1; at <= calls; ++at) {
    CAPTURE(at);
    Importing site;
    if (import_with(site, {.at = at, .effect = effect}).exit_code == 1)
      CHECK(site.tree() == base.tree());
    site.take(base.dir / "new.warc");
    CHECK(site.file(kFares) == "<p>Costs 11");
    CHECK(answer_of({"verify", site.root})["captures"] == 3);
  }
}

TEST_CASE("other tools' WARCs and WACZs get the verdict that their makers expect") {
  const auto warcs = public_data("warc-warcio");
  const auto packages = public_data("wacz-py-wacz");
  if (!warcs || !packages) SKIP("the public WARC and WACZ samples are absent");
  for (const auto& path :
       {*warcs / "example.warc", *warcs / "example.warc.gz", *warcs / "example-resource.warc.gz",
        *warcs / "example-iana.org-chunked.warc", *warcs / "example-wget-bad-target-uri.warc.gz",
        *warcs / "post-test.warc.gz", *warcs / "example.arc", *warcs / "example.arc.gz",
        *packages / "example-iana.warc", *packages / "example-resource.warc.gz",
        *packages / "example-warcinfo-metadata.warc", *packages / "valid_example_1.wacz",
        *packages / "valid_example_2.wacz", *packages / "valid_signed_example_1.wacz"}) {
    CAPTURE(path);
    Importing site;
    CHECK(site.take(path)["outcome"] == "imported");
    site.require_sound();
  }
  Importing site;
  for (const auto& path : {*warcs / "example-digest.warc", *packages / "invalid_example_1.wacz"}) {
    CHECK(site.take(path, 1)["outcome"] == "failed");
  }
}

}  // namespace
}  // namespace sitekeep::test
