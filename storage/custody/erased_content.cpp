#include "storage/custody/erased_content.hpp"

#include <fmt/format.h>
#include <re2/re2.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <set>

#include "common/base/text.hpp"
#include "common/content/document.hpp"
#include "common/web/mime/charset.hpp"
#include "common/web/text/encoding.hpp"
#include "common/web/text/utf8.hpp"
#include "common/web/url/url.hpp"

namespace sitekeep::content {
namespace {

constexpr std::string_view kRedaction = "[erased]";

std::string utf8_of(const icu::UnicodeString& text) {
  std::string bytes;
  return text.toUTF8String(bytes);
}

/// Each way to write one character: as it is, in HTML, in a URL, in JavaScript and in CSS.
std::string spellings_of(UChar32 character) {
  std::set<std::string> ways;
  for (const auto each : {character, u_tolower(character), u_toupper(character)}) {
    const icu::UnicodeString text{each};
    UErrorCode status = U_ZERO_ERROR;
    const auto bytes = utf8_of(text);
    std::string in_url;
    std::string in_script;
    for (const unsigned char byte : bytes) in_url += fmt::format("%(?:25)?{:02x}", byte);
    for (int unit = 0; unit < text.length(); ++unit)
      in_script += fmt::format(R"([\\%]+u{:04x})", static_cast<unsigned>(text[unit]));
    ways.insert(
        {RE2::QuoteMeta(bytes),
         RE2::QuoteMeta(utf8_of(icu::Normalizer2::getNFDInstance(status)->normalize(text, status))),
         in_url, in_script, fmt::format(R"(&(?:amp;)?#(?:0*{0}|x0*{0:x});?|\\x?0*{0:x} ?)", each)});
    if (each > 127 || u_isalnum(each) == 0)
      ways.insert({R"(&(?:amp;)?\w+;)", R"(\\)" + RE2::QuoteMeta(bytes)});
  }
  if (character == '\'' || character == U'’') ways.insert("['’]|&#(?:8217|0?39);");
  return fmt::format("(?:{})", fmt::join(ways, "|"));
}

std::string pattern_of_words(const std::string& words) {
  constexpr std::string_view kUnseen = R"((?:<[^<>]*>|&shy;|[\x{AD}\x{200B}])*)";
  constexpr std::string_view kSpace =
      R"((?:[\s\x{A0}+_.-]|&nbsp;|&#(?:160|32);|%(?:25)?20|\\[nrt]|\\u00[2a]0|<[^<>]*>)+)";
  const auto text = icu::UnicodeString::fromUTF8(words);
  std::vector<std::string> parts;
  for (int at = 0; at < text.length(); at = text.moveIndex32(at, 1))
    parts.push_back(text[at] == ' ' ? std::string{kSpace} : spellings_of(text.char32At(at)));
  return fmt::format("(?i)({})", fmt::join(parts, kUnseen));
}

/// For a file that names no charset, or the wrong one, and for text inside a picture's metadata.
std::set<std::string> encodings_of(const std::string& words) {
  std::set<std::string> encodings{words};
  for (const auto* charset : {"windows-1250", "windows-1251", "windows-1252", "EUC-KR", "Shift_JIS",
                              "EUC-JP", "gb18030", "Big5"}) {
    const auto bytes = web::encode_text(words, charset);
    if (web::decode_text(bytes, charset) == words) encodings.insert(bytes);
  }
  const auto text = icu::UnicodeString::fromUTF8(words);
  std::string little_endian;
  std::string big_endian;
  for (int at = 0; at < text.length(); ++at) {
    little_endian += {static_cast<char>(text[at]), static_cast<char>(text[at] >> 8U)};
    big_endian += {static_cast<char>(text[at] >> 8U), static_cast<char>(text[at])};
  }
  encodings.insert({little_endian, big_endian});
  return encodings;
}

RE2::Options roomy() {
  RE2::Options options;
  options.set_max_mem(256'000'000);
  return options;
}

class ErasedContent : public storage::ErasureTarget {
 public:
  ErasedContent(const std::vector<std::string>& urls, const std::string& words)
      : urls_{urls.begin(), urls.end()},
        is_words_{!words.empty()},
        pattern_{pattern_of_words(words), roomy()},
        encodings_{encodings_of(words)} {}

