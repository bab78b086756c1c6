#include <fmt/format.h>

#include "tests/end_to_end/reading/served_room.hpp"
#include "tests/end_to_end/secrets/keyed_site.hpp"

namespace sitekeep::test {
namespace {

/// On the second night, the line with the key is edited.
struct EditedSite : KeyedSite {
  explicit EditedSite(const Words& words = {}) {
    for (const auto* balance : {"10", "20"}) {
      page("/account", fmt::format("<title>{0}</title><p>Balance {1} for {0}", kKey, balance));
      capture_with(kKey, words);
    }
  }
};

}  // namespace

TEST_CASE("no command prints the key") {
  const EditedSite site;
  for (Words words : {Words{"diff"},
                      {"diff", "/account"},
                      {"changes"},
                      {"search", "Balance"},
                      {"history", "/account"},
                      {"list", "--capture", site.ids.back()}}) {
    CAPTURE(words);
    CHECK(has(site.said(words), "/account"));
    CHECK_FALSE(has(site.said(words), kKey));
    words.emplace_back("--json");
    CHECK_FALSE(has(site.said(words), kKey));
  }
}

TEST_CASE("a search cannot confirm a guess at the key") {
  const EditedSite site;
  CHECK_FALSE(has(site.said({"search", "hunter"}), "/account"));
}

TEST_CASE("cat shows the redacted copy on a terminal") {
  const EditedSite site;
  const auto shown =
      run_process({"script", "-qc", R"("$PROGRAM" cat /account)", "/dev/null"},
                  {.cwd = site.archive, .env = {{"PROGRAM", SITEKEEP_BINARY_DIR "/sitekeep"}}});
  CHECK_THAT(shown.out,
             Contains("Balance 20 for [redacted]") && Contains("> FILE") && !Contains(kKey));
}

TEST_CASE("an alert quotes the redacted copy") {
  FixtureServer hook;
  hook.serve("/", "ok");
  const EditedSite site{{"--notify", hook.url()}};
  REQUIRE(!hook.requests().empty());
  CHECK_THAT(hook.requests().back().body, Contains("/account") && !Contains(kKey));
}

TEST_CASE("the reading room shows only the redacted copy") {
  const EditedSite site;
  const ServedRoom room{{site.archive}};
  const auto url = site.server.url("/account");
  for (const auto& target : {site.ids[0] + "/" + url, site.ids[1] + "id_/" + url, "timegate/" + url,
                             "compare?url=" + url, std::string{"search?q=Balance"},
                             std::string{"review"}, "versions?url=" + url, std::string{"pages"}}) {
    CAPTURE(target);
    const auto answer = room.get("/archive/" + target, {"--location"});
    CHECK(answer.status < 400);
    CHECK_THAT(answer.head + answer.body, Contains("redacted") && !Contains(kKey));
  }
}

}  // namespace sitekeep::test
