#include <catch2/catch.hpp>

#include <regex>
#include <set>

#include "tests/support/process.hpp"
#include "tests/support/skip.hpp"

namespace sitekeep::test {
namespace {

std::set<std::string> matches_in(const std::string& text, const char* pattern) {
  const std::regex expression{pattern};
  return {std::sregex_token_iterator{text.begin(), text.end(), expression, 1}, {}};
}

std::set<std::string> command_names() {
  const auto help = sitekeep({"--help"}).out;
  auto names = matches_in(help.substr(0, help.find("Example:")), R"(\n  ([a-z]+) )");
  REQUIRE(names.contains("capture"));
  return names;
}

std::set<std::string> described_flags(const std::string& command) {
  return matches_in(sitekeep({command, "--help-all"}).out, R"(\n  (--[a-z0-9-]+))");
}

/// What bash offers for the last of the words.
std::set<std::string> offered_by_bash(const std::string& words) {
  const auto script =
      sitekeep({"--completion", "bash"}).out + "COMP_WORDS=(sitekeep " + words + R"()
    COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
    _sitekeep sitekeep "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}")";
  return matches_in(run_process({"bash"}, {.input = script}).out, R"((\S+))");
}

}  // namespace

TEST_CASE("the help groups the commands, and begins with the everyday ones") {
  const auto help = sitekeep({"--help"}).out;
  CHECK_THAT(help, Catch::Contains("[OPTIONS]\n\nEvery day:\n  capture "));
  CHECK(matches_in(help, R"(([^\n]{81}))").empty());
}

TEST_CASE("each command's help fits on a screen, and has an example") {
  for (const auto& command : command_names()) {
    const auto help = sitekeep({command, "--help"}).out;
    INFO(help);
    CHECK(std::ranges::count(help, '\n') < 24);
    CHECK(matches_in(help, R"(([^\n]{81}))").empty());
    CHECK_THAT(help, Catch::Contains("Example:\n  sitekeep " + command));
  }
}

TEST_CASE("the full help gives every flag's default, and its key in the settings file") {
  for (const auto& command : command_names()) {
    auto help = sitekeep({command, "--help-all"}).out;
    INFO(help);
    CHECK(matches_in(help, R"(([^\n]{81}))").empty());
    help = std::regex_replace(help, std::regex{"\n {6}"}, " ");
    CHECK(
        matches_in(help, R"(\n  (--\S+) .+\. Default: .+\. (?:Settings|It has no settings) key)") ==
        described_flags(command));
  }
}

TEST_CASE("bash completes commands, flags and choices") {
  using Words = std::set<std::string>;
  CHECK(offered_by_bash("ca") == Words{"capture", "cat"});
  CHECK(offered_by_bash("capture --report ''") == Words{"always", "changed", "never"});
  CHECK(offered_by_bash("capture --report = ch") == Words{"changed"});
  CHECK(offered_by_bash("capture --depth ''").empty());
  for (const auto& command : command_names()) {
    auto flags = described_flags(command);
    flags.insert({"--help", "--help-all"});
    CHECK(offered_by_bash(command + " --json --") == flags);
  }
  CHECK(sitekeep({"--completion", "fish"}).exit_code == 2);
}

TEST_CASE("zsh is given every flag of each command") {
  if (!find_program("zsh")) SKIP("zsh is missing");
  const auto script = "_arguments() { print -rl '' $@ }; CURRENT=3; words=(sitekeep $1 -)\n" +
                      sitekeep({"--completion", "zsh"}).out;
  for (const auto& command : command_names()) {
    const auto result = run_process({"zsh", "-f", "-c", script, "zsh", command});
    auto flags = described_flags(command);
    flags.insert({"--help", "--help-all"});
    CHECK(matches_in(result.out, R"(\n\*?(--[a-z0-9-]+))") == flags);
    CHECK(result.err.empty());
  }
}

TEST_CASE("the manual page is sound, and holds every flag") {
  if (!find_program("groff")) SKIP("groff is missing");
  const auto page = run_process({"groff", "-k", "-man", "-ww", "-Tascii", "-P-cbou"},
                                {.input = sitekeep({"--manual"}).out});
  CHECK(page.err.empty());
  for (const auto& command : command_names()) {
    CHECK_THAT(page.out, Catch::Contains("sitekeep " + command + " [OPTIONS]"));
    for (const auto& flag : described_flags(command)) CHECK_THAT(page.out, Catch::Contains(flag));
  }
}

TEST_CASE("the check of includes allows only the rooms that a room names, and no raw reader") {
  const TempDir dir;
  create_directory(dir / ".ci");
  for (const auto* folder : {"cli", "common", "crawler", "report", "server", "storage"})
    create_directory(dir / folder);
  for (const auto* file : {"CMakeLists.txt", ".ci/check_includes.sh"})
    std::filesystem::copy(std::filesystem::path{SITEKEEP_SOURCE_DIR} / file, dir / file);
  const auto check = [&](const std::string& file, const std::string& included) {
    write_bytes(dir / file, "#include \"" + included + "\"\n");
    auto result = run_process({dir / ".ci/check_includes.sh"});
    remove(dir / file);
    return result;
  };
  CHECK(check("storage/record/a.hpp", "common/base/b.hpp").exit_code == 0);
  CHECK(check("storage/checks/a.hpp", "storage/record/raw/b.hpp").exit_code == 0);
  CHECK_THAT(check("common/base/a.hpp", "storage/record/b.hpp").out,
             Catch::StartsWith("common/base/a.hpp:1: common/base does not name"));
  CHECK(check("server/a.hpp", "crawler/import/b.hpp").exit_code != 0);
  CHECK_THAT(check("report/pack/a.hpp", "storage/record/raw/b.hpp").out,
             Catch::Contains("through the Snapshot"));
}

}  // namespace sitekeep::test
