#include <catch2/catch.hpp>

#include <atomic>

#include "tests/end_to_end/capture/captured.hpp"

namespace sitekeep::test {

TEST_CASE("a download that wants a Referer from the site gets one") {
  const TempDir dir;
  FixtureServer site;
  site.serve("/", links({"/download?id=7"}));
  site.handle("/download", [&](const Request& request) {
    if (!request.header("Referer").starts_with(site.url())) return html("No hotlinking");
    return Reply{200, {"Content-Type: application/pdf"}, "%PDF-1.4 terms"};
  });

  CHECK(capture(site.url(), dir.path()).bytes(site.url("/download?id=7")) == "%PDF-1.4 terms");
}

TEST_CASE("addresses in script links and jump menus are followed without a browser") {
  const TempDir dir;
  FixtureServer site;
  site.serve("/", R"html(<a href="javascript:location.href='/a'">a</a>
    <button onclick="window.open('/b')">b</button>
    <select onchange="location=this.value"><option value="">Go<option value="/c">c</select>)html");
  for (const auto* path : {"/a", "/b", "/c"}) site.serve(path, path);

  const auto run = capture(site.url(), dir.path());

  CHECK(run.exit() == 0);
  CHECK(run.stored(site) == std::set<std::string>{"/", "/a", "/b", "/c"});
}

TEST_CASE("a list whose links only a script knows is a gap that counts them") {
  const TempDir dir;
  FixtureServer site;
  site.serve("/", R"html(<a href="javascript:fn_view('123')">One</a>
    <a href="javascript:fn_view('124')">Two</a> <a href="javascript:void(0)">Menu</a>)html");

  // In a browser the function is missing, so a click shows no more than the markup does.
  const auto run = capture(site.url(), dir.path(), GENERATE(Arguments{}, Arguments{"--no-render"}));

  CHECK(run.exit() == 3);
  CHECK(run.field(site.url(), "reason") == "script_links");
  CHECK(has(run.field(site.url(), "message"), "2 links"));
}

TEST_CASE("a cookie that one link sets reaches only the pages behind that link") {
  const auto* concurrency = GENERATE("1", "8");
  const TempDir dir;
  FixtureServer site;
  site.serve("/", links({"/english", "/a"}));
  site.serve("/english", html(links({"/b", "/abroad"}), {"Set-Cookie: lang=en; Path=/"}));
  const auto page = [&](const char* path, const std::string& rest) {
    site.handle(path, [=](const Request& request) {
      return html((has(request.header("Cookie"), "lang=en") ? "Hello" : "Hallo") + rest);
    });
  };
  page("/a", links({"/a2"}));
  page("/a2", links({"/b"}));
  page("/b", "");
  page("/abroad", "");

  for (int night = 0; night < 2; ++night) {
    const auto run = capture(site.url(), dir.path(), {"--concurrency", concurrency});
    for (const auto* path : {"/a", "/a2", "/b"})
      CHECK(run.bytes(site.url(path)).starts_with("Hallo"));
    CHECK(run.bytes(site.url("/abroad")) == "Hello");
  }
}

TEST_CASE("one notice in place of every page is a gap, but a redesign is a change") {
  const std::string notice = GENERATE("<title>Down for maintenance</title>Back soon.",
                                      "<title>잠시만요</title>Вернёмся через час.");
  const TempDir dir;
  std::atomic<int> night = 1;
  FixtureServer site;
  const std::vector<std::string> paths{"/", "/fees", "/team", "/terms"};
  for (const auto& path : paths) {
    site.handle(path, [&, path](const Request&) {
      if (night == 2) return html(std::string{notice}.append(" Ray ").append(path));
      return html((night == 3 ? "<h1>New look</h1>" : "") + ("About " + path.substr(1)) +
                  links(paths));
    });
  }
  const auto good = capture(site.url(), dir.path());

  night = 2;
  const auto down = capture(site.url(), dir.path());

  CHECK(down.exit() == 3);
  CHECK(down.field(site.url("/fees"), "reason") == "notice");
  CHECK(down.summary.at("changes").value("changed", 0) == 0);
  const auto fees = "About fees" + links(paths);
  CHECK(good.bytes(site.url("/fees")) == fees);
  CHECK(sitekeep({"cat", "/fees", "--archive", dir.path()}).out == fees);
  CHECK(sitekeep({"verify", dir.path()}).exit_code == 0);

  night = 3;
  const auto redesigned = capture(site.url(), dir.path());
  CHECK(redesigned.exit() == 0);
  CHECK(redesigned.summary.at("changes").at("changed") == 4);
}

TEST_CASE("a page that redirects to a login, or out of the folder, is a gap that says so") {
  const TempDir dir;
  FixtureServer site;
  site.serve("/site/", links({"members/", "moved"}));
  site.redirect("/site/members/", "/site/door?to=members");
  site.serve("/site/door",
             "<form method=post><input name=who><input type=password name=pw></form>");
  site.redirect("/site/moved", "/elsewhere/");
  site.serve("/elsewhere/", "Content");

  const auto run = capture(site.url("/site/"), dir.path());

  CHECK(run.exit() == 3);
  CHECK(run.field(site.url("/site/members/"), "reason") == "login_required");
  CHECK(has(run.field(site.url("/site/members/"), "message"), "--login-url"));
  CHECK(run.field(site.url("/site/moved"), "reason") == "leaves_scope");
}

TEST_CASE("the login's own button is sent, and a form for a new password is no login form") {
  const TempDir dir;
  FixtureServer site;
  site.handle("/login", [](const Request& request) {
    if (request.body.ends_with("who=ada&pw=correct-horse&go=Log+in"))
      return Reply{302, {"Location: /profile", "Set-Cookie: in=yes"}};
    return html(
        "<form method=post><input name=q><input type=submit name=find value=Search>"
        "<input name=who><input type=password name=pw><input type=submit name=go value='Log "
        "in'></form>");
  });
  site.serve("/profile",
             "<form method=post><input name=name><input type=password name=pass1 "
             "autocomplete=new-password><input type=password name=pass2></form>");
  site.handle("/",
              [](const Request& request) { return html("Cookie: " + request.header("Cookie")); });

  const auto run = capture(site.url(), dir.path(),
                           {"--login-url", "/login", "--login-user", "ada", "--login-password",
                            "correct-horse", "--report", "always"});

  INFO(run.process.err);
  REQUIRE(run.exit() == 0);
  CHECK(run.bytes(site.url()) == "Cookie: in=yes");
  CHECK(has(run_process({"unzip", "-p", run.summary.at("report"), "*/index.html"}).out,
            "<dt>Signed in as</dt><dd>ada</dd>"));
}

TEST_CASE("a feed with a bare < and a mislabelled sitemap are read to their ends") {
  const TempDir dir;
  FixtureServer site;
  site.serve("/", links({"/feed"}));
  site.serve("/feed",
             "<rss><channel><item><title>1 < 2</title></item><item><link>" + site.url("/late") +
                 "</link></item></channel></rss>",
             "application/rss+xml");
  site.serve("/sitemap.xml",
             "\n<urlset><url><loc>" + site.url("/mapped") + "</loc></url></urlset>");
  site.serve("/late", "late");
  site.serve("/mapped", "mapped");

  const auto run = capture(site.url(), dir.path());

  CHECK(run.bytes(site.url("/late")) == "late");
  CHECK(run.bytes(site.url("/mapped")) == "mapped");
}

TEST_CASE("an untidy response head that a browser reads is read") {
  const std::string head =
      GENERATE("HTTP/1.1 200\nContent-Type: text/html\n\n",
               "HTTP/1.0 200 OK\r\nContent-Type : text/html\r\n\r\n",
               "HTTP/1.1 200 OK\r\nContent-Length: 5\r\nContent-Length: 5\r\n\r\n",
               "HTTP/1.1 200 OK\r\nContent-Length: 5, 5\r\n\r\n",
               "HTTP/1.1 200 OK\r\nContent-Encoding: UTF-8\r\n\r\n",
               "HTTP/1.1 200 OK\r\nContent-Encoding: none\r\n\r\n",
               "HTTP/1.1 200 OK\r\nX-Note: one\r\n two\r\nX-\xff: \xfe\r\n\r\n");
  const TempDir dir;
  FixtureServer site;
  site.serve_raw("/", head + "Hello");

  INFO(head);
  CHECK(capture(site.url(), dir.path()).bytes(site.url()) == "Hello");
}

}  // namespace sitekeep::test
