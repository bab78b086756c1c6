#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/input/interrupt.hpp"
#include "cli/jobs/many_sites.hpp"
#include "cli/options/ledger_arguments.hpp"
#include "cli/output/output.hpp"
#include "cli/output/wrapping.hpp"
#include "cli/setup/settings_trial.hpp"
#include "common/base/json.hpp"
#include "common/base/text.hpp"

namespace sitekeep::cli {
namespace {

using Result = Finding::Result;

struct CheckArguments {
  std::vector<std::string> places;
  std::filesystem::path file;
  bool no_alerts = false;
};

void print_finding(const Finding& finding) {
  constexpr std::array kLabels{"ok", "partly", "MEND", "not tried", "not set"};
  const auto start = fmt::format(
      "{:<11}{:<11}", kLabels.at(static_cast<std::size_t>(finding.result)), finding.part);
  const auto untried = finding.untried.empty() ? "" : " Not tried: " + finding.untried + '.';
  print_text(wrapped(start, printable(finding.text + untried), start.size()));
}

Json finding_json(const Finding& finding) {
  constexpr std::array kCodes{"ok", "partly", "mend", "not_tried", "not_set"};
  return {{"part", finding.part},
          {"result", kCodes.at(static_cast<std::size_t>(finding.result))},
          {"message", finding.text},
          {"not_tried", finding.untried.empty() ? Json{} : Json(finding.untried)}};
}

std::vector<std::string> parts_with(const Findings& findings, std::vector<Result> results) {
  std::vector<std::string> parts;
  for (const auto& finding : findings) {
    if (std::ranges::count(results, finding.result) > 0 &&
        std::ranges::count(parts, finding.part) == 0)
      parts.push_back(finding.part);
  }
  return parts;
}

Exit exit_after_trial(const SettingsTrial& trial) {
  if (trial.archive.empty()) return Exit::usage;
  if (!parts_with(trial.findings, {Result::mend}).empty()) return Exit::failed;
  return parts_with(trial.findings, {Result::not_tried}).empty() ? Exit::done : Exit::gaps;
}

void print_conclusion(const SettingsTrial& trial, const std::string& user) {
  const auto say = [](const std::string& text) { print_text(wrapped("", printable(text), 0)); };
  const auto broken = parts_with(trial.findings, {Result::mend});
  print_line("");
  say(broken.empty() ? trial.name + ": found nothing to mend. Nothing was stored."
                     : fmt::format("{}: mend {}, and run this command again. Nothing was stored.",
                                   trial.name, fmt::join(broken, ", ")));
  if (trial.archive.empty()) return;
  if (const auto rest = parts_with(trial.findings, {Result::partly, Result::not_tried});
      !rest.empty())
    say(fmt::format("Not tried, or only in part: {}.", fmt::join(rest, ", ")));
  say(fmt::format(
      "Not tried: the site's further pages, and the nightly job. That job must run as this user "
      "({}), or as one with the same rights and variables.",
      user));
}

Exit check_site(const std::filesystem::path& file, const CheckArguments& arguments, bool json,
                const CommandTable& commands) {
  defer_interrupts();
  const auto trial =
      try_settings(file, !arguments.no_alerts, commands, [&](const Finding& finding) {
        if (!json) print_finding(finding);
      });
  const auto user = LedgerArguments{}.entry(storage::action::Review{}).by;
  if (!json) {
    print_conclusion(trial, user);
    return exit_after_trial(trial);
  }
  auto findings = Json::array();
  std::ranges::transform(trial.findings, std::back_inserter(findings), finding_json);
  auto untried = parts_with(trial.findings, {Result::partly, Result::not_tried});
  untried.insert(untried.end(), {"further_pages", "schedule"});
  print_json({{"name", trial.name},
              {"config", absolute(file).string()},
              {"archive", trial.archive.empty() ? Json{} : Json(trial.archive.string())},
              {"user", user},
              {"findings", findings},
              {"to_mend", parts_with(trial.findings, {Result::mend})},
              {"not_tried", untried},
              {"exit", static_cast<int>(exit_after_trial(trial))}});
  return exit_after_trial(trial);
}

Exit run_check(const CheckArguments& arguments, const CommonOptions& common,
               const CommandTable& commands) {
  if (!arguments.file.empty() && !arguments.places.empty()) {
    throw std::invalid_argument{"name the settings only once, as in: sitekeep check site.toml"};
  }
  if (!arguments.file.empty()) return check_site(arguments.file, arguments, common.json, commands);
  const auto places = arguments.places.empty() ? std::vector<std::string>{"."} : arguments.places;
  if (places.front().find("://") != std::string::npos) {
    throw std::invalid_argument{
        "this command tries a settings file. Write one with `sitekeep init URL`, or try just the "
        "address with `sitekeep capture --dry-run URL`"};
  }
  if (std::error_code error; places.size() == 1 && !std::filesystem::is_directory(places[0], error))
    return check_site(places.front(), arguments, common.json, commands);
  return print_for_each_site(read_sites({places.begin(), places.end()}, commands, WrongFile::keep),
                             "check", common, "Found nothing to mend in");
}

}  // namespace

Command check_command(const CommandTable& commands) {
  const auto arguments = std::make_shared<CheckArguments>();
  return {"check",
          "Try a site's settings, store nothing, and say what to mend",
          "sitekeep check site.toml",
          {{"sites", "SITES",
            "Settings files, or a folder of them. A site that fails stops no other [the current "
            "folder]",
            &arguments->places, true},
           typed_only({"no-alerts", "",
                       "Send no test message to the alert addresses. They then count as not tried",
                       &arguments->no_alerts}),
           typed_only(
               {"config", "FILE", "A settings file to try, in place of SITES", &arguments->file})},
          [arguments, commands](const CommonOptions& common) {
            return run_check(*arguments, common, commands);
          },
          "It signs in, fetches the first page, starts the browser, signs, asks for a time-stamp, "
          "tries the archive's folder, the replica and the place for deliveries, and sends a test "
          "message to each alert address. It uploads nothing, so it cannot tell whether a server "
          "will accept files. Run it as "
          "the user who runs the nightly capture. The exit code is 0 if there is nothing to mend, "
          "1 if there is, 2 if the file cannot be read, and 3 if a setting was not tried at all.",
          false};
}

}  // namespace sitekeep::cli
