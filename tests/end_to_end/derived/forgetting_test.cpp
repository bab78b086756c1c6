#include <random>

#include "tests/end_to_end/derived/document_site.hpp"

namespace sitekeep::test {
namespace {

/// Expires all but the newest capture, or those that a hold keeps.
void expire_all(const KeptSite& site) { site.decide({"expire", "--before", "2999"}); }

}  // namespace

TEST_CASE_METHOD(DocumentSite,
                 "a command that an erasure overtakes leaves no trace of the content") {
  const auto command = GENERATE(Words{"search", "overdraft"}, Words{"report"},
                                Words{"exhibit", "/terms.pdf", "--output", "exhibit.zip"});
  CAPTURE(command);
  capture({"--report", "never"});
  process.cwd = archive;

  const auto result = run_paused(command, [&] { decide({"erase", "/terms.pdf"}); });

  if (command.front() == "search") {
    CHECK_THAT(result.out, Contains("0 hits") && !Contains("quentinabel"));
  } else {
    CHECK_THAT(result.err, Contains("removed records while this command ran"));
  }
  CHECK_FALSE(holds("uentinabel"));
  CHECK(ask({"search", "bicycles"}).at("total") == 1);
}

TEST_CASE_METHOD(DocumentSite, "a search that an expiry overtakes leaves no trace of the content") {
  capture({"--report", "never"});
  pdf("/terms.pdf", "Overdraft for all");
  capture({"--report", "never"});

  const auto result = run_paused({"search", "overdraft"}, [&] { expire_all(*this); });

  CHECK_THAT(result.out, Contains("1 hit in 1 capture") && !Contains("quentinabel"));
  CHECK_FALSE(derived_holds("uentinabel"));
}

TEST_CASE_METHOD(DocumentSite, "a search while an erasure is at work answers, and writes nothing") {
  capture({"--report", "never"});

  const auto erasure =
      run_paused({"erase", "--containing", "quentinabel", "--yes", "--reason", "A test"}, [&] {
        const auto before = read_tree(archive / "derived");
        CHECK(ask({"search", "overdraft"}).at("total") == 1);
        CHECK((read_tree(archive / "derived") == before));
      });

  CHECK(erasure.exit_code == 0);
  CHECK_FALSE(holds("uentinabel"));
}

TEST_CASE_METHOD(DocumentSite, "an expiry forgets what went, and keeps what stands") {
  pdf("/old.pdf", "Refund for xaviermoss");
  page("/news", "<p>Thanks to yolandapike <a href='http://elsewhere.invalid/zacharyfinch'>x</a>");
  capture();
  pdf("/old.pdf", "Refund for all");
  page("/news", "<p>Thanks to all");
  capture();
  REQUIRE(ask({"search", "refund"}).at("total") == 1);
  // Without their first letters, which the index may share with the word before.
  REQUIRE(derived_holds("aviermoss"));
  REQUIRE(derived_holds("olandapike"));
  const auto calls = reader_calls();

  expire_all(*this);

  for (const auto* name : {"aviermoss", "olandapike", "acharyfinch"})
    CHECK_FALSE(derived_holds(name));
  CHECK_THAT(read_bytes(archive / "derived/links.sqlite"), Contains("terms.pdf"));
  const auto index = read_bytes(archive / "derived/search.sqlite");
  CHECK(ask({"search", "overdraft"}).at("total") == 1);
  CHECK((read_bytes(archive / "derived/search.sqlite") == index));
  CHECK(reader_calls() == calls);
}

TEST_CASE_METHOD(DocumentSite, "an index that has seen expiries answers as a new one does") {
  std::mt19937 random{GENERATE(1U, 2U)};
  process.env["PATH"] = "/nowhere";
  for (int page = 0; page < 5; ++page) link(fmt::format("/p{}", page));
  for (int night = 0; night < 7; ++night) {
    for (int page = 0; page < 5; ++page) {
      const auto path = fmt::format("/p{}", page);
      const auto draw = random() % 8;
      if (draw < 2) server.serve(path, Reply{draw == 0 ? 404 : 500, {}, "No"});
      if (draw >= 2 && draw < 5)
        server.serve(path, fmt::format("<p>{} fare {}tokenof{}x", draw == 2 ? "no" : "ferry",
                                       std::string(draw, 'q'), night));
    }
    ids.push_back(
        Json::parse(run({"capture", server.url(), "--attempts", "1", "--report", "never", "--json"},
                        process)
                        .out)
            .at("capture_id"));
    CHECK(ask({"search", "ferry"}) == search_afresh("ferry"));
    if (night < 2 || night % 2 == 1) continue;
    expire_all(*this);
    CHECK(ask({"search", "fare"}) == search_afresh("fare"));
    for (int earlier = 0; earlier < night; ++earlier) {
      const auto words = fmt::format("tokenof{}x", earlier);
      if (derived_holds(words)) CHECK_THAT(all_unpacked(archive / "captures"), Contains(words));
    }
  }
}

TEST_CASE_METHOD(DocumentSite, "the stores of the last release go with the first write") {
  capture({"--report", "never"});
  std::filesystem::remove_all(archive / "derived");
  for (const auto* folder : {"texts", "last-night"}) create_directory(archive / folder);
  for (const auto* file :
       {"texts/1", "last-night/versions", "search.sqlite", "search.sqlite-journal"})
    write_bytes(archive / file, "leftover");

  const std::vector<Words> commands{
      {"search", "bicycles"}, {"capture", server.url()}, {"verify", "--repair"}};
  ask(commands.at(GENERATE(0, 1, 2)));

  CHECK_FALSE(holds("leftover"));
}

}  // namespace sitekeep::test
