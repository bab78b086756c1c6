#include "crawler/import/readers/wget_log.hpp"

#include <re2/re2.h>

#include <array>
#include <map>
#include <utility>

#include "common/web/text/ascii.hpp"
#include "crawler/cache/tables/table_reader.hpp"
#include "crawler/import/readers/local_time.hpp"

namespace sitekeep::ingest {
namespace {

/// Matches bytes, since a file name need not be UTF-8. "DATE" stands for a capture, and "LABEL" for
/// the words up to a colon.
class LogPattern : public RE2 {
 public:
  explicit LogPattern(const std::string& pattern) : RE2{spelled_out(pattern), RE2::Latin1} {}

 private:
  static std::string spelled_out(std::string pattern) {
    RE2::Replace(&pattern, "DATE", R"((\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d))");
    RE2::Replace(&pattern, "LABEL", "[^ 0-9][^:]*?(?:: |：)");
    return pattern;
  }
};

struct Quoted {
  std::string_view text;
  bool is_all = false;  ///< Nothing stands around the quotes.
};

/// What the outermost quotation marks hold, in any of wget's languages.
std::optional<Quoted> find_quoted(std::string_view words) {
  constexpr std::array<std::array<std::string_view, 2>, 13> kMarks{{{"‘", "’"},
                                                                    {"“", "”"},
                                                                    {"”", "”"},
                                                                    {"„", "“"},
                                                                    {"„", "”"},
                                                                    {"«\u00A0", "\u00A0»"},
                                                                    {"« ", " »"},
                                                                    {"«", "»"},
                                                                    {"»", "«"},
                                                                    {"「", "」"},
                                                                    {"`", "'"},
                                                                    {"\"", "\""},
                                                                    {"'", "'"}}};
  std::optional<Quoted> found;
  auto first = words.size();
  for (const auto& [open, close] : kMarks) {
    const auto from = words.find(open);
    const auto to = words.rfind(close);
    if (from >= first || to == std::string_view::npos || to <= from + open.size()) continue;
    // An apostrophe may be part of a word, or stand around other marks.
    if (found && open == "'") continue;
    first = from;
    found = {words.substr(from + open.size(), to - from - open.size()),
             from == 0 && to + close.size() == words.size()};
  }
  return found;
}

/// wget writes bytes that the locale cannot show as "\355", and a backslash twice.
std::string unescaped_path(std::string_view text) {
  static constexpr web::ascii::ByteSet kOctal{"01234567"};
  std::string path;
  while (!text.empty()) {
    if (text.front() == '\\' && kOctal.skip(text, 1) >= 4) {
      path += static_cast<char>(std::stoi(std::string{text.substr(1, 3)}, nullptr, 8));
      text.remove_prefix(4);
      continue;
    }
    if (text.starts_with("\\\\") || text.starts_with("\\'")) text.remove_prefix(1);
    path += text.front();
    text.remove_prefix(1);
  }
  return path;
}

class WgetLogParser {
 public:
  void take(std::string_view text) {
    const re2::StringPiece line{text.data(), text.size()};
    if (take_request(line)) return;
    if (text.starts_with("  ") && (log_.brief || log_.fetches.empty())) {
      // With -nv, the headers of -S come before their URL.
      if (text.starts_with("  HTTP/")) head_ = {};
      take_detail(line, head_);
    } else if (!log_.fetches.empty()) {
      take_detail(line, log_.fetches.back());
    }
  }

  WgetLog finish() { return std::move(log_); }

 private:
  WgetFetch& begin(std::string url, const std::string& date) {
    return log_.fetches.emplace_back(
        WgetFetch{std::move(url), parse_local_time(date, "%Y-%m-%d %H:%M:%S")});
  }

  void set_path(WgetFetch& fetch, std::string_view written) {
    fetch.path = unescaped_path(written);
    last_writer_[fetch.path] = log_.fetches.size() - 1;
  }

  void note_saved(WgetFetch& fetch, std::string_view written, std::uint64_t size) {
    fetch.size = size;
    set_path(fetch, written);
    log_.finished = false;
  }

