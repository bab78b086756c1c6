#include "tests/end_to_end/custody/copied_site.hpp"
#include "tests/end_to_end/reading/served_room.hpp"

namespace sitekeep::test {

namespace {

/// A page that says "Four" in March, "Five" in April, and is gone in May. The room is started and
/// asked after the first capture, so it has to notice the later ones by itself.
struct ServedFees : KeptSite {
  ServedFees() {
    page(path, first);
    server.redirect("/next", "/", 301);
    capture_on(*this, "2025-03-01");
    room.emplace(Words{dir.path()});
    year_as_of_march = get("/archive/2025/");
    page(path, "<p>Five");
    capture_on(*this, "2025-04-01");
    server.serve(path, Reply{404, {}, "No"});
    capture_on(*this, "2025-05-01");
  }

  /// Asks for the page's URL behind `prefix`.
  [[nodiscard]] Answer get(const std::string& prefix, const Words& words = {}) const {
    return room->get(prefix + url, words);
  }

  std::string path = "/fees(1)?a=1&b=%26";
  std::string url = server.url(path);
  std::string first = "<p>Four <script>alert(1)</script><a href=/next>n</a>";
  std::optional<ServedRoom> room;
  Answer year_as_of_march;
};

}  // namespace

TEST_CASE("the server gives the version that was current at a date") {
  const auto& site = built_once<ServedFees>();
  CHECK_THAT(site.year_as_of_march.body, Contains("Four"));
  CHECK_THAT(site.get("/archive/20250415/").body, Contains("Five"));
  CHECK(site.get("/archive/2024/").status == 404);
  CHECK(site.get("/archive/2025/").status == 404);
}

TEST_CASE("a served copy runs no script, and its links keep to its date") {
  const auto& site = built_once<ServedFees>();
  const auto march = site.get("/archive/202503/");
  CHECK_THAT(march.body, Contains("Four") && !Contains("alert") &&
                             Contains("/archive/202503/" + site.server.url("/next")));
  CHECK_THAT(march.header("Content-Security-Policy"),
             Contains("sandbox") && !Contains("allow-scripts"));
}

TEST_CASE("a served copy names its time and its original, as Memento asks") {
  const auto& site = built_once<ServedFees>();
  const auto march = site.get("/archive/202503/");
  CHECK_THAT(march.header("Memento-Datetime"), Contains("Sat, 01 Mar 2025 00:00:0"));
  CHECK_THAT(march.header("Link"), Contains("<" + site.url + R"(>; rel="original")"));
}

TEST_CASE("a captured redirect leads to its target at the same date") {
  const auto& site = built_once<ServedFees>();
  CHECK(site.room->get("/archive/202503/" + site.server.url("/next")).header("Location") ==
        "/archive/202503/" + site.server.url());
}

TEST_CASE("id_ gives a version's exact bytes, as a download") {
  const auto& site = built_once<ServedFees>();
  const auto exact = site.get("/archive/202503id_/");
  CHECK(exact.body == site.first);
  CHECK_THAT(exact.header("Content-Disposition"), Contains("attachment"));
}

TEST_CASE("the TimeGate leads to the version of Accept-Datetime, or else to the newest") {
  const auto& site = built_once<ServedFees>();
  const auto& room = *site.room;
  const auto& url = site.url;
  const auto gate = room.get("/archive/timegate/" + url,
                             {"-H", "Accept-Datetime: Thu, 20 Mar 2025 00:00:00 GMT"});
  CHECK(gate.status == 302);
  CHECK(gate.header("Vary") == "accept-datetime");
  CHECK_THAT(room.get(gate.header("Location")).body, Contains("Four"));
  CHECK_THAT(room.get(room.get("/archive/timegate/" + url).header("Location")).body,
             Contains("Five"));
  CHECK(room.get("/archive/timegate/" + url, {"-H", "Accept-Datetime: soon"}).status == 400);
}

TEST_CASE("the TimeMap lists the first and the last version") {
  const auto map = built_once<ServedFees>().get("/archive/timemap/link/");
  CHECK(map.header("Content-Type") == "application/link-format");
  CHECK_THAT(map.body, Contains(R"(rel="first memento"; datetime="Sat, 01 Mar)") &&
                           Contains(R"(rel="last memento"; datetime="Tue, 01 Apr)"));
}

TEST_CASE("a running server stops giving a version once it is expired or erased") {
  const CopyOf<ServedFees> site;
  const auto& url = built_once<ServedFees>().url;
  const ServedRoom room{{site.dir.path()}};
  REQUIRE(room.get("/archive/202503/" + url).status == 200);

  site.decide({"expire", "--before", "2025-03-15"});
  CHECK(room.get("/archive/202503/" + url).status == 410);
  site.decide({"erase", url});
  CHECK_THAT(room.get("/archive/202504id_/" + url).body,
             Contains("erased on") && !Contains("Five"));
}

namespace {

/// One capture of a page and a large file, in a reading room.
struct ServedDownloads : KeptSite {
  ServedDownloads() {
    page("/a", "Alpha");
    server.serve("/film.bin", large, "application/octet-stream");
    link("/film.bin");
    capture();
    room.emplace(Words{archive});
  }

  std::string large = std::string(3'000'000, 'v');
  std::optional<ServedRoom> room;
};

}  // namespace

TEST_CASE("each download verifies against the seal that comes with it") {
  const auto& site = built_once<ServedDownloads>();
  const auto& room = *site.room;
  for (const auto& target :
       Words{"report", "report?format=wacz", "exhibit?url=" + site.server.url("/a")}) {
    const auto download = room.get("/archive/" + target);
    const auto file = site.dir / (target.ends_with("wacz") ? "got.wacz" : "got.zip");
    write_bytes(file, download.body);
    CHECK(sitekeep({"verify", file, "--expect", download.header("Sitekeep-Seal")}).exit_code == 0);
  }
}

TEST_CASE("a downloaded exhibit has its date in its name") {
  const auto& site = built_once<ServedDownloads>();
  const auto& room = *site.room;
  const auto dated =
      room.get("/archive/exhibit?at=" + site.ids[0] + "&url=" + site.server.url("/a"));
  CHECK_THAT(dated.header("Content-Disposition"),
             Catch::Matches(".*-exhibit-[0-9]{4}-[0-9]{2}-[0-9]{2}[.]zip.*"));
}

TEST_CASE("a large file is served whole") {
  const auto& site = built_once<ServedDownloads>();
  CHECK((site.room->get("/archive/2999id_/" + site.server.url("/film.bin")).body == site.large));
}

TEST_CASE("a record that is damaged while the room is open is never served") {
  const CopyOf<ServedDownloads> site;
  const ServedRoom room{{site.archive}};
  REQUIRE(room.get("/archive/2999id_/" + site.server.url("/a")).status == 200);
  const auto warc = site.archive / "captures" / site.ids[0] / "00000.warc.gz";
  write_bytes(warc, std::string(file_size(warc), 'x'));
  CHECK(room.get("/archive/2999id_/" + site.server.url("/a")).status == 500);
}

TEST_CASE("the tree leads to every page of a large folder, once") {
  KeptSite site;
  for (int number = 0; number < 250; ++number)
    site.page("/docs/p" + std::to_string(number), "Page");
  site.page("/docs0", "After the folder");
  site.capture();
  const ServedRoom room{{site.archive}};
  const auto boxes = [](const std::string& page) {
    std::size_t count = 0;
    for (auto at = page.find("type=\"checkbox\""); at != std::string::npos;
         at = page.find("type=\"checkbox\"", at + 1))
      ++count;
    return count;
  };

  const auto top = room.get("/archive/pages").body;
  CHECK(boxes(top) == 2);
  CHECK_THAT(top, Contains(">docs/</a>"));
  const auto folder = room.get("/archive/pages?folder=" + site.server.url("/docs/")).body;
  CHECK(boxes(folder) == 200);
  const auto from = folder.substr(folder.find("from=", folder.find("rel=\"next\"")));
  CHECK(boxes(room.get("/archive/pages?folder=" + site.server.url("/docs/") + '&' +
                       from.substr(0, from.find('"')))
                  .body) == 50);
}

}  // namespace sitekeep::test
