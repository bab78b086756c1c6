#include "common/base/text.hpp"
#include "tests/end_to_end/films/film_site.hpp"

namespace sitekeep::test {
namespace {

/// The requests for segments that would bring a body.
std::ptrdiff_t segments_sent(const FixtureServer& server) {
  return std::ranges::count_if(server.requests(), [](const Request& request) {
    return request.path.ends_with(".ts") && request.header("If-None-Match").empty();
  });
}

bool archive_holds(const FilmSite& site, const std::string& bytes) {
  return std::ranges::any_of(read_tree(site.archive), [&](const auto& file) {
    return has(file.first.ends_with(".gz") ? run_process({"zcat", site.archive / file.first}).out
                                           : file.second,
               bytes);
  });
}

}  // namespace

TEST_CASE("a quiet night confirms each segment by a 304") {
  NEED_FFMPEG();
  FilmSite site{captioned_film()};
  site.night();
  REQUIRE(segments_sent(site.server) == 8);

  const auto run = site.night();

  CHECK(segments_sent(site.server) == 0);
  CHECK(run.field(site.server.url("/f/film5.ts"), "source") == "not_modified");
  CHECK(changes_of(run).empty());
}

TEST_CASE("without validators, a quiet night fetches a sample and says so") {
  NEED_FFMPEG();
  FilmSite site{captioned_film(), "master.m3u8", false};
  site.night();

  const auto run = site.night();

  CHECK(segments_sent(site.server) == 4);
  CHECK(changes_of(run).empty());
  CHECK_THAT(run.field(site.film, "warnings"), Contains("4 more were carried over"));
  CHECK(joined_in(site.unpack()) == "40 pictures, 8 s of sound");
  site.ask({"report", "--format", "wacz"});
  CHECK(sitekeep({"verify", site.archive}).exit_code == 0);
}

TEST_CASE("a film that is replaced under the same playlists is one change") {
  NEED_FFMPEG();
  const auto other = captioned_film("4.50", "testsrc2");
  REQUIRE(other.at("film.m3u8") == captioned_film().at("film.m3u8"));
  const auto [etags, is_whole] =
      GENERATE(table<bool, bool>({{true, true}, {false, true}, {true, false}}));
  FilmSite site{captioned_film(), "master.m3u8", etags};
  site.night();
  site.put(is_whole ? other : Files{{"film5.ts", other.at("film5.ts")}});

  const auto run = site.night();

  const auto changes = changes_of(run);
  REQUIRE(changes.size() == 1);
  CHECK(changes[0]["url"] == site.film);
  CHECK(changes[0]["change"] == "changed");
  CHECK((run.bytes(site.server.url("/f/film5.ts")) == other.at("film5.ts")));
  CHECK_THAT(site.ask({"diff"}).out, Contains("segments are not the same"));
}

TEST_CASE("a changed caption is one change of its film, with the words, and a new version") {
  NEED_FFMPEG();
  FilmSite site{captioned_film()};
  site.night();
  site.put(captioned_film("5.25"));

  const auto changes = changes_of(site.night());

  REQUIRE(changes.size() == 1);
  CHECK(changes[0]["url"] == site.film);
  CHECK_THAT(site.ask({"diff"}).out, Contains("[-4.50-]{+5.25+}") && !Contains("segments"));
  CHECK_THAT(read_bytes(site.unpack() / "index.html"), Contains("<ins>5.25"));
  const auto exhibit = site.unpack({"exhibit", site.film, "--from", "2020-01-01"});
  CHECK_THAT(read_bytes(exhibit / "index.html"), Contains("<ins>5.25"));
}

TEST_CASE("segments that only have new addresses are no change") {
  NEED_FFMPEG();
  auto files = encoded(kPlainHls);
  FilmSite site{files, "film.m3u8"};
  site.night();
  site.put({{"film.m3u8", replace_all(files["film.m3u8"], ".ts", ".ts?v=2")}});

  const auto changes = changes_of(site.night());

  REQUIRE(changes.size() == 1);
  CHECK(changes[0]["change"] == "cosmetic");
}

TEST_CASE("a film that has lost a segment is unchecked") {
  NEED_FFMPEG();
  FilmSite site{captioned_film()};
  site.night();
  site.server.remove("/f/film5.ts");

  const auto changes = changes_of(site.night());

  REQUIRE(changes.size() == 1);
  CHECK(changes[0]["url"] == site.film);
  CHECK(changes[0]["change"] == "unchecked");
}

TEST_CASE("a phrase is found in a film's captions, across their segments") {
  NEED_FFMPEG();
  FilmSite site{captioned_film()};
  site.night();

  CHECK_THAT(site.ask({"search", R"("locker costs only")"}).out,
             Contains(site.film) && !Contains("w0.vtt"));
}

TEST_CASE("erasing a film erases the segments of all its versions") {
  NEED_FFMPEG();
  const auto first = captioned_film();
  auto second = captioned_film("5.25", "testsrc2");
  second["film.m3u8"] = replace_all(second["film.m3u8"], ".ts", ".ts?v=2");
  FilmSite site{first};
  site.night();
  site.put(second);
  site.night({"--report", "always"});
  const Arguments traces{first.at("film3.ts"), second.at("film3.ts"), "A locker costs"};
  for (const auto& bytes : traces) REQUIRE(archive_holds(site, bytes));

  site.ask({"erase", site.film, "--reason", "Request 1", "--yes"});

  for (const auto& bytes : traces) CHECK_FALSE(archive_holds(site, bytes));
  CHECK(sitekeep({"verify", site.archive}).exit_code == 0);
  site.night();
  CHECK(segments_sent(site.server) == 0);
}

TEST_CASE("erasing words takes them out of a film's captions, and the film still plays") {
  NEED_FFMPEG();
  FilmSite site{captioned_film()};
  site.night();

  site.ask({"erase", "--containing", "locker", "--reason", "Request 2", "--yes"});

  CHECK_FALSE(archive_holds(site, "locker"));
  CHECK(joined_in(site.unpack()) == "40 pictures, 8 s of sound");
}

TEST_CASE("a hold on a film keeps its segments") {
  NEED_FFMPEG();
  FilmSite site{captioned_film()};
  site.night();
  site.ask({"hold", "Case 7", "--url", site.film, "--reason", "Claim"});

  sitekeep({"erase", site.film, "--except-held", "--reason", "Request 3", "--yes", "--archive",
            site.archive});

  CHECK(exists(site.archive / "ledger/000002.json"));
  CHECK(joined_in(site.unpack()) == "40 pictures, 8 s of sound");
}

TEST_CASE("an exhibit of a film, or of its page, holds the film") {
  NEED_FFMPEG();
  const auto* path = GENERATE("/", "/f/master.m3u8");
  FilmSite site{captioned_film()};
  site.night();

  CHECK(joined_in(site.unpack({"exhibit", site.server.url(path)})) == "40 pictures, 8 s of sound");
}

TEST_CASE("an exhibit of a page over a period holds each version of what the page played") {
  NEED_FFMPEG();
  FilmSite site{captioned_film()};
  if (GENERATE(false, true))
    site.server.serve("/", "<video src=/f/film1.ts><track default src=/f/w1.vtt></video>");
  site.night();
  site.put(captioned_film("5.25"));
  site.night();

  const auto bag = site.unpack({"exhibit", "/", "--from", "2020"});

  CHECK(Json::parse(read_bytes(bag / "data/exhibit.json"))["versions"].size() == 3);
  CHECK_THAT(read_bytes(bag / "index.html"), Contains("4.50") && Contains("5.25"));
}

TEST_CASE("an exhibit says if its page's film was only sampled") {
  NEED_FFMPEG();
  FilmSite site{captioned_film(), "master.m3u8", false};
  site.night();
  site.night();

  CHECK_THAT(read_bytes(site.unpack({"exhibit", "/"}) / "index.html"),
             Contains("4 more were carried over"));
}

TEST_CASE("a part that is an error page or is cut off makes its film a gap") {
  NEED_FFMPEG();
  FilmSite site{captioned_film()};
  const auto segment = captioned_film().at("film3.ts");
  site.put(GENERATE_REF(Files{{"w1.vtt", "<html>Sorry, unavailable</html>"}},
                        Files{{"w0.vtt", R"({"error": "expired"})"}},
                        Files{{"film3.ts", segment.substr(0, 400)}},
                        Files{{"film3.ts", segment.substr(0, 188) + std::string(40'000, 'G')}}));

  CHECK(site.night().field(site.film, "reason") == "film_incomplete");
}

TEST_CASE("a night on which a film is not whole does not end a search's hit") {
  NEED_FFMPEG();
  FilmSite site{captioned_film()};
  site.night();
  site.server.remove("/f/film3.ts");
  site.night();
  site.put(captioned_film());
  site.night();

  const auto answer = sitekeep({"search", "locker", "--archive", site.archive}).out;

  CHECK_THAT(answer, Contains(site.film) && !Contains("gone by"));
}

TEST_CASE("an erasure says that words are left if they run from one caption file into the next") {
  NEED_FFMPEG();
  FilmSite site{captioned_film()};
  site.night();
  const auto [words, exit] =
      GENERATE(table<std::string, int>({{"locker costs only EUR", 3}, {"locker costs", 0}}));

  const auto said =
      site.ask({"erase", "--containing", words, "--reason", "A request", "--yes"}, exit).out;

  CHECK(has(said, "from one file of the film's captions into the next") == (exit == 3));
}

}  // namespace sitekeep::test
