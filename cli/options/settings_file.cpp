#include "cli/options/settings_file.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <cstdlib>
#include <map>

#include "cli/input/seed_list.hpp"
#include "cli/input/text_file.hpp"
#include "cli/input/toml_settings.hpp"
#include "cli/options/nearest_name.hpp"
#include "common/base/text.hpp"
#include "crawler/rules/seeds.hpp"
#include "storage/checks/archive_check.hpp"
#include "storage/record/names.hpp"

namespace sitekeep::cli {
namespace {

constexpr std::size_t kMaxSettingsBytes = 1'000'000;

using OptionsByKey = std::multimap<std::string, Option>;

std::string advice_on_key(std::string_view key, const OptionsByKey& options) {
  std::vector<std::string> keys;
  keys.reserve(options.size());
  for (const auto& [name, option] : options) keys.push_back(name);
  const auto nearest = nearest_name(key, keys);
  return nearest ? fmt::format("did you mean {}?", *nearest)
                 : "'sitekeep capture --help-all' lists them";
}

std::string anchored_path(const std::filesystem::path& folder, const std::string& path) {
  const char* const home = std::getenv("HOME");
  if (path.starts_with("~/") && home != nullptr) return home + path.substr(1);
  return path.empty() ? path : (folder / path).string();
}

std::string anchored_value(const Option& option, const std::filesystem::path& folder,
                           const std::string& value) {
  const bool is_folder =
      option.value_name == "DEST" && value.find(':') >= value.find('/');  // Without a scheme.
  if (is_folder || option.value_name == "FILE" ||
      std::holds_alternative<std::filesystem::path*>(option.target)) {
    return anchored_path(folder, value);
  }
  const auto start = secret_start(option, value);
  const auto secret = value.substr(start);
  if (!secret.starts_with("file:") || secret.starts_with("file: ")) return value;
  return value.substr(0, start) + "file:" + anchored_path(folder, secret.substr(5));
}

void apply_setting(const Setting& setting, const Option& option,
                   const std::filesystem::path& folder) {
  if (option.name == "seeds" &&
      (setting.is_list || setting.values.front().find("://") != std::string::npos)) {
    throw std::invalid_argument{"names a list file; addresses go in url = [...]"};
  }
  if (setting.is_list && !std::holds_alternative<std::vector<std::string>*>(option.target)) {
    throw std::invalid_argument{"expects one value, not a list"};
  }
  for (const auto& value : setting.values) assign(option, anchored_value(option, folder, value));
}

void apply_settings(const std::vector<Setting>& settings, const OptionsByKey& options,
                    const std::set<std::string>& given, const std::filesystem::path& path) {
  const auto folder = absolute(path).parent_path();
  std::set<std::string> seen;
  for (const auto& setting : settings) {
    auto key = to_lower(trim(setting.key, "-"));
    std::ranges::replace(key, '_', '-');
    try {
      if (key == "to") throw std::invalid_argument{"is not a setting; did you mean deliver?"};
      const auto [first, last] = options.equal_range(key);
      if (first == last) {
        throw std::invalid_argument{"is not a setting; " + advice_on_key(key, options)};
      }
      if (!seen.insert(key).second) throw std::invalid_argument{"is set twice"};
      if (given.contains(key)) continue;
      std::for_each(first, last,
                    [&](const auto& option) { apply_setting(setting, option.second, folder); });
    } catch (const std::invalid_argument& error) {
      // A word that is far from every key may be a secret that was pasted in the wrong place.
      static const RE2 kPlainKey{"[a-z]{1,12}(-[a-z]{1,12}){0,2}"};
      const auto place = fmt::format("{}, line {}: ", path.string(), setting.line);
      const auto fault =
          options.contains(key)
              ? key + " has a wrong value, or is set twice"
              : fmt::format("{} {}", RE2::FullMatch(key, kPlainKey) ? key : "this", error.what());
      throw SettingsError{fmt::format("{}{} {}", place, setting.key, error.what()), path,
                          place + fault};
    }
  }
}

/// The `<site>` of the seeds that `capture` now has, or an empty text.
std::string site_of_seeds(const OptionsByKey& options) {
  auto urls = *std::get<std::vector<std::string>*>(options.find("url")->second.target);
  const auto& list = *std::get<std::filesystem::path*>(options.find("seeds")->second.target);
  if (urls.empty() && !list.empty()) urls = read_seed_list(list);
  if (urls.empty()) return {};
  return storage::site_name(crawl::parse_seed(urls.front()).url.canonical().href());
}

/// Null if the command has no such option.
template <typename Target>
const Target* target_of(const std::vector<Command>& commands, std::string_view command,
                        std::string_view key) {
  const auto owner = std::ranges::find(commands, command, &Command::name);
  if (owner == commands.end()) return nullptr;
  const auto option = std::ranges::find(owner->options, key, &Option::name);
  return option == owner->options.end() ? nullptr : std::get_if<Target>(&option->target);
}

/// One file serves every job, so a key that the job at hand would refuse is taken back. A flag
/// stays, to be refused.
void pass_over_unfit_keys(const std::vector<Command>& commands, const std::set<std::string>& given,
                          const std::filesystem::path& archive) {
  using Path = std::filesystem::path;
  const auto unset = [&](std::string_view command, const std::string& key) {
    if (given.contains(key)) return;
    if (const auto* text = target_of<std::string*>(commands, command, key)) (*text)->clear();
    if (const auto* file = target_of<Path*>(commands, command, key)) (*file)->clear();
    if (const auto* flag = target_of<bool*>(commands, command, key)) **flag = false;
  };
  const auto* format = target_of<Choice>(commands, "report", "format");
  if (format != nullptr && *format->word == "wacz") {
    for (const auto* key : {"sign-key", "sign-cert", "sign-key-password", "timestamp-url"}) {
      unset("report", key);
    }
  }
  if (const auto* path = target_of<Path*>(commands, "verify", "path")) {
    const bool of_archive = storage::looks_like_archive((*path)->empty() ? archive : **path);
    unset("verify", of_archive ? "trust" : "repair");
  }
}

}  // namespace

void apply_settings_file(const std::filesystem::path& path, const std::vector<Command>& commands,
                         std::set<std::string> given, CommonOptions& common) {
  OptionsByKey options;
  for (const auto& option : common_options(common)) options.emplace(option.name, option);
  for (const auto& command : commands) {
    for (const auto& option : command.options) {
      if (is_settings_key(option, command)) options.emplace(option.name, option);
    }
  }
  if (given.contains("url") || given.contains("seeds")) given.insert({"url", "seeds"});

  std::string place;  // Each failure but the parser's names its own.
  try {
    const auto text = read_text_file(path, kMaxSettingsBytes);
    place = path.string() + ", ";
    apply_settings(parse_settings(text), options, given, path);
    place.clear();
    const auto site = common.archive.empty() ? site_of_seeds(options) : "";
    if (!site.empty()) common.archive = absolute(path).parent_path() / site;
  } catch (const SettingsError&) {
    throw;
  } catch (const std::invalid_argument& error) {
    const std::string cause = error.what();
    throw SettingsError{place + cause, path,
                        place.empty()
                            ? path.string() + " cannot be read, or its url or seeds are wrong"
                            : place + cause.substr(0, cause.find(':')) +
                                  ": this is not written as key = value in TOML"};
  }
  pass_over_unfit_keys(commands, given, common.archive);
}

std::vector<std::string> salvaged_values(const std::filesystem::path& path, const Option& option) {
  std::vector<std::string> values;
  try {
    for (const auto& value : salvage_texts(read_text_file(path, kMaxSettingsBytes), option.name))
      values.push_back(anchored_value(option, absolute(path).parent_path(), value));
  } catch (const std::exception&) {
    return {};
  }
  return values;
}

bool is_settings_key(const Option& option, const Command& command) {
  return option.positional ? command.name == "capture" : option.in_settings && option.name != "to";
}

std::vector<Option> common_options(CommonOptions& common) {
  return {{"archive", "DIR",
           "The folder of the site's archive. Messages call the site by this folder's name. "
           "Commands that take several sites, apart from `capture`, also take a folder of sites "
           "here [for a new capture or with --config, a folder named after the site's address; "
           "otherwise the current folder]",
           &common.archive},
          {"json", "",
           "Print the result as one JSON object, for programs. After a failure, it has `error` and "
           "`exit`",
           &common.json}};
}

}  // namespace sitekeep::cli
