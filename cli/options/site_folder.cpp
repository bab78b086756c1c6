#include "cli/options/site_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "cli/options/settings_file.hpp"
#include "common/base/text.hpp"
#include "storage/record/archive.hpp"

namespace sitekeep::cli {
namespace {

constexpr std::size_t kMostScheduledSites = 10'000;

std::vector<std::filesystem::path> settings_files_in(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator{folder, error}) {
    if (!is_settings_name(entry.path())) continue;
    if (!entry.is_regular_file()) {
      throw std::invalid_argument{entry.path().string() + " is not a file, nor a link to one"};
    }
    files.push_back(entry.path());
    if (files.size() > kMostScheduledSites) {
      throw std::invalid_argument{fmt::format("{} has more than {}; split it", folder.string(),
                                              format_count(kMostScheduledSites, "site"))};
    }
  }
  if (error) throw std::invalid_argument{folder.string() + ": cannot list: " + error.message()};
  if (files.empty()) {
    throw std::invalid_argument{folder.string() +
                                " has no *.toml file; 'sitekeep init' writes one"};
  }
  std::ranges::sort(files);
  return files;
}

bool has_seeds(const std::vector<Command>& commands) {
  const auto& options = std::ranges::find(commands, "capture", &Command::name)->options;
  const auto& urls = std::ranges::find(options, "url", &Option::name)->target;
  return !std::get<std::vector<std::string>*>(urls)->empty() ||
         !value_text(*std::ranges::find(options, "seeds", &Option::name)).empty();
}

std::multimap<std::string, std::filesystem::path> files_named_in(
    const std::vector<Command>& commands) {
  std::multimap<std::string, std::filesystem::path> files;
  for (const auto& option : std::ranges::find(commands, "capture", &Command::name)->options) {
    const auto* list = std::get_if<std::vector<std::string>*>(&option.target);
    for (const auto& value : list != nullptr ? **list : std::vector{value_text(option)}) {
      const auto secret = value.substr(secret_start(option, value));
      if (secret.starts_with("file:/")) files.emplace(option.name, secret.substr(5));
      // The browser is the node's own.
      if (std::holds_alternative<std::filesystem::path*>(option.target) && !value.empty() &&
          option.name != "browser")
        files.emplace(option.name, value);
    }
  }
  return files;
}

}  // namespace

bool is_settings_name(const std::filesystem::path& file) {
  const auto name = file.filename().string();
  return !name.starts_with('.') && to_lower(name).ends_with(".toml");
}

ScheduledSite read_scheduled_site(const std::filesystem::path& file,
                                  const std::vector<Command>& commands) {
  CommonOptions common;
  apply_settings_file(file, commands, {}, common);
  if (!has_seeds(commands)) {
    const auto fault = file.string() + " names no site: it needs url or seeds";
    throw SettingsError{fault, file, fault};
  }
  return {file, storage::Archive{common.archive}.root(), files_named_in(commands)};
}

std::vector<ScheduledSite> read_sites(const std::vector<std::filesystem::path>& places,
                                      const CommandTable& commands, WrongFile wrong_file) {
  std::vector<ScheduledSite> sites;
  std::map<std::filesystem::path, std::filesystem::path> settings_by_archive;
  std::vector<std::filesystem::path> files;
  for (const auto& given : places) {
    const auto place = weakly_canonical(absolute(given));
    std::ranges::copy(is_settings_name(place) && !is_directory(place) ? std::vector{absolute(given)}
                                                                      : settings_files_in(place),
                      std::back_inserter(files));
  }
  for (const auto& file : files) {
    try {
      sites.push_back(read_scheduled_site(file, commands()));
    } catch (const SettingsError&) {
      if (wrong_file == WrongFile::refuse) throw;
      sites.push_back({file});
      continue;
    }
    const auto& site = sites.back();
    const auto [first, is_new] = settings_by_archive.emplace(site.archive, file);
    if (is_new) continue;
    throw std::invalid_argument{fmt::format("{} and {} share the archive {}; give each its own",
                                            first->second.string(), file.filename().string(),
                                            site.archive.string())};
  }
  return sites;
}

}  // namespace sitekeep::cli
