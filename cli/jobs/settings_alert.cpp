#include "cli/jobs/settings_alert.hpp"

#include <algorithm>
#include <set>

#include "cli/jobs/failed_run.hpp"
#include "cli/jobs/notifier.hpp"
#include "cli/options/site_folder.hpp"
#include "common/base/json.hpp"
#include "common/base/timestamp.hpp"
#include "storage/checks/archive_check.hpp"

namespace sitekeep::cli {
namespace {

std::vector<std::string> typed_values(const std::vector<std::string>& words,
                                      std::string_view name) {
  const auto flag = "--" + std::string{name};
  std::vector<std::string> values;
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (words[at] == flag && at + 1 < words.size()) values.push_back(words[at + 1]);
    if (words[at].starts_with(flag + '=')) values.push_back(words[at].substr(flag.size() + 1));
  }
  return values;
}

}  // namespace

void tell_of_wrong_settings(const SettingsError& error, const std::vector<std::string>& words) {
  if (std::ranges::count(words, "--dry-run") > 0) return;
  NotifyArguments arguments;
  for (const auto& option : all_notify_options(arguments, "")) {
    const auto typed = typed_values(words, option.name);
    for (const auto& value : typed.empty() ? salvaged_values(error.file, option) : typed) {
      try {
        assign(option, value);
      } catch (const std::invalid_argument&) {
        continue;
      }
    }
  }
  arguments.public_url.clear();
  const auto name = name_in_wrong_settings(error.file);
  const Json summary{{"error", error.discreet},
                     {"name", name},
                     {"exit", static_cast<int>(Exit::usage)},
                     {"at", format_time(current_time())},
                     {"config", error.file.string()}};
  const std::set<std::string> addresses{arguments.addresses.begin(), arguments.addresses.end()};
  for (const auto& address : addresses) {
    arguments.addresses = {address};
    try {
      const Notifier notifier{arguments};
      report::Message message;
      message.title = notifier.options.words.say("alert_settings", {{"site", name}});
      message.say(error.discreet);
      static_cast<void>(notifier.send_now(summary, message));
    } catch (const std::exception&) {
      continue;  // The caller prints the first thing that is wrong.
    }
  }
}

void record_refused_capture(const std::vector<std::string>& words) {
  const auto files = typed_values(words, "config");
  if (files.empty() || std::ranges::count(words, "--dry-run") > 0 ||
      !typed_values(words, "only").empty())
    return;
  const auto typed = typed_values(words, "archive");
  const auto folder =
      typed.empty() ? archive_in_wrong_settings(files.back()) : std::filesystem::path{typed.back()};
  if (folder.empty() || !storage::looks_like_archive(folder)) return;
  record_failed_run(storage::Archive{folder},
                    {"Its settings could not be used. `sitekeep check` says what to mend."},
                    Exit::usage);
}

}  // namespace sitekeep::cli
