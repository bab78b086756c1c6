#include <catch2/catch.hpp>
#include <random>

#include "common/base/text.hpp"
#include "tests/fuzz/targets.hpp"

namespace sitekeep::fuzz {
namespace {

/// A few times over: cuts the end or a piece, changes a byte, or repeats a piece elsewhere.
std::string mutate(std::string text, std::mt19937& random) {
  for (auto edits = random() % 4; edits > 0 && !text.empty(); --edits) {
    const std::size_t at = random() % text.size();
    const std::size_t length = 1 + random() % 12;
    const auto choice = random() % 7;
    if (choice == 0) {
      text.resize(at);
    } else if (choice < 3) {
      text.erase(at, length);
    } else if (choice < 5) {
      text[at] = static_cast<char>(random());
    } else {
      text.insert(at, text.substr(random() % text.size(), length));
    }
  }
  return text;
}

}  // namespace

TEST_CASE("every parser keeps its promises on damaged input") {
  for (const Target& target : all_targets()) {
    std::mt19937 random{1};
    for (std::size_t round = 0; round < 500; ++round) {
      const std::string input = mutate(target.samples[round % target.samples.size()], random);
      INFO(target.name << ": " << printable(input));
      REQUIRE_NOTHROW(target.check(input));
    }
  }
}

}  // namespace sitekeep::fuzz
