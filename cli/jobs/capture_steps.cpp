#include "cli/jobs/capture_steps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "cli/input/interrupt.hpp"
#include "cli/jobs/device_choice.hpp"
#include "cli/options/ledger_arguments.hpp"
#include "cli/options/site_folder.hpp"
#include "cli/output/quoting.hpp"
#include "common/base/error.hpp"
#include "common/base/programs.hpp"
#include "common/formats/warc_writer.hpp"
#include "crawler/crawl/crawl.hpp"
#include "crawler/crawl/listing.hpp"
#include "crawler/rules/single_pages.hpp"
#include "crawler/stages/client_options.hpp"
#include "report/changes/change.hpp"
#include "report/changes/compare_step.hpp"
#include "report/pack/capture_proof.hpp"
#include "report/pack/copy_scores.hpp"
#include "report/pack/old_reports.hpp"
#include "report/signing/night_proof.hpp"
#include "storage/catalog/catalog.hpp"
#include "storage/record/names.hpp"
#include "storage/record/partial_captures.hpp"
#include "storage/record/witnesses.hpp"
#include "storage/writer/archive_lock.hpp"
#include "storage/writer/open_capture.hpp"
#include "storage/writer/outbox.hpp"
#include "storage/writer/writer.hpp"

namespace sitekeep::cli {
namespace {

/// A seed whose address was erased may be left out now, or stand for any other.
bool are_the_same_seeds(std::vector<std::string> earlier, const std::vector<std::string>& now) {
  const auto most = earlier.size();
  std::erase(earlier, storage::kErasedAddress);
  return now.size() <= most && std::ranges::includes(std::set(now.begin(), now.end()),
                                                     std::set(earlier.begin(), earlier.end()));
}

/// A capture keeps every file of a cache, and only the archive's own folder was erased from.
bool could_undo_erasure(const std::filesystem::path& cache, const storage::Snapshot& snapshot) {
  if (cache.empty() || equivalent(cache, snapshot.archive().root())) return false;
  const auto is_erasure = [](const storage::LedgerEntry& entry) {
    return entry.as<storage::action::Erase>() != nullptr;
  };
  return std::ranges::any_of(snapshot.abridged_ledger().entries, is_erasure) ||
         !loss_in_ledger(snapshot).empty();
}

class CaptureSteps {
 public:
  CaptureSteps(const storage::Archive& archive, CaptureArguments arguments, ProgressLine& progress)
      : archive_{archive}, arguments_{std::move(arguments)}, progress_{progress} {}

  CaptureResult run(const std::vector<crawl::TypedSeed>& typed, const OnAbandoned& on_abandoned) {
    const auto problems = storage::HistoryIndex{catalog_, before_}.update();
    auto run = storage::unfinished_run(catalog_);
    if (run && run->warc_size == 0 && !run->listed) {
      storage::OpenCapture{writer_, catalog_, *std::exchange(run, {})}.discard();
    }
    const auto last = last_crawl().value_or(storage::CaptureInfo{});
    const auto* unfinished = run && !run->info.is_partial ? &run->info : nullptr;
    const auto device_warnings =
        choose_device(arguments_, archive_, last.id.empty() ? nullptr : &last, unfinished);
    choose_seeds(typed, unfinished != nullptr ? unfinished->seeds : last.seeds);
    if (is_partial()) choose_pages(run);
    const bool drops_cache = could_undo_erasure(arguments_.crawl.reuse_cache, before_);
    if (drops_cache) arguments_.crawl.reuse_cache.clear();
    if (run) {
      if (const auto obstacle = obstacle_to_resuming(*run)) {
        on_abandoned(abandon(*std::exchange(run, {}), *obstacle));
      } else {
        progress_.note(fmt::format("Resuming capture {}.", run->info.id));
      }
    }
    storage::OpenCapture capture{writer_, catalog_, run ? *run : begin()};
    for (const auto& problem : problems) capture.warn(problem + ". Run `sitekeep verify`.");
    for (const auto& warning : device_warnings) capture.warn(warning);
    if (drops_cache) {
      capture.warn(
          "--reuse-cache was ignored, since that folder could bring back what was erased from this "
          "archive. The pages were fetched from the site instead, so remove that setting.");
    }
    if (const auto& id = writer_.unresumable(); !id.empty()) {
      capture.warn(fmt::format(
          "Capture {} cannot be resumed, since an older sitekeep began it. Its records are kept, "
          "and `sitekeep import` can make a capture of {}.",
          id, storage::capture_path(id, kWarcName)));
    }
    if (!loss_in_ledger(before_).empty())
      capture.warn(
          "The ledger is damaged, so an erased URL may be captured again. Run `sitekeep verify`.");
    if (const auto& start = capture.run().info.started_at; start < last.started_at) {
      capture.warn(fmt::format(
          "The clock is behind the last capture, which began at {}. One of the two times is wrong.",
          last.started_at));
    }
    report::CompareStep comparing{capture, arguments_.ignore};
    if (!capture.is_closed() && !capture.run().listed) crawl(capture, comparing);
    auto result = complete(capture, comparing, true);
    remove_old_reports();
    return result;
  }

