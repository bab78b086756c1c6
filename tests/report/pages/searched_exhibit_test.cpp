#include <fmt/format.h>

#include "tests/report/pages/captured_site.hpp"
#include "tests/support/pdf.hpp"

namespace sitekeep::test {

using Catch::Contains;

namespace {

/// A folder of archives, which are captured at 02:00 on days of November 2025.
struct SearchedSites {
  struct Packed {
    ProcessResult result;
    std::filesystem::path bag;
    nlohmann::json description;
    std::string page;
  };

  SearchedSites() {
    bank.serve("/", "<a href=/fees>Fees</a> <a href=/arrears>More</a>", "text/html");
    bank.serve("/arrears", "<title>Hardship scheme</title>Nobody's business", "text/html");
    fees("No charges");
  }

  void fees(const std::string& html) {
    bank.serve("/fees", "<title>Fees</title>" + html, "text/html");
  }

  /// The clock stands still, so that two sites get the same capture id.
  ProcessResult night(int day, std::vector<std::string> words = {},
                      const std::string& name = "bank") {
    words.insert(words.begin(), {"capture", (name == "bank" ? bank : shop).url(), "--archive",
                                 dir / "sites" / name, "--no-render", "--report", "never",
                                 "--attempts", "1", "--operator", "Ottilie"});
    return sitekeep(words, with_clock(fmt::format("2025-11-{:02} 02:00:00", day)));
  }

  Packed exhibit(std::vector<std::string> words, bool with_pdf = false) {
    const auto name = std::to_string(++packed);
    words.insert(words.begin(), {"exhibit", "--output", dir / (name + ".zip"), "--json"});
    if (std::ranges::count(words, "--archive") == 0)
      words.insert(words.end(), {"--archive", dir / "sites"});
    auto result =
        sitekeep(words, {.env = with_pdf ? Environment{} : Environment{{"PATH", "/nowhere"}}});
    INFO(result.out << result.err);
    REQUIRE(sitekeep({"verify", dir / (name + ".zip")}).exit_code == 0);
    const auto bag = unzip_bag(dir / (name + ".zip"), dir / name);
    return {result, bag, nlohmann::json::parse(read_bytes(bag / "data/exhibit.json")),
            read_bytes(bag / "index.html")};
  }

