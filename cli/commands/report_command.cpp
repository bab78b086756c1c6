#include <nlohmann/json.hpp>

#include <algorithm>
#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/input/interrupt.hpp"
#include "cli/options/archive_choice.hpp"
#include "cli/options/history_choice.hpp"
#include "cli/options/ignore_options.hpp"
#include "cli/options/report_options.hpp"
#include "cli/options/signing_arguments.hpp"
#include "cli/output/output.hpp"
#include "cli/output/progress_line.hpp"
#include "report/pack/pack.hpp"

namespace sitekeep::cli {
namespace {

struct ReportArguments {
  std::string capture;
  std::string at;
  report::PackOptions pack;
  SigningArguments signing;
  std::filesystem::path ca_file;
};

Exit run_report(ReportArguments arguments, const CommonOptions& common) {
  if (arguments.pack.overwrite && arguments.pack.output.empty()) {
    throw std::invalid_argument{"--overwrite needs --output; without it a report takes a new name"};
  }
  content::check_rules(arguments.pack.ignore);
  arguments.pack.attestors =
      load_attestors(arguments.signing, arguments.ca_file, std::chrono::seconds{1});
  const storage::Snapshot snapshot{existing_archive(common)};
  const auto info =
      snapshot.read_info(site_capture_by(snapshot, arguments.capture, arguments.at).id);

  defer_interrupts();
  arguments.pack.progress = interruptible();
  const auto packed = report::pack_report(snapshot, info.id, arguments.pack);

  auto warnings = packed.warnings;
  if (!packed.stamp_failure.empty()) warnings.push_back(stamp_warning(packed));
  if (has_bare_secret_warning(info)) {
    warnings.emplace_back(
        "An earlier release made this capture, and found a secret in it. Those files are withheld, "
        "but a title or an address in manifest.jsonl may hold the secret too. Look before you "
        "share "
        "the report.");
  }
  // Without --capture, a lost capture may be the one that was meant.
  const bool may_be_another = arguments.capture.empty() && !snapshot.losses().empty();
  if (arguments.capture.empty())
    std::ranges::move(damage_notes(snapshot), std::back_inserter(warnings));
  for (const auto& warning : warnings) ProgressLine{false}.note("Warning: " + warning);
  if (common.json) {
    print_json({{"report", packed.path.string()},
                {"seal", packed.seal},
                {"capture_id", info.id},
                {"capture_digest", info.digest},
                {"warnings", warnings}});
  } else {
    print_line("Report:         " + packed.path.string());
    print_line("Seal:           " + packed.seal);
    print_line("Capture digest: " + info.digest);
    print_line("Send the seal separately from the file, so that its reader can compare them.");
  }
  return packed.stamp_failure.empty() && !may_be_another ? Exit::done : Exit::gaps;
}

}  // namespace

Command report_command() {
  const auto arguments = std::make_shared<ReportArguments>();
  std::vector<Option> options{
      {"capture", "ID", "The capture to pack [the newest]", &arguments->capture},
      {"at", "DATE", "Pack the last capture that was made by then [the newest]", &arguments->at},
      {"format", "FORMAT", "zip for the report, or wacz for replay tools",
       Choice{&arguments->pack.format, {"zip", "wacz"}}},
      {"output", "FILE",
       "Where to write the report. An existing file stays, unless you add --overwrite [a new name "
       "in the archive's reports/ folder]",
       &arguments->pack.output},
      {"overwrite", "",
       "Let --output replace an existing file. A report that is under a legal hold is never "
       "replaced",
       &arguments->pack.overwrite}};
  for (auto& option : report_options(arguments->pack)) options.push_back(std::move(option));
  std::ranges::move(ignore_options(arguments->pack.ignore), std::back_inserter(options));
  std::ranges::move(signing_options(arguments->signing), std::back_inserter(options));
  options.push_back(
      {"ca-file", "FILE",
       "Also trust the certificate authorities in this file. It is in PEM format, and is needed "
       "for an https server whose certificate your own organisation has issued",
       &arguments->ca_file, false, options.back().group});
  return {"report", "Pack a capture into a report ZIP again",
          "sitekeep report --archive example.com --output audit.zip", std::move(options),
          [arguments](const CommonOptions& common) { return run_report(*arguments, common); }};
}

}  // namespace sitekeep::cli
