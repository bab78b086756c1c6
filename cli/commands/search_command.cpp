#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/input/interrupt.hpp"
#include "cli/options/archive_choice.hpp"
#include "cli/options/history_choice.hpp"
#include "cli/output/output.hpp"
#include "cli/output/progress_line.hpp"
#include "common/base/json.hpp"
#include "common/base/text.hpp"
#include "report/search/searcher.hpp"
#include "report/words/display.hpp"
#include "storage/writer/archive_lock.hpp"

namespace sitekeep::cli {
namespace {

struct SearchArguments {
  std::vector<std::string> words;
  std::string at;
  std::string from;
  std::string to;
  std::string url;
  std::int64_t limit = 20;
};

void print_search_json(const report::SearchResult& result) {
  auto hits = Json::array();
  for (const auto& hit : result.hits) {
    hits.push_back({{"url", hit.url},
                    {"title", hit.title},
                    {"snippet", hit.snippet.before + hit.snippet.match + hit.snippet.after},
                    {"first_seen", hit.first_seen->id},
                    {"last_seen", hit.last_seen->id},
                    {"gone_by", hit.gone_by != nullptr ? Json(hit.gone_by->id) : Json{}},
                    {"apart", hit.apart}});
  }
  auto unsearched = Json::array();
  for (const auto& [url, capture, reason] : result.unsearched)
    unsearched.push_back({{"url", url}, {"capture_id", capture->id}, {"reason", reason}});
  print_json({{"hits", hits}, {"total", result.total}, {"unsearched", unsearched}});
}

void print_hits(const report::SearchResult& result, const storage::Snapshot& snapshot) {
  constexpr std::size_t kMostNamed = 5;
  const auto time_of = [](const storage::CaptureInfo* capture) {
    return time_or_unknown(site_time(*capture));
  };
  for (const auto& hit : result.hits) {
    print_line(report::readable_url(hit.url) + (hit.title.empty() ? "" : "  " + hit.title));
    auto end = hit.gone_by != nullptr ? "gone by " + time_of(hit.gone_by) : "not read since";
    if (hit.last_seen == &snapshot.captures().back()) end = "still there";
    print_line(fmt::format("  {} to {}, {}{}", time_of(hit.first_seen), time_of(hit.last_seen), end,
                           hit.apart ? "; the words stand apart" : ""));
    print_line(fmt::format("  {}[{}]{}", hit.snippet.before, hit.snippet.match, hit.snippet.after));
  }
  print_line(fmt::format("{} in {}{}.", format_count(result.total, "hit"),
                         format_count(snapshot.captures().size(), "capture"),
                         result.total > result.hits.size() ? "; --limit shows more" : ""));
  for (std::size_t at = 0; at < std::min(kMostNamed, result.unsearched.size()); ++at) {
    const auto& [url, capture, reason] = result.unsearched[at];
    print_line(fmt::format("Not searched: {} in capture {}, since {}.", report::readable_url(url),
                           capture->id, reason));
  }
  if (result.unsearched.size() > kMostNamed)
    print_line(fmt::format("Not searched: {} more, which --json lists.",
                           result.unsearched.size() - kMostNamed));
}

Exit search_once(const SearchArguments& arguments, const CommonOptions& common) {
  if (arguments.words.empty()) throw std::invalid_argument{"name the words to look for"};
  if (!arguments.at.empty() && !(arguments.from + arguments.to).empty())
    throw std::invalid_argument{"give either --at, or --from and --to"};
  report::SearchRequest request{.text = fmt::to_string(fmt::join(arguments.words, " ")),
                                .url_pattern = arguments.url,
                                .limit = static_cast<std::size_t>(arguments.limit)};
  std::tie(request.from, request.to) = period_of(arguments.from, arguments.to);
  if (!arguments.at.empty()) request.from = request.to = moment_of(arguments.at);
  const storage::Snapshot snapshot{existing_archive(common)};
  if (!arguments.at.empty())
    refuse_expired_by(snapshot, snapshot.capture_at(request.to), request.to);
  defer_interrupts();
  ProgressLine line{true};
  const auto result = report::Searcher{}.search(snapshot, request, line.watch());
  line.clear();
  common.json ? print_search_json(result) : print_hits(result, snapshot);
  if (report::Query{request.text}.empty()) print_notes({"That names no word to look for."});
  if (const auto note = erased_addresses_note(snapshot); !note.empty()) print_notes({note});
  print_notes(damage_notes(snapshot));
  return result.met_damage || !snapshot.is_whole() ? Exit::gaps : Exit::done;
}

Exit run_search(const SearchArguments& arguments, const CommonOptions& common) {
  try {
    return search_once(arguments, common);
  } catch (const storage::ArchiveBusy&) {
    return search_once(arguments, common);  // An erasure or an expiry has overtaken the first.
  }
}

}  // namespace

Command search_command() {
  const auto arguments = std::make_shared<SearchArguments>();
  return {"search",
          "Find words in every version, and say when they were there",
          R"(sitekeep search '"within 14 days" refund -gift' --archive example.com)",
          {{"text", "TEXT", R"(Words, "a phrase", -unwanted, this OR that, or a begin*)",
            &arguments->words, true},
           {"at", "DATE", "Only what stood then", &arguments->at},
           typed_only({"from", "DATE",
                       "Only what stood at some time from the first second of this period",
                       &arguments->from}),
           typed_only({"to", "DATE", "To the last second of this period", &arguments->to}),
           typed_only({"url", "REGEX", "Only URLs that match", &arguments->url}),
           {"limit", "N", "The most hits to show", Number{&arguments->limit, 0, 1'000'000}}},
          [arguments](const CommonOptions& common) { return run_search(*arguments, common); }};
}

}  // namespace sitekeep::cli
