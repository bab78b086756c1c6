#include "cli/options/site_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "cli/options/settings_file.hpp"
#include "common/base/file.hpp"
#include "common/base/text.hpp"
#include "crawler/rules/seeds.hpp"
#include "storage/checks/archive_check.hpp"
#include "storage/record/archive.hpp"
#include "storage/record/names.hpp"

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
      throw std::invalid_argument{
          fmt::format("{} has more than {}. Divide its settings files among several folders",
                      folder.string(), format_count(kMostScheduledSites, "site"))};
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

/// A folder that we may not enter could be an archive, and must not pass unseen.
std::string obstacle_to_entering(const std::filesystem::path& folder) {
  std::error_code error;
  static_cast<void>(status(folder / ".", error));
  return error ? "cannot be opened: " + error.message() : "";
}

bool is_settings_file(const std::filesystem::path& path) {
  std::error_code unknown;
  return is_settings_name(path) && is_regular_file(path, unknown);
}

FoundSite site_in_settings(const std::filesystem::path& file, const CommandTable& commands) {
  try {
    return read_scheduled_site(file, commands());
  } catch (const SettingsError& wrong) {
    return {.settings = file, .obstacle = "cannot be used: " + wrong.discreet};
  } catch (const std::exception& wrong) {
    return {.settings = file, .obstacle = fmt::format("cannot be used: {}", wrong.what())};
  }
}

FoundSite site_in_folder(const std::filesystem::path& folder, const std::string& obstacle) {
  return {.archive = obstacle.empty() ? storage::Archive{folder}.root() : absolute(folder),
          .obstacle = obstacle};
}

std::vector<FoundSite> sites_at(const std::filesystem::path& place, const CommandTable& commands) {
  if (is_settings_file(place)) return {site_in_settings(absolute(place), commands)};
  if (const auto obstacle = obstacle_to_entering(place);
      !obstacle.empty() || storage::looks_like_archive(place))
    return {site_in_folder(place, obstacle)};
  std::vector<FoundSite> sites;
  std::error_code error;
  for (const auto& item : std::filesystem::directory_iterator{place, error}) {
    if (is_settings_name(item.path()))
      sites.push_back(site_in_settings(absolute(item.path()), commands));
    if (!item.is_directory(error) || item.path().filename() == "lost+found") continue;
    const auto obstacle = obstacle_to_entering(item.path());
    if (!obstacle.empty() || storage::looks_like_archive(item.path()))
      sites.push_back(site_in_folder(item.path(), obstacle));
  }
  if (sites.empty())
    return {site_in_folder(place, "is not an archive, and holds no archives or settings files")};
  return sites;
}

/// Whether the folder is a replica of one of these sites. It goes by the captures that they share,
/// since paths change. Any other replica may be all that is left of a site, and must not be hidden.
bool is_second_copy(const std::filesystem::path& folder,
                    const std::map<std::filesystem::path, FoundSite>& sites) {
  constexpr int kCapturesCompared = 3;
  try {
    const storage::Archive replica{folder};
    if (!replica.is_replica()) return false;
    const auto ids = replica.finished_ids();
    for (const auto& [path, site] : sites) {
      if (!site.obstacle.empty()) continue;
      const storage::Archive archive{path};
      if (archive.is_replica()) continue;
      for (const auto& id : ids | std::views::reverse | std::views::take(kCapturesCompared)) {
        if (archive.is_finished(id) && read_file(archive.capture(id) / "capture.json") ==
                                           read_file(replica.capture(id) / "capture.json"))
          return true;
      }
    }
    return false;
  } catch (const std::runtime_error&) {
    return false;  // The command that reads it says what is wrong.
  }
}

}  // namespace

std::string name_of_site(const std::filesystem::path& archive) {
  return storage::Archive{archive}.root().filename();
}

