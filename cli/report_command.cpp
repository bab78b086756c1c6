#include <nlohmann/json.hpp>

#include <memory>

#include "cli/archive_choice.hpp"
#include "cli/command.hpp"
#include "cli/history_choice.hpp"
#include "cli/interrupt.hpp"
#include "cli/output.hpp"
#include "cli/report_options.hpp"
#include "report/pack.hpp"

namespace sitekeep::cli {
namespace {

struct ReportArguments {
  std::string capture;
  std::string at;
  report::PackOptions pack;
};

Exit run_report(ReportArguments arguments, const CommonOptions& common) {
  if (arguments.pack.overwrite && arguments.pack.output.empty()) {
    throw std::invalid_argument{"--overwrite needs --output; without it a report takes a new name"};
  }
  const auto archive = existing_archive(common);
  const auto info = arguments.at.empty() ? choose_capture(archive, arguments.capture)
                                         : capture_by(archive, storage::Timeline{archive},
                                                      arguments.capture, arguments.at);

  defer_interrupts();
  arguments.pack.progress = [](std::uint64_t, std::uint64_t) { throw_if_interrupted(); };
  const auto packed = report::pack_report(archive, info.id, arguments.pack);

  if (common.json) {
    print_json({{"report", packed.path.string()},
                {"seal", packed.seal},
                {"capture_id", info.id},
                {"capture_digest", info.digest}});
  } else {
    print_line("Report:         " + packed.path.string());
    print_line("Seal:           " + packed.seal);
    print_line("Capture digest: " + info.digest);
    print_line("Send the seal separately from the ZIP, so that its reader can compare them.");
  }
  return Exit::done;
}

}  // namespace

Command report_command() {
  const auto arguments = std::make_shared<ReportArguments>();
  std::vector<Option> options{
      {"capture", "ID", "The capture to pack [the newest]", &arguments->capture},
      {"at", "DATE", "Pack the last capture by then", &arguments->at},
      {"output", "FILE", "Where to write [a new name in the archive's reports/]",
       &arguments->pack.output},
      {"overwrite", "", "Let --output replace a file", &arguments->pack.overwrite}};
  for (auto& option : report_options(arguments->pack)) options.push_back(std::move(option));
  return {"report", "Pack a capture into a report ZIP again",
          "sitekeep report --archive example.com --output audit.zip", std::move(options),
          [arguments](const CommonOptions& common) { return run_report(*arguments, common); }};
}

}  // namespace sitekeep::cli
