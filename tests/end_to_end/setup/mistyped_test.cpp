#include "tests/end_to_end/setup/site_with_settings.hpp"

namespace sitekeep::test {

TEST_CASE("a mistyped command or flag is answered with the one that was probably meant") {
  for (const auto& [words, meant] :
       std::vector<std::pair<Texts, std::string>>{{{"stauts"}, "status"},
                                                  {{"lsit"}, "list"},
                                                  {{"help", "Verify"}, "verify"},
                                                  {{"--verison"}, "--version"},
                                                  {{"status", "--notfy", "x"}, "--notify"},
                                                  {{"capture", "--dry_run"}, "--dry-run"},
                                                  {{"list", "--archiv=x"}, "--archive"},
                                                  {{"list", "-json"}, "--json"}}) {
    const auto result = sitekeep(words);
    CHECK(result.exit_code == 2);
    CHECK_THAT(result.err, Contains("did you mean " + meant + "?"));
  }
}

TEST_CASE("a word that is far from every command or flag gets no suggestion") {
  for (const auto& words :
       std::vector<Texts>{{"frobnicate"}, {"list", "--frobnicate"}, {"search", "fee", "-free"}})
    CHECK_THAT(sitekeep(words).err, Contains("--help") && !Contains("did you mean"));
}

}  // namespace sitekeep::test
