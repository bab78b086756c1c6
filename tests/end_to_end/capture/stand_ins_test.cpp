#include <catch2/catch.hpp>

#include "tests/end_to_end/capture/captured.hpp"

namespace sitekeep::test {
namespace {

const std::string kAnubis =
    "<title>Making sure you're not a bot!</title><script id=anubis_challenge "
    "type=application/json>{}</script><p>Loading...<script src=/solve.js></script>";
const std::string kLoginForm =
    "<form method=post><input name=who><input type=password name=pw><button>Go</button></form>";
const std::string kBanner = "<div><p>We use cookies.</p><button>Accept</button></div>";

}  // namespace

TEST_CASE("a bot challenge is named, whatever its status, and is neither stored nor retried") {
  const auto [name, reply] = GENERATE(table<std::string, Reply>({
      {"Cloudflare", {403, {"cf-mitigated: challenge"}, "<title>Just a moment...</title>"}},
      {"Cloudflare",
       {503,
        {"Content-Type: text/html", "Content-Encoding: gzip"},
        gzipped("<script>window._cf_chl_opt={}</script>")}},
      {"Anubis", html(kAnubis)},
      {"AWS WAF", {202, {"x-amzn-waf-action: challenge"}, ""}},
      {"Imperva", html("<iframe src='/_Incapsula_Resource?CWUDNSAI=9'></iframe>")},
      {"DataDome", {403, {}, "<html><script src=/ct.captcha-delivery.com/c.js></script>"}},
      {"Akamai", html("<div id=sec-if-cpt-container></div>")},
      {"The site",
       html("<h1>Are you a robot?</h1><form><img src=/captcha.png><input name=captcha>")},
      {"The site", html("<script>document.cookie='pass=1';location.reload()</script>")},
  }));
  const TempDir dir;
  FixtureServer site;
  site.serve("/", reply);

  const auto run = capture(site.url(), dir.path());

  CAPTURE(reply.body, run.process.err);
  CHECK(run.exit() == 3);
  CHECK(run.field(site.url(), "state") == "failed");
  CHECK(run.field(site.url(), "reason") == "bot_challenge");
  CHECK(run.field(site.url(), "message").starts_with(name));
  CHECK(has(run.field(site.url(), "message"), "owner can let it in"));
  CHECK(site.count("/") + site.count("/solve.js") == 1);
}

TEST_CASE("a wall is a gap on a first night, and does not replace the content on a later one") {
  const auto [reason, wall] = GENERATE(table<std::string, std::string>({
      {"login_required", "<h1>Intranet</h1>" + kLoginForm},
      {"login_required", "<p>Please sign in to view this page.<a href=/sso>Go</a>"},
      {"login_required",
       "<script>alert('권한이 없습니다');location.replace('/login.php')</script>"},
      {"wall",
       "<h1>Before you continue</h1><p>We and 800 partners use cookies.<button>Accept "
       "all</button>"},
      {"wall", "<h1>Brewery</h1><p>Are you over 18?<form><input type=submit value=Yes></form>"},
      {"wall", "<h1>Fares rise</h1><p>The council has…<p>Subscribe to continue reading."},
      {"bot_challenge", kAnubis},
  }));
  const TempDir dir;
  FixtureServer site;
  site.serve("/", links({"/news", "/other"}));
  site.serve("/news", "<p>Fares rise by a tenth.");
  site.serve("/other", wall);
  const auto first = capture(site.url(), dir.path());
  site.serve("/news", wall);

  const auto second = capture(site.url(), dir.path());

  CAPTURE(wall);
  CHECK(first.exit() == 3);
  CHECK(first.field(site.url("/other"), "reason") == reason);
  CHECK(second.field(site.url("/news"), "reason") == reason);
  CHECK(first.bytes(site.url("/news")) == "<p>Fares rise by a tenth.");
}

TEST_CASE("a single URL that shows only a login is a gap") {
  const TempDir dir;
  FixtureServer site;
  site.serve("/", kLoginForm);

  CHECK(capture(site.url(), dir.path()).field(site.url(), "reason") == "login_required");
}

TEST_CASE("pages that only have something of a wall or a challenge are no gaps") {
  const TempDir dir;
  FixtureServer site;
  const std::map<std::string, std::string> pages{
      {"/hours", "<h1>Hours</h1><p>We are open from nine to five on weekdays." + kBanner},
      {"/cookies", "<h1>Cookies</h1>" + kBanner},
      {"/contact",
       "<p>Verify that you are human.<form><textarea></textarea><div class=g-recaptcha>"},
      {"/guestbook",
       "<form><input name=n><input type=password name=p><textarea></textarea></form>"},
      {"/blog", "<p>Cloudflare sets <code>window._cf_chl_opt</code> in its challenge."},
      {"/guarded",
       "<p>Fares<script src='/_Incapsula_Resource?SWJIYLWA=7'></script>"
       "<script src=/cdn-cgi/challenge-platform/scripts/jsd/main.js></script>"},
      {"/post", "<p>Hello.<p>You must be logged in to post a comment."},
      {"/film", "<video src=/film.mp4></video>"},
      {"/login", kLoginForm}};
  std::string home = "<a href=/door>Sign in</a>";
  site.serve("/door", kLoginForm);
  for (const auto& [path, page] : pages) {
    site.serve(path, page);
    home += links({path});
  }
  site.serve("/", home);

  for (const auto& [url, line] : capture(site.url(), dir.path()).manifest) {
    CAPTURE(url);
    CHECK_FALSE(line.contains("gap"));
  }
}

TEST_CASE("the file that a viewer wraps is captured, and without it the viewer is a gap") {
  const auto [path, viewer] = GENERATE(table<std::string, std::string>({
      {"/pdfjs/web/viewer.html?file=%2Fstore%2Fa.pdf", "<script src=viewer.mjs></script>"},
      {"/read", "<canvas></canvas><script>pdfjsLib.getDocument('/store/a.pdf')</script>"},
      {"/book", "<div data-pdf='/store/a.pdf'></div><script src=/flipbook.js></script>"},
  }));
  const TempDir dir;
  FixtureServer site;
  site.serve(path, viewer);
  const auto without = capture(site.url(path), dir / "without");
  site.serve("/store/a.pdf", "%PDF-1.4 a", "application/pdf");

  const auto with = capture(site.url(path), dir / "with");

  CAPTURE(path);
  CHECK(without.field(site.url(path), "reason") == "viewer");
  CHECK(with.exit() == 0);
  CHECK(with.bytes(site.url("/store/a.pdf")) == "%PDF-1.4 a");
}

TEST_CASE("a link to a viewer on another host brings the file in its address") {
  const TempDir dir;
  FixtureServer site;
  FixtureServer viewer;
  site.serve("/", links({viewer.url("/viewer?url=" + site.url("/a.pdf"))}));
  site.serve("/a.pdf", "%PDF-1.4 a", "application/pdf");

  CHECK(capture(site.url(), dir.path()).bytes(site.url("/a.pdf")) == "%PDF-1.4 a");
  CHECK(viewer.requests().empty());
}

TEST_CASE("a player whose recording only a script knows is a gap") {
  const TempDir dir;
  FixtureServer site;
  site.serve("/", "<h1>Council meeting</h1><video id=v></video><script src=/play.js></script>");

  CHECK(capture(site.url(), dir.path()).field(site.url(), "reason") == "viewer");
}

TEST_CASE("a seed that only forwards to another host is a gap") {
  const std::string page = GENERATE("<meta http-equiv=refresh content='0;url=@'><p>We have moved.",
                                    "<script>location.href = '@';</script>",
                                    "<frameset rows=100%><frame src='@'></frameset>",
                                    "<meta http-equiv=refresh content='0;url=/step'>");
  const TempDir dir;
  FixtureServer site;
  FixtureServer other;
  other.serve("/", "<p>The real site");
  const auto at = page.find('@');
  site.serve("/", at == std::string::npos ? page : std::string{page}.replace(at, 1, other.url()));
  site.serve("/step", "<script>location.replace('" + other.url() + "')</script>");

  const auto run = capture(site.url(), dir.path());

  CAPTURE(page);
  CHECK(run.exit() == 3);
  CHECK(run.field(site.url(), "reason") == "forwards");
}

TEST_CASE("a seed that forwards within the site is followed, and is no gap") {
  const std::string page = GENERATE("<meta http-equiv=refresh content='0;url=/main.do'>",
                                    "<script>location.href = \"/main.do\";</script>",
                                    "<frameset rows=100%><frame src=/main.do></frameset>");
  const TempDir dir;
  FixtureServer site;
  site.serve("/", page);
  site.serve("/main.do", "<p>The real site");

  const auto run = capture(site.url(), dir.path());

  CHECK(run.summary.at("verdict").at("tone") != "bad");
  CHECK(run.bytes(site.url("/main.do")) == "<p>The real site");
}

TEST_CASE("a seed that is an empty shell is a gap") {
  const TempDir dir;
  FixtureServer site;
  site.serve("/",
             "<noscript>Turn it on.</noscript><div id=app>Loading&hellip;</div><script "
             "src=a.js></script>");

  CHECK(capture(site.url(), dir.path()).field(site.url(), "reason") == "empty_shell");
}

TEST_CASE("a capture whose every link leads to another host says so beside its verdict") {
  const TempDir dir;
  FixtureServer site;
  FixtureServer other{{.address = "127.0.0.2"}};
  site.serve("/", "<h1>Town hall</h1>" + links({"/", other.url("/news"), other.url("/fees")}));

  const auto verdict = capture(site.url(), dir.path()).summary.at("verdict");

  CHECK(verdict.at("code") == "elsewhere");
  CHECK(verdict.at("reservations").at(0).at("count") == 2);
}

}  // namespace sitekeep::test
