#include "cli/jobs/many_sites.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <map>
#include <thread>
#include <utility>

#include "cli/input/interrupt.hpp"
#include "cli/output/output.hpp"
#include "cli/output/progress_line.hpp"
#include "common/base/child_process.hpp"
#include "common/base/json.hpp"
#include "common/base/text.hpp"

namespace sitekeep::cli {
namespace {

/// One site's process. If it is still running at the end, it is asked to stop, and waited for.
class SiteProcess {
 public:
  SiteProcess(const FoundSite& site, const SitesJob& job)
      : child_{words_for(site, job),
               {.files = {nullptr, &output_, &errors_}, .inherits_input = true}} {}
  SiteProcess(const SiteProcess&) = delete;
  SiteProcess& operator=(const SiteProcess&) = delete;
  ~SiteProcess() {
    stop();
    child_.wait();
  }

  void stop() {
    if (!std::exchange(is_stopped_, true)) child_.signal(SIGTERM);
  }

  /// Fills in `run` if the process has ended.
  bool has_ended(SiteRun& run) {
    if (!child_.has_ended()) return false;
    const int status = child_.wait();
    output_.read_all([&](std::string_view piece) { run.output += piece; });
    errors_.read_all([&](std::string_view piece) { run.errors += piece; });
    if (WIFEXITED(status)) {
      run.exit = static_cast<Exit>(WEXITSTATUS(status));
    } else {
      run.errors += fmt::format("its process was ended by signal {}; run the command again\n",
                                WTERMSIG(status));
    }
    return true;
  }

 private:
  static std::vector<std::string> words_for(const FoundSite& site, const SitesJob& job) {
    std::vector<std::string> words{"sitekeep", job.command, job.json ? "--json" : "--json=false",
                                   site.settings.empty() ? "--archive" : "--config",
                                   site.settings.empty() ? site.archive : site.settings};
    words.insert(words.end(), job.words.begin(), job.words.end());
    return words;
  }

  File output_ = File::in_memory();
  File errors_ = File::in_memory();
  ChildProcess child_;
  bool is_stopped_ = false;
};

std::vector<SiteRun> named_runs(const std::vector<FoundSite>& sites) {
  std::vector<SiteRun> runs;
  runs.reserve(sites.size());
  std::map<std::string, int> bearers;
  for (const auto& site : sites) ++bearers[runs.emplace_back(SiteRun{site, site.name()}).name];
  for (auto& run : runs) {
    if (bearers[run.name] > 1 && !run.site.archive.empty()) run.name = run.site.archive;
  }
  return runs;
}

}  // namespace

std::vector<FoundSite> several_sites(const std::vector<std::string>& places, CommonOptions& common,
                                     const CommandTable& commands) {
  if (places.empty()) {
    const std::string place = common.archive.empty() ? "." : common.archive;
    if (!common.config.empty() || !holds_sites(place)) return {};
    return find_sites({place}, commands);
  }
  if (!common.archive.empty() || !common.config.empty()) {
    throw std::invalid_argument{fmt::format(
        "{} already says where to look, so leave out --archive and --config", places.front())};
  }
  if (places.size() > 1 || holds_sites(places.front())) return find_sites(places, commands);
  if (std::error_code error; !std::filesystem::is_directory(places.front(), error)) {
    throw std::invalid_argument{
        places.front() + " is not there, or is no archive, settings file or folder of sites"};
  }
  common.archive = places.front();
  return {};
}

Option sites_argument(std::vector<std::string>& places) {
  return {"sites", "SITES",
          "Archives, settings files, or a folder of either. Each site is dealt with by its own "
          "settings, and one that fails stops no other [the current folder]",
          &places, true};
}

nlohmann::ordered_json SiteRun::answer() const {
  auto json = Json::parse(output, nullptr, false);
  if (!json.is_object()) json = {{"error", trim(errors)}};
  json["name"] = name;
  json["config"] = site.settings.empty() ? Json{} : Json(site.settings.string());
  if (!site.archive.empty()) json["archive"] = site.archive.string();
  json["exit"] = static_cast<int>(exit);
  return json;
}

void SiteRun::pass_on_errors() const {
  constexpr std::string_view kOurName = "sitekeep: ";
  for (auto line : split(errors, '\n')) {
    if (line.starts_with(kOurName)) line.remove_prefix(kOurName.size());
    if (!line.empty()) ProgressLine{false}.note(fmt::format("{}: {}", name, line));
  }
}

std::vector<SiteRun> run_for_sites(const std::vector<FoundSite>& sites, const SitesJob& job) {
  auto runs = named_runs(sites);
  std::map<std::size_t, SiteProcess> running;
  try {
    for (std::size_t started = 0, told = 0; told < runs.size();) {
      throw_if_interrupted();
      if (told < started && !running.contains(told)) {
        if (job.on_done) job.on_done(runs[told]);
        ++told;
      } else if (started < runs.size() && std::cmp_less(running.size(), job.at_once)) {
        const auto& site = sites[started];
        // A wrong settings file is left to the site's own process, which says more about it.
        if (site.obstacle.empty() || !site.settings.empty()) {
          running.try_emplace(started, site, job);
        } else {
          runs[started].errors = fmt::format("{} {}", site.archive.string(), site.obstacle);
        }
        ++started;
      } else {
        std::this_thread::sleep_for(std::chrono::milliseconds{10});
        for (auto each = running.begin(); each != running.end();)
          each = each->second.has_ended(runs[each->first]) ? running.erase(each) : std::next(each);
      }
    }
  } catch (...) {
    for (auto& [place, process] : running) process.stop();  // All at once, and not in turn.
    throw;
  }
  return runs;
}

Exit gravest_exit(const std::vector<SiteRun>& runs) {
  for (const auto exit : {Exit::failed, Exit::usage, Exit::interrupted, Exit::terminated,
                          Exit::try_later, Exit::gaps}) {
    if (std::ranges::count(runs, exit, &SiteRun::exit) > 0) return exit;
  }
  const bool all_done =
      std::ranges::all_of(runs, [](const SiteRun& run) { return run.exit == Exit::done; });
  return all_done ? Exit::done : Exit::failed;
}

void print_runs_json(const std::vector<SiteRun>& runs, Exit exit) {
  auto answers = Json::array();
  for (const auto& run : runs) answers.push_back(run.answer());
  print_json({{"sites", answers}, {"exit", static_cast<int>(exit)}});
}

Exit print_for_each_site(const std::vector<FoundSite>& sites, const std::string& command,
                         const CommonOptions& common, std::string_view went_well) {
  std::vector<std::string> others;
  const auto print_run = [&](const SiteRun& run) {
    if (run.exit != Exit::done) others.push_back(run.name);
    if (!common.json) {
      print_line("== " + run.name);
      print_text(run.output);
    }
    run.pass_on_errors();
    if (!common.json) print_line("");
  };
  defer_interrupts();
  const auto runs = run_for_sites(
      sites,
      {.command = command, .words = common.flags, .json = common.json, .on_done = print_run});
  const auto exit = gravest_exit(runs);
  if (common.json) {
    print_runs_json(runs, exit);
    return exit;
  }
  print_line(fmt::format("{} {} of {}.", went_well, format_count(runs.size() - others.size()),
                         format_count(runs.size(), "site")));
  if (!others.empty())
    print_line(fmt::format("Needs attention, as told above: {}", fmt::join(others, ", ")));
  return exit;
}

}  // namespace sitekeep::cli
