#include <fmt/format.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/input/interrupt.hpp"
#include "cli/options/site_folder.hpp"
#include "cli/output/output.hpp"
#include "cli/output/wrapping.hpp"
#include "cli/setup/interview.hpp"
#include "cli/setup/next_steps.hpp"
#include "common/base/error.hpp"
#include "common/base/text.hpp"

namespace sitekeep::cli {
namespace {

struct InitArguments {
  std::string url;
  std::filesystem::path file = "site.toml";
};

void print_what_was_made(const Recipe& recipe) {
  const auto say = [](const std::string& text) { print_text(wrapped("", printable(text), 0)); };
  say(fmt::format("Wrote {}, the settings of {}.", recipe.file.string(),
                  name_of_site(recipe.path("archive"))));
  if (recipe.holds_secret()) say("Only you can read it, since an address in it may be a secret.");
  if (recipe.makes_key) {
    say(fmt::format("Wrote the signing key {}. Keep it secret, and keep a copy in a safe place.",
                    recipe.path("sign-key").string()));
    say(fmt::format("Wrote its certificate {}. Give that to whoever verifies your reports.",
                    recipe.path("sign-cert").string()));
  }
  std::vector<std::string> lacking;
  for (const auto& [key, words] : {std::pair{"sign-key", "a signature"},
                                   {"timestamp-url", "a time-stamp"},
                                   {"replicate", "a second copy"},
                                   {"retention", "a retention period"},
                                   {"notify", "alerts"}}) {
    if (recipe.value(key).empty()) lacking.push_back(fmt::format("{} ({})", words, key));
  }
  if (!lacking.empty())
    say(fmt::format(
        "Not set yet: {}. To set one, fill in its key in that file, and remove the # before it.",
        fmt::join(lacking, ", ")));
}

void print_next_steps(const Recipe& recipe, bool json) {
  auto all = nlohmann::ordered_json::array();
  int number = 0;
  for (const auto& [purpose, commands] : next_steps(recipe)) {
    if (!json) print_text(wrapped(fmt::format("\n{}. ", ++number), purpose + ':', 3));
    for (const auto& command : commands) {
      all.push_back(command);
      if (!json) print_line("     " + command);
    }
  }
  if (!json) return;
  print_json({{"config", recipe.file.string()},
              {"name", name_of_site(recipe.path("archive"))},
              {"archive", recipe.path("archive").string()},
              {"next", all}});
}

Exit run_init(const InitArguments& arguments, const CommonOptions& common) {
  const bool asks = !common.json && ::isatty(STDIN_FILENO) == 1 && ::isatty(STDOUT_FILENO) == 1;
  if (arguments.url.empty() && !asks)
    throw std::invalid_argument{"name the site, as in: sitekeep init https://example.com/docs/"};
  Recipe recipe{absolute(arguments.file).lexically_normal()};
  if (printable(recipe.file.string()) != recipe.file.string() || !recipe.file.has_filename())
    throw std::invalid_argument{"--config expects a plain file name, as sites/example.toml"};
  if (!common.archive.empty()) {
    recipe.keys["archive"] = common.archive.is_absolute()
                                 ? common.archive
                                 : proximate(absolute(common.archive), recipe.file.parent_path());
  }
  if (!arguments.url.empty()) recipe.set_site(arguments.url);
  if (exists(symlink_status(recipe.file))) {
    throw StorageError{arguments.file,
                       "is there already; edit it, or name another file with --config"};
  }
  if (asks) ask_for_recipe(recipe, common.archive.empty());
  defer_interrupts();  // The few files are written together, or not at all.
  write_recipe(recipe);
  if (!common.json) print_what_was_made(recipe);
  print_next_steps(recipe, common.json);
  return Exit::done;
}

}  // namespace

Command init_command() {
  const auto arguments = std::make_shared<InitArguments>();
  return {"init",
          "Set up a site for nightly captures, by a few questions",
          "sitekeep init https://example.com/ --config /srv/sites/example.toml",
          {{"url", "URL", "Where captures start. The pages at or below this address are captured",
            &arguments->url, true},
           typed_only({"config", "FILE",
                       "The settings file to write. An existing file is never replaced. For a file "
                       "in /etc/sitekeep, the next steps use the packaged systemd timer, and "
                       "elsewhere they use cron",
                       &arguments->file})},
          [arguments](const CommonOptions& common) { return run_init(*arguments, common); },
          "On a terminal it asks where the archive goes, who is responsible, and about a signing "
          "key, a time-stamp authority, a second copy, a retention period and alerts. It can make "
          "the key. In a script, or with --json, it asks nothing and writes those keys as "
          "comments. It ends with the commands to run next."};
}

}  // namespace sitekeep::cli
