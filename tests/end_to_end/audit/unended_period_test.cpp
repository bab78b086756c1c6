#include "tests/end_to_end/audit/packed_audit.hpp"

namespace sitekeep::test {
namespace {

constexpr auto kYesSoFar = "Yes so far, but the period has not ended.";

/// From 10 March to the end of the year, packed at a time such as "10 20".
PackedAudit audit_of_unended_year(DatedSite& site, const std::string& now) {
  return PackedAudit{
      {site.archive, "--from", "2020-03-10", "--to", "2020"}, 0, site.at(now).process};
}

TEST_CASE("an audit whose only reservation is the future says so in its answer") {
  DatedSite site;
  site.night("10");

  CHECK_THAT(audit_of_unended_year(site, "10 20").file("index.html"),
             Contains(kYesSoFar) && Contains("says nothing about the rest of the period") &&
                 !Contains("With reservations."));
}

TEST_CASE("an audit does not vouch for the reviews of a period that has not ended") {
  DatedSite site;
  site.night("10");

  CHECK(audit_of_unended_year(site, "10 20").site().at("every_change_reviewed") ==
        "with_reservations");
}

TEST_CASE("a gap outweighs that the period has not ended") {
  DatedSite site;
  site.server.serve("/down.html", Reply{.status = 500});
  site.link("/down.html");
  site.night("10", {}, 3);

  CHECK_THAT(audit_of_unended_year(site, "10 20").file("index.html"),
             Contains("With reservations.") && !Contains(kYesSoFar));
}

TEST_CASE("an audit of an unended period names a night whose capture is still to come") {
  DatedSite site;
  site.night("10");

  CHECK_THAT(audit_of_unended_year(site, "11 10").file("index.html"),
             Contains("With reservations.") && Contains("The latest night has no capture yet"));
}

}  // namespace
}  // namespace sitekeep::test
