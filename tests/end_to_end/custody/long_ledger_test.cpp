#include <fmt/format.h>

#include <algorithm>

#include "tests/end_to_end/custody/kept_site.hpp"

namespace sitekeep::test {
namespace {

/// A hold in entry 1, an erasure in entry 3, and then more reviews than any command reads.
struct ReviewedForLong : KeptSite {
  ReviewedForLong() {
    page("/fees", "4");
    page("/kim", "Kim Minsu");
    capture();
    decide({"hold", "case", "--url", "/fees"});
    review();
    decide({"erase", "/kim"});
    for (int count = 0; count < 20; ++count) review();
  }

  void review(int exit_code = 0) const { ask({"review", "/fees", "--as", "approved"}, exit_code); }

  [[nodiscard]] std::filesystem::path entry(int number) const {
    return archive / fmt::format("ledger/{:06}.json", number);
  }
  void edit(int number) const { write_bytes(entry(number), read_bytes(entry(number)) + " "); }

  [[nodiscard]] Json status(int exit_code = 0) const {
    return ask({"status"}, exit_code).at("sites").at(0);
  }

  /// Writes the ledger as an earlier release would have.
  void take_shortcuts_out() const {
    Json previous;
    for (int number = 1; exists(entry(number)); ++number) {
      auto json = Json::parse(read_bytes(entry(number)));
      json.erase("shortcuts");
      json["previous"] = previous;
      write_bytes(entry(number), json.dump());
      previous = run_process({"sha256sum", entry(number)}).out.substr(0, 64);
    }
    write_bytes(archive / "ledger/.lock", "");
  }
};

}  // namespace

TEST_CASE_METHOD(ReviewedForLong, "a hold and an erasure count behind any number of reviews") {
  SECTION("as written") {}
  SECTION("with a wrong note of the ledger's end") {
    const auto note = read_bytes(archive / "ledger/.lock");
    write_bytes(archive / "ledger/.lock", "2" + note.substr(note.find(' ')));
  }
  SECTION("in a ledger that an earlier release began") {
    take_shortcuts_out();
    review();
    review();
  }
  capture({"--keep-reports", "1"});
  CHECK(status().at("holds") == Words{"case"});
  CHECK(read_tree(archive / "reports").size() == 1);  // The erasure took the first.
  capture({"--keep-reports", "1"});
  CHECK(read_tree(archive / "reports").size() == 2);
  CHECK(server.count("/kim") == 1);
  ask({"verify"});
}

TEST_CASE_METHOD(ReviewedForLong, "only what reads the whole ledger opens an old review") {
  edit(5);
  review();
  capture();
  CHECK(status().at("state") != "damaged");
  CHECK_THAT(decide({"erase", "/"}, 1).at("error"), Contains("000005.json"));
  CHECK_THAT(run({"verify"}).out, Contains("000005.json"));
}

TEST_CASE_METHOD(ReviewedForLong, "damage that could hide a hold is seen at once") {
  SECTION("an edited hold") { edit(1); }
  SECTION("a dropped review") { remove(entry(5)); }
  SECTION("a shortcut that leads past the hold") {
    auto json = Json::parse(read_bytes(entry(23)));
    json["shortcuts"] = Json::array();
    write_bytes(entry(23), json.dump());
  }
  SECTION("a dropped end that an older capture remembers") {
    capture();
    remove(entry(23));
    capture();
  }
  review(1);
}

TEST_CASE_METHOD(ReviewedForLong, "an old capture's report has all its reviews") {
  capture();
  ask({"report", "--capture", ids[0], "--output", dir / "first.zip"});
  const auto names = run_process({"unzip", "-Z1", dir / "first.zip", "*/data/ledger/*"}).out;
  CHECK(std::ranges::count(names, '\n') == 23);
}

TEST_CASE_METHOD(ReviewedForLong, "status tells the runs that failed since the last capture") {
  server.stop();
  ask({"capture", server.url(), "--attempts", "1"}, 75);
  server.start();
  review();
  capture();
  server.stop();
  ask({"capture", server.url(), "--attempts", "1"}, 75);
  for (int count = 0; count < 17; ++count) review();
  CHECK(status().at("failed_runs") == 1);
}

}  // namespace sitekeep::test
