#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <memory>
#include <set>

#include "cli/commands/commands.hpp"
#include "cli/commands/status_output.hpp"
#include "cli/jobs/notifier.hpp"
#include "cli/jobs/size_words.hpp"
#include "cli/options/site_folder.hpp"
#include "common/base/json.hpp"
#include "report/search/missed_nights.hpp"
#include "report/words/display.hpp"
#include "storage/checks/archive_check.hpp"

namespace sitekeep::cli {
namespace {

struct StatusArguments {
  std::vector<std::string> folders;
  std::chrono::milliseconds overdue_after = report::kOverdueAfter;
  bool prometheus = false;
  NotifyArguments notify;
};

/// Nothing waits in an outbox, since the next run finds the same sites overdue.
void tell_of_trouble(const Notifier& notifier, const std::vector<SiteStatus>& statuses) {
  const auto& words = notifier.options.words;
  report::Message message;
  Json summary{{"overdue", Json::array()}, {"damaged", Json::array()}, {"behind", Json::array()}};
  for (const auto& status : statuses) {
    const auto site = status.archive.filename().string();
    if (!status.damage.empty()) {
      summary["damaged"].push_back(
          {{"archive", status.archive.string()}, {"damage", status.damage}});
      message.say(fmt::format("{}: {}: {}", site, words.say("room_state_damaged"), status.damage));
    }
    for (const auto& destination : status.overdue_replicas) {
      summary["behind"].push_back(
          {{"archive", status.archive.string()}, {"destination", destination}});
      message.say(words.say("alert_replica", {{"site", site}, {"destination", destination}}));
    }
    if (!status.is_overdue) continue;
    const auto time = status.last ? status.last->started_at : "";
    summary["overdue"].push_back(
        {{"archive", status.archive.string()}, {"started_at", time}, {"error", status.error}});
    const auto sentence = words.say(status.last ? "alert_last" : "alert_never",
                                    {{"site", site}, {"time", report::readable_time(time)}});
    message.say(status.error.empty() ? sentence : status.error);
  }
  summary["low_disks"] = Json::array();
  for (const auto* disk : disks_in(statuses)) {
    if (!disk->is_low()) continue;
    const auto archive = disk->archives.front().string();
    summary["low_disks"].emplace_back(disk_json(*disk))["archive"] = archive;
    message.say(fmt::format("{}: {}", archive, disk_in_words(*disk, words)));
  }
  if (message.lines.empty()) return;
  message.title = words.say("alert_disk");
  if (!summary["behind"].empty()) message.title = words.say("alert_behind");
  if (const auto count = summary["damaged"].size())
    message.title = words.count("alert_damaged", count);
  if (const auto count = summary["overdue"].size())
    message.title = words.count("alert_overdue", count);
  link_to_room(message, notifier.options, "");
  static_cast<void>(notifier.send_now(summary, message));
}

/// The settings file says more than its archive does, unless --archive has named another.
std::string place_of_status(const CommonOptions& common, const CommandTable& commands) {
  const bool is_its_archive = is_settings_name(common.config) &&
                              storage::looks_like_archive(common.archive) &&
                              find_sites({common.config.string()}, commands).front().archive ==
                                  storage::Archive{common.archive}.root();
  return (is_its_archive ? common.config : common.archive).string();
}

/// A wrong settings file and its archive are one site, which no night will capture.
void join_wrong_settings(std::vector<SiteStatus>& statuses) {
  std::set<std::filesystem::path> joined;
  for (const auto& file : statuses) {
    if (file.error.empty() || !is_settings_name(file.archive)) continue;
    auto archive = archive_in_wrong_settings(file.archive);
    // The wrong line may be the very one that names the archive.
    if (archive.empty() || !storage::looks_like_archive(archive))
      archive = file.archive.parent_path() / file.archive.stem();
    const auto site = std::ranges::find_if(statuses, [&](const SiteStatus& each) {
      std::error_code absent;
      return each.error.empty() && equivalent(each.archive, archive, absent);
    });
    if (site == statuses.end()) continue;
    site->error = file.error;
    site->is_overdue = true;
    joined.insert(file.archive);
  }
  std::erase_if(statuses, [&](const SiteStatus& each) { return joined.contains(each.archive); });
}

Exit run_status(StatusArguments arguments, const CommonOptions& common,
                const CommandTable& commands) {
  if (arguments.prometheus && common.json) {
    throw std::invalid_argument{"choose one of --json and --prometheus"};
  }
  if (arguments.folders.empty()) arguments.folders.push_back(place_of_status(common, commands));
  const Notifier notifier{arguments.notify};
  std::vector<SiteStatus> statuses;
  try {
    statuses = read_statuses(arguments.folders, arguments.overdue_after, commands);
  } catch (const std::invalid_argument& error) {  // As when the archives' disk is not mounted.
    report::Message message;
    message.title = notifier.options.words.say("alert_no_archive");
    message.say(error.what());
    static_cast<void>(notifier.send_now(
        {{"error", error.what()}, {"exit", static_cast<int>(Exit::usage)}}, message));
    throw;
  }
  join_wrong_settings(statuses);
  if (common.json) {
    print_status_json(statuses);
  } else if (arguments.prometheus) {
    print_status_metrics(statuses);
  } else {
    print_status_table(statuses);
  }
  tell_of_trouble(notifier, statuses);
  const auto needs_help = [](const SiteStatus& site) {
    return site.is_overdue || !site.damage.empty() || !site.overdue_replicas.empty();
  };
  return std::ranges::any_of(statuses, needs_help) ? Exit::gaps : Exit::done;
}

}  // namespace

Command status_command(const CommandTable& commands) {
  const auto arguments = std::make_shared<StatusArguments>();
  std::vector<Option> options{
      {"dir", "DIR",
       "Archives, settings files, or a folder of either. Only settings files reveal a site that "
       "was never captured [the current folder]",
       &arguments->folders, true},
      {"overdue-after", "TIME",
       "The age at which a site's last capture is too old. Raise it for a site that is not "
       "captured every night. A replica may be behind for just as long",
       &arguments->overdue_after},
      {"prometheus", "", "Print metrics for the Prometheus monitoring system",
       &arguments->prometheus}};
  for (auto& option : all_notify_options(
           arguments->notify,
           "Tell this address of sites that need help. Those are sites that are overdue or "
           "damaged, whose replica stays behind, or whose disk is nearly full"))
    options.push_back(option.name == "notify" ? typed_only(option) : option);
  return {"status", "Show the last capture of each archive, and which are overdue",
          "sitekeep status /srv/archives --overdue-after 8d", options,
          [arguments, commands](const CommonOptions& common) {
            return run_status(*arguments, common, commands);
          }};
}

}  // namespace sitekeep::cli
