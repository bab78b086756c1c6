#include "tests/end_to_end/setup/site_with_settings.hpp"
#include "tests/support/faults.hpp"

namespace sitekeep::test {
namespace {

/// A site that was captured and replicated five days ago.
struct OnceReplicatedSite : SiteWithSettings {
  OnceReplicatedSite() { answer_of({"capture", "--config", settings}, 0, with_clock("-5d")); }

  void capture_without_copying(const std::string& when) const {
    answer_of({"capture", server.url(), "--archive", archive, "--no-render", "--report", "never"},
              0, with_clock(when));
  }

  [[nodiscard]] std::string state(int exit_code) const {
    return answer_of({"status", sites, "--notify", hook.url()}, exit_code)["sites"][0]["state"];
  }

  std::filesystem::path archive = dir / "archives/bank";
  std::string settings = write_settings("replicate = '../copy'\nattempts = 1");
};

}  // namespace

TEST_CASE_METHOD(OnceReplicatedSite, "a replica that has only just fallen behind raises no alarm") {
  capture_without_copying("-1h");

  CHECK(state(0) == "behind");
  CHECK(hook.requests().empty());
}

TEST_CASE_METHOD(OnceReplicatedSite, "a replica that stays behind raises an alarm") {
  SECTION("by a capture") { capture_without_copying("-3d"); }
  SECTION("by a hold") {
    answer_of({"hold", "case", "--reason", "Law", "--archive", archive}, 0, with_clock("-3d"));
  }
  SECTION("since it cannot be reached") {
    rename(dir / "copy", dir / "unmounted");
    CHECK(sitekeep({"replicate", "--config", settings}).exit_code != 0);
  }
  capture_without_copying("-1h");

  CHECK(state(3) == "behind");
  REQUIRE(hook.requests().size() == 1);
  CHECK(nlohmann::json::parse(hook.requests()[0].body)["behind"][0]["archive"] == archive.string());
}

TEST_CASE_METHOD(OnceReplicatedSite, "a replica that only the settings name is behind") {
  answer_of({"capture", "--config", settings});
  write_settings("replicate = '../new-copy'");

  CHECK(state(3) == "behind");
  answer_of({"status", "--config", settings}, 3);
  answer_of({"replicate", "--config", settings});
  CHECK(state(0) == "ok");
}

TEST_CASE_METHOD(OnceReplicatedSite, "a replica that was given up raises no more alarms") {
  capture_without_copying("-3d");
  capture_without_copying("-1h");

  write_settings();
  for (const auto& file : std::filesystem::directory_iterator{archive / "replicas"}) {
    if (file.path().extension() == ".json") remove(file.path());
  }

  CHECK(state(0) == "ok");
}

TEST_CASE_METHOD(OnceReplicatedSite, "damage in a replica raises an alarm until it is mended") {
  answer_of({"capture", "--config", settings});
  const std::filesystem::directory_iterator first{dir / "copy/captures"};
  const auto warc = first->path() / "00000.warc.gz";
  const auto sound = read_bytes(warc);
  remove(warc);
  write_bytes(warc, "damaged");
  const Fault full{.folder = dir / "copy",
                   .at = 1,
                   .effect = Fault::Effect::no_space,
                   .lasting = true,
                   .calls = "write",
                   .path_part = "captures"};
  REQUIRE(sitekeep({"replicate", "--check", "--config", settings}, with_fault(full)).exit_code !=
          0);

  CHECK(state(3) == "behind");
  answer_of({"replicate", "--config", settings});
  CHECK((read_bytes(warc) == sound));
  CHECK(state(0) == "ok");
}

}  // namespace sitekeep::test
