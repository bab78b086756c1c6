#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/options/archive_choice.hpp"
#include "cli/options/history_choice.hpp"
#include "cli/options/ignore_options.hpp"
#include "cli/output/diff_output.hpp"
#include "cli/output/output.hpp"
#include "common/base/json.hpp"
#include "common/base/text.hpp"
#include "report/changes/capture_differences.hpp"
#include "report/changes/versions/page_changes.hpp"

namespace sitekeep::cli {
namespace {

struct DiffArguments {
  std::vector<std::string> words;
  std::vector<std::string> captures;
  std::vector<std::string> dates;
  std::string from;
  std::string to;
  bool all = false;
  content::IgnoreRules ignore;
};

struct DiffRange {
  const storage::CaptureInfo* from = nullptr;  ///< Null before the first capture.
  const storage::CaptureInfo* to = nullptr;
  std::string url;
};

/// A shell completes an id as its folder, "captures/<id>/".
bool names_capture(std::string_view word) {
  word = trim(word, "/");
  std::string name{word.substr(word.rfind('/') + 1)};
  std::ranges::replace(name, 't', 'T');
  std::ranges::replace(name, 'z', 'Z');
  return storage::is_capture_id(name) && word.find("://") == std::string_view::npos;
}

DiffRange choose_range(const DiffArguments& arguments, const storage::Snapshot& snapshot) {
  const auto by_id = [&](const std::string& id) { return &capture_by(snapshot, id, ""); };
  std::vector<const storage::CaptureInfo*> named;
  std::vector<std::string> urls;
  for (const auto& word : arguments.words) {
    names_capture(word) ? named.push_back(by_id(word)) : urls.push_back(word);
  }
  if (urls.size() > 1) {
    throw std::invalid_argument{
        "diff takes capture ids and one URL at most. To compare two dates, give them with --from "
        "and --to"};
  }
  for (const auto& id : arguments.captures) named.push_back(by_id(id));
  for (const auto& date : arguments.dates) named.push_back(&capture_at(snapshot, date));
  for (const auto& word : {arguments.from, arguments.to}) {
    if (!word.empty())
      named.push_back(names_capture(word) ? by_id(word) : &capture_at(snapshot, word));
  }
  if (named.empty() || (named.size() == 1 && !arguments.from.empty())) named.push_back(by_id(""));
  if (named.size() > 2)
    throw std::invalid_argument{"diff compares two captures, but you named more. Name only two"};

  std::ranges::sort(named);
  DiffRange range{named.front(), named.back()};
  if (named.size() == 1) {
    do {
      range.from = range.from == snapshot.captures().data() ? nullptr : range.from - 1;
    } while (range.from != nullptr && !snapshot.superseded_by(*range.from).empty());
  }
  if (!urls.empty()) range.url = known_url(snapshot, urls.front());
  return range;
}

std::string same_capture_note(const storage::CaptureInfo& capture) {
  return fmt::format(
      "Both choices name one capture, {}, so there is nothing to compare. For each change within a "
      "period, use `sitekeep changes --from DATE --to DATE`.",
      capture.id);
}

void print_diff_heading(const DiffRange& range,
                        const std::map<std::string, std::uint64_t>& totals) {
  if (range.from == range.to) {
    print_line(same_capture_note(*range.to));
    return;
  }
  std::vector<std::string> parts;
  parts.reserve(totals.size());
  for (const auto& [kind, count] : totals) parts.push_back(format_count(count) + " " + kind);
  print_line(fmt::format(
      "{}{}: {}.", range.from ? fmt::format("From {} to ", range.from->id) : "The first capture, ",
      range.to->id, parts.empty() ? "no changes" : fmt::to_string(fmt::join(parts, ", "))));
  if (!range.to->incomplete_reason.empty()) {
    print_line("The later capture is incomplete. " + range.to->incomplete_reason);
  }
}

report::PageChanges changes_in_range(const storage::Snapshot& snapshot, const DiffRange& range,
                                     const content::IgnoreRules& more) {
  if (range.from == range.to) return {{*range.to}};
  if (range.url.empty())
    return {report::changes_between(snapshot, range.from, *range.to, more, "")};
  return report::page_changes(snapshot, range.from, *range.to, more, range.url);
}

Exit run_diff(const DiffArguments& arguments, const CommonOptions& common) {
  content::check_rules(arguments.ignore);
  const storage::Snapshot snapshot{existing_archive(common)};
  const auto range = choose_range(arguments, snapshot);
  const auto [compared, uncompared] = changes_in_range(snapshot, range, arguments.ignore);
  std::vector<std::string> file_notes;
  file_notes.reserve(uncompared.size());
  for (const auto& url : uncompared)
    file_notes.push_back(fmt::format("The page loads {}, which could not be compared.", url));
  std::vector<const report::Change*> shown;
  std::map<std::string, std::uint64_t> totals;
  for (const auto& change : compared.changes) {
    if (!range.url.empty() && change.url != range.url) {
      file_notes.push_back(fmt::format("The page loads {}, which is listed as {}.", change.url,
                                       to_string(change.kind)));
      continue;
    }
    ++totals[std::string{to_string(change.kind)}];
    if (change.kind != report::ChangeKind::cosmetic || arguments.all || common.json ||
        !range.url.empty()) {
      shown.push_back(&change);
    }
  }

  const report::CaptureDifferences differences{
      snapshot, content::rules_in_settings(compared.info.settings_json), compared.info.varying,
      compared.entries, compared.all_changes()};
  const auto difference_of = [&](const report::Change& change) {
    const bool is_asked_for = change.has_noise() && (arguments.all || !range.url.empty());
    return change.kind == report::ChangeKind::changed || is_asked_for ? differences.of(change)
                                                                      : report::Difference{};
  };
  if (common.json) {
    auto changes = Json::array();
    for (const auto* change : shown)
      changes.push_back(change_json(*change, difference_of(*change)));
    print_json({{"from", range.from ? Json(range.from->id) : Json{}},
                {"to", range.to->id},
                {"counts", totals},
                {"changes", std::move(changes)}});
    if (range.from == range.to) print_notes({same_capture_note(*range.to)});
  } else {
    print_diff_heading(range, totals);
    for (const auto& entry : report::entries_by_weight(shown, compared.entries)) {
      const auto difference = difference_of(*entry.change);
      print_change(arguments.all ? report::ChangeEntry{entry.change} : entry, difference,
                   wants_colour());
      if (!arguments.all) continue;
      for (const auto* same : entry.same)
        print_change({same}, difference_of(*same), wants_colour());
    }
  }
  if (const auto line = range.url.empty() ? std::nullopt : snapshot.find(*range.to, range.url);
      line && shown.empty() && is_removed_or_redacted(*line))
    print_notes({line->message});
  print_notes(file_notes);
  print_notes(damage_notes(snapshot));
  return snapshot.is_whole() ? Exit::done : Exit::gaps;
}

}  // namespace

Command diff_command() {
  const auto arguments = std::make_shared<DiffArguments>();
  std::vector<Option> options{
      {"what", "ID|URL",
       "Up to two captures, and one address or path. One capture alone is compared with the one "
       "before it [all pages of the last two captures]",
       &arguments->words, true},
      {"from", "ID|DATE",
       "The earlier capture, by its id or a date. A date means the last capture by the end of that "
       "date. Alone, it is compared with the newest [the one before the later capture]",
       &arguments->from},
      {"to", "ID|DATE",
       "The later capture, by its id or a date. Alone, it is compared with the one before it [the "
       "newest]",
       &arguments->to},
      {"capture", "ID", "A capture to compare, by its id", &arguments->captures},
      {"at", "DATE", "Compare the last capture made by this date", &arguments->dates},
      {"all", "",
       "Show the cosmetic changes too. Those are the differences that were explained as noise. If "
       "many pages have the same edit, each of them is then shown",
       &arguments->all}};
  std::ranges::move(ignore_options(arguments->ignore), std::back_inserter(options));
  return {"diff", "Show what changed between two captures, word by word",
          "sitekeep diff /fares.html --from 2026-11-01 --archive example.com", std::move(options),
          [arguments](const CommonOptions& common) { return run_diff(*arguments, common); }};
}

}  // namespace sitekeep::cli
