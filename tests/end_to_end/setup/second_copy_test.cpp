#include "tests/end_to_end/setup/site_with_settings.hpp"

namespace sitekeep::test {
namespace {

/// The replica lies beside the archive, and the last capture is recent.
struct SiteBesideItsCopy : SiteWithSettings {
  SiteBesideItsCopy() { answer_of({"capture", "--config", settings}); }

  std::filesystem::path archives = dir / "archives";
  std::filesystem::path archive = archives / "bank";
  std::filesystem::path replica = archives / "the copy";
  std::string settings = write_settings("replicate = '../archives/the copy'\nattempts = 1");
};

}  // namespace

TEST_CASE_METHOD(SiteBesideItsCopy, "a replica in a folder of sites is not a second site") {
  for (const auto& words : {Texts{"status", archives},
                            {"status", sites, archives},
                            {"search", "ticket", archives},
                            {"verify", archives},
                            {"log", archives},
                            {"retain", archives, "--for", "7y", "--reason", "Law"}}) {
    CAPTURE(words);
    CHECK(answer_of(words).at("sites").size() == 1);
  }
}

TEST_CASE_METHOD(SiteBesideItsCopy, "a replica whose archive is gone is still searched") {
  remove_all(archive);
  answer_of({"capture", "--config", write_settings("", "shop")});

  CHECK(answer_of({"search", "ticket", archives}).at("sites").size() == 2);
}

TEST_CASE_METHOD(SiteBesideItsCopy, "verify prints the command that repairs from the replica") {
  const std::filesystem::directory_iterator first{archive / "captures"};
  flip_bit(first->path() / "00000.warc.gz", 500);

  CHECK_THAT(sitekeep({"verify", sites}).out,
             Contains("  sitekeep verify '" + archive.string() + "' --repair --from '" +
                      replica.string() + "' --config '" + settings + "'\n"));
  answer_of({"verify", archive, "--repair", "--from", replica, "--config", settings});
}

}  // namespace sitekeep::test