 private:
  std::optional<storage::CaptureInfo> last_crawl() {
    for (const auto& link : storage::HistoryIndex{catalog_, before_}.chain()) {
      try {
        if (!archive_.is_finished(link.id)) continue;
        if (auto info = before_.read_info(link.id); is_site_crawl(info)) return info;
      } catch (const DamageError& error) {
        progress_.note(fmt::format("Warning: {}. Run `sitekeep verify`.", error.what()));
      }
    }
    return std::nullopt;
  }

  void choose_seeds(const std::vector<crawl::TypedSeed>& typed,
                    const std::vector<std::string>& earlier) {
    arguments_.crawl.scope.seeds = crawl::resolve_seeds(typed, earlier, arguments_.crawl);
    for (const auto& seed : arguments_.crawl.scope.seeds) seeds_.push_back(seed.href());
    refuse_other_seeds(archive_, arguments_, earlier, seeds_);
  }

  [[nodiscard]] bool is_partial() const { return !arguments_.only.empty(); }

  void choose_pages(const std::optional<storage::Run>& run) {
    auto& settings = arguments_.crawl;
    settings.scope.only = crawl::single_pages(arguments_.only, settings, before_);
    if (run && !run->info.is_partial && current_time() - run->updated_at < arguments_.resume_within)
      throw storage::ArchiveBusy{fmt::format(
          "capture {} of the whole site is unfinished. Run the site's capture to finish it, and "
          "then try again",
          run->info.id)};
  }

  [[nodiscard]] std::optional<std::string> obstacle_to_resuming(const storage::Run& run) const {
    if (run.resume_key != crawl::resume_key(arguments_.crawl)) return "had other settings";
    const auto idle = current_time() - run.updated_at;
    if (idle >= arguments_.resume_within) return "came too late";
    return std::nullopt;
  }

  CaptureResult abandon(storage::Run run, const std::string& obstacle) {
    storage::OpenCapture capture{writer_, catalog_, std::move(run)};
    const bool crawled = capture.is_closed() || capture.run().listed;
    if (!crawled) {
      crawl::write_manifest(
          capture, crawl::make_redactor(arguments_.crawl),
          crawl::EarlyEnd{Reason::interrupted,
                          "the crawl was interrupted, and the next run " + obstacle});
    }
    const auto id = capture.run().info.id;
    CaptureResult result;
    try {
      report::CompareStep comparing{capture, arguments_.ignore};
      result = complete(capture, comparing, crawled);
      if (const auto& report = result.report) {
        progress_.note(fmt::format("The report of capture {} is {}", id, report->path.string()));
      }
    } catch (const StorageError& error) {
      // A report that can never be packed must not stop every later capture.
      if (!capture.is_closed()) throw;
      result.info = capture.close();
      capture.finish();
      progress_.note(fmt::format("Warning: capture {} has no report: {}", id, error.what()));
    }
    progress_.note(fmt::format("The unfinished capture {} is now closed{}, since this run {}.", id,
                               crawled ? "" : " as incomplete", obstacle));
    return result;
  }

  storage::Run begin() {
    auto seeds = is_partial() ? std::vector<std::string>{} : seeds_;
    for (const auto& page : arguments_.crawl.scope.only) seeds.push_back(page.href());
    for (auto& seed : seeds) {
      if (before_.is_address_erased(seed)) seed = storage::kErasedAddress;
    }
    return storage::begin_run(archive_, catalog_,
                              {.site = storage::site_name(seeds_.front()),
                               .software = software_name(),
                               .seeds = std::move(seeds),
                               .operator_name = arguments_.operator_name,
                               .started_at = format_time(current_time()),
                               .is_partial = is_partial(),
                               .settings_json = crawl::settings_json(arguments_.crawl)},
                              crawl::resume_key(arguments_.crawl));
  }

  void crawl(storage::OpenCapture& capture, report::CompareStep& comparing) {
    try {
      crawl::run_crawl(
          arguments_.crawl, capture, progress_.watch(), [&](const crawl::FinishedCrawl& crawl) {
            comparing.ask_twice({crawl.each_entry}, crawl.ask_again, progress_.watch());
            for (auto& sentence : report::name_wrong_copies(
                     capture.snapshot(), crawl.lines_of, crawl.sample_screenshots,
                     arguments_.crawl.browser, progress_.watch()))
              capture.warn(std::move(sentence));
          });
    } catch (const StorageError&) {
      throw;  // Nothing more is written after our own machine has failed.
    } catch (...) {
      if (capture.run().warc_size == 0) {
        capture.discard();
      } else {
        progress_.note(fmt::format("Capture {} is unfinished; the same command resumes it.",
                                   capture.run().info.id));
      }
      throw;
    }
  }

