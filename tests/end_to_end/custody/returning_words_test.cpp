// Copies that were made before an erasure must not bring its content back.

#include <fmt/format.h>

#include "tests/end_to_end/custody/copied_site.hpp"

namespace sitekeep::test {
namespace {

/// A WARC in which a page of the site had these words on that day.
std::string warc_of_team(const FixtureServer& server, const std::string& day,
                         const std::string& text, const std::string& path = "/team") {
  const auto block = "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + text;
  return fmt::format(
      "WARC/1.1\r\nWARC-Type: response\r\nWARC-Record-ID: <urn:{0}>\r\nWARC-Date: "
      "{0}T12:00:00Z\r\nWARC-Target-URI: {1}\r\nContent-Type: "
      "application/http;msgtype=response\r\nContent-Length: {2}\r\n\r\n{3}\r\n\r\n",
      day, server.url(path), block.size(), block);
}

/// The name was erased in 2020, and has left the site. Older copies lie beside the archive.
struct NameErasedIn2020 : KeptSite {
  NameErasedIn2020() {
    process = with_clock("@2020-06-15 12:00:00");
    page("/team", "<p>Ask Ann Lee.");
    capture();
    ask({"report", "--format", "wacz", "--output", dir / "old.wacz"});
    write_bytes(dir / "old.warc", warc_of_team(server, "2019-01-01", "<p>Ann Lee has joined."));
    write_bytes(dir / "cache/pages/team.html", "<p>Call Ann Lee.");
    write_bytes(dir / "cache/manifest.csv",
                "url,path\n" + server.url("/team") + ",pages/team.html");
    copy(archive, dir / "backup", std::filesystem::copy_options::recursive);
    page("/team", "<p>Ask us.");
    process = with_clock("@2020-06-16 12:00:00");
    decide({"erase", "--containing", "Ann Lee"});
  }
};

/// The page is still on the site, and an older cache has it too.
struct TeamPageErased : KeptSite {
  TeamPageErased() {
    page("/team", "<p>Ask Ann Lee.");
    capture();
    decide({"erase", "/team"});
    write_bytes(cache / "pages/team.html", "<p>Ask Ann Lee.");
    write_bytes(cache / "manifest.csv", "url,path\n" + server.url("/team") + ",pages/team.html");
  }

  void lose_erasure() const {
    ask({"replicate", "--to", dir / "replica"});
    std::filesystem::remove(archive / "ledger/000001.json");
  }

