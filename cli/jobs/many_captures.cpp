#include "cli/jobs/many_captures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "cli/input/interrupt.hpp"
#include "cli/jobs/many_sites.hpp"
#include "cli/output/output.hpp"
#include "common/base/json.hpp"
#include "common/base/text.hpp"
#include "report/changes/change.hpp"
#include "storage/checks/archive_check.hpp"

namespace sitekeep::cli {
namespace {

/// An archive is named after its site, so "example.com" may well be a folder and still an address.
bool names_settings(const std::string& word) {
  std::error_code error;
  if (!std::filesystem::is_directory(word, error))
    return is_settings_name(word) && word.find("://") == std::string::npos;
  return !storage::looks_like_archive(word) &&
         std::ranges::any_of(std::filesystem::directory_iterator{word, error},
                             [](const auto& item) { return is_settings_name(item.path()); });
}

void print_sites(const std::vector<SiteRun>& runs, bool quiet) {
  constexpr std::string_view kRow = "{:<6}{:>9}{:>7}{:>9}  {}";
  if (!quiet || gravest_exit(runs) != Exit::done)
    print_line(fmt::format(kRow, "Exit", "Stored", "Gaps", "Changes", "Site"));
  for (const auto& run : runs) {
    const auto answer = run.answer();
    if (quiet && answer.at("exit") == 0) continue;
    const auto count = [&](const char* name) {
      return answer.contains("counts") ? format_count(answer["counts"].at(name)) : "-";
    };
    std::uint64_t changes = 0;
    for (const auto& [kind, total] :
         answer.value("changes", std::map<std::string, std::uint64_t>{})) {
      if (storage::has_real_change({{kind, total}})) changes += total;
    }
    print_line(fmt::format(kRow, answer.at("exit").get<int>(), count("stored"), count("gaps"),
                           answer.contains("changes") ? format_count(changes) : "-", run.name));
    if (answer.contains("error")) print_line("      " + answer["error"].get<std::string>());
    for (const auto& warning : answer.value("warnings", std::vector<std::string>{}))
      print_line("      Warning: " + warning);
  }
}

}  // namespace

std::vector<FoundSite> sites_named_by(const std::vector<std::string>& words,
                                      const CommandTable& commands) {
  const auto count = static_cast<std::size_t>(std::ranges::count_if(words, names_settings));
  if (count == 0) return {};
  if (count < words.size())
    throw std::invalid_argument{"give either addresses or settings files, not both"};
  return read_sites({words.begin(), words.end()}, commands, WrongFile::keep);
}

std::string capture_single_page(const std::filesystem::path& settings, const std::string& url,
                                const std::string& user) {
  SitesJob job{.command = "capture", .words = {"--quiet", "--only=" + url}, .json = true};
  if (!user.empty()) job.words.push_back("--operator=" + user);
  return dump_json(run_for_sites({{.settings = settings}}, job).front().answer());
}

Exit capture_sites(const std::vector<FoundSite>& sites, const CaptureArguments& arguments,
                   const CommonOptions& common) {
  if (!common.archive.empty() || arguments.dry_run) {
    throw std::invalid_argument{
        "--archive and --dry-run are for one site; give its settings with --config"};
  }
  defer_interrupts();
  const auto runs = run_for_sites(
      sites,
      {.command = "capture", .words = common.flags, .json = true, .at_once = arguments.parallel});
  if (common.json) {
    print_runs_json(runs, gravest_exit(runs));
  } else {
    print_sites(runs, arguments.quiet);
  }
  return gravest_exit(runs);
}

}  // namespace sitekeep::cli
