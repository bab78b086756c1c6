#include <fmt/format.h>
#include <catch2/catch.hpp>

#include "common/base/digest.hpp"
#include "common/content/films/film_plan.hpp"
#include "common/content/films/transcript.hpp"
#include "common/web/links/players.hpp"

namespace sitekeep::test {
namespace {

/// Each media playlist of a master is `media`.
content::FilmPlan plan_of(const std::string& text, const std::string& media = "") {
  return content::plan_film(
      {*web::Url::parse("http://a.test/f/p?key=7"), text},
      [&](const std::string& url) { return content::Playlist{*web::Url::parse(url), media}; });
}

/// The pieces of the first track. A "|" stands before each run.
std::string pieces_of(const content::FilmPlan& plan) {
  std::string out = plan.problem;
  for (const auto& run :
       plan.tracks.empty() ? std::vector<content::FilmRun>{} : plan.tracks[0].runs) {
    out += '|';
    for (const auto& piece : run.pieces) {
      out += piece.url.substr(piece.url.starts_with("http://a.test/f/") ? 16 : 0);
      out += piece.length ? fmt::format("@{}+{} ", piece.offset, *piece.length) : " ";
    }
  }
  return out;
}

std::string manifest(const std::string& inner, const std::string& length = "PT5S") {
  return fmt::format(
      R"(<?xml version="1.0"?><MPD mediaPresentationDuration="{}"><Period><AdaptationSet>{})"
      R"(<Representation id="v" bandwidth="9"/></AdaptationSet></Period></MPD>)",
      length, inner);
}

const std::string kOneSegment = "#EXTM3U\n#EXTINF:1,\n{$name}s.ts\n#EXT-X-ENDLIST";

}  // namespace

TEST_CASE("DASH names its segments in many ways") {
  const auto [inner, pieces] = GENERATE(table<std::string, std::string>({
      {R"(<SegmentTemplate media="$RepresentationID$-$Number%03d$$$" duration="2" startNumber="0"/>)",
       "|v-000$ v-001$ v-002$ "},
      {R"(<SegmentTemplate media="$Time$" initialization="i$Bandwidth$" timescale="10"><SegmentTimeline>)"
       R"(<S t="0" d="5" r="1"/><S d="20" r="-1"/></SegmentTimeline></SegmentTemplate>)",
       "|i9 0 5 10 30 "},
      {R"(<BaseURL>http://b.test/x/</BaseURL><SegmentTemplate media="$Number$" duration="5"/>)",
       "|http://b.test/x/1 "},
      {R"(<BaseURL>all.mp4</BaseURL><SegmentBase indexRange="5-9"><Initialization range="0-4"/></SegmentBase>)",
       "|all.mp4 "},
      {R"(<SegmentList><Initialization sourceURL="i"/><SegmentURL media="a" mediaRange="2-4"/></SegmentList>)",
       "|i a@2+3 "},
      {R"(<SegmentTemplate media="$Number$"/>)", "its playlist does not say how long it is"},
      {"<BaseURL>file:///film.mp4</BaseURL>",
       "its playlist names file:///film.mp4, which is not a web address"},
  }));
  CHECK(pieces_of(plan_of(manifest(inner))) == pieces);
}

TEST_CASE("a small playlist cannot name endless segments") {
  const auto* inner = GENERATE(
      R"(<SegmentTemplate media="$Number$" duration="1"/>)",
      R"(<SegmentTemplate media="$Number$" duration="1" startNumber="5" endNumber="1"/>)",
      R"(<SegmentTemplate media="$Time$"><SegmentTimeline><S d="0" r="18446744073709551615"/></SegmentTimeline></SegmentTemplate>)");
  CHECK(plan_of(manifest(inner, "P900D")).reason == Reason::too_large);
}

TEST_CASE("an HLS range follows the one before, and each run starts with its map") {
  CHECK(pieces_of(plan_of(
            "#EXTM3U\r\n#EXT-X-MAP:URI=\"a\",BYTERANGE=\"4@0\"\r\n#EXT-X-BYTERANGE:5@4\r\na\r\n"
            "#EXT-X-BYTERANGE:6\r\na\r\n#EXT-X-DISCONTINUITY\r\nb\r\n#EXT-X-ENDLIST")) ==
        "|a@0+4 a@4+5 a@9+6 |a@0+4 b ");
}

TEST_CASE("an HLS key without an IV takes the segment's number") {
  const auto plan = plan_of(
      "#EXTM3U\n#EXT-X-MEDIA-SEQUENCE:258\n#EXT-X-KEY:METHOD=AES-128,URI=\"k\"\na\n"
      "#EXT-X-KEY:METHOD=NONE\nb\n#EXT-X-ENDLIST");
  const auto& pieces = plan.tracks.at(0).runs.at(0).pieces;
  CHECK(to_hex(pieces.at(0).iv) == std::string(28, '0') + "0102");
  CHECK(pieces.at(1).key_url.empty());
}

TEST_CASE("HLS variables are filled in") {
  CHECK(pieces_of(plan_of(
            "#EXTM3U\n#EXT-X-DEFINE:QUERYPARAM=\"key\"\n#EXT-X-DEFINE:NAME=\"name\",VALUE=\"n\"\n"
            "#EXT-X-STREAM-INF:BANDWIDTH=1\n{$key}/m",
            "#EXT-X-DEFINE:IMPORT=\"name\"\n" + kOneSegment)) == "|7/ns.ts ");
}

TEST_CASE("the best picture up to 1280×720 is chosen, or else the smallest") {
  const auto [sizes, chosen] = GENERATE(table<std::vector<std::string>, std::string>({
      {{"640x360", "720x1280", "1920x1080"}, "1"},
      {{"3840x2160", "", "1920x1080"}, "2"},
      {{"960x540", "960x540"}, "0"},
  }));
  std::string master = "#EXTM3U\n";
  for (std::size_t place = 0; place < sizes.size(); ++place) {
    master += fmt::format("#EXT-X-STREAM-INF:CODECS=\"a,b\",RESOLUTION={},BANDWIDTH={}\n{}\n",
                          sizes[place], place + 1, place);
  }
  CHECK(plan_of(master, kOneSegment).playlists == std::vector{"http://a.test/f/" + chosen});
}

TEST_CASE("joined captions have each cue once, at the film's own time") {
  const std::string first =
      "WEBVTT\nX-TIMESTAMP-MAP=MPEGTS:900000,LOCAL:00:00:00.000\n\n"
      "7\n00:01.000 --> 00:03.000 line:0\nOne\ntwo\n";
  content::CueJoiner joiner;
  joiner.begin_run(60);
  joiner.add(first);
  joiner.add(first);
  joiner.add(
      "WEBVTT\r\nX-TIMESTAMP-MAP=LOCAL:00:00.000,MPEGTS:1350000\r\n\r\nNOTE [x] y\r\n\r\n"
      "00:00.000 --> 00:01.000\r\nThree");

  const auto tracks = content::captions_in_transcript(
      "WEBVTT" + joiner.section({.language = "en", .label = "A\n\nB"}));

  REQUIRE(tracks.size() == 1);
  CHECK(tracks[0].language == "en");
  CHECK(tracks[0].text ==
        "WEBVTT\n\n00:01:01.000 --> 00:01:03.000 line:0\nOne\ntwo\n\n"
        "00:01:05.000 --> 00:01:06.000\nThree\n");
}

TEST_CASE("a page names playlists in scripts and data attributes, and not in its text") {
  CHECK(
      web::playlists_in_page(
          R"(<p>Type "no.m3u8".<video data-setup='{"src":"\/a.m3u8?t=1"}'></video><div data-dash=b.mpd>)"
          R"(<script>load('c.m3u8'); load(base + "/no.m3u8"); load(`${id}/no.mpd`); is(".m3u8")</script>)") ==
      std::vector<std::string>{"/a.m3u8?t=1", "b.mpd", "c.m3u8"});
}

}  // namespace sitekeep::test