  std::filesystem::path cache = dir / "cache";
};

std::filesystem::path older_copy(const std::string& name) {
  return built_once<NameErasedIn2020>().dir / name;
}

}  // namespace

TEST_CASE("an import that could bring erased words back is refused") {
  const CopyOf<NameErasedIn2020> site;

  const auto answer =
      site.ask({"import", older_copy(GENERATE("old.warc", "old.wacz", "cache"))}, 1);

  CHECK_THAT(answer.at("error"),
             Contains("entry 1 of the ledger") && Contains("--despite-erasure"));
  CHECK_FALSE(site.holds("Ann Lee"));
}

TEST_CASE("a watched folder brings no erased words back") {
  const CopyOf<NameErasedIn2020> site;
  write_bytes(site.dir / "drop/old.warc", read_bytes(older_copy("old.warc")));
  write_bytes(site.dir / "drop/old.warc.done", "");

  site.ask({"import", "--watch", site.dir / "drop", "--once", "--check-interval", "10ms"}, 3);

  CHECK_FALSE(site.holds("Ann Lee"));
}

TEST_CASE("an import despite an erasure says to repeat it, and the repeat removes the words") {
  const CopyOf<NameErasedIn2020> site;

  const auto answer = site.ask({"import", older_copy("old.warc"), "--despite-erasure"});

  CHECK_THAT(answer.at("warnings").dump(), Contains("erase --containing"));
  REQUIRE(site.holds("Ann Lee"));
  site.decide({"erase", "--containing", "Ann Lee"});
  CHECK_FALSE(site.holds("Ann Lee"));
}

TEST_CASE("what was fetched after an erasure is imported as usual") {
  const CopyOf<NameErasedIn2020> site;
  write_bytes(site.dir / "new.warc", warc_of_team(site.server, "2021-01-01", "<p>A new team."));

  const auto answer = site.ask({"import", site.dir / "new.warc"});

  CHECK_THAT(answer.at("warnings").dump(), !Contains("erase"));
  CHECK(site.holds("A new team."));
}

TEST_CASE("a capture reuses no cache after an erasure of words") {
  CopyOf<NameErasedIn2020> site;

  site.capture({"--reuse-cache", older_copy("cache")});

  CHECK_FALSE(site.holds("Ann Lee"));
  CHECK(site.run({"cat", "/team"}).out == "<p>Ask us.");
}

TEST_CASE("a file keeps its old date when another archive has reused it since the erasure") {
  const CopyOf<NameErasedIn2020> site;
  KeptArchive other;
  const auto id = other.capture_url(site.server.url(),
                                    {"--reuse-cache", older_copy(GENERATE("backup", "cache"))}, 0);
  REQUIRE(other.holds("Ann Lee"));
  std::filesystem::path input = other.archive / "captures" / id / "00000.warc.gz";
  if (const std::string format = GENERATE("", "zip", "wacz"); !format.empty()) {
    input = site.dir / ("other." + format);
    other.ask({"report", "--format", format, "--output", input});
  }

  site.ask({"import", input}, 1);

  CHECK_FALSE(site.holds("Ann Lee"));
}

TEST_CASE_METHOD(TeamPageErased, "a capture reuses no cache after the erasure of a page") {
  const auto answer = ask({"capture", server.url(), "--reuse-cache", cache});

  CHECK_THAT(answer.at("warnings").dump(), Contains("--reuse-cache was ignored"));
  CHECK_FALSE(holds("Ann Lee"));
}

TEST_CASE_METHOD(TeamPageErased, "an older copy under an address like an erased one is refused") {
  const auto* path = GENERATE("/team?print=1", "/team/", "/team/index.html?utm_source=mail");
  write_bytes(dir / "old.warc", warc_of_team(server, "2019-01-01", "<p>Ask Ann Lee.", path));

  CHECK_THAT(ask({"import", dir / "old.warc"}, 1).at("error"), Contains("entry 1 of the ledger"));
  CHECK_FALSE(holds("Ann Lee"));
}

TEST_CASE_METHOD(TeamPageErased, "an older page beside or below an erased one is imported") {
  const auto* path = GENERATE("/teams", "/team/jobs", "/?from=/team");
  write_bytes(dir / "old.warc", warc_of_team(server, "2019-01-01", "<p>Join us.", path));

  ask({"import", dir / "old.warc"});

  CHECK(holds("Join us."));
}

TEST_CASE_METHOD(TeamPageErased, "a cache is imported without the page that was erased") {
  write_bytes(cache / "pages/fees.html", "<p>Fees");
  write_bytes(cache / "manifest.csv",
              read_bytes(cache / "manifest.csv") + "\n" + server.url("/fees") + ",pages/fees.html");

  ask({"import", cache});

  CHECK(holds("<p>Fees"));
  CHECK_FALSE(holds("Ann Lee"));
}

TEST_CASE_METHOD(TeamPageErased,
                 "a file without an address may be the erased page, and is refused") {
  write_bytes(cache / "pages/copy of team.html", "<p>Ask Ann Lee.");

  CHECK_THAT(ask({"import", cache}, 1).at("error"), Contains("--despite-erasure"));
  CHECK_FALSE(holds("Ann Lee"));
}

TEST_CASE_METHOD(TeamPageErased, "a search says that it does not read a file without an address") {
  write_bytes(cache / "pages/copy of team.html", "<p>Ask Ann Lee.");
  ask({"import", cache, "--despite-erasure"});

  const auto result = run({"search", "Ann Lee"});

  CHECK_THAT(result.out + result.err, Contains("not taken as the content of any address"));
}

TEST_CASE_METHOD(TeamPageErased, "nothing is imported while the ledger may have lost an erasure") {
  lose_erasure();

  CHECK_THAT(ask({"import", cache}, 1).at("error"), Contains("may hide an erasure"));
  CHECK_FALSE(holds("Ann Lee"));
}

TEST_CASE_METHOD(TeamPageErased,
                 "a page captured while its erasure was lost must be erased again") {
  lose_erasure();
  CHECK_THAT(run({"capture", server.url()}).err, Contains("erased URL may be captured again"));

  const auto repair = run({"verify", "--repair", "--from", dir / "replica"});

  CHECK(repair.exit_code == 1);
  CHECK_THAT(repair.out,
             Contains("/team, which entry 1 of the ledger erased") && !Contains("backup"));
  ask({"replicate", "--to", dir / "replica"}, 3);
  decide({"erase", "/team"});
  ask({"verify"});
  CHECK_FALSE(holds("Ann Lee"));
}

}  // namespace sitekeep::test
