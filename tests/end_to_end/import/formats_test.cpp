#include "tests/end_to_end/import/import_site.hpp"
#include "tests/support/skip.hpp"

namespace sitekeep::test {
namespace {

constexpr std::string_view kMirroredHome =
    "<a href=/guide>a</a><a href=/guide.html>b</a><a href=/old>c</a><a href=/gone>d</a>"
    "<a href=/%EC%9A%94%EA%B8%88.html>e</a><img src=/logo.png><link rel=stylesheet href=/s.css?1>";

/// A site with the traps of a mirror, and a folder to mirror it into.
struct MirroredSite : Importing {
  MirroredSite() {
    server.serve("/", std::string{kMirroredHome});
    server.serve("/guide", "<p>One");
    server.serve("/guide.html", "<p>Two");
    server.redirect("/old", "/new.html", 301);
    server.serve("/new.html", "<p>New");
    server.serve("/%EC%9A%94%EA%B8%88.html", "<p>Fares");
    server.serve("/%ec%9a%94%ea%b8%88.html", "<p>Fares");
    server.serve("/logo.png", "\x89PNG\r\n\x1A\nlogo", "image/png");
    server.serve("/s.css", "p{background:url(/logo.png)}", "text/css");
    create_directory(mirror);
  }

  void fetch(std::vector<std::string> command, const std::string& locale = "C.UTF-8") const {
    command.push_back(server.url());
    run_process(command, without_proxies({.cwd = mirror, .env = {{"LC_ALL", locale}}}));
  }

  void check_common_files() {
    CHECK(file(server.url("/new.html")) == "<p>New");
    CHECK(file(server.url("/old")) == "none");
    CHECK(file(server.url("/%EC%9A%94%EA%B8%88.html")) == "<p>Fares");
    CHECK(file(server.url("/logo.png")) == "\x89PNG\r\n\x1A\nlogo");
    CHECK(file(server.url("/s.css?1")) == "p{background:url(/logo.png)}");
    CHECK(entry(server.url("/gone"))["status"] == 404);
    CHECK(file(server.url("/gone")) == "none");
    require_sound();
  }

