#include <regex>

#include "tests/end_to_end/setup/site_with_settings.hpp"
#include "tests/end_to_end/setup/terminal.hpp"

namespace sitekeep::test {
namespace {

/// Presses Enter at each of these questions.
void skip_questions(Terminal& terminal, const Texts& labels) {
  for (const auto& label : labels) terminal.answer(label, "");
}

const Texts kQuestions{"Archive",     "Person or office", "Signing key", "Time-stamp authority",
                       "Second copy", "Retention",        "Alerts"};

}  // namespace

TEST_CASE_METHOD(SiteWithSettings, "the answers to init give a signed, copied and retained site") {
  Terminal terminal{{"init"}, dir.path()};
  terminal.answer("Address", server.url());
  terminal.answer("Archive", "bank");
  terminal.answer("Person or office", "기록실 \"A\", Inc.");
  skip_questions(terminal, {"Signing key", "Time-stamp authority"});
  terminal.answer("Second copy", "./copy");
  terminal.answer("Retention", "7 years");
  terminal.answer("Alerts", hook.url());
  REQUIRE(terminal.exit_code() == 0);

  const auto night = answer_of({"capture", "--config", dir / "site.toml", "--no-render"});

  const auto report = answer_of({"verify", night["report"], "--trust", dir / "site-cert.pem"});
  CHECK_THAT(report["signature"]["by"], Contains("기록실"));
  CHECK(answer_of({"retain", dir / "copy"})["retention"]["months"] == 84);
  CHECK(nlohmann::json::parse(hook.requests().at(0).body)["name"] == "bank");
}

TEST_CASE_METHOD(SiteWithSettings, "only its owner can read the key that init makes") {
  Terminal terminal{{"init", server.url()}, dir.path()};
  skip_questions(terminal, kQuestions);
  REQUIRE(terminal.exit_code() == 0);

  using std::filesystem::perms;
  CHECK(status(dir / "site-key.pem").permissions() == (perms::owner_read | perms::owner_write));
}

TEST_CASE_METHOD(SiteWithSettings, "init explains a wrong answer, and asks again") {
  const auto [label, wrong, explanation] = GENERATE(table<std::string, std::string, std::string>(
      {{"Archive", ".", "holds other files"},
       {"Signing key", "absent.pem", "there is no file"},
       {"Time-stamp authority", "ftp://clock", "timestamp-url"},
       {"Second copy", "yes", "whole path"},
       {"Second copy", "/no/such/disk/bank", "mount"},
       {"Retention", "7", "7y"},
       {"Retention", "\x1B[A", "arrow key"},
       {"Alerts", "kim@example.org", "?to=kim@example.org"}}));
  write_bytes(dir / "notes.txt", "Mine");
  Terminal terminal{{"init", server.url()}, dir.path()};
  const auto place = std::ranges::find(kQuestions, label);
  skip_questions(terminal, {kQuestions.begin(), place});

  terminal.answer(label, wrong);

  const auto said = std::regex_replace(terminal.answer(label, ""), std::regex{"\r\n"}, " ");
  CHECK_THAT(said, Contains("cannot be used") && Contains(explanation));
  skip_questions(terminal, {place + 1, kQuestions.end()});
  CHECK(terminal.exit_code() == 0);
}

TEST_CASE_METHOD(SiteWithSettings, "an init that is broken off leaves nothing") {
  const auto [key, exit_code] = GENERATE(table<std::string, int>({{"\x03", 130}, {"\x04", 1}}));
  Terminal terminal{{"init", server.url(), "--config", "new/site.toml"}, dir.path()};
  skip_questions(terminal, {kQuestions.begin(), kQuestions.end() - 1});

  terminal.press("Alerts", key);

  CHECK(terminal.exit_code() == exit_code);
  CHECK(is_empty(dir.path()));
}

TEST_CASE_METHOD(SiteWithSettings, "init refuses to make a key over one that is there") {
  write_bytes(dir / "site-key.pem", "Mine");
  Terminal terminal{{"init", server.url()}, dir.path()};
  skip_questions(terminal, {"Archive", "Person or office"});

  terminal.answer("Signing key", "new");

  CHECK_THAT(terminal.answer("Signing key", "none"), Contains("cannot be used"));
  skip_questions(terminal, {kQuestions.begin() + 3, kQuestions.end()});
  CHECK(terminal.exit_code() == 0);
  CHECK(read_bytes(dir / "site-key.pem") == "Mine");
}

TEST_CASE_METHOD(SiteWithSettings, "an init that cannot write one file takes the others back") {
  Terminal terminal{{"init", server.url()}, dir.path()};
  skip_questions(terminal, {kQuestions.begin(), kQuestions.end() - 1});
  write_bytes(dir / "site-cert.pem", "Mine");

  terminal.answer("Alerts", "");

  CHECK(terminal.exit_code() == 1);
  const auto files = read_tree(dir.path());
  REQUIRE(files.size() == 1);
  CHECK(files.begin()->second == "Mine");
}

TEST_CASE_METHOD(SiteWithSettings, "without a terminal, init writes the same keys as comments") {
  REQUIRE(sitekeep({"init", server.url()}, {.cwd = dir.path(), .input = "yes\n"}).exit_code == 0);

  CHECK(read_tree(dir.path()).size() == 1);
  const auto text = read_bytes(dir / "site.toml");
  for (const std::string key : {"sign-key", "timestamp-url", "replicate", "retention", "notify"})
    CHECK_THAT(text, Contains("\n# " + key + " = "));
  // `log` reads every key, and contacts nobody.
  write_bytes(dir / "site.toml",
              std::regex_replace(text, std::regex{"\n# ([a-z0-9-]+ = )"}, "\n$1"));
  CHECK_THAT(answer_of({"log", "--config", dir / "site.toml"}, 2)["error"], Contains("no capture"));
}

TEST_CASE_METHOD(SiteWithSettings, "the commands that init ends with work when pasted") {
  const auto file = dir / "Kim's 100% $sites/bank.toml";
  const auto made = answer_of({"init", server.url(), "--config", file});
  write_bytes(file, read_bytes(file) + "no-render = true\n");
  write_bytes(dir / "bin/crontab", "#!/bin/sh\n[ \"$1\" = -l ] && echo '# Old' || cat >table\n");
  permissions(dir / "bin/crontab", std::filesystem::perms::owner_all);
  const auto shell = without_proxies(
      {.cwd = dir.path(), .env = {{"PATH", (dir / "bin").string() + ":/usr/bin:/bin"}}});

  for (const auto& command : made["next"]) {
    const auto result = run_process({"sh", "-c", command}, shell);
    INFO(command << result.out << result.err);
    CHECK(result.exit_code == 0);
  }

  const std::string start = "# Old\n17 2 * * * ";
  const auto table = read_bytes(dir / "table");
  REQUIRE_THAT(table, Catch::StartsWith(start) && Contains("100\\%"));
  const auto nightly = std::regex_replace(table.substr(start.size()), std::regex{R"(\\%)"}, "%");
  CHECK(run_process({"sh", "-c", nightly}, shell).exit_code == 0);
  CHECK(answer_of({"verify", "--config", file})["captures"] == 2);
}

}  // namespace sitekeep::test
