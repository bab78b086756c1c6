#include <catch2/catch.hpp>

#include "common/web/site/robots.hpp"
#include "tests/common/web/scanning.hpp"
#include "tests/support/files.hpp"
#include "tests/support/skip.hpp"

namespace sitekeep::web {

namespace {

bool allows(const Robots& robots, const std::string& target) {
  return !robots.forbidding_rule(*Url::parse("http://a.test" + target));
}

Robots rules_for_all(const std::string& rules) {
  return Robots::parse("User-agent: *\n" + rules, "sitekeep");
}

}  // namespace

TEST_CASE("groups for the same agent are merged, whatever the line ends") {
  const std::string end = GENERATE("\n", "\r\n", "\r");
  const Robots robots =
      Robots::parse("\xEF\xBB\xBFUser-agent: *" + end + "Disallow: /a # note" + end +
                        "User-agent: other" + end + "Disallow: /b" + end + "USER-AGENT : *" + end +
                        end + "disallow:/c" + end + "Sitemap: /s.xml",
                    "sitekeep");
  CHECK(robots.forbidding_rule(*Url::parse("http://a.test/a/x")) == "Disallow: /a");
  CHECK(allows(robots, "/b"));
  CHECK_FALSE(allows(robots, "/c"));
  CHECK(robots.sitemaps() == Texts{"/s.xml"});
}

TEST_CASE("a group that names the product replaces the general one") {
  const std::string general = "User-agent: *\nDisallow: /\nCrawl-delay: 9\n";
  const Robots own = Robots::parse(general + "User-agent: SiteKeep/2\nDisallow:\n", "sitekeep");
  CHECK(allows(own, "/x"));
  CHECK(own.crawl_delay().count() == 0);
  CHECK_FALSE(
      allows(Robots::parse(general + "User-agent: sitekeeper\nAllow: /", "sitekeep"), "/x"));
  CHECK(allows(Robots::parse("Disallow: /\n<html>", "sitekeep"), "/x"));
}

TEST_CASE("the longest rule wins, and Allow wins a tie") {
  const Robots robots = rules_for_all(
      "Disallow: /d/\nAllow: /d/ok\nDisallow: /*.zip$\nDisallow: /*%2F\nDisallow: /t\nAllow: /t\n");
  for (const char* target : {"/d/ok", "/D/x", "/a.zip?v", "/a/b", "/t", "/d/ok/x"}) {
    CHECK(allows(robots, target));
  }
  for (const char* target : {"/d/x", "/a.zip", "/a.zip.zip", "/a%2fb", "/?u=%2F"}) {
    CHECK_FALSE(allows(robots, target));
  }
  CHECK(allows(rules_for_all("Disallow: /"), "/robots.txt"));
}

TEST_CASE("a rule matches every spelling of its path") {
  const auto [rule, target] = GENERATE(table<std::string, std::string>({
      {"/한", "/%ed%95%9c"},
      {"/%7Eme", "/~me"},
      {"/~me", "/%7eme"},
      {"/a b", "/a%20b"},
      {"/a%2A", "/a*"},
      {"/a$b", "/a$b"},
      {"/caf\xE9", "/caf%E9"},
      {"/*?q='", "/x?q='"},
      {"/100%", "/100%25"},
      {"*.pdf", "/a.pdf"},
      {"/$", "/"},
      {"/a**b*$", "/ab"},
  }));
  INFO(rule);
  CHECK_FALSE(allows(rules_for_all("Disallow: " + rule), target));
  CHECK(allows(rules_for_all("Disallow: " + rule), "/axy"));
}

TEST_CASE("many wildcards cause no backtracking") {
  const Robots robots = rules_for_all("Disallow: /" + repeated("*a", 2000) + "*b$");
  CHECK(allows(robots, "/" + std::string(8000, 'a')));
  CHECK_FALSE(allows(robots, "/" + std::string(8000, 'a') + "b"));
}

TEST_CASE("a crawl delay is a number of seconds, at most a day") {
  const auto [value, milliseconds] = GENERATE(table<std::string, int>(
      {{"2", 2000}, {"0.25", 250}, {"-1", 0}, {"soon", 0}, {"nan", 0}, {"1e30", 86'400'000}}));
  CHECK(rules_for_all("Crawl-delay: " + value).crawl_delay().count() == milliseconds);
}

TEST_CASE("a rule that the size limit cuts is dropped") {
  const std::string start = "Disallow: /a\n#";
  const Robots robots =
      rules_for_all(start + std::string(Robots::kMaxBytes - 40, ' ') + "\nDisallow: /private");
  CHECK_FALSE(allows(robots, "/a"));
  CHECK(allows(robots, "/public"));
}

TEST_CASE("the public robots.txt files give their rules") {
  const auto folder = test::public_data("robots-sitemaps/robots");
  if (!folder) SKIP("the public test data is absent");
  const auto read = [&](const std::string& name, std::string_view agent) {
    return Robots::parse(test::read_bytes(*folder / name), agent);
  };
  for (const auto& [name, bytes] : test::read_tree(*folder)) {
    INFO(name);
    CHECK(allows(Robots::parse(bytes, "sitekeep"), "/robots.txt"));
  }
  const std::string simple = "rfc9309-example-simple-robots.txt";
  CHECK(allows(read(simple, "foobot"), "/example/page.html"));
  CHECK_FALSE(allows(read(simple, "foobot"), "/x"));
  CHECK_FALSE(allows(read(simple, "sitekeep"), "/a.gif"));
  CHECK(allows(read(simple, "quxbot"), "/a.gif"));
  for (const std::string bom : {"utf8", "utf16le", "utf16be"}) {
    CHECK_FALSE(allows(read("robots-with-" + bom + "-bom.txt", "sitekeep"), "/profile"));
  }
  CHECK_FALSE(allows(read("format-errors-robots.txt", "bot2"), "/no-colon-useragent/"));
  CHECK(read("crawl-delay-group-merging.txt", "mybot").crawl_delay().count() == 10'000);
  CHECK(read("crawl-delay-group-merging.txt", "yourbot").crawl_delay().count() == 0);
  CHECK(read("sitemap-robots-dedup.txt", "sitekeep").sitemaps().size() == 1);
}

}  // namespace sitekeep::web
