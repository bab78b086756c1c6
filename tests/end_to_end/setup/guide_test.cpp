#include <iterator>
#include <regex>
#include <sstream>

#include "tests/end_to_end/setup/site_with_settings.hpp"
#include "tests/end_to_end/setup/terminal.hpp"
#include "tests/integrity/openssl_office.hpp"

namespace sitekeep::test {
namespace {

/// Follows docs/guide.md in a home folder of its own, with loopback servers for its examples.
struct GuideReader : SiteWithSettings {
  GuideReader() {
    server.serve("/", "<title>Bank</title><a href=fees>Fees</a>");
    server.serve("/fees", "<p>Cancel within a month for a full refund.");
    create_directory(dir / "backup");
    substitute("https://www.example.com/", server.url());
    substitute("https://tsa.example.org/", office.authority.url());
    substitute("smtp://mail.example.org/?to=records@example.org", hook.url());
    substitute("/mnt/backup", dir / "backup");
    // A new example in the guide must not send this test to another machine.
    REQUIRE_FALSE(std::regex_search(guide, std::regex{R"(://(?!127\.0\.0\.1:))"}));
  }

  void substitute(const std::string& example, const std::string& ours) {
    REQUIRE_THAT(guide, Contains(example));
    for (auto at = guide.find(example); at != std::string::npos;
         at = guide.find(example, at + ours.size()))
      guide.replace(at, example.size(), ours);
  }

  /// The lines below the heading "## N. ...".
  [[nodiscard]] Texts lines_of(int step) const {
    const auto heading = "## " + std::to_string(step) + ". ";
    Texts lines;
    bool is_inside = false;
    std::istringstream text{guide};
    for (std::string line; std::getline(text, line);) {
      if (line.starts_with("## ")) is_inside = line.starts_with(heading);
      if (is_inside) lines.push_back(line);
    }
    REQUIRE_FALSE(lines.empty());
    return lines;
  }

  /// The lines of the step's shell blocks, and those of its crontab without their times.
  [[nodiscard]] Texts commands_of(int step) const {
    const std::regex times{R"(^(\S+ +){5})"};
    Texts commands;
    std::string fence;
    for (const auto& line : lines_of(step)) {
      if (line.starts_with("```")) {
        fence = line;
      } else if (fence == "```sh") {
        commands.push_back(line);
      } else if (fence == "```crontab") {
        commands.push_back(std::regex_replace(line, times, ""));
      }
    }
    return commands;
  }

  /// Requires success, and returns what was printed. A `cd` lasts to the next command.
  std::string type(const std::string& command) {
    const auto result =
        run_process({"sh", "-ec", command + "\nprintf %s \"$PWD\" >~/.folder"},
                    without_proxies({.cwd = folder_of_shell,
                                     .env = {{"HOME", dir.path().string()},
                                             {"PATH", SITEKEEP_BINARY_DIR ":/usr/bin:/bin"}}}));
    INFO(command << '\n' << result.out << result.err);
    REQUIRE(result.exit_code == 0);
    folder_of_shell = read_bytes(dir / ".folder");
    return result.out;
  }

  /// Gives the answers in the step's table.
  void answer_init(const std::string& command, int step) const {
    std::istringstream typed{command};
    const Texts words{std::istream_iterator<std::string>{typed}, {}};
    Terminal terminal{{words.begin() + 1, words.end()}, folder_of_shell};
    const std::regex row{R"(^\| ([^|]+) \| `([^`]+)` \|)"};
    for (const auto& line : lines_of(step)) {
      if (std::smatch cells; std::regex_search(line, cells, row))
        terminal.answer(cells[1], cells[2]);
    }
    REQUIRE(terminal.exit_code() == 0);
    write_bytes(settings, read_bytes(settings) + "no-render = true\n");
  }

  /// Step 1 installs the package, which tests/deployment/fresh_debian.sh covers.
  void follow(int first, int last) {
    for (int step = first; step <= last; ++step) {
      for (const auto& command : commands_of(step)) {
        if (command.starts_with("sitekeep init ")) {
          answer_init(command, step);
        } else {
          printed[step] += type(command);
        }
      }
    }
  }

  /// Changes a page, and runs the first line of the guide's crontab.
  void pass_a_night_with_a_change() {
    server.serve("/fees", "<p>Cancel within a month for half your money back.");
    type(commands_of(6).at(0));
  }

  std::string guide = read_bytes(SITEKEEP_SOURCE_DIR "/docs/guide.md");
  OpensslOffice office;
  std::filesystem::path folder_of_shell = dir.path();
  std::filesystem::path settings = sites / "bank.toml";
  std::filesystem::path replica = dir / "backup/bank";
  std::map<int, std::string> printed;  ///< By step.
};

}  // namespace

TEST_CASE_METHOD(GuideReader, "the guide's first capture is signed and stamped") {
  follow(2, 5);

  write_bytes(dir / "trusted.pem",
              read_bytes(sites / "bank-cert.pem") + read_bytes(office.file("ca.pem")));
  const auto report = std::filesystem::directory_iterator(sites / "bank/reports")->path();
  const auto answer = answer_of({"verify", report, "--trust", dir / "trusted.pem"});
  CHECK_THAT(answer["signature"]["by"], Contains("Records Office"));
  CHECK(answer["timestamp"]["trusted"] == true);
}

TEST_CASE_METHOD(GuideReader, "the guide's schedule keeps the site verified, copied and retained") {
  follow(2, 10);

  const auto site = answer_of({"status", sites})["sites"].at(0);
  CHECK(site["state"] == "ok");
  CHECK(site["retention"] == "7 years");
  CHECK(site["verified_at"].is_string());
  CHECK(site["replicas"].at(0)["read_back_at"].is_string());
  CHECK(answer_of({"verify", replica})["captures"] == 2);
}

TEST_CASE_METHOD(GuideReader, "the guide's phrase raises an alert when it vanishes") {
  follow(2, 10);

  pass_a_night_with_a_change();

  const auto requests = hook.requests();
  REQUIRE_FALSE(requests.empty());
  const auto alert = nlohmann::json::parse(requests.back().body).at("alerts").at(0);
  CHECK(alert["phrase"] == "full refund");
  CHECK(alert["url"] == server.url("/fees"));
}

TEST_CASE_METHOD(GuideReader, "the guide's review shows the edit, and reaches the second copy") {
  follow(2, 10);
  pass_a_night_with_a_change();

  follow(11, 11);

  CHECK_THAT(printed[11], Contains("money back"));
  const auto entry = answer_of({"log", replica})["entries"].back();
  CHECK_THAT(entry.dump(), Contains("approved") && Contains(server.url("/fees")));
}

}  // namespace sitekeep::test