  FixtureServer server;
  std::filesystem::path mirror = dir / "mirror";
};

TEST_CASE("a wget mirror is read by its log, and a file that two URLs claim is not adopted") {
  const std::string verbosity = GENERATE("-v", "-nv", "-S");
  const std::string locale = verbosity == "-S" ? "C" : "C.UTF-8";
  CAPTURE(verbosity);
  MirroredSite site;
  site.fetch({"wget", "-m", "-E", "-k", "-K", verbosity, "-o", "log", "-P", site.mirror / "out"},
             locale);
  const auto before = read_tree(site.mirror);
  site.take(site.mirror, 3);
  CHECK(read_tree(site.mirror) == before);
  CHECK(site.file(site.server.url()) == kMirroredHome);
  for (const auto* path : {"/guide", "/guide.html"}) {
    CHECK(site.entry(site.server.url(path))["reason"] == "shared");
    CHECK(site.file(site.server.url(path)) == "none");
  }
  if (verbosity != "-nv") CHECK(site.entry(site.server.url("/old"))["state"] == "redirect");
  CHECK_FALSE(holds(site.records(), "WARC-Type: response"));
  site.check_common_files();
  CHECK(site.take(site.mirror / "log")["outcome"] == "duplicate");
}

TEST_CASE("wget's log is read in other languages, whatever the marks in a file's name") {
  const std::string language =
      GENERATE("en", "ca", "cs", "de", "fi", "fr", "hu", "ko", "nl", "pl", "zh_CN", "zh_TW");
  CAPTURE(language);
  MirroredSite site;
  site.server.serve("/new.html", "<a href=\"kids'%20%5B1%5D\">x</a>");
  site.server.serve("/kids'%20%5B1%5D", "<p>Toys");
  site.fetch({"env", "LANGUAGE=" + language, "wget", "-r", "-o", "log"});
  if (language != "en" && holds(read_bytes(site.mirror / "log"), "Saving to"))
    SKIP("wget's translations are not installed");
  site.take(site.mirror);
  CHECK(site.file(site.server.url("/kids'%20%5B1%5D")) == "<p>Toys");
  CHECK(site.entry(site.server.url("/old"))["location"] == site.server.url("/new.html"));
  CHECK(site.entry(site.server.url("/gone"))["status"] == 404);
}

TEST_CASE("the headers in an -nv log belong to the URL below them") {
  MirroredSite site;
  site.fetch({"wget", "-r", "-nv", "-S", "-o", "log"});
  CHECK(holds(site.take(site.mirror)["warnings"].dump(), "-nv"));
  CHECK(site.entry(site.server.url("/gone"))["status"] == 404);
  CHECK(site.entry(site.server.url("/guide"))["media_type"] == "text/html");
  CHECK(site.entry(site.server.url("/logo.png"))["media_type"] == "image/png");
}

TEST_CASE("a version that a later run of wget overwrote is a gap") {
  MirroredSite site;
  run_process({"wget", "-r", "-a", "log", site.server.url()},
              with_clock("@2020-01-01 00:00:00",
                         without_proxies({.cwd = site.mirror, .env = {{"LC_ALL", "C.UTF-8"}}})));
  site.fetch({"wget", "-r", "-a", "log"});
  const auto captures = site.take(site.mirror, 3)["captures"];
  REQUIRE(captures.size() == 2);
  CHECK(site.file(site.server.url("/guide")) == "<p>One");
  site.last["capture_id"] = captures[0];
  CHECK(site.entry(site.server.url("/guide"))["reason"] == "missing");
}

TEST_CASE("a page that wget rewrote, or a link out of the mirror, is not taken for the site's") {
  MirroredSite site;
  site.fetch({"wget", "-m", "-k", "-nH", "-o", "log"});
  write_bytes(site.dir / "secret", "<p>Own");
  remove(site.mirror / "guide");
  create_symlink(site.dir / "secret", site.mirror / "guide");
  site.take(site.mirror, 3);
  CHECK(site.entry(site.server.url())["reason"] == "rewritten");
  CHECK(site.entry(site.server.url("/guide"))["reason"] == "missing");
  CHECK_FALSE(holds(site.records(), "<p>Own"));
  remove(site.mirror / "log");
  CHECK(holds(site.take(site.mirror, 1)["message"].get<std::string>(), "no wget log"));
}

TEST_CASE("wget's own WARC is imported whole") {
  MirroredSite site;
  site.fetch({"wget", "-r", "--delete-after", "-nd", "--warc-file=site", "--warc-max-size=2k"});
  CHECK(site.take(site.mirror)["format"] == "warc");
  CHECK(site.file(site.server.url("/guide")) == "<p>One");
  site.check_common_files();
}

TEST_CASE("an HTTrack project is read from its cache, not from its rewritten pages") {
  if (!find_program("httrack")) SKIP("httrack is not installed");
  MirroredSite site;
  site.fetch(
      {"httrack", "-q", "-O", site.mirror, "-c8", "-%c100", "-s0", "--disable-security-limits"});
  site.take(site.mirror);
  CHECK(site.file(site.server.url()) == kMirroredHome);
  CHECK(site.file(site.server.url("/guide")) == "<p>One");
  CHECK(site.file(site.server.url("/guide.html")) == "<p>Two");
  CHECK(site.entry(site.server.url("/old"))["location"] == site.server.url("/new.html"));
  CHECK(site.entry(site.server.url())["fetched_at"].is_string());
  site.check_common_files();

  // This asks the server for nothing that the cache holds.
  site.fetch(
      {"httrack", "-q", "-O", site.mirror, "--continue", "-%c100", "--disable-security-limits"});
  Importing later;
  CHECK(holds(later.take(site.mirror)["warnings"].dump(), "old.zip"));
  CHECK(later.entry(site.server.url("/guide"))["fetched_at"].is_null());
  CHECK(later.file(site.server.url("/guide")) == "<p>One");

  resize_file(site.mirror / "hts-cache/new.zip", 700);
  CHECK(holds(site.take(site.mirror, 1)["message"].get<std::string>(), "breaks off"));
}

TEST_CASE(
    "a legacy cache keeps what its manifest vouches for, and an undated file displaces nothing") {
  Importing site;
  site.take_bytes(foreign_page("http://site.test/a", "2001-01-01T00:00:00Z", "<p>Dated"));
  const auto cache = site.dir / "cache";
  for (const std::string name : {"a", "b", "shared"})
    write_bytes(cache / "pages" / (name + ".html"), "<p>" + name);
  write_bytes(cache / "manifest.csv",
              "url;path\r\nhttp://site.test/a;pages\\a.html\r\nhttp://site.test/b;pages/b.html\r\n"
              "http://site.test/c;pages/shared.html\r\nhttp://site.test/d;pages/shared.html\r\n"
              "http://site.test/e;../in.warc\r\n");
  site.take(cache, 3);
  CHECK(site.file("http://site.test/a") == "<p>Dated");
  CHECK(sitekeep({"cat", "/a", "--archive", site.root}).out == "<p>Dated");
  CHECK(site.file("http://site.test/b") == "<p>b");
  CHECK(site.entry("http://site.test/b")["fetched_at"].is_null());
  for (const auto* url : {"http://site.test/c", "http://site.test/d"}) {
    CHECK(site.entry(url)["reason"] == "shared");
  }
  CHECK(site.file("http://site.test/e") == "none");
  CHECK(run_process({"unzip", "-p", site.require_sound(), "*/legacy/shared.html"}).out ==
        "<p>shared");
  CHECK(site.take(cache)["outcome"] == "duplicate");

  write_bytes(cache / "manifest.csv", "url,path\n\"open");
  CHECK(holds(site.take(cache, 1)["message"].get<std::string>(), "manifest.csv"));
}

TEST_CASE("our own report, WACZ and WARC come back as they were") {
  SmallSite live;
  live.server.serve("/fares", "<p>A ticket costs 10.<a href=broken>x</a><a href=moved>y</a>");
  live.server.serve("/broken", Reply{403});
  live.server.redirect("/moved", "/");
  const std::string zip = live.capture({}, 3)["report"];
  Importing home{live.root};
  const std::string wacz = home.run({"report", "--format", "wacz"})["report"];
  const std::string warc = live.folder(0) / "00000.warc.gz";
  const auto original = home.run({"list", "--capture", live.ids[0]})["urls"];
  for (const auto& input : {zip, wacz, warc}) {
    CAPTURE(input);
    Importing site;
    site.take(input, 3);
    CHECK(read_tree(site.root / "pages") == read_tree(live.root / "pages"));
    for (const auto& line : original) {
      const auto imported = site.entry(line["url"]);
      for (const auto* key : {"state", "status", "fetched_at", "sha256", "title", "location"}) {
        CHECK(imported.value(key, nlohmann::json{}) == line.value(key, nlohmann::json{}));
      }
    }
    if (input == warc) CHECK(site.records() == run_process({"gzip", "-dc", warc}).out);
    site.require_sound();
    CHECK(home.take(input)["outcome"] == "duplicate");
  }

  Importing site;
  run_process({"unzip", "-q", zip, "-d", site.dir / "bag"});
  const auto bag = std::filesystem::directory_iterator{site.dir / "bag"} -> path();
  replace_in(bag / "data" / live.entry("/fares").path, "10", "99");
  CHECK(holds(site.take(bag, 1)["message"].get<std::string>(), "fares"));
  write_bytes(site.dir / "cut.zip", read_bytes(zip).substr(0, 5000));
  CHECK(holds(site.take(site.dir / "cut.zip", 1)["message"].get<std::string>(), "cut short"));
  CHECK_FALSE(exists(site.root / "captures"));
}

}  // namespace
}  // namespace sitekeep::test
