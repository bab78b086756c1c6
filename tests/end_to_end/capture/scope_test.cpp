#include <catch2/catch.hpp>

#include "tests/end_to_end/capture/captured.hpp"

namespace sitekeep::test {

namespace {

/// /docs/ links to pages and files inside its folder, outside it, and on another host.
struct DocsFolder {
  DocsFolder() {
    site.serve("/docs/", links({"a.html", "/blog/", "/files/x.pdf", "/get?id=1", "/get?id=2",
                                other.url("/page"), other.url("/y.pdf"), "mailto:a@b.test"}) +
                             "<img src='" + other.url("/logo.png") +
                             "'><link rel=stylesheet href=/s.css>");
    site.serve("/docs/a.html", "a");
    site.serve("/blog/", links({"post"}));
    site.serve("/blog/post", "post");
    site.serve("/files/x.pdf", "%PDF-1", "application/pdf");
    site.serve("/get?id=1", "%PDF-2", "application/pdf");
    site.serve("/get?id=2", "<p>a page");
    site.serve("/s.css", "@import 't.css';", "text/css");
    site.serve("/t.css", "@import 's.css';", "text/css");
    other.serve("/logo.png", "logo", "image/png");
    other.serve("/page", "other");
  }

  TempDir dir;
  FixtureServer site;
  FixtureServer other;
};

}  // namespace

TEST_CASE_METHOD(
    DocsFolder,
    "the scope is the seed's folder, its documents on that host, and assets from anywhere") {
  const auto run = capture(site.url("/docs/"), dir.path());
  CHECK(run.exit() == 0);
  CHECK(run.stored(site) == std::set<std::string>{"/docs/", "/docs/a.html", "/files/x.pdf",
                                                  "/get?id=1", "/s.css", "/t.css"});
  CHECK(run.bytes(other.url("/logo.png")) == "logo");
  CHECK(run.field(site.url("/blog/"), "reason") == "outside_folder");
  CHECK(run.field(site.url("/get?id=2"), "reason") == "outside_folder");
  CHECK(run.field(other.url("/page"), "reason") == "other_host");
  CHECK(run.field(site.url("/docs/a.html"), "via") == site.url("/docs/"));
  CHECK(site.count("/blog/") + other.count("/page") == 0);
}

TEST_CASE_METHOD(DocsFolder,
                 "a download link's redirect is followed to a document, and not to a page") {
  site.redirect("/get?id=1", "/store/8f3a");
  site.serve("/store/8f3a", "%PDF-3", "application/pdf");
  site.redirect("/get?id=2", "/blog/");
  const auto run = capture(site.url("/docs/"), dir.path());
  CHECK(run.exit() == 0);
  CHECK(run.bytes(site.url("/store/8f3a")) == "%PDF-3");
  CHECK(run.field(site.url("/blog/"), "reason") == "outside_folder");
  CHECK(site.count("/blog/post") == 0);
}

TEST_CASE_METHOD(DocsFolder, "--exclude and --no-offsite-assets narrow the scope") {
  const auto run =
      capture(site.url("/docs/"), dir.path(), {"--no-offsite-assets", "--exclude", "\\.pdf$"});
  CHECK(run.field(site.url("/files/x.pdf"), "reason") == "excluded");
  CHECK(other.requests().empty());
}

TEST_CASE_METHOD(DocsFolder, "--include and --host widen the scope") {
  const auto run =
      capture(site.url("/docs/"), dir.path(), {"--include", "/blog/", "--host", other.origin()});
  CHECK(run.bytes(site.url("/blog/post")) == "post");
  CHECK(run.bytes(other.url("/page")) == "other");
}

TEST_CASE_METHOD(DocsFolder, "a seed that is typed without scheme or slash has the same folder") {
  site.redirect("/docs", "/docs/", 301);
  const auto run = capture(site.url("/docs").substr(7), dir.path());
  CHECK(run.bytes(site.url("/docs/a.html")) == "a");
  CHECK(site.count("/blog/") == 0);
}

TEST_CASE("of the links to unrelated sites, only those to files are listed") {
  const TempDir dir;
  FixtureServer site;
  FixtureServer other{{.address = "127.0.0.2"}};
  site.serve("/", links({"/about", other.url("/page"), other.url("/a.tar.gz")}));
  const auto run = capture(site.url(), dir.path(), {"--allow-private"});
  CHECK(run.field(other.url("/page"), "state") == "unlisted");
  CHECK(run.field(other.url("/a.tar.gz"), "reason") == "other_host");
  CHECK(other.requests().empty());
}

TEST_CASE("--depth counts the shortest way, whichever way answers first") {
  const TempDir dir;
  FixtureServer site;
  site.serve("/", links({"slow", "1"}));
  site.serve("/1", links({"2"}));
  site.serve("/2", links({"meet"}));
  site.handle_raw("/slow", [&](const Request&, Connection& connection) {
    while (site.count("/meet") == 0 && connection.pause(std::chrono::milliseconds{20})) {
    }
    const auto reply = html(links({"meet"}), {"Connection: close"});
    connection.write(reply.head() + reply.body);
  });
  site.serve("/meet", links({"last"}));
  site.serve("/last", links({"beyond"}) + "<img src=i.png>");
  site.serve("/i.png", "i", "image/png");

  const auto run = capture(site.url(), dir.path(), {"--depth", "3"});

  CHECK(run.exit() == 0);
  CHECK(run.bytes(site.url("/i.png")) == "i");
  CHECK(run.field(site.url("/beyond"), "reason") == "too_deep");
  CHECK(site.count("/meet") == 1);
}

TEST_CASE("a seed's redirect moves the scope within the site, and not to another") {
  const TempDir dir;
  FixtureServer site;
  SECTION("to HTTPS") {
    FixtureServer secure{{.tls = true}};
    site.redirect("/", secure.url("/"), 301);
    secure.serve("/", links({"a"}));
    secure.serve("/a", "a");
    const auto run = capture(site.url(), dir.path(), {"--ca-file", secure.ca_file()});
    CHECK(run.exit() == 0);
    CHECK(run.bytes(secure.url("/a")) == "a");
    const auto host = Json::parse(run.file("details.json")).at("hosts").at(secure.origin());
    CHECK(host.at("addresses") == Json{"127.0.0.1"});
    CHECK(has(host.at("certificates").at(0).get<std::string>(), "BEGIN CERTIFICATE"));
  }
  SECTION("to another site") {
    FixtureServer other{{.address = "127.0.0.2"}};
    site.redirect("/", other.url("/"));
    other.serve("/", links({"a"}));
    const auto run = capture(site.url(), dir.path(), {"--allow-private"});
    CHECK(run.stored(other) == std::set<std::string>{"/"});
    CHECK(other.count("/a") == 0);
    CHECK(has(run.process.err, "another site"));
  }
}

TEST_CASE("each redirect hop is listed, and checked against scope and robots.txt") {
  const TempDir dir;
  FixtureServer site;
  site.serve("/robots.txt", "User-agent: *\nDisallow: /in/secret\n", "text/plain");
  site.serve("/in/", links({"old", "hidden", "out", "raw", "bad", "file"}));
  site.redirect("/in/old", "/in/n/");
  site.serve("/in/n/", links({"x"}));
  site.serve("/in/n/x", "x");
  site.redirect("/in/hidden", "/in/secret");
  site.redirect("/in/out", "/outside");
  site.redirect("/in/raw", "/in/caf\xE9");
  site.serve("/in/caf%E9", "coffee");
  site.redirect("/in/bad", "http://[");
  site.redirect("/in/file", "file:///etc/hostname");

  const auto run = capture(site.url("/in/"), dir.path());

  CHECK(run.field(site.url("/in/old"), "location") == site.url("/in/n/"));
  CHECK(run.bytes(site.url("/in/n/x")) == "x");
  CHECK(run.bytes(site.url("/in/caf%E9")) == "coffee");
  CHECK(run.field(site.url("/in/secret"), "reason") == "robots");
  CHECK(site.count("/in/secret") + site.count("/outside") == 0);
  CHECK(run.field(site.url("/in/bad"), "reason") == "bad_redirect");
  CHECK(run.field(site.url("/in/file"), "reason") == "bad_redirect");
  CHECK(run.field(site.url("/in/out"), "reason") == "leaves_scope");
  CHECK(run.summary["counts"]["gaps"] == 3);
}

TEST_CASE("a gate that sets a cookie is passed, and a true loop is stopped") {
  const TempDir dir;
  FixtureServer site;
  site.serve("/", links({"p", "q", "ping", "self", "chain0"}));
  for (const auto* path : {"/p", "/q"}) {
    site.handle(path, [](const Request& request) {
      return has(request.header("Cookie"), "ok=1") ? html(request.path)
                                                   : Reply{302, {"Location: /gate"}};
    });
  }
  site.serve("/gate", Reply{302, {"Location: /p", "Set-Cookie: ok=1"}});
  site.redirect("/ping", "/pong");
  site.redirect("/pong", "/ping");
  site.redirect("/self", "/self");
  site.fallback([](const Request& request) {
    return has(request.path, "chain") ? Reply{302, {"Location: " + request.path + "x"}}
                                      : Reply{404};
  });

  const auto run = capture(site.url(), dir.path());

  CHECK(run.bytes(site.url("/p")) == "/p");
  CHECK(run.bytes(site.url("/q")) == "/q");
  CHECK(run.field(site.url("/pong"), "reason") == "redirect_loop");
  CHECK(site.count("/ping") + site.count("/pong") == 20);
  CHECK(run.field(site.url("/self"), "reason") == "redirect_loop");
  CHECK(run.field(site.url("/chain0" + std::string(21, 'x')), "reason") == "too_many_redirects");
}

TEST_CASE("robots.txt is obeyed, unless the owner says otherwise") {
  const TempDir dir;
  FixtureServer site;
  site.serve("/", links({"no", "yes"}));
  site.serve("/no", "no");
  site.serve("/yes", "yes");
  site.redirect("/robots.txt", "/rules");
  site.serve("/rules", "User-agent: SiteKeep\nDisallow: /no\nCrawl-delay: 0.1\n", "text/plain");

  SECTION("with its Crawl-delay") {
    const auto run = capture(site.url(), dir.path());
    CHECK(run.exit() == 0);
    CHECK(site.count("/no") == 0);
    CHECK(site.requests("/yes").at(0).time - site.requests("/").at(0).time >=
          std::chrono::milliseconds{100});
  }
  SECTION("--ignore-robots is recorded") {
    const auto run = capture(site.url(), dir.path(), {"--ignore-robots"});
    CHECK(run.bytes(site.url("/no")) == "no");
    CHECK(Json::parse(run.file("details.json"))["settings"]["ignore-robots"] == true);
  }
  SECTION("a 503 closes the site") {
    site.serve("/robots.txt", Reply{503});
    const auto run = capture(site.url(), dir.path());
    CHECK(run.exit() == 75);
    CHECK(has(run.process.err, "robots.txt"));
    CHECK(site.count("/") == 0);
  }
  SECTION("a forbidden seed is a gap") { CHECK(capture(site.url("/no"), dir.path()).exit() == 3); }
}

TEST_CASE("sitemaps are read through indexes and however they are gzipped") {
  const TempDir dir;
  FixtureServer site;
  const auto listing = [&](const std::string& path) {
    site.serve(path, path);
    return "<urlset><url><loc>" + site.url(path) + "</loc></url></urlset>";
  };
  std::string index = "<sitemapindex>";
  for (const auto* name : {"/1.xml.gz", "/2.xml.gz", "/3.xml.gz", "/4.xml.gz"}) {
    index += "<sitemap><loc>" + site.url(name) + "</loc></sitemap>";
  }
  site.serve("/in/", links({"map.xml"}));
  site.serve("/robots.txt", "Sitemap: /in/map.xml\n", "text/plain");
  site.serve("/in/map.xml", index + "</sitemapindex>", "application/xml");
  site.serve("/1.xml.gz", listing("/in/plain"), "application/gzip");
  site.serve("/2.xml.gz", gzipped(gzipped(listing("/in/twice"))), "application/gzip");
  site.serve("/3.xml.gz", gzipped(listing("/in/junk")) + "trailing junk", "application/gzip");
  site.serve("/4.xml.gz", gzipped(listing("/outside")), "application/gzip");
  site.serve("/sitemap.xml", listing("/in/guessed"), "text/xml");

  const auto run = capture(site.url("/in/"), dir.path());

  CHECK(run.exit() == 0);
  for (const auto* path : {"/in/plain", "/in/twice", "/in/junk", "/in/guessed"}) {
    CHECK(run.bytes(site.url(path)) == path);
  }
  CHECK(site.count("/outside") == 0);
  CHECK(site.count("/in/map.xml") == 1);
}

TEST_CASE("an endless series is stopped and named as a trap") {
  const TempDir dir;
  FixtureServer site;
  site.serve("/img/img/img/a.png", "real", "image/png");
  const auto run_with = [&](FixtureServer::Handler handler, const std::string& seed) {
    site.fallback(std::move(handler));
    return capture(site.url(seed), dir.path(), {"--max-depth", "200"});
  };
  Captured run;
  SECTION("the same page in ever deeper folders") {
    run = run_with(
        [](const Request&) { return html(links({"a/", "b/", "c/", "/img/img/img/a.png"})); }, "/");
    CHECK(run.bytes(site.url("/img/img/img/a.png")) == "real");
  }
  SECTION("other pages with the same relative links") {
    run = run_with([](const Request& request) { return html(links({"a/", "b/"}) + request.path); },
                   "/");
  }
  SECTION("a repeating folder") {
    run =
        run_with([](const Request& request) { return html(links({"more/"}) + request.path); }, "/");
  }
  SECTION("a numbered series") {
    run = run_with(
        [](const Request& request) {
          const auto digits = request.target.substr(request.target.find('=') + 1);
          if (request.path != "/cal") return Reply{404};
          return html(links({"?month=" + std::to_string(std::stoi(digits) + 1)}) + digits);
        },
        "/cal?month=1");
  }
  CHECK(run.exit() == 3);
  CHECK(has(run.file("manifest.jsonl"), R"("reason":"trap")"));
  CHECK(site.requests().size() < 210);
}

TEST_CASE("a private address is reached only for a host that the user named") {
  const TempDir dir;
  FixtureServer site;
  FixtureServer inner{{.address = "127.0.0.2"}};
  site.serve("/", "<img src='" + inner.url("/i.png") + "'><img src=hop.png>");
  site.redirect("/hop.png", inner.url("/j.png"));
  inner.serve("/i.png", "i", "image/png");

  const auto guarded = capture(site.url(), dir / "guarded");
  CHECK(guarded.exit() == 0);
  CHECK(guarded.field(inner.url("/i.png"), "reason") == "private_address");
  CHECK(guarded.field(inner.url("/j.png"), "gap") == "true");
  CHECK(inner.requests().empty());

  CHECK(capture(site.url(), dir / "open", {"--allow-private"}).bytes(inner.url("/i.png")) == "i");
}

TEST_CASE("a site is captured through the proxy that the environment names") {
  const TempDir dir;
  FixtureServer proxy;
  proxy.serve("http://site.test/", links({"a"}));
  proxy.serve("http://site.test/a", "a");
  const auto run = capture("http://site.test/", dir.path(), {},
                           {.env = {{GENERATE("http_proxy", "HTTP_PROXY"), proxy.origin()}}});
  CHECK(run.bytes("http://site.test/a") == "a");
}

TEST_CASE("wrong arguments exit 2 and change nothing") {
  const TempDir dir;
  FixtureServer site;
  site.serve("/a/", "a");
  site.serve("/b/", "b");
  CHECK(capture("ftp://127.0.0.1/", dir / "new").exit() == 2);
  CHECK(capture(site.url(), dir / "new", {"--exclude", "*.pdf"}).exit() == 2);
  CHECK(capture(site.url(), dir / "new", {"--header", "X-Key: env:SITEKEEP_UNSET"}).exit() == 2);
  CHECK_FALSE(std::filesystem::exists(dir / "new"));

  REQUIRE(capture(site.url("/a/"), dir / "old").exit() == 0);
  CHECK(capture(site.url("/b/"), dir / "old").exit() == 2);
  CHECK(finished_captures(dir / "old") == 1);
  CHECK(capture(site.url("/b/"), dir / "old", {"--new-scope"}).bytes(site.url("/b/")) == "b");
}

}  // namespace sitekeep::test