std::filesystem::path archive_in_wrong_settings(const std::filesystem::path& file) {
  std::filesystem::path archive;
  std::string url;
  try {
    if (const auto named = salvaged_values(file, {"archive", "", "", &archive}); !named.empty())
      return storage::Archive{named.front()}.root();
    const auto urls = salvaged_values(file, {"url", "", "", &url});
    if (urls.empty()) return {};
    return absolute(file).parent_path() /
           storage::site_name(crawl::parse_seed(urls.front()).url.canonical().href());
  } catch (const std::exception&) {
    return {};  // That very value is wrong.
  }
}

std::filesystem::path settings_near(const std::filesystem::path& archive) {
  std::error_code error;
  for (const auto& folder : {std::filesystem::path{"."}, archive.parent_path()}) {
    for (const auto& item : std::filesystem::directory_iterator{folder, error}) {
      if (is_settings_file(item.path()) &&
          equivalent(archive_in_wrong_settings(item.path()), archive, error))
        return item.path().lexically_normal();
    }
  }
  return {};
}

std::string name_in_wrong_settings(const std::filesystem::path& file) {
  const auto archive = archive_in_wrong_settings(file);
  return (archive.empty() ? file : archive).filename();
}

std::string FoundSite::name() const {
  return archive.empty() ? name_in_wrong_settings(settings)
                         : (archive / "").parent_path().filename().string();
}

bool holds_sites(const std::filesystem::path& place) {
  if (is_settings_file(place)) return true;
  std::error_code error;
  if (storage::looks_like_archive(place) || exists(place / "bagit.txt", error) ||
      exists(place / "manifest-sha256.txt", error))
    return false;
  return std::ranges::any_of(
      std::filesystem::directory_iterator{place, error}, [](const auto& item) {
        return is_settings_name(item.path()) || storage::looks_like_archive(item.path());
      });
}

std::vector<FoundSite> find_sites(const std::vector<std::string>& places,
                                  const CommandTable& commands) {
  std::map<std::filesystem::path, FoundSite> by_path;
  std::set<std::filesystem::path> named;
  for (const auto& typed : places) {
    const std::filesystem::path place = typed.empty() ? "." : typed;
    for (const auto& site : sites_at(place, commands)) {
      if (!site.settings.empty() || storage::looks_like_archive(place)) named.insert(site.archive);
      auto& known = by_path.try_emplace(site.archive.empty() ? site.settings : site.archive, site)
                        .first->second;
      if (!known.settings.empty()) continue;
      known.settings = site.settings;
      known.names_replica = site.names_replica;
      known.names_retention = site.names_retention;
    }
  }
  std::vector<FoundSite> sites;
  sites.reserve(by_path.size());
  for (const auto& [path, site] : by_path) {
    if (!site.obstacle.empty() || named.contains(path) || !is_second_copy(path, by_path))
      sites.push_back(site);
  }
  return sites;
}

bool is_settings_name(const std::filesystem::path& file) {
  const auto name = file.filename().string();
  return !name.starts_with('.') && to_lower(name).ends_with(".toml");
}

FoundSite read_scheduled_site(const std::filesystem::path& file,
                              const std::vector<Command>& commands) {
  CommonOptions common;
  apply_settings_file(file, commands, {}, common);
  if (!has_seeds(commands)) {
    const auto fault = file.string() + " names no site: it needs url or seeds";
    throw SettingsError{fault, file, fault};
  }
  const auto& options = std::ranges::find(commands, "capture", &Command::name)->options;
  const auto has = [&](const char* key) {
    return !value_text(*std::ranges::find(options, key, &Option::name)).empty();
  };
  return {.settings = file,
          .archive = storage::Archive{common.archive}.root(),
          .files = files_named_in(commands),
          .names_replica = has("replicate"),
          .names_retention = has("retention")};
}

std::vector<FoundSite> read_sites(const std::vector<std::filesystem::path>& places,
                                  const CommandTable& commands, WrongFile wrong_file) {
  std::vector<FoundSite> sites;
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
