#include "cli/jobs/dry_run.hpp"

#include <fmt/format.h>

#include "cli/jobs/capture_steps.hpp"
#include "cli/jobs/url_patterns.hpp"
#include "cli/output/output.hpp"
#include "common/base/json.hpp"
#include "common/base/scratch_folder.hpp"
#include "common/base/text.hpp"

namespace sitekeep::cli {

bool is_past_the_sample(Reason reason) {
  return reason == Reason::max_urls || reason == Reason::max_time || reason == Reason::max_bytes;
}

storage::CaptureInfo capture_sample(const storage::Archive& scratch, CaptureArguments arguments,
                                    const std::vector<crawl::TypedSeed>& seeds) {
  auto& limits = arguments.crawl.limits;
  limits.max_urls = std::min<std::int64_t>(limits.max_urls, 300);
  limits.max_time = std::min<std::chrono::milliseconds>(limits.max_time, std::chrono::minutes{1});
  limits.max_bytes = std::min<std::uint64_t>(limits.max_bytes, 200'000'000);
  arguments.crawl.journeys.clear();
  arguments.report = "never";
  arguments.keep_reports = 0;
  arguments.destination = nullptr;
  ProgressLine progress{!arguments.quiet};
  return run_capture_steps(scratch, std::move(arguments), seeds, progress, {}).info;
}

Exit run_dry(CaptureArguments arguments, const std::vector<crawl::TypedSeed>& seeds,
             const std::string& name, bool json) {
  const ScratchFolder folder;
  const storage::Archive archive{folder.path()};
  const auto info = capture_sample(archive, std::move(arguments), seeds);
  for (const auto& warning : info.warnings) ProgressLine{false}.note("Warning: " + warning);
  std::vector<UrlPattern> captured;
  std::vector<UrlPattern> unsampled;
  std::vector<UrlPattern> left_out;
  for (auto& urls : read_patterns(storage::Snapshot{archive}, info, true)) {
    auto& not_stored = is_past_the_sample(urls.reason) ? unsampled : left_out;
    (urls.reason == Reason::none ? captured : not_stored).push_back(std::move(urls));
  }
  if (json) {
    print_json({{"dry_run", true},
                {"name", name},
                {"site", info.site},
                {"captured", patterns_json(captured)},
                {"unsampled", patterns_json(unsampled)},
                {"left_out", patterns_json(left_out)},
                {"warnings", info.warnings},
                {"exit", 0}});
    return Exit::done;
  }
  print_line(fmt::format("A sample of {}: {} fetched, and nothing stored.", name,
                         format_count(info.counts.stored, "URL")));
  const auto section = [](std::string_view heading, const std::vector<UrlPattern>& patterns) {
    if (!patterns.empty()) print_line(heading);
    print_patterns(patterns, 25);
  };
  section("Would be captured:", captured);
  section("Would be asked for too, beyond the sample:", unsampled);
  section("Would be left out, or be a gap:", left_out);
  return Exit::done;
}

}  // namespace sitekeep::cli
