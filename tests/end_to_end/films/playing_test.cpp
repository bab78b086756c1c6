#include "common/base/digest.hpp"
#include "common/web/url/url.hpp"
#include "tests/end_to_end/films/film_site.hpp"
#include "tests/end_to_end/reading/room_beside_browser.hpp"
#include "tests/report/wacz/exported_site.hpp"
#include "tests/report/wacz/replay_page.hpp"

namespace sitekeep::test {
namespace {

const std::filesystem::path kHlsJs = kNpmTools / "node_modules/hls.js/dist/hls.min.js";

#define NEED_HLS_JS() \
  if (!exists(kHlsJs)) SKIP("hls.js is not installed")

std::string copy_in(const std::filesystem::path& bag, const std::string& key) {
  return bag / "data/view" / (sha256_hex(key).substr(0, 32) + ".html");
}

/// Plays the page's film from its sixth second. Gives its width, and the caption that shows then.
std::string watch(Browser& browser, const std::string& page = "document") {
  const auto video = page + ".querySelector('video')";
  browser.wait_until(video + "?.readyState > 0");
  browser.evaluate(fmt::format("{0}.muted = true, {0}.currentTime = 5, {0}.play()", video));
  browser.wait_until(video + ".currentTime > 5.3");
  return browser.evaluate(fmt::format(
      "{0}.pause(), {0}.videoWidth + ' ' + {0}.textTracks[0]?.activeCues?.[0]?.text", video));
}

/// The page names its film only in another file, so that only a browser finds it.
void serve_hls_js(FilmSite& site, const std::string& path) {
  site.server.serve("/hls.js", read_bytes(kHlsJs), "text/javascript");
  site.server.serve("/play.js",
                    "const player = new Hls(); player.loadSource('/f/master.m3u8');"
                    "player.attachMedia(document.querySelector('video'));",
                    "text/javascript");
  site.server.serve(path,
                    "<h1>The talk</h1><video></video><script src=/hls.js></script>"
                    "<script src=/play.js></script>");
}

void serve_players(FilmSite& site) {
  site.put(encoded("-movflags +faststart plain.mp4"));
  site.server.serve("/plain", "<video src=/f/plain.mp4><track default src=/f/w1.vtt></video>");
  site.server.serve("/inline", "<video id=v></video><script>play(v, '/f/master.m3u8')</script>");
  site.server.serve("/", "<video><source src=/f/master.m3u8 type=application/x-mpegURL></video>" +
                             links({"/plain", "/inline"}));
}

}  // namespace

TEST_CASE("films play with their captions in a report that is opened from disk") {
  NEED_FFMPEG();
  NEED_BROWSER();
  FilmSite site{captioned_film()};
  serve_players(site);
  REQUIRE(site.night().exit() == 0);
  const auto bag = site.unpack();
  Browser browser;

  for (const auto* path : {"/", "/plain", "/inline", "/f/master.m3u8"}) {
    INFO(path);
    browser.open(file_url(copy_in(bag, site.server.url(path))));
    CHECK(watch(browser) == "64 only EUR 4.50 a day");
  }
}

TEST_CASE("films play with their captions in the reading room") {
  NEED_FFMPEG();
  NEED_BROWSER();
  FilmSite site{captioned_film()};
  serve_players(site);
  site.night();
  const auto ready = site.dir / "ready.json";
  Browser browser{serve_beside_browser(site.archive, ready)};
  const auto room = Json::parse(read_bytes(ready));
  const std::string origin = room.at("url");
  browser.open(origin + "?token=" + room.at("token").get<std::string>());

  for (const auto* path : {"/", "/plain", "/inline", "/f/master.m3u8"}) {
    INFO(path);
    browser.open(origin + "archive/2999/" + site.server.url(path));
    CHECK(watch(browser) == "64 only EUR 4.50 a day");
    CHECK(browser.evaluate("document.querySelector('video').seekable.end(0) > 7") == "true");
  }
}

TEST_CASE(
    "a film that hls.js plays is found by the browser, and plays in the report and the WACZ") {
  NEED_FFMPEG();
  NEED_BROWSER();
  NEED_NPM_TOOLS();
  NEED_HLS_JS();
  FilmSite site{captioned_film(), "master.m3u8", false};
  serve_hls_js(site, "/");
  REQUIRE(capture(site.server.url(), site.archive).exit() == 0);
  ExportedSite::wait_for_next_second();

  const auto run = capture(site.server.url(), site.archive);

  CHECK(run.exit() == 0);
  CHECK(changes_of(run).empty());
  CHECK(run.field(site.server.url("/f/film5.ts"), "source") == "carried");
  CHECK(site.server.count("/f/small.m3u8") + site.server.count("/f/large.m3u8") == 0);
  site.server.stop();
  site.ask({"report", "--format", "wacz", "--output", site.dir / "site.wacz"});
  Browser browser{replay_server(site.dir)};
  browser.open(file_url(copy_in(site.unpack(), site.server.url() + " dom")));
  CHECK(watch(browser) == "64 only EUR 4.50 a day");
  replay(browser, site.server.url());
  CHECK_THAT(watch(browser, "replayed()"), Catch::StartsWith("64 "));
}

TEST_CASE("ReplayWeb.page offers the DASH rendition that was kept") {
  NEED_FFMPEG();
  NEED_BROWSER();
  NEED_NPM_TOOLS();
  FilmSite site{encoded("-movflags +faststart plain.mp4"), "film.mpd"};
  site.put({{"film.mpd", R"(<MPD mediaPresentationDuration="PT8S"><Period><AdaptationSet>
<Representation width="1280" height="720" bandwidth="900000"><BaseURL>plain.mp4</BaseURL></Representation>
<Representation width="1920" height="1080" bandwidth="1500000"><BaseURL>large.mp4</BaseURL></Representation>
</AdaptationSet></Period></MPD>)"}});
  REQUIRE(site.night().exit() == 0);
  site.ask({"report", "--format", "wacz", "--output", site.dir / "site.wacz"});
  Browser browser{replay_server(site.dir)};
  replay(browser, site.server.url());

  CHECK_THAT(browser.evaluate("replayed().defaultView.fetch('/f/film.mpd').then(r => r.text())"),
             Contains("plain.mp4") && !Contains("large.mp4"));
}

TEST_CASE("a copy says why its film does not play") {
  NEED_FFMPEG();
  FilmSite site{captioned_film()};
  ProcessOptions options;
  std::string why;
  SECTION("without ffmpeg") {
    options.env["PATH"] = site.dir.path();
    why = "ffmpeg, which joins them, was not installed";
  }
  SECTION("when ffmpeg fails") {
    for (int number = 0; number < 8; ++number)
      site.put({{fmt::format("film{}.ts", number), std::string(376, 'G')}});
    why = "ffmpeg failed";
  }
  SECTION("with a segment missing") {
    site.server.remove("/f/film3.ts");
    why = "film3.ts";
  }
  site.night();

  const auto bag = site.unpack({"report"}, options);

  CHECK(joined_in(bag) == "no film");
  for (const auto& url : {site.server.url(), site.film})
    CHECK_THAT(read_bytes(copy_in(bag, url)), Contains("does not play here") && Contains(why));
}

TEST_CASE("another host's player shows its title and address, and is listed as not captured") {
  FilmSite site{{}};
  FixtureServer other;
  other.serve("/embed/7", "<title>Ferry tour</title><div id=app></div><script src=p.js></script>");
  other.serve("/form", "<h1>Book a crossing</h1>");
  site.server.serve(
      "/",
      fmt::format("<h1>Tours</h1><iframe src={0}/embed/7></iframe><iframe src={0}/form></iframe>"
                  "<iframe title='<b>Captain' allow=autoplay src={0}/v/8></iframe>",
                  other.origin()));
  site.night();

  const auto bag = site.unpack();

  const auto index = read_bytes(bag / "index.html");
  CHECK_THAT(index, Contains("players from other websites, embedded in the pages: 2.") &&
                        Contains("Ferry tour") && Contains("&lt;b&gt;Captain"));
  const auto copy = web::percent_decode(read_bytes(copy_in(bag, site.server.url())));
  CHECK_THAT(copy, Contains("<big>Ferry tour</big><br>" + other.url("/embed/7")) &&
                       Contains("<big>&lt;b") &&
                       Contains(sha256_hex(other.url("/form")).substr(0, 32)));
}

}  // namespace sitekeep::test
