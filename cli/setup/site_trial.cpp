#include "cli/setup/site_trial.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "cli/jobs/capture_steps.hpp"
#include "cli/jobs/device_choice.hpp"
#include "cli/jobs/dry_run.hpp"
#include "cli/jobs/partial_capture.hpp"
#include "cli/options/render_options.hpp"
#include "common/base/scratch_folder.hpp"
#include "common/base/text.hpp"
#include "common/web/mime/media_type.hpp"
#include "crawler/browser/chromium.hpp"
#include "crawler/crawl/stop.hpp"
#include "crawler/response/body_reader.hpp"
#include "storage/record/stored_bytes.hpp"

namespace sitekeep::cli {
namespace {

/// The line at which the seed's redirects end.
storage::ManifestEntry landing_of(const storage::Snapshot& snapshot,
                                  const storage::CaptureInfo& info, const std::string& seed) {
  constexpr int kMostHops = 21;
  storage::ManifestEntry landing{.url = seed, .reason = Reason::max_urls};
  auto url = seed;
  for (int hops = 0; hops < kMostHops; ++hops) {
    const auto lines = snapshot.lines_of(info, url);
    const auto own =
        std::ranges::find_if(lines, [](const auto& line) { return line.variant.empty(); });
    if (own == lines.end()) break;
    landing = *own;
    const auto next = web::Url::parse(landing.location);
    if (landing.state != storage::State::redirect || landing.gap || !next) break;
    url = next->canonical().href();
  }
  return landing;
}

bool asks_for_login(const storage::ManifestEntry& line) {
  return line.status == 401 || line.status == 403 || line.reason == Reason::login_required;
}

/// Whether the page holds the text, as it was served or as it was rendered.
bool shows(const storage::Snapshot& snapshot, const storage::CaptureInfo& info,
           const storage::ManifestEntry& page, const std::string& text) {
  return std::ranges::any_of(snapshot.lines_of(info, page.url), [&](const auto& line) {
    return line.state == storage::State::stored && web::is_html(line.media_type) &&
           crawl::page_shows({line.media_type, line.charset}, read_content(snapshot, line), text);
  });
}

class SiteTrial {
 public:
  SiteTrial(CaptureArguments arguments, const storage::Archive& archive)
      : arguments_{std::move(arguments)}, archive_{archive} {}

  Findings run() {
    const bool has_login = arguments_.crawl.signed_in() || !arguments_.journey_files.login.empty();
    Findings findings{attempt("site", "", [&] { return visit(); })};
    if (!login_) {
      login_ = has_login ? not_tried("The site must answer first.")
                         : not_set("The site is captured as any visitor sees it.");
    }
    login_->part = "login";
    findings.push_back(*login_);
    if (!arguments_.journey_files.journeys.empty()) {
      findings.push_back(attempt("journeys", "", [&] {
        if (arguments_.crawl.journeys.empty()) return not_tried("The site's settings come first.");
        return worked("Their files can be read.", "replaying them, since that may send forms");
      }));
    }
    return findings;
  }

 private:
  Finding visit() {
    auto& settings = arguments_.crawl;
    const auto typed = prepare_crawl(arguments_);
    settings.scope.depth = 0;
    settings.limits.max_urls = std::min<std::int64_t>(settings.limits.max_urls, 50);
    settings.limits.timeout =
        std::min<std::chrono::milliseconds>(settings.limits.timeout, std::chrono::minutes{1});
    settings.attempts = std::min<std::int64_t>(settings.attempts, 2);
    settings.reuse_cache.clear();
    const ScratchFolder folder;
    const storage::Archive scratch{folder.path()};
    try {
      const auto info = capture_sample(scratch, arguments_, seeds_for_archive(typed));
      return judge(storage::Snapshot{scratch}, info);
    } catch (const crawl::LoginRefused& error) {
      login_ = to_mend(error.what());
      return not_tried("The login must work first.");
    } catch (const crawl::SiteUnavailable& error) {
      return to_mend(error.what(), "Check `url`, and that this machine can reach the site.");
    }
  }

