#include "tests/end_to_end/review/reviewed_site.hpp"

namespace sitekeep::test {
namespace {

/// Two nights between which the fee has changed.
struct SiteWithOpenChange : ReviewedSite {
  SiteWithOpenChange() {
    night("01");
    fee("12");
    night("02");
  }

  std::string list_of_sites() {
    get("");  // Starts the room.
    return room->get("/", {"--user", "ann:pass"}).body;
  }
};

TEST_CASE("the list of sites links to the changes that await review") {
  SiteWithOpenChange site;

  CHECK_THAT(site.list_of_sites(), Contains(R"(review">1 change is left to review.</a>)"));
}

TEST_CASE("the list of sites counts the open changes of earlier nights too") {
  SiteWithOpenChange site;
  site.fee("14");
  site.night("03");
  site.night("04");

  CHECK_THAT(site.list_of_sites(), Contains(">2 changes are left to review."));
}

TEST_CASE("the list of sites stops counting a change once it has a verdict") {
  SiteWithOpenChange site;
  REQUIRE_THAT(site.list_of_sites(), Contains("left to review"));

  site.ask({"review", "/fees.html", "--as", "approved"});

  CHECK_THAT(site.list_of_sites(), !Contains("left to review"));
}

TEST_CASE("the list of sites says so if it cannot read a capture's changes") {
  SiteWithOpenChange site;
  site.night("03");
  std::filesystem::remove(site.archive / "captures" / site.ids[1] / "changes.jsonl");

  CHECK_THAT(site.list_of_sites(), Contains("more changes may await a review"));
}

}  // namespace
}  // namespace sitekeep::test
