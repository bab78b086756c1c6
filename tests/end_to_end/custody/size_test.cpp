#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "tests/end_to_end/custody/kept_site.hpp"

namespace sitekeep::test {
namespace {

constexpr double kDaysInMonth = 365.2425 / 12;

/// Bytes that do not compress.
std::string random_file(std::size_t size, unsigned seed) {
  std::string bytes(size, ' ');
  std::ranges::generate(bytes, std::minstd_rand{seed + 1});
  return bytes;
}

/// A large file that stays, and a smaller one that changes every night.
struct GrowingSite : KeptSite {
  GrowingSite() {
    server.serve("/film.bin", random_file(1'000'000, 0), "application/octet-stream");
    link("/film.bin");
    link("/data.bin");
  }

  void night(unsigned day, Words words = {"--keep-reports", "1"}) {
    process = with_clock(fmt::format("@2030-01-{:02} 02:00:00", day));
    server.serve("/data.bin", random_file(100'000, day), "application/octet-stream");
    capture(std::move(words));
  }

  [[nodiscard]] double du(const std::string& folder = "") const {
    return std::stod(run_process({"du", "-sB1", archive / folder}).out);
  }
  [[nodiscard]] Json status() const { return ask({"status"}).at("sites").at(0); }
  [[nodiscard]] Json size() const { return status().at("size"); }
  [[nodiscard]] std::string told() const { return run({"status"}, process).out; }

  /// Makes the note of the archive at `root` say that it adds this share of the free room each day.
  void note_growth(const std::filesystem::path& root, double share) const {
    auto note = Json::parse(read_bytes(archive / "usage.json"));
    note["knows_growth"] = true;
    note["growth_per_day"] =
        static_cast<std::uint64_t>(static_cast<double>(space(archive).available) * share);
    create_directories(root / "captures");
    write_bytes(root / "usage.json", note.dump());
  }
};

Approx about(double value, double margin) { return Approx(value).margin(margin); }

}  // namespace

TEST_CASE_METHOD(GrowingSite, "status gives the size that du gives") {
  night(1);
  create_hard_link(archive / "reports" / read_tree(archive / "reports").begin()->first,
                   archive / "reports/kept.zip");
  night(2);
  SECTION("after a night") {}
  SECTION("after a review and a report") {
    ask({"review", "/data.bin", "--as", "approved"});
    ask({"report"});
  }
  SECTION("after an erasure") { decide({"erase", "/film.bin"}); }
  SECTION("with a damaged note") { write_bytes(archive / "usage.json", "{"); }
  CHECK(size().at("bytes").get<double>() == about(du(), 20'000));
}

TEST_CASE_METHOD(GrowingSite, "status does not guess the growth of a young archive") {
  night(1);
  night(6);
  decide({"retain", "--for", "7y"});
  CHECK(size().at("growth_per_month").is_null());
  CHECK(size().at("at_end_of_retention").is_null());
  CHECK_THAT(told(), Contains("not known until its captures span a week"));
  CHECK_THAT(run({"status", "--prometheus"}, process).out,
             Contains("\nsitekeep_size_bytes{") && !Contains("\nsitekeep_growth_bytes_per_month"));
}

TEST_CASE_METHOD(GrowingSite, "only what will come again counts as growth") {
  night(1);
  server.serve("/once.bin", random_file(500'000, 40), "application/octet-stream");
  capture({"--only", server.url("/once.bin"), "--report", "never"});
  night(5);
  night(9);
  const auto nights = du("captures/" + ids[2]) + du("captures/" + ids[3]);
  CHECK(size().at("growth_per_month").get<double>() == about(nights / 8 * kDaysInMonth, 50'000));
  CHECK_THAT(told(), Contains("no retention period"));
}

TEST_CASE_METHOD(GrowingSite, "reports count as growth if they pile up") {
  Words words;
  SECTION("since all are kept") {}
  SECTION("since a hold keeps them") { words = {"--keep-reports", "1"}; }
  night(1, words);
  decide({"hold", "case"});
  const auto first = du();
  night(5, words);
  night(9, words);
  CHECK(size().at("growth_per_month").get<double>() ==
        Approx((du() - first) / 8 * kDaysInMonth).epsilon(0.05));
}

TEST_CASE_METHOD(GrowingSite, "an archive levels off only if expiry runs") {
  night(1);
  decide({"retain", "--for", "1y"});
  night(9);
  const auto figures = size();
  CHECK_THAT(figures.at("end_of_retention"), Catch::StartsWith("2031-01-01"));
  CHECK(figures.at("at_end_of_retention").get<double>() ==
        Approx(du() + figures.at("growth_per_month").get<double>() * 357 / kDaysInMonth)
            .epsilon(0.01));
  CHECK(figures.at("levels_off") == false);
  night(10, {"--expire"});
  CHECK(size().at("levels_off") == true);
  decide({"hold", "case"});
  CHECK(size().at("levels_off") == false);
}

TEST_CASE_METHOD(GrowingSite, "status warns of a disk that two archives will fill together") {
  night(1);
  note_growth(archive, 1.0 / 130);
  CHECK(status().at("state") == "ok");
  note_growth(dir / "other", 1.0 / 130);
  CHECK(status().at("state") == "disk_low");
  CHECK_THAT(told(), Contains("Warning: The disk has") && Contains("2 archives"));
}

TEST_CASE_METHOD(GrowingSite, "a capture sends an alert about a low disk once a week") {
  FixtureServer hook;
  hook.serve("/", "ok");
  night(1);
  note_growth(dir / "other", 1.0 / 50);
  for (const auto day : {2U, 3U, 9U})
    night(day, {"--notify", hook.url(), "--alerts-only", "--alert-on", "refund"});
  REQUIRE(hook.requests().size() == 2);
  CHECK(Json::parse(hook.requests().back().body).at("low_disk").at("low") == true);
}

TEST_CASE_METHOD(GrowingSite, "verify says how to pack a report that was not kept") {
  night(1);
  const auto first = archive / "reports" / read_tree(archive / "reports").begin()->first;
  night(2);
  CHECK_THAT(sitekeep({"verify", first}).err, Contains("sitekeep report --capture " + ids[0]));
}

}  // namespace sitekeep::test
