#include "report/words/display.hpp"

#include <fmt/format.h>
#include <re2/re2.h>
#include <vector>

#include "common/base/text.hpp"
#include "common/base/timestamp.hpp"
#include "common/web/reasons.hpp"
#include "common/web/url/percent_encoding.hpp"
#include "common/web/url/url.hpp"
#include "report/contents/contents.hpp"
#include "report/contents/entry_kinds.hpp"
#include "report/words/words.hpp"
#include "storage/record/capture_info.hpp"
#include "storage/record/latest.hpp"
#include "storage/record/removals.hpp"

namespace sitekeep::report {

std::string readable_url(std::string_view url) {
  if (url.find('%') == std::string_view::npos) return std::string{url};
  std::string decoded;
  for (std::size_t at = 0; at < url.size(); ++at) {
    const auto byte = url[at] == '%' ? web::percent_decode(url.substr(at, 3)) : "";
    const bool beyond_ascii = byte.size() == 1 && static_cast<unsigned char>(byte[0]) >= 0x80;
    decoded += beyond_ascii ? byte[0] : url[at];
    if (beyond_ascii) at += 2;
  }
  // Some pairs of a legacy charset's bytes happen to be UTF-8, and would read as other letters.
  if (valid_utf8(decoded) != decoded) return std::string{url};
  return to_nfc(replace_controls(decoded, link_to));
}

std::string site_heading(const storage::CaptureInfo& info) {
  const auto seed = info.seeds.empty() ? std::nullopt : web::Url::parse(info.seeds.front());
  if (!seed || info.is_partial) return info.site;
  const auto folder = seed->path().substr(0, seed->path().rfind('/'));
  return readable_url(std::string{seed->host()}.append(folder));
}

std::string link_to(std::string_view path) {
  std::string link;
  web::append_percent_encoded(link, path, web::kPathSet.with("%\\"));
  return link;
}

std::string readable_time(std::string_view time) {
  if (!parse_time(time)) return std::string{time};
  return fmt::format("{} {} UTC", time.substr(0, 10), time.substr(11, 8));
}

std::string period_in_words(std::string_view start, std::string_view end, const Words& words) {
  if (start.empty()) return words.say("fact_undated");
  if (start == end) return readable_time(start);
  return words.say("period", {{"start", readable_time(start)}, {"end", readable_time(end)}});
}

std::string state_key(const storage::ManifestEntry& entry) {
  if (is_redacted(entry)) return "redacted";
  if (is_erased(entry)) return "erased";
  if (is_withheld(entry)) return "withheld";
  if (storage::is_from_cache(entry)) return "reused";
  if (entry.state == storage::State::http_error && is_own_try(entry)) return "own_try";
  const bool stored = entry.state == storage::State::stored;
  return std::string{stored ? to_string(entry.source) : to_string(entry.state)};
}

std::string gaps_in_words(std::uint64_t all, std::uint64_t known, const Words& words) {
  auto open = words.count("room_gaps", all - known);
  if (known == 0) return open;
  return (all > known ? open + ", " : "") + words.count("room_known_gaps", known);
}

std::string without_advice(std::string_view message) {
  static const RE2 kFlagInBrackets{R"( \(--[a-z-]+\))"};
  static const RE2 kClause{R"((.+?)(?:[.;] |\.?$))"};
  static const RE2 kAdvice{R"((^|\s)--[a-z]|`)"};
  std::string text{message};
  RE2::GlobalReplace(&text, kFlagInBrackets, "");
  if (!RE2::PartialMatch(text, kAdvice)) return text;
  std::vector<std::string> kept;
  re2::StringPiece rest{text};
  for (std::string clause; RE2::Consume(&rest, kClause, &clause);) {
    if (!RE2::PartialMatch(clause, kAdvice)) kept.push_back(as_sentence(clause));
  }
  return fmt::to_string(fmt::join(kept, " "));
}

}  // namespace sitekeep::report
