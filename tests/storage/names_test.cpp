#include "storage/record/names.hpp"

#include <fmt/format.h>
#include <catch2/catch.hpp>

#include <array>
#include <random>
#include <set>

#include "common/base/digest.hpp"
#include "common/base/text.hpp"

namespace sitekeep::storage {
namespace {

/// The path with "#" for the fingerprint.
std::string short_path(const std::string& url, std::string_view type = "text/html") {
  auto path = stored_path(url, type);
  return path.replace(path.find(sha256_hex(url)), 64, "#");
}

void check_portable(std::string_view name) {
  REQUIRE_FALSE(name.empty());
  CHECK(name.find_first_of("\\<>:\"|?*%") == std::string_view::npos);
  CHECK(printable(name) == name);
  CHECK(to_nfc(name) == name);
  CHECK(trim(name, " .") == name);
  const std::set<std::string> devices{"con", "nul", "aux", "com1", "lpt¹"};
  CHECK_FALSE(devices.contains(to_lower(trim(name.substr(0, name.find('.'))))));
}

}  // namespace

TEST_CASE("a name is readable, and its extension fits the media type") {
  CHECK(short_path("https://a.test/Docs/Guide.html") == "pages/a.test/docs/Guide__#.html");
  CHECK(short_path("http://a.test:81/news/?p=2") == "pages/a.test_81/news/index__#.html");
  CHECK(short_path("http://a.test/%EA%B3%B5%EC%A7%80/a.php") == "pages/a.test/공지/a__#.html");
  CHECK(short_path("http://a.test/e%CC%81") == "pages/a.test/é__#.html");
  CHECK(short_path("http://a.test/nul%20/aux.txt") == "pages/a.test/_nul/_aux.txt__#.html");
  CHECK(short_path("http://a.test/a.png", "image/webp") == "assets/a.test/a.png__#.webp");
  CHECK(short_path("http://a.test/a.hwp", "application/octet-stream") == "assets/a.test/a__#.hwp");
}

TEST_CASE("no extension is one that Windows would run") {
  CHECK(short_path("http://a.test/app.js", "text/javascript") == "assets/a.test/app.js__#.txt");
  for (const auto* name : {"a.exe", "a.bat", "a.hta", "a.lnk", "a.msi", "a.jar", "a.html"}) {
    CHECK(stored_path(std::string{"http://a.test/"} + name, "application/x-any").ends_with(".bin"));
  }
}

TEST_CASE("a long path loses folders from the left, and is never cut inside a character") {
  CHECK(short_path("http://a.test/" + std::string(40, 'x') + "/b/c/" + std::string(30, 'n')) ==
        "pages/a.test/b/c/" + std::string(30, 'n') + "__#.html");
  CHECK(cut_text("a🇰🇷🇰🇷", 14) == "a🇰🇷");
}

TEST_CASE("any URL gets a portable path of its own") {
  constexpr std::array<std::string_view, 26> kPieces{"/",
                                                     "/",
                                                     "a",
                                                     "A",
                                                     ".",
                                                     "..",
                                                     " ",
                                                     "CON",
                                                     "nul",
                                                     "com1",
                                                     "LPT¹",
                                                     ".html",
                                                     "%",
                                                     ":",
                                                     "\\",
                                                     "*",
                                                     "한글",
                                                     "e\u0301",
                                                     "İ",
                                                     "👩‍👩‍👧",
                                                     "\xE2\x80\xAE\xE2\x80\xAC",
                                                     "\xFF",
                                                     "\n",
                                                     "?",
                                                     "__",
                                                     "long-name-long-name"};
  std::mt19937 random{7};
  std::set<std::string> urls;
  std::set<std::string> folded;
  for (int round = 0; round < 1500; ++round) {
    auto url = "http://" + std::string(1 + random() % 70, 'h') + "/";
    for (auto count = random() % 25; count > 0; --count) {
      const auto piece = kPieces.at(random() % kPieces.size());
      for (const char c : piece) {
        url += piece == "/" ? "/" : fmt::format("%{:02X}", static_cast<unsigned char>(c));
      }
    }
    const auto path = stored_path(url, round % 2 == 0 ? "text/html" : "font/woff2");
    CAPTURE(url, path);
    CHECK(path.size() <= kMaxPathBytes);
    CHECK(is_fingerprinted(path));
    for (const auto name : split(path, '/')) check_portable(name);
    if (urls.insert(url).second) CHECK(folded.insert(fold_name(path)).second);
  }
}

TEST_CASE("an endless run of combining marks is normalised in pieces, and loses none") {
  std::string text = "x";
  for (int i = 0; i < 100'000; ++i) text += "\u0301\u0316";
  const auto normal = to_nfc(text);
  CHECK(normal.size() == text.size());
  CHECK(normal.substr(0, 100).find("\u0316\u0301") != std::string::npos);
  CHECK(to_nfc("e\u0301 \u1112\u1161\u11AB") == "é 한");
}

}  // namespace sitekeep::storage
