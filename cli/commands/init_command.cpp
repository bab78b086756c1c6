#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/output/output.hpp"
#include "common/base/error.hpp"
#include "common/base/file.hpp"
#include "common/base/text.hpp"
#include "crawler/rules/seeds.hpp"
#include "storage/record/names.hpp"

namespace sitekeep::cli {
namespace {

constexpr std::string_view kSettingsTemplate = R"(# Settings for sitekeep capture --config.
# Each flag of `sitekeep capture --help-all` is a key here, and a flag wins over its key.
# Paths count from this file's folder.

url = {}
archive = {}

# Pack a report only when something has changed. Or "always", or "never".
report = "changed"

# Keep only the newest reports, since each holds the whole site. One that is held or not yet
# delivered stays, and `sitekeep report --at DATE` packs an older one again.
keep-reports = 3

# operator = "Your name, for the report"
# exclude = ['/drafts/', '\.iso$']
# delay = 0.5

# Tell a webhook, chat or mailbox of news and failures. A secret may be "env:NAME" or "file:PATH".
# notify = "file:webhook.txt"
)";

struct InitArguments {
  std::string url;
  std::filesystem::path file = "site.toml";
};

/// JSON's escapes are TOML's too.
std::string toml_text(const std::string& text) {
  return nlohmann::ordered_json(valid_utf8(text)).dump();
}

Exit run_init(const InitArguments& arguments, const CommonOptions& common) {
  if (arguments.url.empty()) {
    throw std::invalid_argument{"name the site, as in: sitekeep init https://example.com/docs/"};
  }
  const auto seed = crawl::parse_seed(arguments.url);
  if (!seed.url.username().empty()) {
    throw std::invalid_argument{
        "leave the user and password out, and add basic-auth = \"USER:env:NAME\" to the file"};
  }
  // Without a scheme, each capture takes the one that the site answers on.
  const auto href = seed.url.canonical().href();
  const auto url = seed.has_scheme ? href : href.substr(href.find("//") + 2);
  const auto path = absolute(arguments.file);
  const auto archive = common.archive.empty() || common.archive.is_absolute()
                           ? common.archive
                           : proximate(absolute(common.archive), path.parent_path());
  if (exists(symlink_status(path))) {
    throw StorageError{arguments.file,
                       "is there already; edit it, or name another file with --config"};
  }
  make_folders(path.parent_path());
  File::create(path).write(
      fmt::format(kSettingsTemplate, toml_text(url),
                  toml_text(archive.empty() ? storage::site_name(href) : archive.string())));

  if (common.json) {
    print_json({{"config", path.string()}});
  } else {
    print_line(fmt::format("Wrote {0}. To capture: sitekeep capture --config {0}",
                           arguments.file.string()));
  }
  return Exit::done;
}

}  // namespace

Command init_command() {
  const auto arguments = std::make_shared<InitArguments>();
  return {"init",
          "Write a settings file for a site",
          "sitekeep init https://example.com/docs/",
          {{"url", "URL", "Where captures start", &arguments->url, true},
           {"config", "FILE", "The file to write", &arguments->file}},
          [arguments](const CommonOptions& common) { return run_init(*arguments, common); }};
}

}  // namespace sitekeep::cli