  /// A night refuses other seeds or another device than the archive has had.
  std::vector<crawl::TypedSeed> seeds_for_archive(const std::vector<crawl::TypedSeed>& typed) {
    const auto last = last_site_crawl(archive_);
    const auto earlier = last ? last->seeds : std::vector<std::string>{};
    static_cast<void>(choose_device(arguments_, archive_, last ? &*last : nullptr, nullptr));
    arguments_.device = to_string(arguments_.crawl.browser.device);
    std::vector<crawl::TypedSeed> seeds;
    std::vector<std::string> addresses;
    for (const auto& url : crawl::resolve_seeds(typed, earlier, arguments_.crawl)) {
      seeds.push_back({url});
      addresses.push_back(url.href());
    }
    refuse_other_seeds(archive_, arguments_, earlier, addresses);
    return seeds;
  }

  Finding judge(const storage::Snapshot& snapshot, const storage::CaptureInfo& info) {
    std::vector<storage::ManifestEntry> fetched;
    for (const auto& seed : info.seeds) {
      auto line = landing_of(snapshot, info, seed);
      if (is_past_the_sample(line.reason)) continue;
      if (line.state != storage::State::stored || line.gap) return failure_of(line);
      fetched.push_back(std::move(line));
    }
    if (fetched.empty()) return to_mend("No page was fetched within a minute", "Check `url`.");
    const auto verdict = verdict_of(snapshot, info);
    for (const auto& reservation : verdict.reservations) {
      if (reservation.code == "moved")
        return to_mend(reservation.text, fmt::format("Set `url` to {}", fetched.front().url));
    }
    if (arguments_.crawl.signed_in()) login_ = judge_login(snapshot, info, fetched.front());
    const auto more = fetched.size() - 1;
    auto text = fmt::format("Fetched {}{}.", fetched.front().url,
                            more == 0 ? "" : " and " + format_count(more, "more seed"));
    for (const auto& warning : info.warnings) text.append(" Warning: ").append(warning);
    const auto left = info.seeds.size() - fetched.size();
    return worked(text, left == 0 ? "" : format_count(left, "further seed"));
  }

  Finding failure_of(const storage::ManifestEntry& line) {
    const auto cause = fmt::format("{} could not be captured: {}", line.url, line.message.str());
    if (!asks_for_login(line)) return to_mend(cause, "Check `url`.");
    if (!arguments_.crawl.signed_in())
      return to_mend(
          cause, "If the site needs a login, see \"Signing in\" in `sitekeep capture --help-all`.");
    login_ = to_mend(cause, "Check the credentials, and whether they have expired.");
    return not_tried("The login must work first.");
  }

  /// Only a page that a visitor would not get proves a login.
  [[nodiscard]] Finding judge_login(const storage::Snapshot& snapshot,
                                    const storage::CaptureInfo& info,
                                    const storage::ManifestEntry& page) const {
    const auto& login = arguments_.crawl.login;
    if (!login.logged_in_text.empty() && shows(snapshot, info, page, login.logged_in_text))
      return worked(fmt::format("The site shows \"{}\".", login.logged_in_text));
    const auto text =
        login.url.empty()
            ? "The site did not refuse the credentials."
            : fmt::format("Signed in at {}, and the site did not ask again.", login.url);
    return worked(text,
                  "whether the pages are those of a signed-in user. To prove that, set "
                  "`logged-in-text` to words that the first page shows only after a login");
  }

  CaptureArguments arguments_;
  const storage::Archive& archive_;
  std::optional<Finding> login_;
};

}  // namespace

Findings try_site(CaptureArguments arguments, const storage::Archive& archive) {
  return SiteTrial{std::move(arguments), archive}.run();
}

Finding try_browser(const CaptureArguments& arguments) {
  const std::string advice =
      "Without a browser, what scripts add to pages is not captured. To accept that, set no-render "
      "= true.";
  return attempt("browser", advice, [&] {
    const auto& settings = arguments.crawl;
    if (settings.no_render)
      return not_set("`no-render` is set, so what scripts add to pages is not captured.");
    const auto program = browser::find_browser(settings.browser.program);
    const browser::Chromium chromium{program, settings.user_agent, sandbox_for(settings),
                                     [](const auto&...) {}};
    return worked(fmt::format("{} starts {} its sandbox.", program.string(),
                              chromium.has_sandbox() ? "in" : "without"));
  });
}

}  // namespace sitekeep::cli
