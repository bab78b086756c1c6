#include <catch2/catch.hpp>

#include "common/base/text.hpp"
#include "crawler/rules/views.hpp"
#include "tests/support/files.hpp"

#include <re2/re2.h>

namespace sitekeep::crawl {
namespace {

struct RuleExample {
  std::string when;  ///< As in views.txt.
  std::string target;
  std::string pattern;  ///< Empty if the link is followed.
  std::string instead;
};

const std::string kCommit(40, 'a');

const std::map<std::string, std::string> kSigns{
    {"MediaWiki", "/w/load.php?lang=en&modules=startup&only=scripts"},
    {"DokuWiki", "/lib/exe/css.php?t=dokuwiki"},
    {"WordPress", "/wp-content/themes/plain/style.css?ver=1.7"},
    {"gitweb", "/static/gitweb.css"},
    {"cgit", "/cgit-css/cgit.css"},
};

/// One for each rule, in the order of views.txt.
const std::vector<RuleExample> kRuleExamples{
    {"keep", "/index.php?title=Special:AllPages&from=M"},
    {"keep", "/wiki/Special:FilePath/Map.png"},
    {"MediaWiki", "/wiki/Special:SpecialPages", "Special:SpecialPages", "/wiki/Special:AllPages"},
    {"MediaWiki", "/wiki/Special:Upload", "Special:Upload", "/wiki/Special:ListFiles"},
    {"MediaWiki", "/wiki/특수:최근바뀜", "Special:*"},
    {"MediaWiki", "/index.php?title=Fares&action=edit", "?action=edit, history, info"},
    {"MediaWiki", "/index.php?title=Fares&oldid=7", "?oldid=*, ?diff=*, ?printable=*"},
    {"MediaWiki", "/api.php?action=rsd", "/api.php"},
    {"keep", "/doku.php?do=index"},
    {"DokuWiki", "/doku.php?id=fares&do=index", "?id=*&do=index", "/doku.php?do=index"},
    {"DokuWiki", "/doku.php?id=fares&idx=wiki", "?id=*&idx=*", "/doku.php?idx=wiki"},
    {"DokuWiki", "/doku.php?id=fares&do=revisions", "?do=*"},
    {"DokuWiki", "/doku.php?id=fares&rev=1700000000", "?rev=*"},
    {"DokuWiki", "/feed.php?mode=list", "/feed.php"},
    {"asset", "/lib/exe/taskrunner.php?id=fares", "/lib/exe/taskrunner.php"},
    {"keep", "/lib/images/fileicons/svg/pdf.svg"},
    {"asset", "/lib/images/fileicons/svg/lua.svg", "/lib/images/fileicons/* of rare types"},
    {"asset", "/lib/plugins/acl/pix/user.png", "/lib/plugins/* icons of the administration"},
    {"link", "/fares/?replytocom=4", "?replytocom=*"},
    {"WordPress", "/wp-json/wp/v2/posts/4", "/wp-json/*"},
    {"WordPress", "/fares/feed/", "/*/feed/"},
    {"WordPress", "/fares/embed/", "/*/embed/"},
    {"WordPress", "/fares/?share=email", "?share=*"},
    {"link", "/wp-login.php", "/wp-admin/*, /wp-login.php"},
    {"asset", "/{sitemap:loc}", "/wp-sitemap.xsl templates"},
    {"gitweb", "/?p=a.git;a=blame;f=README", "?a=blame, history, snapshot"},
    {"gitweb", "/?p=a.git;a=tree;hb=" + kCommit, "?a=tree, blob, log of an older commit"},
    {"cgit", "/a.git/snapshot/a-1.tar.gz", "/diff/, /blame/, /snapshot/"},
    {"cgit", "/a.git/tree/README?id=" + kCommit, "/tree/?id=*, /log/?id=*"},
    {"marked", "/topic?id=4&mode=reply", "?action=edit, history, print, login"},
    {"link", "/accounts/login/?next=/fares", "/login?next=*"},
};

web::Url on_site(const std::string& target) {
  return web::Url::parse("http://a.test" + target).value();
}

std::optional<Views::Ruling> ruling_on(const web::Link& link,
                                       const std::vector<web::Link>& beside) {
  Settings settings;
  settings.scope.seeds = {on_site("/")};
  const Scope scope{settings.scope, false};
  return Views{settings, scope}.leaves_out(link, beside);
}

std::vector<web::Link> signs_of_all_but(const std::string& platform) {
  std::vector<web::Link> signs;
  for (const auto& [name, target] : kSigns) {
    if (name != platform) signs.push_back({on_site(target), web::LinkKind::asset});
  }
  return signs;
}

}  // namespace

TEST_CASE("each rule of views.txt has an example, which it decides") {
  const auto text = test::read_bytes(SITEKEEP_SOURCE_DIR "/crawler/rules/views.txt");
  std::size_t index = 0;
  for (const auto line : split(text, '\n')) {
    if (line.empty() || line.starts_with('#') || line.starts_with("sign\t")) continue;
    CAPTURE(line);
    REQUIRE(index < kRuleExamples.size());
    const auto& [when, target, pattern, instead] = kRuleExamples[index++];
    const auto rule = split(line, '\t');
    CHECK(rule.at(0) == when);
    CHECK(RE2::PartialMatch(target, std::string{rule.at(2)}));

    const auto kind = when == "asset" ? web::LinkKind::asset : web::LinkKind::page;
    const auto ruling = ruling_on({on_site(target), kind, when == "marked"}, signs_of_all_but(""));
    CHECK((ruling ? ruling->entry.pattern.str() : "") == pattern);
    CHECK((ruling && ruling->instead ? ruling->instead->href() : "") ==
          (instead.empty() ? "" : on_site(instead).href()));
  }
  CHECK(index == kRuleExamples.size());
}

TEST_CASE("a rule for a platform, or for a marked link, applies to nothing else") {
  for (const auto& [when, target, pattern, instead] : kRuleExamples) {
    if (!kSigns.contains(when) && when != "marked") continue;
    CAPTURE(target);
    const auto ruling = ruling_on({on_site(target)}, signs_of_all_but(when));
    CHECK((ruling ? ruling->entry.pattern.str() : "") != pattern);
  }
}

TEST_CASE("an address that only resembles a platform's sign switches on no rule") {
  using web::LinkKind;
  const auto [sign, kind, target] = GENERATE(table<std::string, LinkKind, std::string>({
      {"/download.php?no=1", LinkKind::page, "/fares?action=info"},
      {"/download.php?modules=map", LinkKind::asset, "/fares?action=info"},
      {"/load.php?file=map.png", LinkKind::asset, "/fares?action=info"},
      {"/w/load.php?modules=startup", LinkKind::page, "/fares?action=info"},
      {"/wp-content/uploads/map.png", LinkKind::asset, "/cattle/feed/"},
      {"/papers/wp-17.pdf", LinkKind::page, "/cattle/feed/"},
      {"/manual/gitweb.html", LinkKind::page, "/?a=history"},
      {"/logos/cgit.png", LinkKind::asset, "/fares/stats/"},
      {"/usr/lib/exe/notes.css", LinkKind::asset, "/plan?rev=2"},
  }));
  CAPTURE(sign);
  CHECK_FALSE(ruling_on({on_site(target)}, {{on_site(sign), kind}}));
}

}  // namespace sitekeep::crawl
