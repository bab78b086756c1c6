#include "common/base/digest.hpp"
#include "tests/end_to_end/secrets/keyed_site.hpp"
#include "tests/report/pages/captured_site.hpp"

namespace sitekeep::test {
namespace {

Json last_changes(const KeyedSite& site) {
  return json_lines(read_bytes(site.archive / "captures" / site.ids.back() / "changes.jsonl"));
}

/// Two captures that the release before redacted copies made, with its report and WACZ.
struct EarlierRelease : KeyedSite {
  EarlierRelease() {
    REQUIRE(run_process({"tar", "-xzf", fixture("format-1-secret.tar.gz"), "-C", dir.path()})
                .exit_code == 0);
    for (const auto& folder : std::filesystem::directory_iterator{archive / "captures"})
      ids.push_back(folder.path().filename());
  }
  std::string key = "Zq7-old-release-key";
};

}  // namespace

TEST_CASE("a page that a 304 confirms stays redacted, also once the key is changed or not given") {
  KeyedSite site;
  site.page("/account", "<p>Key " + kKey);
  site.capture_with(kKey);
  const std::string key = GENERATE(values<std::string>({kKey, kNextKey, ""}));
  key.empty() ? site.capture() : site.capture_with(key);
  CHECK_FALSE(site.server.requests("/account").back().header("If-None-Match").empty());
  CHECK(site.reported().at("/account") == "<p>Key [redacted]");
  CHECK(last_changes(site).empty());
}

TEST_CASE("an edited page that still shows the last key is redacted") {
  KeyedSite site;
  site.page("/account", "<p>Key " + kKey + "<p>Balance 10");
  site.capture_with(kKey);
  site.page("/account", "<p>Key " + kNextKey + ", was " + kKey + "<p>Balance 20");
  site.capture_with(kNextKey);
  const auto shown = site.exports() + site.said({"diff", "/account"});
  CHECK_FALSE((has(shown, kKey) || has(shown, kNextKey)));
  CHECK(has(site.said({"diff", "/account"}), "20"));
}

TEST_CASE("a page that differs only in the key is cosmetic") {
  KeyedSite site;
  for (const auto& key : {kKey, kNextKey}) {
    site.page("/account", "<p>Key " + key);
    site.capture_with(key);
  }
  CHECK(last_changes(site).at(0).at("change") == "cosmetic");
}

TEST_CASE("an earlier version from before the key was given is kept out of the next report") {
  KeyedSite site;
  site.page("/account", "<p>Key " + kKey);
  site.capture();
  site.page("/account", "<p>No key");
  site.capture_with(kKey);
  CHECK_FALSE(has(site.packed({"report"}), kKey));
}

TEST_CASE("addresses with the last key and the new one are both shown without") {
  KeyedSite site;
  for (const auto& key : {kKey, kNextKey}) {
    site.home.clear();
    site.page("/feed?key=" + key, "<p>News " + std::to_string(site.ids.size()));
    site.capture_with(key);
  }
  const auto shown = site.exports() + site.said({"changes"}) + site.said({"diff"});
  CHECK_FALSE((has(shown, kKey) || has(shown, kNextKey)));
  CHECK(site.reported().at("/feed?key=[redacted]") == "<p>News 1");
}

TEST_CASE("a withheld file that is edited is reported as changed, without either version") {
  KeyedSite site;
  for (const auto* rows : {"one ", "two "}) {
    site.server.serve("/dump.gz", gzipped(rows + kKey), "application/gzip");
    site.link("/dump.gz");
    site.capture_with(kKey);
  }
  CHECK(last_changes(site).at(0).at("change") == "changed");
  CHECK_FALSE(has(site.exports(), gzipped("one " + kKey)));
  CHECK_THAT(site.said({"diff", "/dump.gz"}), Contains("withheld"));
  CHECK_THAT(site.packed({"exhibit", "/dump.gz", "--from", "2000"}), Contains("It was withheld"));
}

TEST_CASE("a rendered page that is edited passes on neither screenshot") {
  NEED_BROWSER();
  KeyedSite site;
  for (const std::string balance : {"10", "20"}) {
    site.page("/app", "<p id=p></p><script>p.textContent = 'Zq7-hun' + 'ter-4471 has " + balance +
                          "'</script>");
    site.capture_with(kKey, {"--render-matching", "app"});
  }
  const auto shown = site.exports();
  CHECK_FALSE((has(shown, kKey) || has(shown, "\x89PNG")));
  CHECK_THAT(site.said({"diff", "/app"}), Contains("[redacted] has") && !Contains(kKey));
}

TEST_CASE("a response that varies by the key leaves no digest of the key") {
  KeyedSite site;
  site.server.serve("/", html("<p>Members", {"ETag: \"1\"", "Vary: X-Key"}));
  site.capture_with(kKey);
  CHECK_FALSE(has(site.exports(), sha256_hex("x-key: " + kKey + "\n").substr(0, 12)));
}

TEST_CASE("a redacted copy outlives the expiry of the capture with its original") {
  KeyedSite site;
  site.page("/account", "<p>Key " + kKey);
  site.capture_with(kKey);
  site.capture_with(kKey);
  site.decide({"expire", "--before", "2999-01-01"});
  site.check_whole();
  CHECK(site.reported().at("/account") == "<p>Key [redacted]");
}

TEST_CASE("an erasure takes the redacted copy too, and passes no key on") {
  KeyedSite site;
  site.page("/account", "<p>Ann Lee has the key " + kKey);
  site.capture_with(kKey);
  site.decide(GENERATE(Words{"erase", "--containing", "Ann Lee"}, Words{"erase", "/account"}));
  site.check_whole();
  CHECK_FALSE(site.holds("Ann Lee"));
  CHECK_FALSE(has(site.exports(), kKey));
}

TEST_CASE("an address with the key is erased by the name under which it is shown") {
  KeyedSite site;
  site.page("/feed?key=" + kKey, "<p>Ann Lee");
  site.capture_with(kKey);
  site.decide({"erase", "/feed?key=[redacted]"}, 2);
  site.decide({"erase", "/feed?key=[redacted]", "--address-too"});
  site.check_whole();
  CHECK_FALSE(site.holds("Ann Lee"));
  CHECK_FALSE(has(site.exports(), kKey));
}

TEST_CASE("a replica keeps the exact bytes, and gives the redacted copy") {
  KeyedSite site;
  site.page("/account", "<p>Key " + kKey);
  site.capture_with(kKey);
  site.ask({"replicate", "--to", site.dir / "replica"});
  site.archive = site.dir / "replica";
  site.ask({"verify"});
  CHECK(site.run({"cat", "/account"}).out == "<p>Key " + kKey);
  CHECK_FALSE(has(site.exports(), kKey));
}

TEST_CASE("a reused cache passes no key on") {
  KeyedSite first;
  first.page("/account", "<p>Key " + kKey);
  first.capture_with(kKey);
  const auto cache = std::exchange(first.archive, first.dir / "second");
  write_bytes(cache / "pages/stray.html", "<p>Stray " + kKey);
  first.ids.clear();
  first.capture_with(kKey, {"--reuse-cache", cache});
  CHECK(first.reported().at("/account") == "<p>Key [redacted]");
  CHECK_FALSE(has(first.exports(), kKey));
  first.ask({"verify"});
}

TEST_CASE("what an earlier release warned of is withheld") {
  const EarlierRelease site;
  const auto shown = site.exports() + site.said({"diff"}) + site.said({"search", "Balance"});
  CHECK_FALSE(has(shown, site.key));
  CHECK_FALSE(has(shown, "\x89PNG"));
  CHECK(has(shown, "The fee is 5"));
  CHECK(has(site.run({"cat", "/account"}).out, site.key));
}

TEST_CASE("an earlier release's archive, report and WACZ with a secret still verify") {
  const EarlierRelease site;
  for (const auto* name : {"archive", "old.zip", "old.wacz"})
    CHECK(sitekeep({"verify", site.dir / name}).exit_code == 0);
}

TEST_CASE("the check page passes a report that withholds what an earlier release warned of") {
  NEED_BROWSER();
  const EarlierRelease site;
  const auto bag = site.bag();
  OpenedReport page{bag, "verify.html"};
  CHECK_THAT(outcome_of_check(page, bag), Contains("files match") && Contains("3 files are"));
}

}  // namespace sitekeep::test
