#include <catch2/catch.hpp>

#include <atomic>
#include <thread>

#include "tests/end_to_end/capture/captured.hpp"
#include "tests/support/built_once.hpp"

namespace sitekeep::test {

using namespace std::chrono_literals;

namespace {

/// One capture of a site on which each link fails in its own way.
struct CapturedFaults {
  CapturedFaults() {
    site.serve("/", links({"flaky", "cut", "down", "part", "same", "digest", "gone", "no"}));
    site.handle("/flaky", [&](const Request&) {
      const auto count = site.count("/flaky");
      return count < 3 ? Reply{count == 1 ? 408 : 502, {}, "error page"} : html("whole");
    });
    site.serve_raw("/cut",
                   "HTTP/1.1 200 OK\r\nContent-Length: 1000\r\n\r\n" + std::string(400, 'x'));
    site.serve("/down", Reply{500});
    site.serve("/part", Reply{206, {"Content-Range: bytes 0-1/9"}, "ab"});
    site.serve("/same", Reply{304});
    site.serve("/digest", html("altered", {"Content-MD5: 1B2M2Y8AsgTpgAmY7PhCfg=="}));
    site.serve("/no", Reply{403});
    run = capture(site.url(), dir.path(), {"--retry-delay", "0.02"});
  }

  TempDir dir;
  FixtureServer site;
  Captured run;
};

}  // namespace

TEST_CASE("a passing fault is retried until the page comes whole") {
  const auto& [dir, site, run] = built_once<CapturedFaults>();
  CHECK(run.bytes(site.url("/flaky")) == "whole");
  CHECK(run.field(site.url("/flaky"), "attempts") == "3");
}

TEST_CASE("a lasting fault stores nothing, and ends the capture with gaps") {
  const auto& [dir, site, run] = built_once<CapturedFaults>();
  CHECK(run.exit() == 3);
  CHECK(run.stored(site) == std::set<std::string>{"/", "/flaky"});
  CHECK(run.field(site.url("/cut"), "message") ==
        "The connection closed after 400 of 1,000 bytes.");
}

TEST_CASE("a 403 is a gap that is not retried, and a 404 is no gap") {
  const auto& [dir, site, run] = built_once<CapturedFaults>();
  CHECK(run.field(site.url("/gone"), "gap").empty());
  CHECK(run.field(site.url("/no"), "gap") == "true");
  CHECK(site.count("/no") == 1);
}

TEST_CASE("the pause before a retry doubles each time") {
  const auto& site = built_once<CapturedFaults>().site;
  const auto tries = site.requests("/down");
  REQUIRE(tries.size() == 5);
  for (std::size_t i = 1; i < tries.size(); ++i) {
    CHECK(tries[i].time - tries[i - 1].time >= 10ms * (1U << i));
  }
}

TEST_CASE("a lasting fault is a dead letter that lists each attempt") {
  const auto& [dir, site, run] = built_once<CapturedFaults>();
  const auto letters = json_lines(run.file("dead-letters.jsonl"));
  REQUIRE(letters.size() == 5);
  CHECK(letters[0]["url"] == site.url("/cut"));
  CHECK(letters[0]["attempts"].size() == 5);
  CHECK(letters[0]["attempts"][4]["reason"] == "cut_body");
}

TEST_CASE("an empty or partial answer never replaces a good copy") {
  const TempDir dir;
  FixtureServer site;
  site.serve("/", links({"a.pdf"}));
  site.serve("/a.pdf", "%PDF-whole", "application/pdf");
  const auto first = capture(site.url(), dir.path());

  site.serve("/a.pdf", GENERATE(Reply{204}, Reply{202, {}, "wait"},
                                Reply{200, {"Content-Range: bytes 0-3/10"}, "%PDF"}));

  CHECK(capture(site.url(), dir.path()).exit() == 3);
  CHECK(first.bytes(site.url("/a.pdf")) == "%PDF-whole");
}

TEST_CASE("an outage at the sitemap stops the run, and the resumed run has its cookies again") {
  const TempDir dir;
  std::atomic<bool> mended = false;
  FixtureServer site;
  site.serve("/robots.txt", Reply{404});
  site.fallback([&](const Request& request) {
    if (!mended && site.requests().size() > 2) return Reply{502};
    if (request.path == "/") return html("home", {"Set-Cookie: seen=1"});
    if (request.path == "/sitemap.xml") return Reply{200, {}, site.url("/listed")};
    return request.header("Cookie").empty() ? Reply{403} : html("listed");
  });
  CHECK(capture(site.url(), dir.path()).exit() == 75);
  mended = true;
  CHECK(capture(site.url(), dir.path()).bytes(site.url("/listed")) == "listed");
}

TEST_CASE("URLs that wait for a retry hold up no others") {
  const TempDir dir;
  FixtureServer site;
  std::vector<std::string> targets;
  targets.reserve(101);
  for (int i = 0; i < 100; ++i) targets.push_back("bad?" + std::to_string(i));
  targets.emplace_back("good");
  site.serve("/", links(targets));
  site.serve("/good", "good");
  site.handle("/bad",
              [&](const Request&) { return site.count("/good") > 0 ? html("") : Reply{500}; });

  CHECK(capture(site.url(), dir.path(), {"--retry-delay", "0.5"}).exit() == 0);
}

TEST_CASE("Retry-After pauses the whole host") {
  const TempDir dir;
  FixtureServer site;
  site.serve("/", links({"busy", "next"}));
  site.serve("/next", "next");
  SECTION("for a moment") {
    site.handle("/busy", [&](const Request&) {
      return site.count("/busy") == 1 ? Reply{429, {"Retry-After: 1"}, "slow down"} : html("page");
    });
    const auto run = capture(site.url(), dir.path(), {"--concurrency", "1"});
    CHECK(run.bytes(site.url("/busy")) == "page");
    CHECK(site.requests("/next").at(0).time - site.requests("/busy").at(0).time >= 1s);
  }
  SECTION("or ends the run, if it is long") {
    site.serve("/busy", Reply{503, {"Retry-After: 7200"}});
    const auto run = capture(site.url(), dir.path());
    CHECK(run.exit() == 75);
    CHECK(has(run.process.err, "120 minutes"));

    const auto resumed = capture(site.url(), dir.path());
    CHECK(resumed.exit() == 3);
    CHECK(has(resumed.field(site.url("/busy"), "message"), "not to come back for it before"));
    CHECK(resumed.bytes(site.url("/next")) == "next");
    CHECK(site.count("/busy") == 1);
  }
  SECTION("and no later run asks before its time") {
    site.serve("/", Reply{429, {"Retry-After: 3600"}});
    CHECK(capture(site.url(), dir.path()).exit() == 75);
    site.clear_log();
    CHECK(capture(site.url(), dir.path()).exit() == 75);
    CHECK(site.requests().empty());
  }
}

TEST_CASE("--concurrency bounds the connections to a host") {
  const TempDir dir;
  FixtureServer site;
  site.serve("/", links({"p?1", "p?2", "p?3", "p?4", "p?5", "p?6", "p?7", "p?8"}));
  site.handle("/p", [&](const Request&) {
    for (int i = 0; i < 500 && site.count("/p") < 3; ++i) std::this_thread::sleep_for(10ms);
    std::this_thread::sleep_for(20ms);
    return html("");
  });
  CHECK(capture(site.url(), dir.path(), {"--concurrency", "3"}).exit() == 0);
  CHECK(site.peak_concurrency() == 3);
}

TEST_CASE("a site that is down gives exit 75 and no capture") {
  const TempDir dir;
  FixtureServer site;
  site.serve("/robots.txt", "", "text/plain");
  site.serve("/", Reply{502});
  if (GENERATE(false, true)) site.stop();

  const auto run = capture(site.url(), dir.path());

  CHECK(run.exit() == 75);
  CHECK(has(run.process.err, "down"));
  CHECK(std::filesystem::is_empty(dir / "captures"));
  CHECK_FALSE(std::filesystem::exists(dir / "assets"));
}

TEST_CASE("an untrusted certificate is no reason to try later") {
  const TempDir dir;
  const FixtureServer site{{.tls = true}};
  const auto run = capture(site.url(), dir.path());
  CHECK(run.exit() == 1);
  CHECK(has(run.process.err, "certificate"));
}

TEST_CASE("a site that goes down midway stops the run, which then resumes") {
  const TempDir dir;
  std::atomic<bool> down = false;
  std::atomic<bool> mended = false;
  FixtureServer site;
  site.fallback([&](const Request& request) {
    if (request.path == "/c" && !mended) down = true;
    if (down && !mended) return Reply{502};
    if (request.path == "/") return html(links({"a", "b", "c", "d"}));
    return request.path.size() == 2 ? html(request.path) : Reply{404};
  });
  CHECK(capture(site.url(), dir.path(), {"--concurrency", "1"}).exit() == 75);
  CHECK(finished_captures(dir.path()) == 0);

  mended = true;
  const auto run = capture(site.url(), dir.path());
  CHECK(run.exit() == 0);
  CHECK(run.stored(site) == std::set<std::string>{"/", "/a", "/b", "/c", "/d"});
  CHECK(site.count("/a") == 1);
}

TEST_CASE("passing a limit costs that URL, and is a gap") {
  const TempDir dir;
  FixtureServer site;
  const auto lengthy = "/" + std::string(200, 'l');
  site.serve("/", links({"endless", "trickle", "bomb", "wide", lengthy, "fine"}));
  site.handle_raw("/endless", [](const Request&, Connection& connection) {
    connection.write("HTTP/1.1 200 OK\r\n\r\n");
    while (connection.write(std::string(10'000, 'x'))) {
    }
  });
  site.handle_raw("/trickle", [](const Request&, Connection& connection) {
    connection.write("HTTP/1.1 200 OK\r\n\r\n");
    while (connection.write("x") && connection.pause(100ms)) {
    }
  });
  site.serve("/bomb",
             html(gzipped(gzipped(std::string(8'000'000, ' '))), {"Content-Encoding: gzip, gzip"}));
  site.serve("/wide", std::string(20'000, ' ') + links({"unseen"}));
  site.serve("/fine", "fine");

  const auto run = capture(site.url(), dir.path(),
                           {"--max-size", "100k", "--max-decoded-size", "1M", "--max-scan-size",
                            "10k", "--timeout", "2", "--max-url-length", "100", "--attempts", "1"});

  CHECK(run.exit() == 3);
  CHECK(run.stored(site) == std::set<std::string>{"/", "/fine", "/wide"});
  CHECK(run.field(site.url("/endless"), "reason") == "too_large");
  CHECK(run.field(site.url("/trickle"), "reason") == "timeout");
  CHECK(run.field(site.url("/bomb"), "reason") == "too_large");
  CHECK(run.field(site.url("/wide"), "reason") == "not_scanned");
  CHECK(run.field(site.url(lengthy), "reason") == "url_too_long");
  CHECK(run.summary["counts"]["gaps"] == 5);
}

TEST_CASE("a limit on the whole crawl ends it cleanly, and lists what was left") {
  const auto [flag, value, reason] =
      GENERATE(table<std::string, std::string, std::string>({{"--max-urls", "3", "max_urls"},
                                                             {"--max-bytes", "30k", "max_bytes"},
                                                             {"--max-time", "0.3", "max_time"}}));
  const TempDir dir;
  FixtureServer site;
  site.fallback([](const Request& request) {
    if (request.path != "/") return Reply{404};
    return html(links({request.target + "?", request.target + "?x"}) + std::string(5000, ' '));
  });

  const auto run =
      capture(site.url(), dir.path(), {flag, value, "--keep-views", "--report", "always"});

  CHECK(run.exit() == 3);
  CHECK(has(run.file("manifest.jsonl"), "\"reason\":\"" + reason + "\""));
  if (reason == "max_urls") CHECK(run.stored(site).size() == 3);
  CHECK(sitekeep({"verify", run.summary.at("report")}).exit_code == 0);
}

}  // namespace sitekeep::test
