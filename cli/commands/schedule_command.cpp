#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/input/cron_times.hpp"
#include "cli/options/site_folder.hpp"
#include "cli/output/fill_template.hpp"
#include "cli/output/output.hpp"
#include "cli/output/quoting.hpp"
#include "embedded/cronjob_yaml.hpp"
#include "embedded/slurm_job_sh.hpp"

namespace sitekeep::cli {
namespace {

struct ScheduleArguments {
  std::filesystem::path folder;
  std::string scheduler;
  std::string job_name = "sitekeep";
  std::int64_t parallel = 20;
  std::int64_t requeues = 6;
  std::filesystem::path program;
  std::string image;
  std::string cron = "17 2 * * *";
  std::string claim = "sitekeep";
  std::filesystem::path volume;
  std::int64_t run_as = 1000;
};

/// The rule of a CronJob's name, which is also safe in an #SBATCH line.
void check_job_name(const std::string& name) {
  if (name.empty() || name.size() > 40 || name.starts_with('-') || name.ends_with('-') ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") != std::string::npos) {
    throw std::invalid_argument{
        "--job-name expects up to 40 lower-case letters, digits and inner hyphens"};
  }
}

std::string slurm_job(const ScheduleArguments& arguments, const std::vector<FoundSite>& sites) {
  if (arguments.cron != ScheduleArguments{}.cron) {
    throw std::invalid_argument{
        "--cron is for Kubernetes; for Slurm, put this command into a crontab"};
  }
  std::string list;
  for (const auto& site : sites) list += "\n  " + shell_word(site.settings.string());
  const auto program = arguments.program.empty() ? std::filesystem::canonical("/proc/self/exe")
                                                 : absolute(arguments.program);
  return fill_template(embedded::kSlurmJobSh, {{"name", arguments.job_name},
                                               {"last", std::to_string(sites.size() - 1)},
                                               {"throttle", fmt::format("%{}", arguments.parallel)},
                                               {"requeues", std::to_string(arguments.requeues)},
                                               {"program", shell_word(program.string())},
                                               {"sites", list + "\n"}});
}

/// A pod sees no other files than the volume's, and keeps no others.
void require_on_volume(const FoundSite& site, const std::filesystem::path& volume) {
  std::vector paths{site.settings, canonical(site.settings), site.archive};
  for (const auto& [key, file] : site.files) {
    std::error_code error;
    if (const auto real = canonical(file, error); !error) paths.push_back(real);
  }
  for (const auto& path : paths) {
    if (*path.lexically_relative(volume).begin() != "..") continue;
    throw std::invalid_argument{
        fmt::format("{}: {} is outside the volume {}, where a pod cannot reach it. Name a path on "
                    "the volume, or correct --volume",
                    site.settings.filename().string(), path.string(), volume.string())};
  }
}

void require_files(const FoundSite& site) {
  for (const auto& [key, file] : site.files) {
    std::error_code error;
    if (exists(file, error) || error) continue;  // The job's user may get further than we do.
    throw std::invalid_argument{fmt::format("{}: {} names {}, which does not exist",
                                            site.settings.filename().string(), key, file.string())};
  }
}

std::string cron_job(const ScheduleArguments& arguments, const std::vector<FoundSite>& sites) {
  if (arguments.image.empty()) {
    throw std::invalid_argument{
        "--for kubernetes needs --image, the name of an image that you built from "
        "packaging/Containerfile"};
  }
  check_cron_times(arguments.cron);
  const auto folder = sites.front().settings.parent_path();
  const auto volume =
      arguments.volume.empty() ? folder : weakly_canonical(absolute(arguments.volume));
  std::string list;
  for (const auto& site : sites) {
    require_on_volume(site, volume);
    // Kubernetes expands $(NAME) in an argument, and reads $$ as $.
    list += "\n                - " +
            yaml_text(escape_each(site.settings.filename().string(), "$", '$'));
  }
  return fill_template(embedded::kCronjobYaml, {{"name", yaml_text(arguments.job_name)},
                                                {"cron", yaml_text(arguments.cron)},
                                                {"count", std::to_string(sites.size())},
                                                {"parallel", std::to_string(arguments.parallel)},
                                                {"requeues", std::to_string(arguments.requeues)},
                                                {"user", std::to_string(arguments.run_as)},
                                                {"image", yaml_text(arguments.image)},
                                                {"folder", yaml_text(folder.string())},
                                                {"volume", yaml_text(volume.string())},
                                                {"claim", yaml_text(arguments.claim)},
                                                {"sites", list}});
}

Exit run_schedule(const ScheduleArguments& arguments, const CommonOptions& common,
                  const CommandTable& commands) {
  if (arguments.scheduler.empty() || arguments.folder.empty()) {
    throw std::invalid_argument{
        "name the scheduler and the folder, as in: sitekeep schedule --for slurm /srv/sites"};
  }
  if (!common.archive.empty()) {
    throw std::invalid_argument{
        "schedule takes no archive, since each site's settings name their own. Leave out "
        "--archive"};
  }
  check_job_name(arguments.job_name);
  const auto sites = read_sites({arguments.folder}, commands);
  std::ranges::for_each(sites, require_files);
  const auto job =
      arguments.scheduler == "slurm" ? slurm_job(arguments, sites) : cron_job(arguments, sites);
  if (!common.json) {
    print_text(job);
    return Exit::done;
  }
  auto listed = nlohmann::ordered_json::array();
  for (const auto& site : sites) {
    listed.push_back({{"config", site.settings.string()}, {"archive", site.archive.string()}});
  }
  print_json({{"for", arguments.scheduler}, {"sites", listed}, {"job", job}});
  return Exit::done;
}

std::vector<Option> schedule_options(ScheduleArguments& arguments) {
  return {
      {"folder", "DIR", "A folder with one settings file for each site", &arguments.folder, true},
      {"for", "SCHEDULER", "slurm for a job array, or kubernetes for a CronJob. It is required",
       Choice{&arguments.scheduler, {"slurm", "kubernetes"}}},
      {"job-name", "NAME",
       "The name of the job. It has up to 40 lower-case letters, digits and hyphens",
       &arguments.job_name},
      {"parallel", "N", "How many sites are captured at once",
       Number{&arguments.parallel, 1, 10'000}},
      {"requeues", "N",
       "How often a site is tried again. That happens if it is down or its archive is busy, which "
       "is exit code 75",
       Number{&arguments.requeues, 0, 100}},
      {"program", "FILE", "The path of sitekeep on the cluster's nodes [the path of this program]",
       &arguments.program, false, "Slurm"},
      {"image", "NAME",
       "The container image with sitekeep, which is required. Build it from "
       "packaging/Containerfile",
       &arguments.image, false, "Kubernetes"},
      {"cron", "TIMES", "When the job runs, as the five fields of a crontab, in UTC",
       &arguments.cron, false, "Kubernetes"},
      {"claim", "NAME",
       "The PersistentVolumeClaim that holds the settings and the archives. Several pods must be "
       "able to write to it",
       &arguments.claim, false, "Kubernetes"},
      {"volume", "DIR",
       "Where that volume is mounted, both here and in the pods [the folder of the settings]",
       &arguments.volume, false, "Kubernetes"},
      {"run-as", "UID",
       "The number of the user and group that the pods run as. It must be able to write to the "
       "volume",
       Number{&arguments.run_as, 1, INT32_MAX}, false, "Kubernetes"}};
}

}  // namespace

Command schedule_command(const CommandTable& commands) {
  const auto arguments = std::make_shared<ScheduleArguments>();
  return {"schedule",
          "Print a Slurm or Kubernetes job that captures a folder of sites",
          "sitekeep schedule --for slurm /srv/sites | sbatch",
          schedule_options(*arguments),
          [arguments, commands](const CommonOptions& common) {
            return run_schedule(*arguments, common, commands);
          },
          "This is for a cluster. On one machine, cron or a systemd timer will do, and `sitekeep "
          "init` prints the command for that. Print the job again after you add or remove a site.",
          false};
}

}  // namespace sitekeep::cli
