#include <catch2/catch.hpp>

#include <deque>
#include <random>

#include "tests/end_to_end/capture/captured.hpp"
#include "tests/support/built_once.hpp"
#include "tests/support/skip.hpp"

namespace sitekeep::test {

TEST_CASE("URLs that other crawlers give one name each keep their own file") {
  const TempDir dir;
  FixtureServer site;
  std::string cjk;
  std::string emoji;
  for (int i = 0; i < 300; ++i) cjk += "%ED%95%9C";
  for (int i = 0; i < 40; ++i) emoji += "%F0%9F%87%B0%F0%9F%87%B7";
  std::vector<std::string> paths{"/guide",
                                 "/guide.html",
                                 "/a",
                                 "/a/",
                                 "/a/b",
                                 "/a/index.html",
                                 "/Map.htm",
                                 "/map.htm",
                                 "/q?x=1",
                                 "/q?x=2",
                                 "/a:b",
                                 "/a*b",
                                 "/CON",
                                 "/aux.html",
                                 "/nul%20/x",
                                 "/a%2Fb",
                                 "/%2E%2E%2Fup",
                                 "/i.php?/t/7/&z",
                                 "/" + cjk + "1.html",
                                 "/" + cjk + "2.html",
                                 "/" + emoji,
                                 "/x" + emoji};
  for (int i = 0; i < 300; ++i) paths.push_back("/many/page?n=" + std::to_string(i));
  site.serve("/", links(paths));
  for (const auto& path : paths) site.serve(path, "<p>" + path);

  const auto run = capture(site.url(), dir.path(), {"--concurrency", "16"});

  REQUIRE(run.exit() == 0);
  for (const auto& path : paths) CHECK(run.bytes(site.url(path)) == "<p>" + path);
  CHECK(read_tree(dir / "pages").size() == paths.size() + 1);
  const auto fingerprint =
      run_process({"sha256sum"}, {.input = site.url("/guide")}).out.substr(0, 64);
  CHECK(run.field(site.url("/guide"), "path").ends_with("/guide__" + fingerprint + ".html"));
}

TEST_CASE("a second capture updates a file in place, and the earlier bytes stay") {
  const TempDir dir;
  FixtureServer site;
  site.serve("/", links({"price", "flaky", "doc", "edited"}));
  for (const auto* path : {"/price", "/flaky", "/doc", "/edited"}) site.serve(path, "first");
  const auto first = capture(site.url(), dir.path());
  const auto path_of = [&](const char* path) { return dir / first.field(site.url(path), "path"); };
  const auto record = read_tree(dir / "captures");
  write_bytes(path_of("/edited"), "someone's notes");

  site.serve("/price", "second");
  site.serve("/flaky", Reply{500, {}, "oops"});
  site.serve("/doc", "%PDF-", "application/pdf");
  const auto second = capture(site.url(), dir.path());

  CHECK(read_bytes(path_of("/price")) == "second");
  CHECK(read_bytes(path_of("/flaky")) == "first");
  CHECK(second.bytes(site.url("/doc")) == "%PDF-");
  CHECK_FALSE(std::filesystem::exists(path_of("/doc")));
  CHECK(read_bytes(path_of("/edited")) == "first");
  CHECK(read_tree(dir / "set-aside").begin()->second == "someone's notes");
  for (const auto& [name, bytes] : record) CHECK(read_bytes(dir / "captures" / name) == bytes);
  CHECK(has(first.file("00000.warc.gz"), "\r\n\r\nfirst\r\n\r\n"));
  CHECK(Json::parse(second.file("capture.json"))["previous"] == first.summary["capture_digest"]);
}

TEST_CASE("an edit within the second of a capture is not hidden by a 304") {
  const TempDir dir;
  FixtureServer site;
  const auto serve = [&](const std::string& body) {
    site.handle("/", [body](const Request& request) {
      const std::string now = "Fri, 25 Dec 2026 16:55:00 GMT";
      if (request.header("If-Modified-Since") == now) return Reply{304};
      return html(body, {"Date: " + now, "Last-Modified: " + now});
    });
  };
  serve("first");
  REQUIRE(capture(site.url(), dir.path()).exit() == 0);
  serve("second");
  CHECK(capture(site.url(), dir.path()).bytes(site.url()) == "second");
}

namespace {

constexpr std::string_view kBlobWithNul{"a\0b\r\n\r\n\xff", 8};
constexpr std::string_view kFontWithMarkup{"wOF2\0\1\0\0<a href=no>", 19};

/// One capture of bodies that are binary, encoded, chunked, mislabelled or empty.
struct CapturedBodies {
  CapturedBodies() {
    site.serve("/", Reply{200,
                          {"Content-Type: text/html", "Content-Encoding: gzip"},
                          gzipped(links({"blob", "font", "tar", "plain", "none", "cut", "chunks",
                                         "menu", "empty"}))});
    site.serve("/blob", std::string{kBlobWithNul}, "application/octet-stream");
    site.serve("/font", std::string{kFontWithMarkup});
    site.serve("/tar", Reply{200, {"Content-Encoding: gzip"}, gzipped(gzipped("tar"))});
    site.serve("/plain", html("plain", {"Content-Encoding: gzip"}));
    site.serve("/none", html("none", {"Content-Encoding: none"}));
    site.serve("/cut", html(gzipped(links({"a", "b"})).substr(0, 30), {"Content-Encoding: gzip"}));
    site.serve_raw("/chunks",
                   "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\nConnection: close\r\n"
                   "Link: </next>; rel=next\r\n\r\n2\r\nab\r\n1\r\nc\r\n0\r\n\r\n");
    site.serve("/menu",
               Reply{200, {R"(Content-Disposition: attachment; filename="../a:b.pdf")"}, "%PDF-"});
    site.serve("/empty", "");
    run = capture(site.url(), dir.path(), {"--report", "always"});
  }

