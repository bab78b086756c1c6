#include "report/send/alerts/capture_message.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <span>

#include "common/base/error.hpp"
#include "common/base/json.hpp"
#include "common/base/text.hpp"
#include "report/changes/capture_differences.hpp"
#include "report/changes/changes_between.hpp"
#include "report/changes/reviewing/known_gaps.hpp"
#include "report/changes/shared_edits.hpp"
#include "report/html/escaping.hpp"
#include "report/pages/change_list.hpp"
#include "report/words/display.hpp"
#include "report/words/recorded_text.hpp"
#include "storage/record/partial_captures.hpp"

namespace sitekeep::report {
namespace {

constexpr std::size_t kMostTold = 5;

/// Whether an erasure forbids naming the URL.
using IsWithheld = std::function<bool(const std::string&)>;

void say_the_rest(Message& message, const Words& words, std::size_t count, std::size_t told) {
  if (count > told) message.say(words.count("and_more", count - told));
}

/// The first edit, with a few words on either side.
Hunk short_hunk(Hunk hunk) {
  constexpr std::size_t kMostPieces = 7;
  constexpr std::size_t kMostBytes = 160;
  hunk.resize(std::min(hunk.size(), kMostPieces));
  if (hunk.front().kind == Piece::Kind::same)
    hunk.front().text.erase(0, hunk.front().text.rfind('\n') + 1);
  if (auto& last = hunk.back(); last.kind == Piece::Kind::same)
    last.text.resize(std::min(last.text.find('\n'), last.text.size()));
  std::erase_if(hunk, [](const Piece& piece) { return piece.text.empty(); });
  for (auto& [kind, text] : hunk) {
    if (text.size() > kMostBytes) text = std::string{cut_text(text, kMostBytes)} + "…";
  }
  return hunk;
}

void add_changes(Message& message, const Words& words, const storage::Snapshot& snapshot,
                 const storage::CaptureInfo& capture, const IsWithheld& is_withheld) {
  const auto found = own_changes(snapshot, capture);
  std::vector<const Change*> real;
  for (const auto& change : found.changes) {
    if (is_withheld(change.url) || is_withheld(change.location) || is_withheld(change.same_as))
      continue;
    if (!change.since.empty() && is_real_change(change.kind)) real.push_back(&change);
  }
  const CaptureDifferences differences{snapshot, content::rules_in_settings(capture.settings_json),
                                       capture.varying, found.entries, found.changes};
  const auto entries = entries_by_weight(real, found.entries);
  for (const auto& [change, same] : std::span{entries}.first(std::min(entries.size(), kMostTold))) {
    Item item;
    describe_change(item, *change, {}, differences, words);
    add_same_edits(item, same, words, [](const Change&) { return ""; });
    message.say(fmt::format("{}: {} {}", item.tag, readable_url(change->url), item.text));
    for (auto& hunk : std::span{item.hunks}.first(std::min<std::size_t>(item.hunks.size(), 2)))
      message.lines.push_back(short_hunk(std::move(hunk)));
  }
  say_the_rest(message, words, entries.size(), kMostTold);
}

void add_new_gaps(Message& message, const Words& words, const storage::Snapshot& snapshot,
                  const storage::CaptureInfo& capture, const IsWithheld& is_withheld) {
  if (capture.counts.gaps == 0) return;
  const auto* before = crawl_before(snapshot, capture);
  const auto changed = KnownGaps{snapshot}.changed_in(capture);
  std::size_t count = 0;
  snapshot.each_entry(capture, [&](const storage::ManifestEntry& entry) {
    if (!entry.gap || entry.offsite || is_withheld(entry.url)) return;
    const auto was_gap = [&](const auto& line) {
      return line.gap && line.variant == entry.variant;
    };
    if (before != nullptr && !changed.contains(entry.url) &&
        std::ranges::any_of(snapshot.lines_of(*before, entry.url), was_gap))
      return;
    if (++count > kMostTold) return;
    message.say(words.say("alert_gap", {{"url", readable_url(entry.url)},
                                        {"why", words.reason(entry.reason, entry.status)}}));
  });
  say_the_rest(message, words, count, kMostTold);
}

void add_phrases(Message& message, const Words& words, const Json& events) {
  constexpr std::size_t kMostEvents = 10;
  for (std::size_t index = 0; index < std::min(events.size(), kMostEvents); ++index) {
    const auto text = [&](const char* name) { return events[index].value(name, ""); };
    const auto* place = events[index].value("in_data", false) ? "_in_data" : "";
    message.say(words.say("alert_" + text("event") + place,
                          {{"phrase", text("phrase")}, {"url", readable_url(text("url"))}}));
  }
  say_the_rest(message, words, events.size(), kMostEvents);
}

std::string headline(const Words& words, const Json& summary, bool is_first) {
  std::vector<std::string> parts;
  std::uint64_t changes = 0;
  for (const auto& [kind, count] : summary.at("changes").items())
    changes += storage::has_real_change({{kind, count}}) ? count.get<std::uint64_t>() : 0;
  if (!summary.at("alerts").empty())
    parts.push_back(words.count("alert_phrases", summary["alerts"].size()));
  parts.push_back(is_first ? words.say("alert_first") : words.count("room_changes", changes));
  if (const std::uint64_t gaps = summary.at("counts").at("gaps"); gaps > 0)
    parts.push_back(gaps_in_words(gaps, summary.value("known_gaps", std::uint64_t{0}), words));
  const std::filesystem::path archive = summary.value("archive", "");
  return fmt::format("{}: {}", archive.filename().native(), fmt::join(parts, ", "));
}

}  // namespace

Message capture_message(const storage::Delivery& alert, const MessageOptions& options) {
  const auto& words = options.words;
  const auto json = Json::parse(alert.summary);
  const std::filesystem::path root = json.value("archive", "");
  const auto home = url_text(root.filename().native()) + '/';
  Message message;
  if (json.contains("error")) {
    message.title =
        words.say("alert_failed", {{"site", root.empty() ? "sitekeep" : root.filename().native()}});
    message.say(translated(json.value("error", ""), words));
    if (json.contains("at")) message.footer = readable_time(json.value("at", ""));
    link_to_room(message, options, root.empty() ? "" : home);
    return message;
  }
  const std::string id = json.at("capture_id");
  message.title = headline(words, json, false);
  message.footer = fmt::format("{} {} · {} {}", words.say("fact_capture"), id,
                               words.say("fact_digest"), json.value("capture_digest", ""));
  link_to_room(message, options, home + "compare?to=" + id);
  add_phrases(message, words, json.at("alerts"));
  for (const auto& trouble : json.at("troubles")) message.say(trouble);
  if (const auto disk = json.value("low_disk", Json{}); disk.is_object()) {
    const auto days = disk.value("days_left", std::uint64_t{0});
    message.say(fmt::format(
        "{} {} {}",
        words.say("disk_free", {{"free", format_size(disk.value("free_bytes", std::uint64_t{0}))}}),
        days == 0 ? words.say("disk_full") : words.count("disk_days", days),
        words.say("disk_advice")));
  }
  try {
    const storage::Snapshot snapshot{storage::Archive{root}};
    const auto capture = std::ranges::find(snapshot.captures(), id, &storage::CaptureInfo::id);
    if (capture == snapshot.captures().end()) return message;  // It has expired.
    message.title = headline(words, json, capture->sequence == 1);
    if (options.phrases_only) return message;
    const IsWithheld is_withheld = [&](const std::string& url) {
      return snapshot.erasure_of_url(url) != nullptr ||
             (!alert.withheld.empty() && alert.withheld.contains(storage::bar_of(url)));
    };
    add_new_gaps(message, words, snapshot, *capture, is_withheld);
    add_changes(message, words, snapshot, *capture, is_withheld);
  } catch (const StorageError& error) {
    message.say(error.what());
  }
  return message;
}

void link_to_room(Message& message, const MessageOptions& options, std::string_view path) {
  if (options.public_url.empty()) return;
  message.link_label = options.words.say("alert_open");
  message.link = fmt::format("{}/{}", trim(options.public_url, "/"), path);
}

}  // namespace sitekeep::report
