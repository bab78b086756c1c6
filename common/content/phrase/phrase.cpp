#include "common/content/phrase/phrase.hpp"

#include <unicode/locid.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <set>
#include <stdexcept>
#include <utility>

#include "common/base/text.hpp"
#include "common/content/phrase/captions.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/text/encoding.hpp"
#include "common/web/text/utf8.hpp"

namespace sitekeep::content {
namespace {

/// The word that tells most of a charset, in each usual letter case.
std::set<std::string> sample_spellings(std::string_view words) {
  const auto sample = std::ranges::max(split(words, ' '), {}, [](std::string_view word) {
    return std::pair{!web::ascii::all_ascii(word), word.size()};
  });
  const auto typed = icu::UnicodeString::fromUTF8(sample);
  const auto& root = icu::Locale::getRoot();
  std::set<std::string> spellings;
  for (const auto& spelling :
       {typed, icu::UnicodeString{typed}.toLower(root), icu::UnicodeString{typed}.toUpper(root),
        icu::UnicodeString{typed}.toTitle(nullptr, root)}) {
    std::string bytes;
    spellings.insert(spelling.toUTF8String(bytes));
  }
  return spellings;
}

std::string utf16_of(std::string_view text, bool is_big_endian) {
  const auto units = icu::UnicodeString::fromUTF8(text);
  std::string bytes;
  for (int at = 0; at < units.length(); ++at) {
    const auto low = static_cast<char>(units[at]);
    const auto high = static_cast<char>(units[at] >> 8U);
    bytes += {is_big_endian ? high : low, is_big_endian ? low : high};
  }
  return bytes;
}

/// A part of the text on one line, cut between characters.
std::string excerpt(std::string_view text, std::size_t begin, std::size_t end) {
  const auto start_of_character = [&](std::size_t at) {
    while (at > 0 && at < text.size() && (static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80)
      --at;
    return std::min(at, text.size());
  };
  begin = start_of_character(begin);
  std::string part{text.substr(begin, start_of_character(end) - begin)};
  std::erase(part, kInlineTag);
  const auto line = web::collapse_text('|' + part + '|');  // The bars keep a space at either end.
  return line.substr(1, line.size() - 2);
}

PhraseMatch match_at(std::string_view text, const WordSequence::Place& place) {
  constexpr std::size_t kContextBytes = 40;
  const auto [begin, end] = place.span;
  return {excerpt(text, begin - std::min(begin, kContextBytes), begin), excerpt(text, begin, end),
          excerpt(text, end, place.word_end),
          excerpt(text, place.word_end, place.word_end + kContextBytes), place.is_certain};
}

/// The span without what gives a page, a script or a table its shape.
std::vector<TextSpan> pieces_of(std::string_view text, TextSpan span) {
  static constexpr web::ascii::ByteSet kStays{"\2\3\"(),:;<=>[]{|}"};
  text = text.substr(0, span.end);
  std::vector<TextSpan> pieces;
  for (auto at = span.begin; at < span.end; at = kStays.skip(text, pieces.back().end))
    pieces.push_back({at, kStays.find(text, at + 1)});
  return pieces;
}

}  // namespace

Phrase::Phrase(std::string_view words)
    : words_{to_nfc(web::collapse_text(words))}, sequence_{words_} {
  if (words_.size() < 4 || words_.size() > 300 || sequence_.size() < 2 || stands_in(kRedaction)) {
    throw std::invalid_argument{
        "--containing takes from 4 to 300 bytes of text, with at least two letters or digits, and "
        "not the word \"erased\" alone"};
  }
  for (const auto& sample : sample_spellings(words_)) {
    samples_.emplace("UTF-16LE", utf16_of(sample, false));
    samples_.emplace("UTF-16BE", utf16_of(sample, true));
    if (web::ascii::all_ascii(sample)) continue;
    for (const auto* charset : {"UTF-8", "windows-1250", "windows-1251", "windows-1252", "EUC-KR",
                                "Shift_JIS", "EUC-JP", "gb18030", "Big5"}) {
      const auto bytes = web::encode_text(sample, charset);
      if (web::decode_text(bytes, charset) == sample) samples_.emplace(charset, bytes);
    }
  }
}

std::map<std::string_view, std::size_t> Phrase::charsets_in(std::string_view bytes) const {
  std::map<std::string_view, std::size_t> charsets;
  for (const auto& [charset, sample] : samples_) {
    if (const auto at = bytes.find(sample); at != std::string_view::npos)
      charsets.emplace(charset, charset.starts_with("UTF-16") ? at % 2 : 0);
  }
  return charsets;
}

bool Phrase::occurs_by_chance() const {
  // Six bytes are rare enough. In the older charsets, a Chinese or Korean character has two.
  const bool is_wide = words_.size() >= 3 * sequence_.size() && !web::ascii::all_ascii(words_);
  return sequence_.size() < (is_wide ? 3U : 6U);
}

void Phrase::locate_unescaped(std::string_view text, std::vector<Located>& found) const {
  const auto bare = without_tags(text);
  for (const auto& place : sequence_.find_in(bare.text)) {
    auto pieces = pieces_of(bare.text, place.span);
    for (auto& piece : pieces) piece = bare.source_of(piece);
    found.push_back({match_at(bare.text, place), std::move(pieces)});
  }
  if (bare.replacements.empty()) return;
  // A tag's name is no word of the text beside it, unless it was typed so: Ann <ann@example.org>.
  const bool is_typed_with_tag = words_.find_first_of("<>") != std::string::npos;
  for (const auto& place : sequence_.find_in(text)) {
    const auto tag = std::ranges::lower_bound(bare.replacements, place.span.end, {},
                                              [](const auto& each) { return each.before.end; });
    if (is_typed_with_tag ||
        (tag != bare.replacements.end() && tag->before.begin < place.span.begin))
      found.push_back({match_at(text, place), pieces_of(text, place.span)});
  }
}

std::vector<Phrase::Located> Phrase::locate(std::string_view text, std::string_view charset) const {
  constexpr std::size_t kMostLayers = 3;  // As in a URL in a script in an attribute.
  const LegacyDecoder decode = [&](std::string_view bytes) {
    const auto fitting = charsets_in(bytes);
    if (!fitting.empty()) return web::decode_text(bytes, fitting.rbegin()->first);
    return web::decode_text(bytes,
                            charset.empty() || charset == web::kUtf8 ? web::kWindows1252 : charset);
  };
  std::map<std::size_t, Located> by_start;
  // Returns whether a backslash is left.
  const auto read = [&](MappedText outermost, Backslashes backslashes) {
    auto plain = std::exchange(outermost.text, {});
    std::vector<MappedText> layers;  // The innermost first.
    layers.push_back(std::move(outermost));
    while (layers.size() <= kMostLayers) {
      auto layer = without_escapes(plain, backslashes, decode);
      if (layer.replacements.empty()) break;
      plain = std::move(layer.text);
      layers.insert(layers.begin(), {.replacements = std::move(layer.replacements)});
    }
    std::vector<Located> found;
    locate_unescaped(plain, found);
    for (auto& each : found) {
      for (auto& piece : each.pieces) {
        for (const auto& layer : layers) piece = layer.source_of(piece);
      }
      auto& known = by_start[each.pieces.front().begin];
      if (known.pieces.empty() || !known.match.is_certain) known = std::move(each);
    }
    return plain.find('\\') != std::string::npos;
  };
  if (is_captions(text)) read(without_cue_marks(text), Backslashes::unicode);
  if (read({std::string{text}}, Backslashes::unicode) ||
      text.find("\\\\") != std::string_view::npos)
    read({std::string{text}}, Backslashes::all);
  std::vector<Located> all;
  all.reserve(by_start.size());
  for (auto& [start, each] : by_start) all.push_back(std::move(each));
  return all;
}

std::vector<PhraseMatch> Phrase::find_in(std::string_view text, std::string_view charset) const {
  std::vector<PhraseMatch> matches;
  for (auto& each : locate(text, charset)) matches.push_back(std::move(each.match));
  return matches;
}

bool Phrase::stands_in(std::string_view text) const {
  return std::ranges::any_of(find_in(text), &PhraseMatch::is_certain);
}

std::string Phrase::redact(std::string_view text, std::string_view charset) const {
  std::map<TextSpan, bool> pieces;  // Whether each starts a match.
  for (const auto& each : locate(text, charset)) {
    if (!each.match.is_certain) continue;
    for (const auto& piece : each.pieces) pieces[piece] |= piece == each.pieces.front();
  }
  std::string out;
  std::size_t copied = 0;
  for (const auto& [piece, is_first] : pieces) {
    if (piece.begin >= copied)
      out.append(text.substr(copied, piece.begin - copied)).append(is_first ? kRedaction : "");
    copied = std::max(copied, piece.end);
  }
  return out.append(text.substr(copied));
}

}  // namespace sitekeep::content
