#include "tests/end_to_end/setup/site_with_settings.hpp"

namespace sitekeep::test {
namespace {

/// Runs the program once the reader of its output has gone. `redirect` is for the shell.
ProcessResult run_unread(Texts words, const std::string& redirect = "") {
  words.insert(words.begin(),
               {"bash", "-c", R"(exec 3> >(:); wait $!; exec "$0" "$@" >&3 )" + redirect,
                SITEKEEP_BINARY_DIR "/sitekeep"});
  return run_process(words, without_proxies());
}

}  // namespace

TEST_CASE_METHOD(SiteWithSettings, "a closed pipe is no error") {
  const auto file = write_settings();
  answer_of({"capture", "--config", file});

  for (const auto& words : {Texts{"--help-all"},
                            {"cat", "/", "--config", file},
                            {"changes", "--format", "csv", "--config", file},
                            {"status", sites, "--json"},
                            {"verify", sites}}) {
    const auto result = run_unread(words);
    INFO(words.front());
    CHECK(result.exit_code == 0);
    CHECK(result.err.empty());
  }
}

TEST_CASE_METHOD(SiteWithSettings, "a capture whose pipe is closed does all its work") {
  const auto file = write_settings("replicate = '../copy'\nnotify = '" + hook.url() + "'");

  CHECK(run_unread({"capture", "--config", file}, "2>&3").exit_code == 0);

  CHECK(answer_of({"verify", dir / "copy"})["captures"] == 1);
  CHECK(hook.count("/") == 1);
}

TEST_CASE_METHOD(SiteWithSettings, "a closed pipe does not hide a failure from the exit code") {
  capture();
  damage_record("/fares");

  CHECK(run_unread({"verify", root}).exit_code == 1);
}

}  // namespace sitekeep::test
