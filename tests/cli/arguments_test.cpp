#include <catch2/catch.hpp>

#include <map>

#include "cli/commands/command_line.hpp"
#include "cli/input/pasted_digest.hpp"

namespace sitekeep::cli {

using namespace std::chrono_literals;

TEST_CASE("sizes are read as people type them") {
  std::uint64_t bytes = 0;
  const Option option{"max-size", "BYTES", "", ByteCount{&bytes}};
  const std::map<std::string, std::uint64_t> sizes{
      {"5000", 5000}, {"500k", 500'000},     {" 2 GB\r", 2'000'000'000},
      {"0", 0},       {"1.5MiB", 3U << 19U}, {"12 bytes", 12}};
  for (const auto& [text, size] : sizes) {
    assign(option, text);
    CHECK(bytes == size);
    if (size > 0) assign(option, value_text(option));
    CHECK(bytes == size);
  }
  for (const auto* text : {"", "-1", "big", "5 parsecs", "nan", "inf", "1e30", "1 k b", "1 gb g"}) {
    CHECK_THROWS_WITH(assign(option, text), Catch::StartsWith("expects a size"));
  }
  CHECK_THROWS_WITH(assign(option, "1,500"), Catch::Contains("without a comma"));
}

TEST_CASE("times are seconds unless they have a unit") {
  std::chrono::milliseconds time{};
  const Option option{"delay", "SECONDS", "", &time};
  const std::map<std::string, std::chrono::milliseconds> times{{"30", 30s},      {"0.1", 100ms},
                                                               {"250ms", 250ms}, {"10 min", 10min},
                                                               {"2H", 2h},       {"0.0001", 1ms}};
  for (const auto& [text, expected] : times) {
    assign(option, text);
    CHECK(time == expected);
    assign(option, value_text(option));
    CHECK(time == expected);
  }
  for (const auto* text : {"-2", "soon", "1:30", "99999999 days"}) {
    CHECK_THROWS_AS(assign(option, text), std::invalid_argument);
  }
}

TEST_CASE("a number or a word outside its range is refused with the range") {
  std::int64_t number = 4;
  const Option concurrency{"concurrency", "N", "", Number{&number, 1, 64}};
  for (const auto* text : {"0", "65", "2.5", "4x", "", "99999999999999999999"}) {
    CHECK_THROWS_WITH(assign(concurrency, text), Catch::Contains("from 1 to 64"));
  }
  CHECK(number == 4);

  std::string word;
  const Option report{"report", "WHEN", "", Choice{&word, {"always", "never"}}};
  assign(report, "Never");
  CHECK(word == "never");
  CHECK_THROWS_WITH(assign(report, "often"), Catch::Contains("always, never"));
}

namespace {

/// A command with an option of each kind, and the variables that they fill.
struct FetchCommand {
  std::vector<std::string> seeds;
  std::vector<std::string> headers;
  std::int64_t depth = 3;
  bool quiet = false;
  bool robots = true;
  const std::vector<Command> commands{{"fetch",
                                       "",
                                       "",
                                       {{"url", "URL", "", &seeds, true},
                                        {"header", "TEXT", "", &headers},
                                        {"depth", "N", "How deep", Number{&depth}},
                                        {"quiet", "", "", &quiet},
                                        {"robots", "", "", &robots}}}};
};

}  // namespace

TEST_CASE_METHOD(FetchCommand, "--help-all gives an option's description and its default") {
  CHECK_THAT(parse_command_line(commands, {"fetch", "--help-all"}).text,
             Catch::Contains("How deep") && Catch::Contains("Default: 3"));
}

TEST_CASE_METHOD(FetchCommand, "the command line fills lists, switches and values, in any order") {
  const auto invocation = parse_command_line(
      commands, {"fetch", "--header", "A: [1,2]", "a", "--quiet", "b", "--header=[x,y]", "--depth",
                 "1", "--depth=0", "--robots=false", "--archive", "here", "c"});
  CHECK(invocation.command == commands.data());
  CHECK(seeds == std::vector<std::string>{"a", "b", "c"});
  CHECK(headers == std::vector<std::string>{"A: [1,2]", "[x,y]"});
  CHECK(depth == 0);
  CHECK(quiet);
  CHECK_FALSE(robots);
  CHECK(invocation.common.archive == "here");
}

TEST_CASE_METHOD(FetchCommand, "an option with a wrong or missing value is named") {
  CHECK_THROWS_WITH(parse_command_line(commands, {"fetch", "--depth", "-1"}),
                    "--depth expects a whole number of at least 0, not '-1'");
  CHECK_THROWS_WITH(parse_command_line(commands, {"fetch", "--depth"}), Catch::Contains("--depth"));
}

TEST_CASE("a digest is found in what people paste") {
  const std::string first = "0123456789abcdef0123456789abcdef";
  const std::string second = "fedcba9876543210fedcba9876543210";
  const auto digest = first + second;
  const std::vector<std::string> pastes{" " + digest + "\r\n",
                                        "sha256:" + digest,
                                        "Capture digest: “" + digest + "”.",
                                        digest + "  data/capture.json",
                                        "SHA-256 " + digest,
                                        "SHA256  0123456789ABCDEF0123456789ABCDEF" + second,
                                        "Seal: " + first + "\n> " + second,
                                        "01234567 89abcdef:01234567-89abcdef\u00A0" + second};
  for (const auto& text : pastes) CHECK(read_pasted_digests(text) == std::vector{digest});

  CHECK_THROWS_WITH(read_pasted_digests(digest.substr(1)), Catch::Contains("63"));
  CHECK_THROWS_AS(read_pasted_digests(digest + "0"), std::invalid_argument);
  CHECK(read_pasted_digests("Seal: " + digest + "\nCapture digest: " + second + first) ==
        std::vector{digest, second + first});
}

}  // namespace sitekeep::cli