  CaptureResult complete(storage::OpenCapture& capture, report::CompareStep& comparing,
                         bool crawled) {
    const bool was_closed = capture.is_closed();
    if (!was_closed)
      comparing.write_changes(crawl::make_redactor(arguments_.crawl), progress_.watch());
    CaptureResult result;
    result.info =
        capture.close(report::witnesses_of(arguments_.pack.attestors.get(), result.stamp_failure));
    if (result.info.is_partial && !was_closed) record_who_asked(result.info);
    const storage::Snapshot snapshot{archive_};
    std::vector<Problem> for_verify;
    if (const auto proof = report::check_night_proof(snapshot, result.info, {}, for_verify);
        !proof.doubtful_end.empty())
      result.stamped_apart = proof.attestations.stamp.at;
    if (wants_report(snapshot, result.info, crawled)) {
      // One that is there already may lack the signature or the stamp.
      if (was_closed && !arguments_.pack.attestors)
        result.report = report::find_report(snapshot, result.info.id);
      const bool packs = !result.report;
      if (packs) result.report = pack(snapshot, capture);
      fresh_reports_.push_back({result.report->path, result.info.id, packs});
    }
    capture.finish();
    result.phrases = report::watch_phrases(snapshot, result.info.id, arguments_.phrases);
    return result;
  }

  void record_who_asked(const storage::CaptureInfo& info) const {
    try {
      storage::Writer{archive_}.append(
          LedgerArguments{.by = info.operator_name}.entry(storage::action::CaptureNow{{info.id}}));
    } catch (const DamageError& error) {
      progress_.note(fmt::format("Warning: this capture is stored, but it is not in the ledger: {}",
                                 error.what()));
    }
  }

  [[nodiscard]] bool wants_report(const storage::Snapshot& snapshot,
                                  const storage::CaptureInfo& info, bool crawled) const {
    if (arguments_.report == "never") return false;
    // No later capture lists again what an abandoned one found.
    if (!crawled) return info.sequence > 1 && storage::has_real_change(info.changes);
    return arguments_.report == "always" || report::has_news(snapshot, info);
  }

  void remove_old_reports() {
    if (arguments_.keep_reports == 0) return;
    // Reports wait only for the destinations that the outbox knows.
    if (arguments_.destination) storage::make_known(writer_, arguments_.destination->name());
    const auto keep = static_cast<std::size_t>(arguments_.keep_reports);
    for (const auto& sentence :
         report::remove_old_reports(archive_, keep, fresh_reports_, interruptible())) {
      progress_.note("Warning: " + sentence);
    }
  }

  report::Packed pack(const storage::Snapshot& snapshot, storage::OpenCapture& capture) {
    auto options = arguments_.pack;
    options.progress = progress_.watch();
    options.follows_capture = true;
    try {
      return report::pack_report(snapshot, capture.run().info.id, options);
    } catch (const DamageError&) {
      capture.finish();  // No later try can pack it, and the next capture fetches what is damaged.
      throw;
    } catch (const StorageError&) {
      progress_.note(fmt::format(
          "Capture {} is stored, but its report could not be written. Once the fault below is "
          "mended, the same command packs it.",
          capture.run().info.id));
      throw;
    }
  }

  const storage::Archive& archive_;
  CaptureArguments arguments_;
  ProgressLine& progress_;
  storage::Writer writer_{archive_, is_partial() ? storage::kPartialCaptureJob : "capture"};
  storage::Snapshot before_{archive_};
  storage::Database catalog_ = storage::open_catalog(archive_.catalog());
  std::vector<std::string> seeds_;
  std::vector<report::FreshReport> fresh_reports_;
};

}  // namespace

void refuse_other_seeds(const storage::Archive& archive, const CaptureArguments& arguments,
                        const std::vector<std::string>& earlier,
                        const std::vector<std::string>& seeds) {
  if (earlier.empty() || arguments.new_scope || are_the_same_seeds(earlier, seeds)) return;
  const auto settings = arguments.lacks_settings_file ? settings_near(archive.root()).string() : "";
  throw std::invalid_argument{fmt::format(
      "{} is the archive of {}{}. {}{}", archive.root().string(), earlier.front(),
      earlier.size() > 1 ? " and more" : "",
      settings.empty()
          ? ""
          : fmt::format(
                "To capture that site by its settings, run `sitekeep capture --config {}`. ",
                shell_word(settings)),
      !arguments.only.empty()
          ? "With --only, give the same seeds or none"
          : "To capture one of its pages now, use --only URL. For another site, choose "
            "another --archive. To change its seeds for all later nights, add --new-scope")};
}

CaptureResult run_capture_steps(const storage::Archive& archive, CaptureArguments arguments,
                                const std::vector<crawl::TypedSeed>& seeds, ProgressLine& progress,
                                const OnAbandoned& on_abandoned) {
  return CaptureSteps{archive, std::move(arguments), progress}.run(seeds, on_abandoned);
}

}  // namespace sitekeep::cli
