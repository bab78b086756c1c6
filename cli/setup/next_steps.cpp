#include "cli/setup/next_steps.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include "common/base/programs.hpp"
#include "common/base/text.hpp"

namespace sitekeep::cli {
namespace {

constexpr std::string_view kTryPurpose = "Try every setting. This stores nothing";
constexpr std::string_view kFirstPurpose = "Make the first capture";
constexpr std::string_view kNightlyPurpose = "Capture it every night from now on";

/// Unlike shell_word(), this suits cron's /bin/sh, and leaves a plain word as it is.
std::string posix_word(const std::string& text) {
  static const RE2 kPlain{"[A-Za-z0-9_./@:+-]+"};
  return RE2::FullMatch(text, kPlain) ? text : "'" + replace_all(text, "'", R"('\'')") + "'";
}

std::filesystem::path own_path() { return std::filesystem::canonical("/proc/self/exe"); }

/// The bare name only if that leads to this very program.
std::string own_command() {
  std::error_code absent;
  return equivalent(find_in_path("sitekeep"), own_path(), absent) ? "sitekeep"
                                                                  : posix_word(own_path());
}

std::vector<NextStep> steps_with_cron(const Recipe& recipe) {
  const auto file = posix_word(recipe.file);
  // cron reads a bare % as the end of the command.
  const auto nightly = replace_all(
      fmt::format("17 2 * * * {} capture --quiet --config {}", posix_word(own_path()), file), "%",
      "\\%");
  const auto* lack = find_in_path("crontab").empty()
                         ? ". Install cron first (on Debian: sudo apt install cron)"
                         : "";
  return {
      {std::string{kTryPurpose}, {fmt::format("{} check {}", own_command(), file)}},
      {std::string{kFirstPurpose}, {fmt::format("{} capture --config {}", own_command(), file)}},
      {fmt::format("{}, at 02:17{}", kNightlyPurpose, lack),
       {fmt::format(R"((crontab -l 2>/dev/null; printf '%s\n' {}) | crontab -)",
                    posix_word(nightly))}}};
}

/// The unit runs as the user sitekeep, and can write only where it is told.
NextStep handing_over(const Recipe& recipe, const std::string& service) {
  NextStep step{"Give the nightly job's user, sitekeep, what it needs"};
  std::vector<std::string> files;
  if (recipe.holds_secret()) files.push_back(posix_word(recipe.file));
  if (recipe.makes_key) files.push_back(posix_word(recipe.path("sign-key")));
  if (!files.empty())
    step.commands.push_back(fmt::format("sudo chown sitekeep {}", fmt::join(files, " ")));
  std::vector<std::string> folders;
  std::vector<std::string> grants;
  for (const auto* key : {"archive", "replicate"}) {
    if (key == std::string_view{"replicate"} && !recipe.value(key).starts_with('/')) continue;
    const std::string folder = recipe.path(key);
    folders.push_back(posix_word(folder));
    if (!folder.starts_with("/var/lib/sitekeep/"))
      grants.push_back(
          posix_word(fmt::format("ReadWritePaths=\"{}\"", replace_all(folder, "%", "%%"))));
  }
  step.commands.push_back(
      fmt::format("sudo install -d -o sitekeep -g sitekeep -m 750 {}", fmt::join(folders, " ")));
  if (grants.empty()) return step;
  const auto additions = "/etc/systemd/system/" + service + ".d";
  step.commands.push_back("sudo mkdir -p " + posix_word(additions));
  step.commands.push_back(fmt::format(R"(printf '%s\n' '[Service]' {} | sudo tee {})",
                                      fmt::join(grants, " "),
                                      posix_word(additions + "/folders.conf")));
  step.commands.emplace_back("sudo systemctl daemon-reload");
  return step;
}

std::vector<NextStep> steps_with_systemd(const Recipe& recipe) {
  const auto unit = "sitekeep@" + recipe.file.stem().string();
  const auto as_its_user = [&](std::string_view command) {
    return fmt::format("sudo -u sitekeep {} {} {}", own_command(), command,
                       posix_word(recipe.file));
  };
  return {handing_over(recipe, unit + ".service"),
          {std::string{kTryPurpose}, {as_its_user("check")}},
          {std::string{kFirstPurpose}, {as_its_user("capture --config")}},
          {fmt::format("{}, soon after 02:00", kNightlyPurpose),
           {"sudo systemctl enable --now " + posix_word(unit + ".timer")}}};
}

}  // namespace

std::vector<NextStep> next_steps(const Recipe& recipe) {
  return recipe.is_for_systemd() ? steps_with_systemd(recipe) : steps_with_cron(recipe);
}

}  // namespace sitekeep::cli
