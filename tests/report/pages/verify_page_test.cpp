#include <fmt/format.h>

#include <sstream>

#include "common/base/digest.hpp"
#include "tests/report/pages/opened_report.hpp"

namespace sitekeep::test {
namespace {

struct VerifyPage {
  VerifyPage() {
    std::filesystem::copy(report.bag, copy, std::filesystem::copy_options::recursive);
  }

  /// Picks the folder. Returns each problem as "Kind path", a line each.
  std::string check(const std::filesystem::path& folder) {
    report.open("verify.html");
    report.browser.choose("#folder", folder);
    report.browser.wait_until("document.querySelector('#outcome p')");
    return report.browser.evaluate(
        "[...document.querySelectorAll('#problems .head')].map(head => "
        "`${head.lastChild.textContent} ${head.firstChild.textContent}\\n`).join('')");
  }

  std::string paste(const std::string& text) {
    report.browser.click("#expected");
    report.browser.evaluate("document.querySelector('#expected').select()");
    report.browser.type(text);
    return report.text("#comparison");
  }

  /// Rewrites both of the copy's manifests, as someone covering their tracks would.
  void reseal() const {
    REQUIRE(
        run_process({"sh", "-c",
                     "find data -type f -exec sha256sum {} + > manifest-sha256.txt && "
                     "sha256sum *.html README.txt bag*.txt manifest-* > tagmanifest-sha256.txt"},
                    {.cwd = copy})
            .exit_code == 0);
  }

  StagedArchive site;
  OpenedReport report{unzip_bag(site.pack(), site.dir / "out"), "verify.html"};
  std::filesystem::path copy = site.dir / "copy";
};

TEST_CASE("verify.html passes a clean folder, and compares a seal as it is pasted") {
  NEED_BROWSER();
  VerifyPage page;
  const auto& seal = page.site.seal;
  CHECK(page.check(page.report.bag).empty());
  CHECK_THAT(page.report.text("#outcome"),
             Catch::StartsWith(fmt::format("All {} files match", read_tree(page.copy).size())));
  CHECK(page.report.text("#seal") == seal);
  for (const auto& pasted : {"Seal: " + seal + "  tagmanifest-sha256.txt",
                             "\u00A0" + seal.substr(0, 30) + "\n" + seal.substr(30) + "\u200B"}) {
    CHECK_THAT(page.paste(pasted), Catch::StartsWith("The seal matches."));
  }
  CHECK_THAT(page.paste(page.site.capture.info.digest), Catch::StartsWith("The capture digest m"));
  CHECK_THAT(page.paste(seal.substr(1)), Catch::StartsWith("Paste a value"));
  CHECK_THAT(page.paste(std::string(64, 'A')), Catch::StartsWith("This is neither"));
  page.report.check_quiet();
}

TEST_CASE("verify.html finds a report as Windows and macOS unpack it, but not in a part of one") {
  NEED_BROWSER();
  VerifyPage page;
  const auto& seal = page.site.seal;
  // The folder that Windows unpacks into, and a name as macOS may hand it out.
  const auto korean = page.site.bag_path("https://example.test/%EC%95%88%EB%82%B4");
  auto decomposed = korean;
  decomposed.replace(korean.find("안내"), 6, "\u110B\u1161\u11AB\u1102\u1162");
  rename(page.report.bag / korean, page.report.bag / decomposed);
  CHECK(page.check(page.site.dir / "out").empty());
  CHECK(page.report.text("#seal") == seal);

  page.check(page.copy / "data");
  CHECK_THAT(page.report.text("#outcome"), Catch::StartsWith("This folder is not a report"));
  page.report.check_quiet();
}

TEST_CASE("verify.html names what was altered, as sitekeep verify does") {
  NEED_BROWSER();
  VerifyPage page;
  const auto guide = page.site.bag_path("https://example.test/guide");
  const auto terms = page.site.bag_path("https://example.test/terms.pdf");
  write_bytes(page.copy / guide, "The island guidE");
  remove(page.copy / terms);
  write_bytes(page.copy / "data/<img src=x>.html", "new");
  write_bytes(page.copy / "data/legacy/orphan.html", "other");
  write_bytes(page.copy / "data/view/extra.html", "new");
  const auto expected = fmt::format(
      "Added data/<img src=x>.html\nMissing {}\nChanged data/legacy/orphan.html\nChanged {}\n"
      "Added data/view/extra.html\n",
      terms, guide);
  CHECK(page.check(page.copy) == expected);
  CHECK_THAT(page.paste(page.site.seal), Catch::StartsWith("The value matches, but the folder"));

  page.reseal();
  CHECK(page.check(page.copy) == expected);
  CHECK_THAT(page.paste(page.site.seal), Catch::StartsWith("This is neither"));
  const auto verdict = sitekeep({"verify", page.copy});
  std::istringstream lines{expected};
  for (std::string line; std::getline(lines, line);) {
    CHECK_THAT(verdict.out + verdict.err, Catch::Contains(line.substr(line.find(' ') + 1)));
  }

  write_bytes(page.copy / "data/manifest.jsonl", "{");
  page.reseal();
  write_bytes(page.copy / "index.html", "other");
  CHECK_THAT(page.check(page.copy), Catch::Contains("Unreadable data/manifest.jsonl\n") &&
                                        Catch::Contains("Changed index.html\n"));
  page.report.check_quiet();
}

TEST_CASE("verify.html's SHA-256 for large files agrees with OpenSSL at every kind of boundary") {
  NEED_BROWSER();
  VerifyPage page;
  constexpr std::size_t kSlice = std::size_t{4} << 20U;
  for (const auto size : std::initializer_list<std::size_t>{0, 1, 55, 56, 63, 64, 65, 119, 120,
                                                            kSlice - 1, kSlice, 2 * kSlice + 57}) {
    std::string bytes(size, '\0');
    for (std::size_t i = 0; i < size; ++i) bytes[i] = static_cast<char>(i % 251);
    CHECK(page.report.browser.evaluate(fmt::format(
              "digestInSlices(new Blob([new Uint8Array({}).map((_, i) => i % 251)]), () => 0)",
              size)) == sha256_hex(bytes));
  }
}

}  // namespace
}  // namespace sitekeep::test
