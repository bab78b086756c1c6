#include <cstdlib>

#include "common/base/digest.hpp"
#include "tests/end_to_end/documents/published_files.hpp"

namespace sitekeep::test {
namespace {

std::string setting(const char* name, const char* otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

/// A digest of each file's pages, as LibreOffice prints them and poppler draws them.
Files looks_of(const Files& files) {
  const bool are_pdfs = !files.empty() && files.begin()->first.ends_with(".pdf");
  auto looks = are_pdfs ? files : saved_by_libreoffice(files, "pdf");
  for (auto& [name, bytes] : looks) {
    const auto drawn = run_process({"pdftoppm", "-r", "72", "-"}, {.input = bytes});
    REQUIRE(drawn.exit_code == 0);
    bytes = sha256_hex(drawn.out);
  }
  return looks;
}

/// Copies of some files under new names, before and after one random edit each.
struct RandomEdits {
  RandomEdits(const Files& originals, const char* count) {
    const auto* script = SITEKEEP_SOURCE_DIR "/tests/end_to_end/documents/edit_at_random.py";
    for (const auto& [name, bytes] : originals) {
      const TempDir dir;
      write_bytes(dir / name, bytes);
      const auto made = run_process({"python3", script, setting("SITEKEEP_EDIT_SEED", "1"),
                                     setting("SITEKEEP_EDITS", count), dir / name, dir.path()});
      INFO(made.err);
      REQUIRE(made.exit_code == 0);
      std::istringstream lines{made.out};
      for (std::string copy; lines >> copy && std::getline(lines, descriptions[copy]);) {
        original_of[copy] = name;
        edited[copy] = read_bytes(dir / copy);
      }
    }
  }

  /// The copies in `after` that are not `changed` from their originals in `before`.
  [[nodiscard]] Files passed_over(const Files& before, Files after) const {
    Files first;
    for (const auto& [copy, bytes] : after) first[copy] = before.at(original_of.at(copy));
    DownloadSite site;
    site.publish(first);
    auto kinds = site.publish(after);
    REQUIRE(std::erase_if(
                after, [&](const auto& file) { return kinds['/' + file.first] == "changed"; }) > 0);
    return after;
  }

  void check_look_of_originals(const Files& originals, const Files& copies) const {
    auto files = copies;
    for (const auto& [copy, bytes] : copies) files.insert(*originals.find(original_of.at(copy)));
    auto looks = looks_of(files);
    for (const auto& [copy, bytes] : copies) {
      INFO(copy << ':' << descriptions.at(copy));
      CHECK(looks[copy] == looks.at(original_of.at(copy)));
    }
  }

  Files edited;
  std::map<std::string, std::string> original_of;
  std::map<std::string, std::string> descriptions;
};

}  // namespace

TEST_CASE("an office file prints as before if a random edit to it is cosmetic") {
  const auto originals = office_samples();
  const RandomEdits edits{originals, "2"};

  edits.check_look_of_originals(originals, edits.passed_over(originals, edits.edited));
}

TEST_CASE("an office file prints as before if a random edit that LibreOffice saved is cosmetic") {
  const RandomEdits edits{office_samples(), "1"};
  const auto saved = saved_by_libreoffice(edits.edited);

  auto cosmetic = edits.passed_over(saved_samples(), saved);
  cosmetic.merge(edits.passed_over(office_samples(), saved));

  edits.check_look_of_originals(saved_samples(), cosmetic);
}

TEST_CASE("a PDF looks as before if a random edit to its pages is cosmetic") {
  const auto printed =
      saved_by_libreoffice({{"text.odt", sample("odt")}, {"slide.odp", sample("odp")}}, "pdf");
  const Files pdfs{{"text.pdf", printed.at("text.odt")}, {"slide.pdf", printed.at("slide.odp")}};
  const RandomEdits edits{pdfs, "10"};

  edits.check_look_of_originals(pdfs, edits.passed_over(pdfs, edits.edited));
}

}  // namespace sitekeep::test
