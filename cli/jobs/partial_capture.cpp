#include "cli/jobs/partial_capture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "common/base/json.hpp"
#include "storage/checks/archive_check.hpp"
#include "storage/record/names.hpp"
#include "storage/record/partial_captures.hpp"
#include "storage/writer/archive_lock.hpp"

namespace sitekeep::cli {
namespace {

storage::Archive archive_for(const CaptureArguments& arguments, const CommonOptions& common) {
  if (!common.archive.empty()) return storage::Archive{common.archive};
  const auto& typed = (arguments.urls.empty() ? arguments.only : arguments.urls).front();
  if (typed.starts_with('/') || !arguments.seed_list.empty())
    throw std::invalid_argument{"name the archive with --archive, or its settings with --config"};
  return storage::Archive{storage::site_name(crawl::parse_seed(typed).url.canonical().href())};
}

storage::CaptureInfo required_site_crawl(const storage::Archive& archive) {
  if (auto crawl = last_site_crawl(archive)) return *std::move(crawl);
  throw std::invalid_argument{fmt::format(
      "--only adds pages to the archive of a site, but {} holds no capture of a whole site yet. "
      "Capture the site first, or name its archive with --archive",
      archive.root().string())};
}

/// Takes over the settings that decide which pages belong to the site, and what they look like.
void adopt_settings(CaptureArguments& arguments, const storage::CaptureInfo& crawl) {
  static const std::set<std::string_view> kKept{
      "include",           "exclude",          "host",
      "no-offsite-assets", "keep-session-ids", "keep-views",
      "ignore-robots",     "allow-private",    "allow-outdated-tls",
      "default-charset",   "render",           "no-render",
      "render-matching",   "render-wait-for",  "click",
      "follow-post",       "ignore-selector",  "ignore-pattern",
      "user-agent"};
  auto recorded = Json::parse(crawl.settings_json);
  if (arguments.crawl.render || arguments.crawl.no_render) {
    recorded.erase("render");
    recorded.erase("no-render");
  }
  // Our own name holds the version, which may have changed since.
  if (arguments.crawl.user_agent != CaptureArguments::default_user_agent() ||
      recorded.value("user-agent", "").find("sitekeep/") != std::string::npos)
    recorded.erase("user-agent");
  for (const auto& option : capture_options(arguments)) {
    if (!kKept.contains(option.name) || !recorded.contains(option.name)) continue;
    // A single value is a list of one.
    for (const auto& value : recorded.at(option.name)) {
      if (value != false)
        assign(option, value.is_string() ? value.get<std::string>() : value.dump());
    }
  }
}

/// Without the login of the crawl, the pages would seem to have changed.
void require_same_login(const CaptureArguments& arguments, const storage::CaptureInfo& crawl) {
  const auto recorded = Json::parse(crawl.settings_json);
  auto now = Json::parse(crawl::settings_json(arguments.crawl));
  if (!arguments.journey_files.login.empty()) now["login-url"] = true;
  for (const auto* name : {"login-url", "cookies", "basic-auth", "client-cert", "header"}) {
    if (recorded.contains(name) && !now.contains(name))
      throw std::invalid_argument{fmt::format(
          "the site is captured with --{}, so --only needs that too. Give the site's settings "
          "with --config",
          name)};
  }
}

}  // namespace

std::optional<storage::CaptureInfo> last_site_crawl(const storage::Archive& archive) {
  if (!storage::looks_like_archive(archive.root())) return std::nullopt;
  const storage::Snapshot snapshot{archive};
  for (const auto* capture : snapshot.chain() | std::views::reverse) {
    if (is_site_crawl(*capture)) return snapshot.read_info(capture->id);
  }
  return std::nullopt;
}

storage::Archive prepare_partial_capture(CaptureArguments& arguments, const CommonOptions& common) {
  if (arguments.new_scope || arguments.dry_run)
    throw std::invalid_argument{"--only cannot be combined with --new-scope or --dry-run"};
  auto archive = archive_for(arguments, common);
  const auto crawl = required_site_crawl(archive);
  if (common.config.empty()) {
    require_same_login(arguments, crawl);
    adopt_settings(arguments, crawl);
  }
  if (arguments.urls.empty() && arguments.seed_list.empty()) {
    arguments.urls = crawl.seeds;
    std::erase(arguments.urls, storage::kErasedAddress);
  }
  // These are the work of a night.
  arguments.journey_files.journeys.clear();
  arguments.crawl.reuse_cache.clear();
  arguments.keep_reports = 0;
  arguments.retention.clear();
  arguments.expire = false;
  auto& max_time = arguments.crawl.limits.max_time;
  max_time = std::min<std::chrono::milliseconds>(max_time, storage::kLongestPartialCrawl);
  return archive;
}

}  // namespace sitekeep::cli
