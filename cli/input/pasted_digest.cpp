#include "cli/input/pasted_digest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <stdexcept>
#include <vector>

namespace sitekeep::cli {
namespace {

constexpr std::size_t kDigestDigits = 64;

/// The runs of ASCII letters and digits, in lower case.
std::vector<std::string> pasted_words(std::string_view text) {
  std::vector<std::string> words(1);
  for (const unsigned char c : text) {
    if (std::isalnum(c)) {
      words.back() += static_cast<char>(std::tolower(c));
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  return words;
}

bool is_hexadecimal(const std::string& word) {
  return word.find_first_not_of("0123456789abcdef") == std::string::npos;
}

}  // namespace

std::vector<std::string> read_pasted_digests(std::string_view text) {
  std::vector<std::string> whole;
  std::vector<std::string> joined(1);  // Neighbouring words of digits, run together.
  for (const auto& word : pasted_words(text)) {
    if (!is_hexadecimal(word)) {
      joined.emplace_back();
      continue;
    }
    if (word.size() == kDigestDigits) whole.push_back(word);
    joined.back() += word;
  }
  const auto longest = std::ranges::max(joined, {}, &std::string::size).size();
  std::erase_if(joined, [](const std::string& run) { return run.size() != kDigestDigits; });

  const auto& found = whole.empty() ? joined : whole;
  if (!found.empty()) return found;
  throw std::invalid_argument{
      fmt::format("--expect needs a seal or capture digest of 64 hexadecimal digits, but '{}' has "
                  "{} in a row. Check that you copied all of it",
                  text, longest)};
}

}  // namespace sitekeep::cli
