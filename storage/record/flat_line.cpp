#include "storage/record/flat_line.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>

#include "common/base/json.hpp"
#include "common/base/text.hpp"

namespace sitekeep::storage {
namespace {

/// Whether JSON holds the text as it is, apart from its quotes.
bool needs_no_escape(std::string_view text) {
  constexpr std::uint64_t kEachByte = 0x0101010101010101;
  // Eight at a time: a byte below the space, or beyond ASCII, sets its top bit.
  std::uint64_t doubtful = 0;
  for (std::size_t at = 0; at < text.size(); at += sizeof doubtful) {
    auto bytes = kEachByte * ' ';
    std::memcpy(&bytes, text.data() + at,
                at + sizeof bytes <= text.size() ? sizeof bytes : text.size() - at);
    doubtful |= bytes | (bytes - kEachByte * ' ');
  }
  const auto is_control = [](unsigned char c) { return c < ' '; };
  return text.find('\\') == std::string_view::npos &&
         ((doubtful & kEachByte * 0x80) == 0 ||
          (std::ranges::none_of(text, is_control) && is_valid_utf8(text)));
}

}  // namespace

void FlatWriter::put_raw(std::string_view key, std::string_view json) {
  line_.append(line_.empty() ? "{\"" : ",\"").append(key).append("\":").append(json);
}

void FlatWriter::put(std::string_view key, std::string_view text) {
  if (!needs_no_escape(text)) {
    put_raw(key, dump_json(text));
    return;
  }
  put_raw(key, "\"");
  for (auto quote = text.find('"'); quote != std::string_view::npos; quote = text.find('"')) {
    line_.append(text.substr(0, quote)).append("\\\"");
    text.remove_prefix(quote + 1);
  }
  line_.append(text) += '"';
}

void FlatWriter::put(std::string_view key, const std::vector<std::string>& texts) {
  put_raw(key, dump_json(texts));
}

bool FlatReader::take_word(std::string_view word) {
  if (!rest_.starts_with(word)) return false;
  rest_.remove_prefix(word.size());
  return true;
}

bool FlatReader::take_key(std::string_view key) {
  if (rest_.size() < key.size() + 4 || rest_[0] != before_ || rest_[1] != '"' ||
      rest_.substr(2, key.size()) != key || rest_.substr(2 + key.size(), 2) != "\":")
    return false;
  rest_.remove_prefix(key.size() + 4);
  before_ = ',';
  return true;
}

void FlatReader::take(std::string_view key, std::string& text) {
  if (!take_key(key) || take_word("null")) return;
  for (bool is_open = take_word("\""); is_open;) {
    const auto quote = rest_.find('"');
    auto part = rest_.substr(0, quote);
    const bool is_escaped = part.ends_with('\\');
    part.remove_suffix(is_escaped ? 1 : 0);
    if (quote == std::string_view::npos || !needs_no_escape(part)) break;
    text.append(part);
    rest_.remove_prefix(quote + 1);
    if (!is_escaped) return;
    text += '"';
  }
  rest_ = {};
}

void FlatReader::take(std::string_view key, std::uint64_t& number) {
  if (!take_key(key)) return;
  const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
  const auto digits = static_cast<std::size_t>(end - rest_.data());
  rest_ = error != std::errc{} || (digits > 1 && rest_[0] == '0') ? "" : rest_.substr(digits);
}

void FlatReader::take(std::string_view key, int& number) {
  std::uint64_t wide = 0;
  take(key, wide);
  number = static_cast<int>(wide);
}

void FlatReader::take(std::string_view key, bool& flag) {
  flag = take_key(key);
  if (flag && !take_word("true")) rest_ = {};
}

}  // namespace sitekeep::storage