  TempDir dir;
  FixtureServer bank;
  FixtureServer shop;
  int packed = 0;
};

std::string all_bytes_in(const std::filesystem::path& bag) {
  std::string all;
  for (const auto& [path, bytes] : read_tree(bag)) all += bytes;
  return all;
}

}  // namespace

TEST_CASE("an exhibit of a search holds each version of the period from every site") {
  NEED_BROWSER();
  SearchedSites sites;
  sites.shop.serve("/", "<p>Our overdraft fee is nil", "text/html");
  for (const auto& [day, text] : std::map<int, std::string>{{1, "The overdraft fee is 10"},
                                                            {2, "The overdraft fee is 25"},
                                                            {3, "The overdraft fee is 35"},
                                                            {6, "No charges"}}) {
    sites.fees(text);
    sites.night(day);
  }
  sites.night(2, {}, "shop");

  const auto [result, bag, description, page] = sites.exhibit(
      {"--search", "overdraft fee", "--from", "2025-11-03", "--to", "2025-11-06"}, true);

  CHECK(result.exit_code == 0);
  const auto& versions = description.at("versions");
  REQUIRE(versions.size() == 3);
  CHECK(versions[0].at("capture_id") == versions[2].at("capture_id"));
  std::string held;
  for (const auto& version : versions)
    held += read_bytes(bag / version.at("path").get<std::string>());
  CHECK_THAT(held, Contains("is 25") && Contains("is 35") && Contains("is nil"));
  CHECK_THAT(all_bytes_in(bag),
             !Contains("fee is 10") && !Contains("arrears") && !Contains("Ottilie"));
  CHECK_THAT(page, Contains("<del>25</del><ins>35</ins>") &&
                       Contains("20251106T020000Z, this address no longer"));
  CHECK_THAT(sheets_of(read_bytes(bag / "exhibit.pdf")).front(),
             Contains("Searched for overdraft fee") && Contains("3 captures were searched") &&
                 Contains("No capture was made between 2025-11-03"));
  OpenedReport opened{bag, "verify.html"};
  CHECK_THAT(outcome_of_check(opened, bag), Contains("files match"));
}

TEST_CASE("an exhibit of a search folds noise, but no difference in the searched words") {
  SearchedSites sites;
  int day = 0;
  for (const auto* html :
       {"<p class=ad>Overdraft fee 25<p>Terms<!-- 1 -->",
        "<p class=ad>Overdraft fee 25<p>Terms<!-- 2 -->", "<p class=ad>Overdraft fee 35<p>Terms",
        "<p class=ad>Overdraft fee 35<p>New terms", "<p class=ad>Free<p>New terms",
        "<p class=ad>Overdraft fee 35<p>New terms"}) {
    sites.fees(html);
    sites.night(++day, {"--ignore-selector", ".ad"});
  }

  const auto versions = sites.exhibit({"--search", "overdraft fee"}).description.at("versions");

  std::string days;
  for (const auto& version : versions)
    days += fmt::format("{}-{} ", version.at("capture_id").get<std::string>()[7],
                        version.at("last_capture_id").get<std::string>()[7]);
  CHECK(days == "1-2 3-3 4-4 6-6 ");
}

TEST_CASE("a statement of absence lists its captures and what they lack, and names no page") {
  NEED_BROWSER();
  SearchedSites sites;
  sites.night(1, {"--exclude", "/fees"});
  sites.bank.serve("/arrears", Reply{.status = 500});
  sites.night(2, {"--exclude", "/fees"});
  const std::string query = "overdraft </style><b>{{site}}\"";

  const auto [result, bag, description, page] =
      sites.exhibit({"--search", query, "--from", "2025-11", "--to", "2025-11"}, true);

  CHECK(result.exit_code == 0);
  CHECK(description.at("versions").empty());
  const auto text = fmt::to_string(fmt::join(sheets_of(read_bytes(bag / "exhibit.pdf")), " "));
  CHECK_THAT(text, Contains("Statement of absence") && Contains(query) &&
                       Contains("20251102T020000Z has gaps") &&
                       Contains("No capture has been made since 2025-11-02") &&
                       Contains("It found no match") && Contains("left out up to 1 URL"));
  for (const std::string id : {"20251101T020000Z", "20251102T020000Z"}) {
    const auto facts = read_bytes(sites.dir / "sites/bank/captures" / id / "capture.json");
    CHECK(read_bytes(bag / "data" / id / "capture.json") == facts);
    CHECK_THAT(text, Contains(description.at("captures").at(id).get<std::string>()));
  }
  CHECK_THAT(all_bytes_in(bag) + text, !Contains("arrears") && !Contains("Hardship") &&
                                           !Contains("/fees") && !Contains("Ottilie"));
  OpenedReport opened{bag, "verify.html"};
  CHECK_THAT(outcome_of_check(opened, bag),
             Contains("files match") && Contains("does not repeat the search"));
  CHECK_THAT(sitekeep({"verify", bag}).out, Contains("what the search found or did not find"));
  std::filesystem::remove(bag / "data/20251102T020000Z/capture.json");
  CHECK(sitekeep({"verify", bag}).exit_code == 1);
}

TEST_CASE("a search of a time that no capture covers is no statement of absence") {
  SearchedSites sites;
  sites.night(1);
  sites.night(9);
  const auto* const day = GENERATE("2025-10-20", "2025-11-05");

  const auto packed = sites.exhibit({"--search", "overdraft", "--at", day});

  CHECK(packed.result.exit_code == 3);
  CHECK_THAT(packed.page, Contains("does not show that the words were absent") &&
                              !Contains("Statement of absence"));
}

TEST_CASE("an exhibit of a search counts a site that it cannot read") {
  SearchedSites sites;
  sites.night(1);
  write_bytes(sites.dir / "sites/merger.toml", "url = [");

  const auto packed = sites.exhibit({"--search", "overdraft"});

  CHECK(packed.result.exit_code == 3);
  CHECK_THAT(packed.page, Contains("One more archive could not be read") && !Contains("merger"));
}

TEST_CASE("an exhibit says what each item rests on, and what it discloses") {
  SearchedSites sites;
  sites.fees("The overdraft fee is set by Kim Minsu");
  sites.night(1);
  const std::string archive = sites.dir / "sites/bank";
  CHECK_THAT(sites.exhibit({"/fees", "--archive", archive}).page,
             Contains("(a Merkle path) ties it") && !Contains("seal alone"));
  CHECK_THAT(sites.exhibit({"/fees", "--with-manifest", "--archive", archive}).page,
             Contains("discloses every address and title") && !Contains("Merkle"));

  REQUIRE(sitekeep({"erase", "--containing", "Kim Minsu", "--reason", "Request", "--yes",
                    "--archive", archive})
              .exit_code == 0);

  CHECK_THAT(sites.exhibit({"--search", "overdraft"}).page,
             Contains("Only the exhibit’s seal") && !Contains("Merkle") && !Contains("Minsu"));
  CHECK_THAT(sites.exhibit({"--search", "Minsu"}).page, Contains("Content was erased or redacted"));
}

TEST_CASE("an exhibit of a period says which nights were missed, failed or lacked the page") {
  SearchedSites sites;
  sites.night(1);
  sites.bank.serve("/fees", Reply{.status = 503});
  sites.night(2);
  sites.fees("No charges");
  sites.night(5);
  sites.bank.serve("/", Reply{.status = 500});
  sites.bank.serve("/fees", Reply{.status = 500});
  sites.bank.serve("/arrears", Reply{.status = 500});
  REQUIRE(sites.night(6).exit_code == 75);
  const std::string archive = sites.dir / "sites/bank";
  REQUIRE(sitekeep({"review", "--night", "2025-11-03", "--note", "Flood", "--by", "Ottilie",
                    "--archive", archive})
              .exit_code == 0);

  const auto page =
      sites.exhibit({"/fees", "--from", "2025-11-01", "--to", "2025-11-06", "--archive", archive})
          .page;

  CHECK_THAT(page, Contains("/fees is lacking or incomplete in the capture of 2025-11-02") &&
                       Contains("No capture was made between 2025-11-02") &&
                       Contains("A run failed at 2025-11-06") && !Contains("Ottilie"));
}

}  // namespace sitekeep::test
