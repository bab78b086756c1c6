#include "common/base/digest.hpp"
#include "tests/end_to_end/secrets/keyed_site.hpp"
#include "tests/report/pages/captured_site.hpp"
#include "tests/support/pdf.hpp"

namespace sitekeep::test {
namespace {

std::string account_page(const std::string& key) {
  return "<title>Key " + key + "</title><p>Your key is " + key + ". Balance 10.";
}

struct AccountSite : KeyedSite {
  AccountSite() {
    page("/account", account_page(kKey));
    page("/fees", "<p>The fee is 5.");
    capture_with(kKey);
  }
};

}  // namespace

TEST_CASE("a report and a WACZ get a redacted copy of a page that holds the key") {
  const AccountSite site;
  CHECK_FALSE(has(site.exports() + all_unpacked(site.archive / "reports"), kKey));
  CHECK(site.reported().at("/account") == account_page("[redacted]"));
  CHECK(has(site.packed({"report", "--format", "wacz"}, "a.wacz"), account_page("[redacted]")));
}

TEST_CASE("an exhibit gets the redacted copy, and says why") {
  const AccountSite site;
  const auto exhibit = site.packed({"exhibit", "/account"});
  CHECK_FALSE(has(exhibit, kKey));
  CHECK(has(exhibit, account_page("[redacted]")));
  CHECK(has(exhibit, "stands for a password, token or cookie"));
}

TEST_CASE("no export has the digest of the exact bytes, by which a guess could be tested") {
  const AccountSite site;
  CHECK_FALSE(has(site.exports(), sha256_hex(account_page(kKey))));
}

TEST_CASE("the archive keeps the exact bytes, and verifies") {
  const AccountSite site;
  CHECK(site.run({"cat", "/account"}).out == account_page(kKey));
  CHECK(has(all_unpacked(site.archive / "pages"), account_page(kKey)));
  site.ask({"verify"});
}

TEST_CASE("a report names its redacted copies, in English and in Korean") {
  const AccountSite site;
  const auto bag = site.bag();
  CHECK(has(read_bytes(bag / "index.html"), "Secrets are left out."));
  CHECK(has(all_unpacked(bag / "data/view"), "Redacted copy: a password, token or cookie"));
  CHECK(Json::parse(sitekeep({"verify", bag, "--json"}).out).at("redacted") ==
        Json{site.server.url("/account")});
  CHECK(has(site.packed({"report", "--language", "ko"}), "비밀 정보를 제외했습니다."));
}

TEST_CASE("a report with a redacted copy passes sha256sum and its own check page") {
  const AccountSite site;
  const auto bag = site.bag();
  CHECK(run_process({"sha256sum", "-c", "manifest-sha256.txt", "tagmanifest-sha256.txt"},
                    {.cwd = bag})
            .exit_code == 0);
  NEED_BROWSER();
  OpenedReport page{bag, "verify.html"};
  CHECK_THAT(outcome_of_check(page, bag),
             Contains("files match") && Contains("One file is a redacted copy"));
}

TEST_CASE("a report with a redacted copy is imported without it") {
  const AccountSite site;
  KeyedSite other;
  other.ask({"import", site.bag()});
  CHECK(other.run({"cat", site.server.url("/fees")}).out == "<p>The fee is 5.");
  CHECK(has(other.said({"cat", site.server.url("/account")}), "withheld"));
}

TEST_CASE("a secret is found under compression, in another charset and in an error page") {
  KeyedSite site;
  const std::string password = "비밀번호-77x";
  site.server.serve("/gzip", html(gzipped("<p>" + password), {"Content-Encoding: gzip"}));
  site.server.serve("/korean", "<p>\xBA\xF1\xB9\xD0\xB9\xF8\xC8\xA3-77x",
                    "text/html; charset=euc-kr");
  site.server.serve("/basic", to_base64("ada:" + password), "text/plain");
  site.server.serve("/robots.txt", Reply{404, {"Content-Encoding: gzip"}, gzipped(password)});
  for (const auto* path : {"/gzip", "/korean", "/basic"}) site.link(path);
  site.capture({"--basic-auth", "ada:" + password});
  const auto files = site.reported();
  CHECK(files.at("/gzip") == "<p>[redacted]");
  CHECK(files.at("/korean") == "<p>[redacted]");
  CHECK(files.at("/basic") == "[redacted]");
  CHECK_FALSE(has(site.exports(), gzipped(password)));
}

TEST_CASE("a given cookie and a bearer token are redacted") {
  KeyedSite site;
  write_bytes(site.dir / "cookies.txt", "127.0.0.1\tFALSE\t/\tFALSE\t0\tsid\t" + kKey + "\n");
  site.page("/debug", kKey + " " + kNextKey);
  site.capture(
      {"--cookies", site.dir / "cookies.txt", "--header", "Authorization: Bearer " + kNextKey});
  CHECK(site.reported().at("/debug") == "[redacted] [redacted]");
}

TEST_CASE("a login's password and its session are redacted") {
  KeyedSite site;
  site.server.handle("/login", [](const Request& request) {
    if (request.method == "POST") return Reply{303, {"Location: /", "Set-Cookie: s=" + kNextKey}};
    return html("<form method=post><input name=user><input type=password name=pass></form>");
  });
  site.page("/debug", kKey + " " + kNextKey);
  site.capture({"--login-url", "/login", "--login-user", "ada", "--login-password", kKey});
  CHECK(site.reported().at("/debug") == "[redacted] [redacted]");
}

TEST_CASE("a cookie that names the site or one of its pages is no secret") {
  KeyedSite site;
  site.page("/account/orders", "<p>Orders");
  const auto home = links({site.server.url("/account/orders")});
  site.server.serve("/", html(home, {"Set-Cookie: next=%2Faccount%2Forders",
                                     "Set-Cookie: site=" + site.server.origin().substr(7)}));
  site.capture_with(kKey);
  CHECK(site.reported().at("/") == home);
}

TEST_CASE("a document with the key gives its redacted text, and a container is withheld") {
  KeyedSite site;
  site.server.serve("/letter.pdf", pdf_saying("Key " + kKey), "application/pdf");
  site.server.serve("/dump.gz", gzipped(std::string(500, 'x') + kKey), "application/gzip");
  site.link("/letter.pdf");
  site.link("/dump.gz");
  site.capture_with(kKey);
  const auto files = site.reported();
  CHECK(files.at("/letter.pdf").starts_with("Key [redacted]"));
  CHECK(files.at("/dump.gz").starts_with("It was withheld"));
  CHECK_FALSE(has(site.exports(), kKey));
}

TEST_CASE("an address that holds the key is shown without it") {
  KeyedSite site;
  site.page("/feed/" + kKey, "<p>News <a href='/older'>older</a>");
  site.server.serve("/older", "<p>Older");
  site.server.redirect("/moved", "/feed/" + kKey);
  site.link("/moved");
  site.link("http://other.invalid/?key=" + kKey);
  site.capture_with(kKey);
  const auto shown =
      site.exports() + site.said({"list", site.ids[0]}) + site.said({"search", "News"});
  CHECK_FALSE(has(shown, kKey));
  CHECK_FALSE(has(shown, sha256_hex(site.server.url("/feed/" + kKey))));
  CHECK(has(site.reported().at("/feed/[redacted]"), "News"));
  CHECK(has(site.run({"cat", "/feed/[redacted]"}).out, "News"));
}

TEST_CASE("a rendered page with the key has a redacted DOM and no pictures") {
  NEED_BROWSER();
  KeyedSite site;
  site.page("/app", "<p id=p></p><script>p.textContent = 'Zq7-hun' + 'ter-4471'</script>");
  site.capture_with(kKey, {"--render-matching", "app", "--render-pdf"});
  const auto files = site.reported();
  CHECK(has(files.at("/app dom"), ">[redacted]</p>"));
  CHECK(files.at("/app screenshot").starts_with("It was withheld"));
  CHECK(files.at("/app pdf").starts_with("It was withheld"));
  CHECK_FALSE(has(site.exports(), kKey));
  CHECK(site.run({"cat", "/app", "--variant", "screenshot"}).out.starts_with("\x89PNG"));
}

}  // namespace sitekeep::test
