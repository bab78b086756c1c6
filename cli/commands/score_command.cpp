#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/input/interrupt.hpp"
#include "cli/options/archive_choice.hpp"
#include "cli/options/history_choice.hpp"
#include "cli/output/output.hpp"
#include "cli/output/progress_line.hpp"
#include "common/base/json.hpp"
#include "crawler/browser/chromium_process.hpp"
#include "report/pack/copy_scores.hpp"

namespace sitekeep::cli {
namespace {

struct ScoreArguments {
  std::vector<std::string> urls;
  std::string capture;
  std::filesystem::path browser;
};

Exit run_score(ScoreArguments arguments, const CommonOptions& common) {
  const storage::Snapshot snapshot{existing_archive(common)};
  const auto& capture = site_capture_by(snapshot, arguments.capture, "");
  for (auto& url : arguments.urls) url = known_url(snapshot, url);
  defer_interrupts();
  const auto scores =
      report::score_copies(snapshot, storage::lines_in(snapshot, capture),
                           report::rendered_pages(snapshot, capture, arguments.urls),
                           {.program = browser::find_browser(arguments.browser),
                            .device = recorded_device(capture).value_or(web::Device::desktop)},
                           ProgressLine{true}.watch());
  if (scores.empty()) {
    throw std::runtime_error{fmt::format(
        "capture {} has no screenshot to score against; capture with --render", capture.id)};
  }
  auto listed = Json::array();
  for (const auto& [url, percent] : scores) {
    listed.push_back({{"url", url}, {"score", percent ? Json(*percent) : Json{}}});
    if (!common.json)
      print_line(fmt::format("{:>4}  {}", percent ? fmt::format("{}%", *percent) : "?", url));
  }
  if (common.json) print_json({{"capture_id", capture.id}, {"scores", listed}});
  return Exit::done;
}

}  // namespace

Command score_command() {
  const auto arguments = std::make_shared<ScoreArguments>();
  return {
      "score",
      "Say which stored pages do not look as they did in the browser",
      "sitekeep score --archive example.com",
      {{"url", "URL",
        "Score only these addresses or paths. A score of 100 means that the copy looks just as the "
        "page did in the browser [all rendered pages]",
        &arguments->urls, true},
       {"capture", "ID", "The capture whose pages are scored [the newest]", &arguments->capture},
       {"browser", "FILE",
        "The path or name of Chromium or Chrome [the first that is found in PATH]",
        &arguments->browser}},
      [arguments](const CommonOptions& common) { return run_score(*arguments, common); }};
}

}  // namespace sitekeep::cli
