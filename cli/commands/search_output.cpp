#include "cli/commands/search_output.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>

#include "cli/options/history_choice.hpp"
#include "cli/output/ledger_output.hpp"
#include "cli/output/output.hpp"
#include "common/base/json.hpp"
#include "common/base/text.hpp"
#include "report/search/search_notes.hpp"
#include "report/words/display.hpp"

namespace sitekeep::cli {

std::vector<std::string> search_notes(const storage::Snapshot& snapshot,
                                      const report::SearchResult& result) {
  constexpr std::size_t kMostNamed = 5;
  auto notes = report::notes_on_search(snapshot, result, report::Words{"en"});
  for (std::size_t at = 0; at < std::min(kMostNamed, result.unsearched.size()); ++at) {
    const auto& [url, capture, reason, is_partly] = result.unsearched[at];
    notes.push_back(fmt::format("{}: {} in capture {}, since {}.",
                                is_partly ? "Searched in part" : "Not searched",
                                report::readable_url(url), capture->id, reason));
  }
  if (result.unsearched.size() > kMostNamed)
    notes.push_back(fmt::format("Not searched: {} more, which --json lists as `unsearched`.",
                                result.unsearched.size() - kMostNamed));
  return notes;
}

nlohmann::ordered_json search_json(const storage::Snapshot& snapshot,
                                   const report::SearchResult& result,
                                   const std::vector<std::string>& notes) {
  const auto time_of = [](const storage::CaptureInfo* capture) {
    return capture == nullptr || site_time(*capture).empty() ? Json{} : Json(capture->started_at);
  };
  auto hits = Json::array();
  for (const auto& hit : result.hits) {
    hits.push_back({{"url", hit.url},
                    {"title", hit.title},
                    {"snippet", hit.snippet.before + hit.snippet.match + hit.snippet.after},
                    {"marked", fmt::format("{}[{}]{}", hit.snippet.before, hit.snippet.match,
                                           hit.snippet.after)},
                    {"capture_id", hit.quoted->id},
                    {"captured_at", time_of(hit.quoted)},
                    {"first_seen", hit.first_seen->id},
                    {"last_seen", hit.last_seen->id},
                    {"gone_by", hit.gone_by != nullptr ? Json(hit.gone_by->id) : Json{}},
                    {"first_seen_at", time_of(hit.first_seen)},
                    {"last_seen_at", time_of(hit.last_seen)},
                    {"gone_at", time_of(hit.gone_by)},
                    {"still_there", hit.is_still_there(snapshot)},
                    {"apart", hit.apart},
                    {"in_data", hit.in_data},
                    {"by_address", hit.by_address}});
  }
  auto unsearched = Json::array();
  for (const auto& [url, capture, reason, is_partly] : result.unsearched)
    unsearched.push_back(
        {{"url", url}, {"capture_id", capture->id}, {"reason", reason}, {"partly", is_partly}});
  constexpr std::array kReasons{"before_first", "no_run", "after_last", "expired", "future"};
  const auto or_null = [](const std::string& time) { return time.empty() ? Json{} : Json(time); };
  auto misses = Json::array();
  for (const auto& [why, from, to, may_be_lost] : result.coverage.misses)
    misses.push_back({{"from", or_null(from)},
                      {"to", or_null(to)},
                      {"reason", kReasons.at(static_cast<std::size_t>(why))}});
  auto explained = Json::array();
  for (const auto* entry : result.coverage.explanations) explained.push_back(entry_json(*entry));
  const report::Words words{"en"};
  return {{"hits", hits},
          {"total", result.total},
          {"summary", report::count_of_hits(result, words)},
          {"unsearched", unsearched},
          {"coverage",
           {{"captures", result.coverage.captures.size()},
            {"notes", notes},
            {"misses", misses},
            {"explained_nights", explained},
            {"left_out", result.left_out},
            {"left_out_note", report::note_on_kinds(result, words)}}}};
}

void print_hits(const nlohmann::ordered_json& answer) {
  for (const auto& hit : answer.at("hits")) {
    const auto text = [&](const char* name) {
      return hit.at(name).is_null() ? std::string{} : hit.at(name).get<std::string>();
    };
    const auto time = [&](const char* name) { return time_or_unknown(text(name)); };
    print_line(report::readable_url(text("url")) +
               (text("title").empty() ? "" : "  " + text("title")));
    auto end = text("gone_by").empty() ? "not read since" : "gone by " + time("gone_at");
    if (hit.at("still_there") == true) end = "still there";
    print_line(
        fmt::format("  {} to {}, {}{}", time("first_seen_at"), time("last_seen_at"), end,
                    hit.at("apart") == true ? "; the words are not next to each other" : ""));
    if (hit.at("by_address") == true) {
      print_line(fmt::format("  Found by its address (--capture {})", text("capture_id")));
      continue;
    }
    print_line(fmt::format("  {}{}", hit.at("in_data") == true ? "In the page's data: " : "",
                           text("marked")));
    print_line(fmt::format("  Quoted from the version of {} (--capture {})", time("captured_at"),
                           text("capture_id")));
  }
  const bool has_more = answer.at("total").get<std::size_t>() > answer.at("hits").size();
  print_line(answer.at("summary").get<std::string>() + (has_more ? "; --limit shows more." : "."));
  for (const auto& note : answer.at("reading")) print_line(note.get<std::string>());
  const auto& coverage = answer.at("coverage");
  for (const auto& note : coverage.at("notes")) print_line(note.get<std::string>());
  if (const auto kinds = coverage.at("left_out_note").get<std::string>(); !kinds.empty())
    print_line(kinds);
}

}  // namespace sitekeep::cli