  bool take_request(const re2::StringPiece& line) {
    static const LogPattern kRequest{R"(--DATE-- +(?:\([^)]*\) +)?(\S+://.*))"};
    static const LogPattern kBrief{R"re(DATE URL: ?(\S+) \[(\d+)(?:/\d+)?\] -> "(.*)" \[\d+\])re"};
    static const LogPattern kBriefFailure{R"((https?://\S+):)"};
    std::string date;
    std::string url;
    std::string path;
    std::uint64_t size = 0;
    if (RE2::FullMatch(line, kRequest, &date, &url)) {
      begin(url, date);
      log_.brief = false;
    } else if (RE2::FullMatch(line, kBriefFailure, &url)) {
      begin(url, date);
      log_.brief = true;
    } else if (RE2::FullMatch(line, kBrief, &date, &url, &size, &path)) {
      auto& fetch = begin(url, date);
      fetch.content_type = std::exchange(head_, {}).content_type;
      note_saved(fetch, path, size);
      log_.brief = true;
    } else {
      return false;
    }
    return true;
  }

  void take_detail(const re2::StringPiece& line, WgetFetch& fetch) {
    static const LogPattern kStatus{
        R"((?:[^ ].*(?:\.\.\.|…) ?|  HTTP/[\d.]+ )([1-5]\d\d)(?: .*)?)"};
    static const LogPattern kError{R"(DATE [^(\d]*([45]\d\d)\D.*)"};
    static const LogPattern kLocation{R"((?:  )?[Ll]ocation: (.+?)(?: \[following\])?)"};
    static const LogPattern kFollowed{R"(LABEL(\S+) \[[^\]/]+\])"};
    static const LogPattern kType{R"((?i)  content-type: (.*))"};
    static const LogPattern kLength{R"(LABEL.*\[([\w.+-]+/[\w.+-]+)\])"};
    static const LogPattern kSaving{"LABEL(.+)"};
    static const LogPattern kSaved{R"(DATE \([^)]*\)(.+)\[(\d+)(?:/\d+)?\].?)"};
    static const LogPattern kConverted{R"(Converting (?:links in )?(.+)\.\.\. \d.*)"};
    static const LogPattern kFinished{R"([^ \d-]\D*(?:--|—)\D{0,3}DATE\D{0,3}(?:--|—))"};
    std::string date;
    std::string text;
    std::uint64_t size = 0;
    if (RE2::FullMatch(line, kSaved, &date, &text, &size)) {
      if (const auto path = find_quoted(text)) note_saved(fetch, path->text, size);
    } else if (RE2::FullMatch(line, kConverted, &text)) {
      const auto writer = last_writer_.find(text);
      if (writer != last_writer_.end()) log_.fetches[writer->second].converted = true;
    } else if (RE2::FullMatch(line, kError, &date, &fetch.status)) {
      if (!fetch.time) fetch.time = parse_local_time(date, "%Y-%m-%d %H:%M:%S");
    } else if (RE2::FullMatch(line, kFinished)) {
      log_.finished = true;
    } else if (RE2::FullMatch(line, kType, &text) || RE2::FullMatch(line, kLength, &text)) {
      if (fetch.content_type.empty()) fetch.content_type = text;
    } else if (RE2::FullMatch(line, kLocation, &text) || RE2::FullMatch(line, kFollowed, &text)) {
      fetch.location = text;
    } else if (!RE2::FullMatch(line, kStatus, &fetch.status) &&
               RE2::FullMatch(line, kSaving, &text)) {
      if (const auto path = find_quoted(text); path && path->is_all) set_path(fetch, path->text);
    }
  }

  WgetLog log_;
  WgetFetch head_;
  std::map<std::string, std::size_t> last_writer_;
};

}  // namespace

WgetLog parse_wget_log(std::string_view text) {
  WgetLogParser parser;
  while (!text.empty()) {
    const auto line = take_line(text);
    // Most of a log is progress dots.
    if (!line.empty() && line.find("K ....") == std::string_view::npos) parser.take(line);
  }
  return parser.finish();
}

}  // namespace sitekeep::ingest
