#include "common/content/secret_search.hpp"

#include <algorithm>
#include <cstring>
#include <ranges>
#include <set>

#include "common/base/digest.hpp"
#include "common/base/text.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/text/encoding.hpp"

namespace sitekeep::content {
namespace {

constexpr std::size_t kShortestSearched = 6;
constexpr std::size_t kMostEscapeLayers = 3;  // As in a URL in a script in an attribute.

/// Escaped bytes of an older charset stay bytes, and match the secret's spelling in that charset.
MappedText unescaped_bytes(std::string_view text, Backslashes backslashes) {
  return without_escapes(text, backslashes, [](auto bytes) { return std::string{bytes}; });
}

/// The digits that depend on the secret alone, at each of its three places in a longer text.
void add_base64_spellings(std::string_view secret, std::set<std::string>& spellings) {
  constexpr std::size_t kFewestDigits = 10;
  for (std::size_t shift = 0; shift < 3; ++shift) {
    const auto begin = (shift * 8 + 5) / 6;
    const auto end = (shift + secret.size()) * 8 / 6;
    if (end - begin < kFewestDigits) continue;
    const auto digits =
        to_base64(std::string(shift, ' ').append(secret)).substr(begin, end - begin);
    spellings.insert({digits, replace_all(replace_all(digits, "+", "-"), "/", "_")});
  }
}

/// What is left of "\xc3\xa9" once the escapes are taken off.
std::string with_bytes_as_characters(std::string_view secret) {
  std::string escaped;
  for (const char byte : secret) {
    escaped += web::ascii::is_ascii(byte) ? std::string{byte} : "\\x" + to_hex({&byte, 1});
  }
  return unescaped_bytes(escaped, Backslashes::all).text;
}

std::vector<std::string> spellings_of_secret(const std::string& secret) {
  std::set<std::string> spellings{secret};
  // What looks like an escape in the secret is taken off together with the real ones.
  for (const auto backslashes : {Backslashes::unicode, Backslashes::all}) {
    auto plain = secret;
    for (std::size_t layer = 0; layer < kMostEscapeLayers; ++layer)
      spellings.insert(plain = unescaped_bytes(plain, backslashes).text);
  }
  if (!web::ascii::all_ascii(secret) && is_valid_utf8(secret)) {
    for (const auto* charset : {"windows-1250", "windows-1251", "windows-1252", "ISO-8859-2",
                                "ISO-8859-15", "windows-1253", "windows-1254", "KOI8-R", "EUC-KR",
                                "Shift_JIS", "EUC-JP", "gb18030", "Big5"}) {
      const auto bytes = web::encode_text(secret, charset);
      if (web::decode_text(bytes, charset) == secret) spellings.insert(bytes);
    }
  }
  // As CSV and SQL quote, and as a debugger prints bytes.
  spellings.insert({replace_all(secret, "\"", "\"\""), replace_all(secret, "'", "''")});
  spellings.insert(with_bytes_as_characters(secret));
  for (const auto& each : std::set{spellings}) spellings.insert(replace_all(each, " ", "+"));
  add_base64_spellings(secret, spellings);
  std::erase_if(spellings, [](const auto& each) { return each.size() < 4; });
  return {spellings.begin(), spellings.end()};
}

bool could_be_a_word(std::string_view secret) {
  constexpr std::size_t kLongestWord = 15;
  const auto is_small = [](char c) { return c >= 'a' && c <= 'z'; };
  return secret.size() <= kLongestWord && (std::ranges::all_of(secret, web::ascii::is_digit) ||
                                           (web::ascii::is_alpha(secret.front()) &&
                                            std::ranges::all_of(secret.substr(1), is_small)));
}

/// Whether a word stands by itself, and is not the name of a tag, attribute, class, key or host.
bool stands_as_a_value(std::string_view text, TextSpan word) {
  static constexpr auto kJoining = web::ascii::kAlnum.with("-_");
  auto before = text.substr(0, word.begin);
  const auto after = text.substr(word.end);
  const char next = web::ascii::at(after, 0);
  if (kJoining.has(next) || next == '=' || next == '(' || after.starts_with("\":") ||
      (next == '.' && web::ascii::is_alnum(web::ascii::at(after, 1))))
    return false;
  const auto follows = [&](std::initializer_list<std::string_view> ends) {
    return std::ranges::any_of(ends, [&](auto end) { return before.ends_with(end); });
  };
  if ((!before.empty() && kJoining.has(before.back())) || follows({"<", "</", "//", "."}))
    return false;
  if (follows({"\"", "'"})) before.remove_suffix(1);
  return !follows({" type=", " name=", " class=", " id=", " for=", " rel=", " role="});
}

std::vector<TextSpan> joined_spans(std::vector<TextSpan> spans) {
  std::ranges::sort(spans);
  std::vector<TextSpan> joined;
  for (const auto& span : spans) {
    if (joined.empty() || span.begin >= joined.back().end) joined.push_back(span);
    joined.back().end = std::max(joined.back().end, span.end);
  }
  return joined;
}

}  // namespace

void SecretSearch::add(std::string_view secret) {
  if (secret.size() < kShortestSearched) return;
  const auto known =
      std::ranges::find_if(secrets_, [&](const auto& each) { return each->text == secret; });
  if (known != secrets_.end()) {
    std::rotate(known, known + 1, secrets_.end());
    return;
  }
  const std::string text{secret};
  secrets_.push_back(std::make_shared<const Secret>(
      Secret{text, spellings_of_secret(text), could_be_a_word(text)}));
}

void SecretSearch::add_all(const SecretSearch& others) {
  secrets_.insert(secrets_.end(), others.secrets_.begin(), others.secrets_.end());
}

void SecretSearch::keep_newest(std::size_t count) {
  if (secrets_.size() > count)
    secrets_.erase(secrets_.begin(), secrets_.end() - static_cast<std::ptrdiff_t>(count));
}

std::vector<TextSpan> SecretSearch::find_as_written(std::string_view text) const {
  std::vector<TextSpan> spans;
  for (const auto& secret : secrets_) {
    for (const auto& spelling : secret->spellings) {
      for (std::size_t from = 0; from < text.size();) {
        // Linear, unlike string_view::find.
        const auto* found = static_cast<const char*>(
            memmem(text.data() + from, text.size() - from, spelling.data(), spelling.size()));
        if (found == nullptr) break;
        const auto begin = static_cast<std::size_t>(found - text.data());
        from = begin + spelling.size();
        if (!secret->is_plain_word || spelling != secret->text ||
            stands_as_a_value(text, {begin, from}))
          spans.push_back({begin, from});
      }
    }
  }
  return spans;
}

std::vector<TextSpan> SecretSearch::find_across_tags(std::string_view text) const {
  auto spans = find_as_written(text);
  if (text.find('<') == std::string_view::npos) return spans;
  const auto bare = without_tags(text);
  MappedText joined;
  for (std::size_t at = 0; at < bare.text.size();) {
    const auto tag = std::min(bare.text.find(kInlineTag, at), bare.text.size());
    const auto size = joined.text.append(bare.text, at, tag - at).size();
    at = tag + 1;
    joined.replacements.push_back({{size, size}, {tag, at}});
  }
  for (const auto& span : find_as_written(joined.text))
    spans.push_back(bare.source_of(joined.source_of(span)));
  return spans;
}

std::vector<TextSpan> SecretSearch::find_in(std::string_view text) const {
  if (empty()) return {};
  auto spans = find_across_tags(text);
  for (const auto backslashes : {Backslashes::unicode, Backslashes::all}) {
    if (backslashes == Backslashes::all && text.find('\\') == std::string_view::npos) break;
    std::vector<MappedText> layers;
    while (layers.size() < kMostEscapeLayers) {
      auto layer = unescaped_bytes(layers.empty() ? text : layers.back().text, backslashes);
      if (layer.replacements.empty()) break;
      if (!layers.empty()) layers.back().text = {};
      layers.push_back(std::move(layer));
      for (auto span : find_across_tags(layers.back().text)) {
        for (const auto& each : layers | std::views::reverse) span = each.source_of(span);
        spans.push_back(span);
      }
    }
  }
  return joined_spans(std::move(spans));
}

std::string SecretSearch::hide(std::string_view text, std::string_view mark) const {
  std::string out;
  std::size_t copied = 0;
  for (const auto& [begin, end] : find_in(text)) {
    out.append(text.substr(copied, begin - copied)).append(mark);
    copied = end;
  }
  return out.append(text.substr(copied));
}

}  // namespace sitekeep::content
