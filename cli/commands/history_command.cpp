#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/options/archive_choice.hpp"
#include "cli/options/history_choice.hpp"
#include "cli/output/output.hpp"
#include "common/base/text.hpp"
#include "report/changes/versions/periods.hpp"
#include "report/search/lacking_files.hpp"
#include "storage/record/latest.hpp"
#include "storage/record/partial_captures.hpp"

namespace sitekeep::cli {
namespace {

struct HistoryArguments {
  std::string url;
  std::string capture;
  std::string at;
  bool all = false;
};

using report::Period;

nlohmann::ordered_json period_json(const Period& period) {
  const auto& entry = period.last->entry;
  const auto time_of = [](const storage::Sighting* sighting) {
    return sighting->time.empty() ? nlohmann::ordered_json{}
                                  : nlohmann::ordered_json(sighting->time);
  };
  nlohmann::ordered_json json{{"state", state_in_words(entry)},
                              {"first_seen", time_of(period.first)},
                              {"last_seen", time_of(period.last)},
                              {"first_capture", period.first->capture->id},
                              {"last_capture", period.last->capture->id},
                              {"captures", period.captures},
                              {"cosmetic", period.cosmetic},
                              {"imported", period.last->capture->imported.has_value()}};
  if (!period.changed_files.empty()) json["changed_files"] = period.changed_files;
  if (is_removed_or_redacted(entry)) json["message"] = entry.message;
  if (entry.state == storage::State::stored) {
    json.update({{"sha256", entry.sha256},
                 {"size", entry.size},
                 {"media_type", entry.media_type},
                 {"title", entry.title},
                 {"redacted", is_redacted(entry)},
                 {"reused", storage::is_from_cache(entry)}});
  } else {
    json["status"] = entry.status;
    if (!entry.location.empty()) json["location"] = entry.location;
  }
  return json;
}

void print_periods(const std::string& url, const std::vector<Period>& periods) {
  constexpr std::string_view kRow = "{:<22}{:<22}{:<20}{}";
  print_line(url);
  print_line(fmt::format(kRow, "First seen", "Last seen", "First capture", "Version"));
  for (const auto& period : periods) {
    const auto& entry = period.last->entry;
    std::string remark = storage::is_from_cache(entry) ? ", from a cache" : "";
    if (period.last->capture->imported) remark = ", imported";
    if (is_redacted(entry)) remark += ". " + entry.message.str();
    if (!period.changed_files.empty())
      remark += fmt::format(", with a change in {}", fmt::join(period.changed_files, ", "));
    if (period.cosmetic > 0)
      remark += ", after " + format_count(period.cosmetic, "cosmetic change");
    print_line(fmt::format(kRow, time_or_unknown(period.first->time),
                           time_or_unknown(period.last->time), period.first->capture->id,
                           entry.state != storage::State::stored
                               ? describe_absence(entry) + remark
                               : fmt::format("{}  {}{}", entry.sha256.substr(0, 12),
                                             format_size(entry.size), remark)));
  }
}

Exit run_history(const HistoryArguments& arguments, const CommonOptions& common) {
  const storage::Snapshot snapshot{existing_archive(common)};
  const auto& end = capture_by(snapshot, arguments.capture, arguments.at);
  const auto url = known_url(snapshot, arguments.url);
  auto sightings = snapshot.sightings(url);
  std::erase_if(sightings, [&](const auto& sighting) { return sighting.capture > &end; });
  const auto periods = report::periods_of(snapshot, sightings, {.noise_counts = arguments.all});

  auto notes = damage_notes(snapshot);
  const report::Words words{"en"};
  for (const auto& period : periods) {
    for (auto& file : report::lacking_files(snapshot, url, *period.first->capture,
                                            *period.last->capture, words)) {
      if (std::ranges::count(notes, file.note) == 0) notes.push_back(std::move(file.note));
    }
  }
  if (!snapshot.damaged().contains(end.id)) {
    const auto entry = snapshot.find(end, url);
    if (!entry) {
      const auto& whole = storage::whole_capture_by(snapshot, end);
      if (!end.is_partial || !snapshot.seems_to_list(whole, url))
        notes.push_back(fmt::format("Capture {} did not come across this URL.", whole.id));
    } else if (is_carried_redirect(*entry) ||
               (entry->state != storage::State::stored && !storage::shows_absence(*entry))) {
      notes.push_back(fmt::format("In capture {} it was {}.", end.id, describe_absence(*entry)));
    }
  }
  if (!snapshot.expired().empty())
    notes.push_back(fmt::format("What {} saw has expired, and is not listed.",
                                format_count(snapshot.expired().size(), "capture")));
  if (common.json) {
    auto versions = nlohmann::ordered_json::array();
    for (const auto& period : periods) versions.push_back(period_json(period));
    print_json({{"url", url}, {"versions", std::move(versions)}, {"notes", notes}});
  } else {
    print_periods(url, periods);
  }
  print_notes(notes);
  return snapshot.is_whole() ? Exit::done : Exit::gaps;
}

}  // namespace

Command history_command() {
  const auto arguments = std::make_shared<HistoryArguments>();
  return {"history",
          "List each version of a URL, with when it was first and last seen",
          "sitekeep history /fares.html --archive example.com",
          {{"url", "URL",
            "The page or file, as an address or a path. A path such as /fares.html is one on the "
            "archive's site",
            &arguments->url, true},
           {"capture", "ID", "List the versions only up to this capture [the newest]",
            &arguments->capture},
           {"at", "DATE", "List the versions only up to this date [now]", &arguments->at},
           {"all", "",
            "List cosmetic changes as versions too. Those are the differences that were explained "
            "as noise",
            &arguments->all}},
          [arguments](const CommonOptions& common) { return run_history(*arguments, common); }};
}

}  // namespace sitekeep::cli
