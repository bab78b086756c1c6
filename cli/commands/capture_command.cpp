#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/input/interrupt.hpp"
#include "cli/jobs/capture_steps.hpp"
#include "cli/jobs/delivery_run.hpp"
#include "cli/jobs/dry_run.hpp"
#include "cli/jobs/failed_run.hpp"
#include "cli/jobs/many_captures.hpp"
#include "cli/jobs/notifier.hpp"
#include "cli/jobs/partial_capture.hpp"
#include "cli/jobs/prompt_replication.hpp"
#include "cli/jobs/replica_witness.hpp"
#include "cli/jobs/retention_run.hpp"
#include "cli/options/ledger_arguments.hpp"
#include "cli/options/settings_file.hpp"
#include "cli/output/failure.hpp"
#include "cli/output/output.hpp"
#include "common/base/error.hpp"
#include "storage/record/names.hpp"

namespace sitekeep::cli {
namespace {

void print_capture(const storage::Archive& archive, const CaptureResult& result, bool quiet,
                   bool json) {
  ProgressLine progress{false};
  for (const auto& warning : result.warnings()) progress.note("Warning: " + warning);
  if (json) {
    print_json(summary_json(storage::Snapshot{archive}, result));
  } else if (!quiet || result.exit() != Exit::done || !result.phrases.events.empty()) {
    print_summary(storage::Snapshot{archive}, result);
  }
}

/// The capture stands, whatever becomes of this.
void deliver_after_capture(const storage::Archive& archive, const CaptureArguments& arguments,
                           CaptureResult& result, ProgressLine& progress) {
  try {
    ask_replicas(archive, arguments.replica, LedgerUse::sending);
    result.delivery = run_deliveries(archive, *arguments.destination,
                                     {.attempts = static_cast<int>(arguments.crawl.attempts),
                                      .retry_delay = arguments.crawl.retry_delay},
                                     progress);
  } catch (const Interrupted&) {
    throw;
  } catch (const std::runtime_error& error) {
    result.delivery_error = error.what();
  }
}

/// The capture stands, whatever becomes of these too.
void look_after_archive(const storage::Archive& archive, const CaptureArguments& arguments,
                        CaptureResult& result) {
  const auto try_to = [&](std::string_view job, const std::function<void()>& work) {
    try {
      work();
    } catch (const Interrupted&) {
      throw;
    } catch (const std::runtime_error& error) {
      result.custody_errors.push_back(fmt::format("Could not {}: {}", job, error.what()));
    }
  };
  if (const auto period = retention_of(arguments)) {
    try_to("set the retention period", [&] {
      result.retention = lengthen_retention(*period, archive, arguments.operator_name);
      if (const auto warning = longer_period_warning(*period, archive))
        result.info.warnings.push_back(*warning);
    });
  }
  // Nothing may expire under a period that should have grown just now.
  if (arguments.expire && result.custody_errors.empty()) {
    const LedgerArguments why{"Past the retention period, by the site's settings",
                              arguments.operator_name};
    try_to("expire", [&] {
      ask_replicas(archive, arguments.replica, LedgerUse::removing);
      // The summary is about to name tonight's report.
      storage::ExpiryRequest request;
      if (result.report) request.spared.insert("reports" / result.report->path.filename());
      result.expiry = run_expiry(archive, request, why.entry(storage::action::Expire{}));
    });
  }
  const auto& replica = arguments.replica;
  const bool is_for_a_lock =
      replica ? replica->store->has_locks() : arguments.destination != nullptr;
  if (const auto warning = missing_period_warning(archive, lock_period(arguments.delivery));
      warning && !is_for_a_lock)
    result.info.warnings.push_back(*warning);
  if (replica) {
    try_to("replicate", [&] {
      result.replication = storage::replicate(archive, *replica->store, replica->options);
    });
  }
  if (result.info.is_partial) return;
  try {
    result.low_disk = watch_disk(archive, static_cast<std::uint64_t>(arguments.keep_reports),
                                 result.expiry.has_value());
  } catch (const std::runtime_error& error) {
    result.info.warnings.push_back(
        fmt::format("The archive's size could not be recorded, so `sitekeep status` may show an "
                    "older figure: {}",
                    error.what()));
  }
}

/// So that the operator can show that we tried. Not if another run is at work, or our own disk has
/// failed. Wrong settings are left to record_refused_capture().
void record_failure(const storage::Archive& archive, const CaptureArguments& arguments,
                    const std::exception& error) {
  if (exit_for(error) == Exit::usage || dynamic_cast<const storage::ArchiveBusy*>(&error) ||
      dynamic_cast<const storage::Forbidden*>(&error) || dynamic_cast<const StorageError*>(&error))
    return;
  if (!record_failed_run(archive, {message_of(error), arguments.operator_name}, exit_for(error)))
    return;
  if (arguments.replica && dynamic_cast<const Interrupted*>(&error) == nullptr)
    replicate_with_warnings(archive, *arguments.replica);
}

/// An address is checked only here, after the settings have been read. If one of a file's addresses
/// is wrong, the others are to be told.
Notifier make_notifier(const NotifyArguments& arguments, const std::filesystem::path& settings) {
  try {
    return Notifier{arguments};
  } catch (const std::invalid_argument& error) {
    if (settings.empty()) throw;
    throw SettingsError{error.what(), settings,
                        settings.string() + ": an address in notify or public-url cannot be used"};
  }
}

storage::Archive archive_of(const std::vector<crawl::TypedSeed>& seeds,
                            const CommonOptions& common) {
  return storage::Archive{common.archive.empty()
                              ? storage::site_name(seeds.front().url.canonical().href())
                              : common.archive.string()};
}

Exit run_capture(CaptureArguments arguments, const CommonOptions& common,
                 const CommandTable& commands) {
  if (const auto sites = sites_named_by(arguments.urls, commands); !sites.empty())
    return capture_sites(sites, arguments, common);
  arguments.lacks_settings_file = common.config.empty();
  std::optional<storage::Archive> archive;
  const bool is_partial = !arguments.only.empty();
  if (is_partial) archive = prepare_partial_capture(arguments, common);
  if (arguments.dry_run) {
    const auto seeds = prepare(arguments);
    defer_interrupts();
    return run_dry(std::move(arguments), seeds, name_of_site(archive_of(seeds, common).root()),
                   common.json);
  }
  auto notifier = make_notifier(alert_settings_of(arguments), common.config);
  CaptureResult result;
  try {
    const auto seeds = prepare(arguments);
    if (!archive) archive = archive_of(seeds, common);
    if (arguments.destination) refuse_own_folder(*archive, *arguments.destination);
    if (arguments.replica) refuse_own_folder(*archive, *arguments.replica->store);
    defer_interrupts();
    ProgressLine progress{!arguments.quiet};
    result = run_capture_steps(
        *archive, arguments, seeds, progress,
        [&](const CaptureResult& abandoned) { notifier.keep(*archive, abandoned); });
    notifier.keep(*archive, result);  // In case this run is killed in what follows.
    if (arguments.destination) deliver_after_capture(*archive, arguments, result, progress);
    look_after_archive(*archive, arguments, result);
  } catch (const std::exception& error) {
    // Whoever asked for single pages is told at once, and no night has failed.
    if (is_partial) throw;
    if (archive && result.info.id.empty()) record_failure(*archive, arguments, error);
    const auto root = archive ? archive->root() : common.archive;
    notifier.keep_failure(root, error);
    notifier.send_waiting(root);
    throw;
  }
  notifier.keep(*archive, result);
  notifier.send_waiting(archive->root());
  print_capture(*archive, result, arguments.quiet, common.json);
  return result.exit();
}

}  // namespace

Command capture_command(const CommandTable& commands) {
  const auto arguments = std::make_shared<CaptureArguments>();
  return {"capture",
          "Capture a site into its archive, and pack the report",
          "sitekeep capture https://example.com/docs/ --exclude '/drafts/'",
          capture_options(*arguments),
          [arguments, commands](const CommonOptions& common) {
            return run_capture(*arguments, common, commands);
          },
          "Each capture is compared with the one before, and only what has changed is stored "
          "again. A wanted address that could not be captured is called a gap, and makes the exit "
          "code 3. After an interruption, the same command resumes."};
}

}  // namespace sitekeep::cli
