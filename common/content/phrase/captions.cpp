#include "common/content/phrase/captions.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <set>
#include <vector>

#include "common/base/text.hpp"
#include "common/content/words.hpp"
#include "common/web/html/character_references.hpp"
#include "common/web/text/utf8.hpp"

namespace sitekeep::content {

namespace {

bool is_cue_times(std::string_view line) {
  static const RE2 kTimes{R"(^\s*\d+:\d[\d:,.]*\s*-->)"};
  return line.find("-->") != std::string_view::npos &&
         RE2::PartialMatch({line.data(), line.size()}, kTimes);
}

/// The lines of the cues: those after their times, up to a blank line or the next cue's number.
std::vector<std::string_view> spoken_lines(std::string_view captions) {
  const bool is_vtt = captions.substr(0, 200).find("WEBVTT") != std::string_view::npos;
  std::vector<std::string_view> lines;
  bool is_in_cue = false;
  bool follows_words = false;
  while (!captions.empty()) {
    const auto whole = captions.substr(0, captions.find_first_of("\r\n"));
    captions.remove_prefix(whole.size());
    if (captions.starts_with('\r')) captions.remove_prefix(1);
    if (captions.starts_with('\n')) captions.remove_prefix(1);
    const auto line = trim(whole);
    const bool is_times = is_cue_times(line);
    if (is_times && follows_words && !is_vtt && trim(lines.back(), "0123456789").empty())
      lines.pop_back();
    // Players of SRT show what follows a blank line, too.
    is_in_cue = is_times || (is_in_cue && !(is_vtt && whole.empty()));
    follows_words = is_in_cue && !is_times && !line.empty();
    if (follows_words) lines.push_back(line);
  }
  return lines;
}

}  // namespace

bool is_captions(std::string_view text) {
  static const RE2 kStart{R"(^\x{FEFF}?\s*(?:WEBVTT(?:\s|$)|(?:\d+\s+)?\d+:\d[\d:,.]*\s*-->))"};
  return RE2::PartialMatch(std::string{text.substr(0, 200)}, kStart);
}

MappedText without_cue_marks(std::string_view captions) {
  static const RE2 kTag{R"((<rt>[^<]*</rt>|<[/\w][^<>]*>|\{\\[^{}]*\}))"};
  MappedText mapped;
  std::size_t copied = 0;
  const auto place_of = [&](const char* byte) {
    return static_cast<std::size_t>(byte - captions.data());
  };
  const auto keep_up_to = [&](std::size_t end) {
    mapped.text += captions.substr(copied, end - copied);
    copied = end;
  };
  const auto replace_up_to = [&](std::size_t end, char mark) {
    mapped.replacements.push_back({{mapped.text.size(), mapped.text.size() + 1}, {copied, end}});
    mapped.text += mark;
    copied = end;
  };
  for (const auto line : spoken_lines(captions)) {
    replace_up_to(place_of(line.data()), kOtherTag);
    re2::StringPiece rest{line.data(), line.size()};
    for (re2::StringPiece tag; RE2::FindAndConsume(&rest, kTag, &tag);) {
      keep_up_to(place_of(tag.data()));
      replace_up_to(copied + tag.size(), kInlineTag);
    }
    keep_up_to(place_of(line.data()) + line.size());
  }
  replace_up_to(captions.size(), kOtherTag);
  return mapped;
}

std::string text_of_captions(std::string_view captions) {
  static const RE2 kAside{
      R"((?:<v(?:\.\S*)?\s|<rt>|^WEBVTT[ \t]|[\r\n]NOTE\s)([^<>\r\n]+(?:\r?\n[^<>\r\n]+)*))"};
  auto spoken = without_cue_marks(captions).text;
  std::erase(spoken, kInlineTag);
  std::ranges::replace(spoken, kOtherTag, '\n');
  std::string text;
  web::append_unescaped(text, std::string_view{spoken}.substr(1), web::EscapeContext::text);
  std::set<std::string> asides;
  re2::StringPiece rest{captions.data(), captions.size()};
  for (std::string aside; RE2::FindAndConsume(&rest, kAside, &aside);)
    asides.insert(web::collapse_text(aside));
  for (const auto& aside : asides) text += kEndOfReading + ('\n' + aside + '\n');
  return to_nfc(text);
}

}  // namespace sitekeep::content
