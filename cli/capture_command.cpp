#include <nlohmann/json.hpp>

#include <memory>

#include "cli/capture_steps.hpp"
#include "cli/interrupt.hpp"
#include "cli/output.hpp"
#include "storage/names.hpp"

namespace sitekeep::cli {
namespace {

Exit run_capture(CaptureArguments arguments, const CommonOptions& common) {
  const auto seeds = prepare(arguments);
  const storage::Archive archive{common.archive.empty()
                                     ? storage::site_name(seeds.front().url.canonical().href())
                                     : common.archive.string()};
  defer_interrupts();
  ProgressLine progress{!arguments.quiet};
  const auto result = run_capture_steps(archive, arguments, seeds, progress);

  progress.clear();
  for (const auto& warning : result.info.warnings) progress.note("Warning: " + warning);
  if (common.json) {
    print_json(summary_json(archive, result));
  } else if (!arguments.quiet || result.exit() != Exit::done) {
    print_summary(archive, result);
  }
  return result.exit();
}

}  // namespace

Command capture_command() {
  const auto arguments = std::make_shared<CaptureArguments>();
  return {"capture", "Capture a site into its archive, and pack the report",
          "sitekeep capture https://example.com/docs/ --exclude '/drafts/'",
          capture_options(*arguments),
          [arguments](const CommonOptions& common) { return run_capture(*arguments, common); }};
}

}  // namespace sitekeep::cli
