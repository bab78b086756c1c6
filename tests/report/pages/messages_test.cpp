#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include <regex>
#include <set>

#include "common/web/reasons.hpp"
#include "tests/support/files.hpp"

namespace sitekeep::test {
namespace {

const std::filesystem::path kProject{SITEKEEP_SOURCE_DIR};

nlohmann::json catalogue(const std::string& language) {
  return nlohmann::json::parse(
      read_bytes(kProject / "report/words/messages" / (language + ".json")));
}

/// What the pattern's first group matches.
std::set<std::string> matches_in(const std::string& text, const std::string& pattern) {
  const std::regex expression{pattern};
  return {std::sregex_token_iterator{text.begin(), text.end(), expression, 1}, {}};
}

std::set<std::string> matches_below(const std::string& folder, const std::string& pattern) {
  std::set<std::string> found;
  for (const auto& file : read_tree(kProject / folder))
    found.merge(matches_in(file.second, pattern));
  REQUIRE_FALSE(found.empty());
  return found;
}

TEST_CASE("both catalogues have the same keys, with the same placeholders") {
  const auto placeholders = [](const nlohmann::json& messages) {
    std::map<std::string, std::set<std::string>> by_key;
    for (const auto& [key, text] : messages.items()) by_key[key] = matches_in(text, R"(\{(\w+)\})");
    return by_key;
  };
  auto korean = placeholders(catalogue("ko"));
  // Their English is in the table of reasons.
  std::erase_if(korean, [](const auto& message) {
    return message.first.starts_with("reason_") &&
           parse_reason(message.first.substr(7)) != Reason::unknown;
  });
  korean.erase("reason_unknown");
  CHECK(placeholders(catalogue("en")) == korean);
}

TEST_CASE("every key that a page names, and every reason code, has a message") {
  auto keys = matches_below("report/pages/templates", R"(\{\{t\.(\w+))");
  keys.merge(matches_below("report/pages/scripts", R"re(say\("(\w+)")re"));
  keys.merge(matches_below("report", R"re(words_?(?:\(\))?\.(?:say|count)\("(\w+)"[,)])re"));
  for (int reason = 1; reason <= static_cast<int>(Reason::unknown); ++reason) {
    keys.insert("reason_" + std::string{to_string(static_cast<Reason>(reason))});
  }
  const auto korean = catalogue("ko");
  std::erase_if(keys, [&](const std::string& key) { return korean.contains(key); });
  CAPTURE(keys);
  CHECK(keys.empty());
}

}  // namespace
}  // namespace sitekeep::test