  [[nodiscard]] bool is_words() const override { return is_words_; }

  [[nodiscard]] bool covers(std::string_view url) const override {
    if (urls_.contains(url)) return true;  // It may be a page that is reached by POST.
    url = url.substr(0, url.find('#'));
    if (urls_.empty() || urls_.contains(url)) return true;
    const auto parsed =
        url.find_first_of("?;@") == std::string_view::npos ? std::nullopt : web::Url::parse(url);
    return parsed && urls_.contains(parsed->canonical(false).href());
  }

  [[nodiscard]] Finding search(std::string_view content_type,
                               std::string_view bytes) const override {
    const auto type =
        web::compute_media_type(content_type, bytes.substr(0, web::kSniffBytes), false);
    if (!is_text_type(type.essence)) {
      auto document = read_words({"application/octet-stream"}, bytes);
      return {.found = is_encoded_in(bytes) || holds(document.text),
              .unread = document.unread == kBinaryFile ? "" : document.unread};
    }
    const auto says = [&](std::string_view file) {
      return is_encoded_in(file) || holds(web::decode_body(type, file).text) ||
             holds(read_words(type, file).text);
    };
    if (!says(bytes)) return {.redacted = std::string{bytes}};
    const auto body = web::decode_body(type, bytes);
    auto copy = web::encode_text(redact(body.text), body.charset);
    for (const auto& encoded : encodings_) copy = replace_all(copy, encoded, kRedaction);
    if (body.charset.starts_with("UTF-16")) copy.insert(0, "\xEF\xBB\xBF");  // It is UTF-8 now.
    return {.found = true, .redacted = says(copy) ? std::nullopt : std::optional{std::move(copy)}};
  }

  /// The tags between the words stay, so that the page keeps its shape.
  [[nodiscard]] std::string redact(std::string_view text) const override {
    static const RE2 kOutsideTags{"(^|>)[^<]+"};
    std::string out;
    re2::StringPiece rest{text.data(), text.size()};
    for (re2::StringPiece match;
         is_words_ && pattern_.Match(rest, 0, rest.size(), RE2::UNANCHORED, &match, 1);) {
      std::string tags{match};
      RE2::GlobalReplace(&tags, kOutsideTags, R"(\1)");
      out.append(rest.data(), match.data()).append(kRedaction).append(tags);
      rest.remove_prefix(static_cast<std::size_t>(match.end() - rest.begin()));
    }
    return out.append(rest.data(), rest.size());
  }

 private:
  [[nodiscard]] bool holds(const std::string& text) const {
    return RE2::PartialMatch(text, pattern_);
  }

  [[nodiscard]] bool is_encoded_in(std::string_view bytes) const {
    return std::ranges::any_of(encodings_, [&](const std::string& encoded) {
      return bytes.find(encoded) != std::string_view::npos;
    });
  }

  std::set<std::string, std::less<>> urls_;
  bool is_words_;
  RE2 pattern_;
  std::set<std::string> encodings_;
};

}  // namespace

std::unique_ptr<storage::ErasureTarget> erased_content(const std::vector<std::string>& urls,
                                                       const std::string& words) {
  const auto plain = to_nfc(web::collapse_text(words));
  if (!words.empty() && (plain.size() < 4 || plain.size() > 300 ||
                         to_lower(kRedaction).find(to_lower(plain)) != std::string::npos))
    throw std::invalid_argument{
        "--containing takes from 4 to 300 bytes of text, and no part of \"[erased]\""};
  return std::make_unique<ErasedContent>(urls, plain);
}

}  // namespace sitekeep::content
