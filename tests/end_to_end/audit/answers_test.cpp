#include "tests/end_to_end/audit/packed_audit.hpp"
#include "tests/end_to_end/custody/copied_site.hpp"
#include "tests/support/built_once.hpp"

namespace sitekeep::test {
namespace {

/// The fee changes on the 2nd and on the 3rd, and only the second change has been reviewed.
struct HalfReviewedSite : DatedSite {
  HalfReviewedSite() {
    night("01");
    fee("12");
    night("02");
    fee("14");
    night("03");
    night("04");
    at("04 09").ask(
        {"review", "/fees.html", "--as", "approved", "--note", "=1+1 <b>", "--by", "Ann"});
    audit.emplace(*this, "02", "03");
  }

  std::optional<PackedAudit> audit;  ///< Of the 2nd and the 3rd.
};

/// A copy in which the first change has been flagged.
struct FlaggedSite : CopyOf<HalfReviewedSite> {
  FlaggedSite() {
    process = built_once<HalfReviewedSite>().process;
    review_first_change("flagged");
  }

  void review_first_change(const std::string& verdict) const {
    ask({"review", "/fees.html", "--capture", ids.at(1), "--as", verdict});
  }

  [[nodiscard]] PackedAudit audit() const {
    return PackedAudit{Words{archive, "--from", "2020-03-02", "--to", "2020-03-03"}};
  }
};

TEST_CASE("an audit says no while a change lacks its review, and counts it") {
  const auto& open = *built_once<HalfReviewedSite>().audit;
  CHECK(open.answers() == "yes no yes");
  CHECK(open.site()["captures"] == 2);
  CHECK(open.site()["changes"] == 2);
  CHECK(open.site()["unreviewed"] == 1);
  CHECK(open.site()["misses"].empty());
}

TEST_CASE("an audit shows each change with its review, whose note stays text") {
  const auto& open = *built_once<HalfReviewedSite>().audit;
  CHECK_THAT(open.file("data/index/site-1-changes-1.html"),
             Contains("<del>10</del><ins>12</ins>") && Contains("Not reviewed") &&
                 Contains("=1+1 &lt;b&gt;") && Contains("Ann"));
  CHECK_THAT(open.file("data/changes.csv"),
             Contains(R"("approved","'=1+1 <b>","Ann)") && Contains("[-12-]{+14+}"));
}

TEST_CASE("an audit has reservations while a change is flagged") {
  CHECK(FlaggedSite{}.audit().answers() == "yes with_reservations yes");
}

TEST_CASE("an audit says yes three times once every change is approved, and shows earlier flags") {
  const FlaggedSite site;
  site.review_first_change("approved");
  const auto reviewed = site.audit();
  CHECK(reviewed.answers() == "yes yes yes");
  CHECK_THAT(reviewed.file("data/index/site-1-changes-1.html"), Contains("Flagged"));
  CHECK(reviewed.verify(0, {"--expect", reviewed.answer["seal"]})["ok"] == true);
}

TEST_CASE("an audit does not say that all was reviewed if a change could have been passed over") {
  DatedSite site;
  site.night("01");
  site.fee("99");
  std::string reservation = "did not get every page";
  SECTION("by an ignored pattern") {
    site.night("02", {"--ignore-pattern", "[0-9]+ euros"});
    reservation = "ignore “[0-9]+ euros”";
  }
  SECTION("by an ignored element") {
    site.night("02", {"--ignore-selector", "p"});
    reservation = "ignore “p”";
  }
  SECTION("by an exclusion") { site.night("02", {"--exclude", "fees"}); }
  SECTION("by a failure") {
    site.server.serve("/fees.html", Reply{.status = 500});
    site.night("02", {"--attempts", "1"}, 3);
  }
  const PackedAudit audit{site, "02", "02"};
  CHECK(audit.site()["every_change_reviewed"] == "with_reservations");
  CHECK_THAT(audit.file("index.html"), Contains(reservation));
}

TEST_CASE("an audit finds a loss that no later link shows") {
  DatedSite site;
  site.night("01");
  const auto newest = site.archive / "captures" / site.night("02");
  std::filesystem::remove_all(GENERATE(0, 1) == 0 ? newest : newest / "dead-letters.jsonl");
  const auto summary =
      site.at("02 09").ask({"audit", "--output", site.dir / "a.zip"}, 3)["sites"][0];
  CHECK(summary["chain_whole"] == "no");
  CHECK(summary["every_change_reviewed"] == "unknown");
}

TEST_CASE("an audit names a lost capture once") {
  DatedSite site;
  site.night("01");
  const auto newest = site.night("02");
  std::filesystem::remove_all(site.archive / "captures" / newest);

  const PackedAudit audit{{site.archive, "--from", "2020-03-01", "--to", "2020-03-02"}, 3};

  REQUIRE(audit.site()["damage"].size() == 1);
  CHECK_THAT(audit.site()["damage"].dump(), Contains(newest));
}

TEST_CASE("an audit tells of a lost capture in sentences") {
  DatedSite site;
  site.night("01");
  const auto middle = site.night("02");
  site.night("03");
  std::filesystem::remove_all(site.archive / "captures" / middle);

  const PackedAudit audit{{site.archive, "--from", "2020-03-01", "--to", "2020-03-03"}, 3};

  CHECK_THAT(audit.site()["damage"].dump(),
             Contains("\"A night of") && Contains("\"The catalog lists") && !Contains(".."));
}

TEST_CASE("an audit says no if the newest ledger entry is gone and has a witness") {
  const FlaggedSite site;
  const auto ledger = site.archive / "ledger";
  std::string witness = "ledger/000002.json";
  SECTION("the last writer's note") {}
  SECTION("a replica's note") {
    site.ask({"replicate", "--to", site.dir / "copy"});
    std::filesystem::remove(ledger / ".lock");
    witness = "was replicated to";
  }
  SECTION("a kept report") {
    site.ask({"report", "--capture", site.ids.at(1)});
    std::filesystem::remove(ledger / ".lock");
    witness = "holds entry 2 of the ledger";
  }
  CHECK(site.audit().site()["chain_whole"] == "yes");
  REQUIRE(std::filesystem::remove(ledger / "000002.json"));

  const PackedAudit audit{{site.archive, "--from", "2020-03-02", "--to", "2020-03-03"}, 3};
  CHECK(audit.site()["chain_whole"] == "no");
  CHECK_THAT(audit.site()["damage"].dump(), Contains(witness));
}

TEST_CASE("an audit's yes to the chain says what could have been removed unnoticed") {
  const auto& site = built_once<HalfReviewedSite>();
  const TempDir dir;
  const auto printed = sitekeep({"audit", site.archive, "--from", "2020-03-02", "--to",
                                 "2020-03-02", "--output", dir / "audit.zip"})
                           .out;
  CHECK_THAT(printed, Contains("were removed before this audit was packed") &&
                          Contains("a replica") && !Contains("are left out"));
  CHECK_THAT(site.audit->file("index.html"), Contains("were removed before this audit was packed"));
}

TEST_CASE("a review in an audit holds for the same edit on other pages, and for no other edit") {
  DatedSite site;
  const auto publish = [&](const std::string& phone, const std::string& more) {
    site.page("/a.html", "<title>A</title><p>Call " + phone + " today.</p>");
    site.page("/b.html", "<title>B</title><p>Call " + phone + " today.</p>");
    site.page("/c.html", "<title>C</title><p>Call " + phone + " today.</p>" + more);
  };
  publish("Ann", "");
  site.night("01");
  publish("Bob", "<p>No refunds.</p>");
  site.night("02");
  site.ask({"review", "/b.html", "--as", "approved"});
  const PackedAudit audit{site, "01", "02"};
  CHECK(audit.site()["changes"] == 3);
  CHECK(audit.site()["unreviewed"] == 1);
  CHECK_THAT(audit.file("data/changes.csv"),
             Contains(R"(/a.html","changed","approved")") && Contains(R"(/c.html","changed",,)"));
}

/// Captured on the 2nd and the 5th. The run of the 3rd failed, and the 4th has an explanation.
struct SiteWithMisses : DatedSite {
  SiteWithMisses() {
    night("02");
    failed_night("03");
    night("05");
    at("05 09").ask({"review", "--night", "2020-03-04", "--note", "The server was moved"});
    audit.emplace(*this, "01", "07");
  }

  std::optional<PackedAudit> audit;  ///< Of the 1st to the 7th.
};

TEST_CASE("an audit counts the nights before the first capture and after the last as missed") {
  const auto& audit = built_once<SiteWithMisses>().audit.value();
  CHECK(audit.answers() == "no yes yes");
  const auto& misses = audit.site()["misses"];
  REQUIRE(misses.size() == 3);
  CHECK(misses[0]["kind"] == "before_first");
  CHECK(misses[2]["reason"] == nullptr);
  CHECK(misses[2]["nights"] == 2);
}

TEST_CASE("an audit names a miss with its failed run and its explanation") {
  const auto& audit = built_once<SiteWithMisses>().audit.value();
  const auto& misses = audit.site()["misses"];
  REQUIRE(misses.size() == 3);
  CHECK_THAT(misses[1]["from"], Contains("2020-03-02T02:00"));
  CHECK_THAT(misses[1]["to"], Contains("2020-03-05T02:00"));
  CHECK(misses[1]["reason"] == "The server was moved");
  CHECK(misses[1]["explained"] == false);
  CHECK(misses[1]["failed_runs"] == 1);
}

TEST_CASE("an audit's calendar tells a failed night from an explained one") {
  const auto& audit = built_once<SiteWithMisses>().audit.value();
  CHECK_THAT(audit.file("index.html"),
             Contains(R"(title="2020-03-03 · A run failed · Missed")") &&
                 Contains(R"(title="2020-03-04 · Missed, and explained")") &&
                 Contains("The server was moved"));
}

TEST_CASE("an audit that allows a longer pause finds no miss, but has reservations") {
  const auto& site = built_once<SiteWithMisses>();
  const PackedAudit weekly{
      {site.archive, "--from", "2020-03-02", "--to", "2020-03-05", "--overdue-after", "8d"}};
  CHECK(weekly.site()["misses"].empty());
  CHECK(weekly.answers() == "with_reservations yes yes");
}

TEST_CASE(
    "an audit gives no green answer for a period without a capture, or one that has not ended") {
  DatedSite site;
  site.night("10");
  const PackedAudit before{site, "01", "02"};
  CHECK(before.answers() == "no unknown yes");
  CHECK(before.versions_with("fee") == 0);
  CHECK(PackedAudit{site, "20", "21"}.answers() == "no unknown yes");
  const auto until = [&](const std::string& to, const std::string& now) {
    return PackedAudit{{site.archive, "--from", "2020-03-10", "--to", to}, 0, site.at(now).process}
        .answers();
  };
  CHECK(until("2020", "10 20") == "with_reservations with_reservations yes");
  CHECK(until("2020-03-11 09:00", "11 10") == "with_reservations yes yes");
  CHECK(until("2020-03-10", "11 10") == "yes yes yes");
  CHECK(site.run({"audit", "--from", "2021"}, site.process).exit_code == 2);
}

TEST_CASE("a lasting gap is one row of an audit, and a reservation") {
  DatedSite site;
  site.server.serve("/down.html", Reply{.status = 500});
  site.link("/down.html");
  site.night("01", {}, 3);
  site.night("02", {}, 3);
  const PackedAudit audit{site, "01", "02"};
  CHECK(audit.answers() == "with_reservations with_reservations yes");
  CHECK(audit.site()["gaps"] == 1);
  CHECK_THAT(audit.file("data/gaps.csv"),
             Contains("/down.html") && Contains('"' + site.ids[1] + "\",\"2\"\r\n"));
}

TEST_CASE("an audit tells a named replica from its archive, and names what is no archive") {
  DatedSite site;
  site.night("01");
  site.ask({"verify", "--record"});
  site.ask({"replicate", "--to", site.dir / "copy"});
  CHECK(sitekeep({"audit", site.dir.path(), site.dir / "gone"}).exit_code == 2);
  create_directory(site.dir / "gone");
  const PackedAudit audit{{site.dir.path(), site.dir / "copy", site.dir / "gone", "--to",
                           "2020-03-01", "--language", "ko"},
                          3};
  const auto& sites = audit.answer["sites"];
  REQUIRE(sites.size() == 3);
  CHECK_THAT(sites[0]["site"], Contains("(archive)"));
  CHECK_THAT(sites[1]["site"], Contains("(copy)"));
  CHECK(audit.answers(1) == "yes yes yes");
  CHECK(audit.answers(2) == "unknown unknown no");
  CHECK_THAT(audit.file("index.html"),
             Contains("마지막 전체 검증은 2020-03-01") && !Contains("audit_"));
  CHECK_THAT(audit.file("data/sites.csv"), Contains("copy 2020-03-01T02:00"));
  CHECK_THAT(audit.verify()["audit"].dump(), Contains("gone: the audit itself says"));
  CHECK(sitekeep({"audit", site.dir.path(), "--output", site.dir / "copy/audit.zip"}).exit_code ==
        1);
}

}  // namespace
}  // namespace sitekeep::test