  TempDir dir;
  FixtureServer site;
  Captured run;
};

}  // namespace

TEST_CASE("binary and empty bodies are stored exactly") {
  const auto& [dir, site, run] = built_once<CapturedBodies>();
  CHECK(run.bytes(site.url("/blob")) == kBlobWithNul);
  CHECK(run.bytes(site.url("/empty")).empty());
}

TEST_CASE("a font that is served as HTML is stored as a font") {
  const auto& [dir, site, run] = built_once<CapturedBodies>();
  CHECK(run.bytes(site.url("/font")) == kFontWithMarkup);
  CHECK(run.field(site.url("/font"), "path").ends_with(".woff2"));
}

TEST_CASE("a Content-Encoding is removed once") {
  const auto& [dir, site, run] = built_once<CapturedBodies>();
  CHECK(run.bytes(site.url("/tar")) == gzipped("tar"));
}

TEST_CASE("a wrong Content-Encoding is tolerated, but a gzip body that is cut off is not") {
  const auto& [dir, site, run] = built_once<CapturedBodies>();
  CHECK(run.bytes(site.url("/plain")) == "plain");
  CHECK(has(run.field(site.url("/none"), "warnings"), "none"));
  CHECK(run.field(site.url("/cut"), "reason") == "bad_encoding");
}

TEST_CASE("a chunked body is stored joined, without its Transfer-Encoding") {
  const auto& [dir, site, run] = built_once<CapturedBodies>();
  CHECK(run.bytes(site.url("/chunks")) == "abc");
  CHECK_FALSE(has(run.file("00000.warc.gz"), "\nTransfer-Encoding"));
}

TEST_CASE("a link in a Link field is followed") {
  const auto& site = built_once<CapturedBodies>().site;
  CHECK(site.count("/next") == 1);
}

TEST_CASE("a download's file name is recorded without its folders") {
  const auto& [dir, site, run] = built_once<CapturedBodies>();
  CHECK(run.field(site.url("/menu"), "filename") == "a_b.pdf");
}

TEST_CASE("a report of oddly sent bodies verifies") {
  const auto& run = built_once<CapturedBodies>().run;
  CHECK(sitekeep({"verify", run.summary.at("report")}).exit_code == 0);
}

TEST_CASE("a page in a legacy charset gives its links, title and names") {
  const TempDir dir;
  FixtureServer site;
  site.serve("/", "<title>\xC7\xD1\xB1\xDB</title><a href='\xC7\xD1?q=\xB1\xDB'>",
             "text/html; charset=euc-kr");
  site.serve("/%ED%95%9C?q=%B1%DB", "found");
  const auto run = capture(site.url(), dir.path());
  CHECK(run.field(site.url(), "title") == "한글");
  CHECK(has(run.field(site.url("/%ED%95%9C?q=%B1%DB"), "path"), "/한__"));
}

TEST_CASE("a fresh session id on each link gives one page") {
  const TempDir dir;
  FixtureServer site;
  site.handle("/", [&](const Request&) {
    return html(links({"/?PHPSESSID=" + std::string(30, 'a') + std::to_string(site.count("/"))}));
  });
  CHECK(capture(site.url(), dir.path()).stored(site) == std::set<std::string>{"/"});
}

TEST_CASE("every file in the report of a real manual equals the file served") {
  const std::filesystem::path manual = "/usr/share/doc/apache2-doc/manual";
  if (!std::filesystem::exists(manual / "ko")) SKIP("Debian's apache2-doc is not installed");
  const TempDir dir;
  FixtureServer site;
  site.fallback([&](const Request& request) {
    const auto file = manual / request.path.substr(1) +=
        request.path.ends_with('/') ? "index.html" : "";
    if (!std::filesystem::is_regular_file(file)) return Reply{404};
    return Reply{200,
                 {file.extension() == ".css" ? "Content-Type: text/css" : "X-Type: none"},
                 read_bytes(file)};
  });

  // The manual's images on other hosts are neither looked up nor fetched.
  const auto run =
      capture(site.url("/ko/"), dir / "archive", {"--report", "always", "--no-offsite-assets"});

  REQUIRE(run.exit() == 0);
  REQUIRE(run_process({"unzip", "-q", run.summary.at("report"), "-d", dir / "bag"}).exit_code == 0);
  const auto bag = std::filesystem::directory_iterator{dir / "bag"} -> path();
  CHECK(run.stored(site).size() > 200);
  for (const auto& path : run.stored(site)) {
    auto served = manual / path.substr(1, path.find('?') - 1);
    if (!served.has_filename()) served /= "index.html";
    CHECK((read_bytes(bag / "data" / run.field(site.url(path), "path")) == read_bytes(served)));
  }
}

TEST_CASE("a file far larger than our memory is captured and packed") {
  const TempDir dir;
  constexpr std::size_t kBlocks = 200;
  std::string block(1'000'000, '\0');
  std::ranges::generate(
      block, [random = std::mt19937{1}]() mutable { return static_cast<char>(random()); });
  FixtureServer site;
  site.handle_raw("/big.bin", [&](const Request&, Connection& connection) {
    connection.write("HTTP/1.1 200 OK\r\nContent-Type: video/mp4\r\nConnection: close\r\n\r\n");
    for (std::size_t i = 0; i < kBlocks; ++i) connection.write(block);
  });

  const auto run = capture(site.url("/big.bin"), dir.path(), {"--report", "always"});

  REQUIRE(run.exit() == 0);
  CHECK(run.field(site.url("/big.bin"), "size") == std::to_string(kBlocks * block.size()));
  CHECK(
      run_process({"sha256sum", dir / run.field(site.url("/big.bin"), "path")}).out.substr(0, 64) ==
      run.field(site.url("/big.bin"), "sha256"));
#ifndef SITEKEEP_SANITIZED
  CHECK(run.process.peak_memory < 150'000'000);
#endif
}

TEST_CASE("details.json stays small however many hosts there are, and the report names them all") {
  constexpr int kHosts = 250;
  std::deque<FixtureServer> hosts;
  std::string page;
  std::string authorities;
  for (int i = 0; i < kHosts; ++i) {
    auto& host = hosts.emplace_back(ServerOptions{.tls = true});
    host.serve("/a.png", "a", "image/png");
    page += "<img src=" + host.url("/a.png") + ">";
    authorities += read_bytes(host.ca_file());
  }
  const TempDir dir;
  write_bytes(dir / "ca.pem", authorities);
  FixtureServer site;
  site.serve("/", page);
  const auto run = capture(site.url(), dir / "a",
                           {"--ca-file", dir / "ca.pem", "--allow-private", "--report", "always"});
  REQUIRE(run.exit() == 0);
  const auto listed = Json::parse(run.file("details.json"))["hosts"].size();
  CHECK(listed < kHosts);
  CHECK(listed + json_lines(run.file("hosts.jsonl")).size() == kHosts + 1);
  const auto statement =
      run_process({"unzip", "-p", run.summary["report"], "*/statement.html"}).out;
  CHECK(std::ranges::all_of(
      hosts, [&](const auto& host) { return has(statement, std::to_string(host.port())); }));
}

}  // namespace sitekeep::test
