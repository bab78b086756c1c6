#include <set>

#include "common/base/digest.hpp"
#include "tests/integrity/small_site.hpp"
#include "tests/support/skip.hpp"

namespace sitekeep::test {

TEST_CASE("verify gives the conformance suite's answer on its 0.97 and 1.0 bags") {
  const auto suite = public_data("bagit-conformance");
  if (!suite) SKIP("the BagIt conformance suite is absent");
  // Each lists a file that is not there, under that name, on Linux.
  const std::set<std::string> refused{"duplicate-file-with-different-case", "special-system-files"};
  int count = 0;
  for (const auto* folder :
       {"v0.97/valid", "v0.97/warning", "v0.97/invalid", "v1.0/valid", "v1.0/invalid"}) {
    for (const auto& bag : std::filesystem::directory_iterator{*suite / folder}) {
      CAPTURE(bag.path());
      ++count;
      const auto expected = bag.path().parent_path().filename();
      const bool is_valid = expected != "invalid" && !refused.contains(bag.path().filename());
      const auto answer = answer_of({"verify", bag.path()}, is_valid ? 0 : 1);
      CHECK(answer.at("problems").empty() == is_valid);
      if (is_valid && expected == "warning") CHECK(!answer.at("warnings").empty());
    }
  }
  CHECK(count == 32);
}

TEST_CASE("another maker's bag is checked, and never passes for a report") {
  const TempDir dir;
  const auto bag = dir / "bag";
  const auto line = sha256_hex("text") + "  data/100%25.txt\n";
  write_bytes(bag / "bagit.txt", "BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n");
  write_bytes(bag / "data/100%.txt", "text");
  write_bytes(bag / "manifest-sha256.txt", line);
  REQUIRE(run_process({"zip", "-qr", "bag.zip", "bag"}, {.cwd = dir.path()}).exit_code == 0);
  CHECK(answer_of({"verify", dir / "bag.zip"})["capture_digest"].is_null());
  CHECK_THAT(sitekeep({"verify", bag}).out, Catch::Contains("not a sitekeep report"));
  CHECK(answer_of({"verify", bag, "--expect", sha256_hex(line)}, 1)["ok"] == false);

  SECTION("a changed file") {
    write_bytes(bag / "data/100%.txt", "test");
    CHECK(problems_in(answer_of({"verify", bag}, 1)) == Texts{"changed data/100%.txt"});
  }
  SECTION("a path that leaves the bag") {
    write_bytes(bag / "manifest-sha256.txt", line + "00  data/../../bag.zip\n");
    CHECK(problems_in(answer_of({"verify", bag}, 1)) == Texts{"malformed manifest-sha256.txt"});
  }
  SECTION("a report without its capture") {
    write_bytes(bag / "verify.html", "");
    CHECK_THAT(problems_in(answer_of({"verify", bag}, 1)),
               Catch::VectorContains(std::string{"missing data/capture.json"}));
  }
}

}  // namespace sitekeep::test
