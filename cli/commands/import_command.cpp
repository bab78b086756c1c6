#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>
#include <memory>
#include <thread>

#include "cli/commands/commands.hpp"
#include "cli/input/interrupt.hpp"
#include "cli/output/import_output.hpp"
#include "cli/output/output.hpp"
#include "cli/output/progress_line.hpp"
#include "common/base/error.hpp"
#include "crawler/import/drop_folder.hpp"
#include "crawler/import/importer.hpp"
#include "report/verify/verify.hpp"
#include "storage/writer/archive_lock.hpp"

namespace sitekeep::cli {
namespace {

using ingest::Attempt;

struct ImportArguments {
  std::filesystem::path path;
  bool watch = false;
  bool once = false;
  std::int64_t checks = 3;
  std::chrono::milliseconds interval{2000};
  ingest::ImportSettings settings;
};

std::string first_problem_of_report(const std::filesystem::path& path) {
  const auto problems = report::verify_report(path, {}, interruptible()).problems;
  if (problems.empty()) return {};
  const auto& first = problems.front();
  return fmt::format("{} {}{}", first.path == path.string() ? "it" : first.path, first.message,
                     problems.size() > 1 ? "; `sitekeep verify` lists the other problems" : "");
}

storage::Archive archive_to_import_into(const CommonOptions& common) {
  if (!common.archive.empty()) return storage::Archive{common.archive};
  storage::Archive here{"."};
  if (is_directory(here.captures())) return here;
  throw std::invalid_argument{"name the site's archive with --archive DIR; it may be a new folder"};
}

nlohmann::ordered_json attempt_json(const storage::Archive& archive, const Attempt& attempt) {
  auto json = nlohmann::ordered_json::parse(to_json(attempt));
  json["archive"] = archive.root().string();
  json["capture_id"] = nullptr;
  if (!attempt.captures.empty()) json["capture_id"] = attempt.captures.back();
  return json;
}

class FolderWatch {
 public:
  FolderWatch(const storage::Archive& archive, const ImportArguments& arguments, bool json,
              ProgressLine& progress)
      : archive_{archive},
        arguments_{arguments},
        json_{json},
        progress_{progress},
        folder_{ingest::input_path(arguments.path), archive, arguments.checks} {}

  Exit run() {
    for (std::int64_t round = 1;; ++round) {
      take(folder_.announced());
      take(folder_.check());
      if (arguments_.once && (round >= arguments_.checks || folder_.waiting().empty())) break;
      pause();
    }
    std::vector<std::string> waiting;
    for (const auto& input : folder_.waiting()) {
      waiting.push_back(input.string());
      progress_.note(input.string() + " is left for the next run.");
    }
    if (json_) {
      print_json(
          {{"archive", archive_.root().string()}, {"imports", results_}, {"waiting", waiting}});
    }
    if (could_not_) return Exit::failed;
    return flawed_ ? Exit::gaps : Exit::done;
  }

 private:
  using Clock = std::chrono::steady_clock;

  /// Until the next check; a NAME.done does not wait for that.
  void pause() {
    constexpr std::chrono::milliseconds kGlance{200};
    for (const auto end = Clock::now() + arguments_.interval; Clock::now() < end;) {
      std::this_thread::sleep_until(std::min(end, Clock::now() + kGlance));
      throw_if_interrupted();
      take(folder_.announced());
    }
  }

  void take(const std::vector<std::filesystem::path>& ready) {
    for (const auto& input : ready) {
      if ((not_before_.contains(input) && Clock::now() < not_before_[input]) ||
          !folder_.is_still_ready(input))
        continue;
      try {
        const auto attempt = ingest::import_path(archive_, input, arguments_.settings);
        folder_.note_tried(input, attempt.stamp);
        announce(attempt);
      } catch (const std::invalid_argument&) {
        continue;  // The sender has taken it back.
      } catch (const storage::ArchiveBusy& error) {
        if (arguments_.once) throw;
        if (!std::exchange(was_busy_, true))
          progress_.note(fmt::format("Waiting: {}", error.what()));
        return;
      } catch (const StorageError& error) {
        // As a full disk: that may pass, and a smaller input may still fit.
        progress_.note(fmt::format("{} was not imported: {}", input.string(), error.what()));
        not_before_[input] = Clock::now() + std::chrono::minutes{10};
        could_not_ = true;
      }
    }
  }

  void announce(const Attempt& attempt) {
    progress_.clear();
    was_busy_ = false;
    flawed_ |= attempt.outcome == Attempt::Outcome::failed || attempt.gaps > 0;
    if (!json_) {
      print_attempt(attempt);
    } else if (arguments_.once) {
      results_.push_back(attempt_json(archive_, attempt));
    } else {
      print_json(attempt_json(archive_, attempt));
    }
  }

  const storage::Archive& archive_;
  const ImportArguments& arguments_;
  bool json_;
  ProgressLine& progress_;
  ingest::DropFolder folder_;
  nlohmann::ordered_json results_ = nlohmann::ordered_json::array();
  std::map<std::filesystem::path, Clock::time_point> not_before_;
  bool could_not_ = false;
  bool flawed_ = false;
  bool was_busy_ = false;
};

Exit import_one(const storage::Archive& archive, const ImportArguments& arguments, bool json,
                ProgressLine& progress) {
  const auto attempt = ingest::import_path(archive, arguments.path, arguments.settings);
  progress.clear();
  const bool failed = attempt.outcome == Attempt::Outcome::failed;
  if (json) {
    auto answer = attempt_json(archive, attempt);
    if (failed)
      answer.update({{"error", attempt.summary()}, {"exit", static_cast<int>(Exit::failed)}});
    print_json(answer);
  } else {
    print_attempt(attempt);
  }
  if (failed) {
    print_failure(
        fmt::format("{} was not imported. {}", arguments.path.string(), attempt.summary()),
        Exit::failed, false);
    return Exit::failed;
  }
  return attempt.gaps > 0 ? Exit::gaps : Exit::done;
}

Exit run_import(ImportArguments arguments, const CommonOptions& common) {
  if (arguments.path.empty()) throw std::invalid_argument{"name the file or folder to import"};
  if (arguments.once && !arguments.watch)
    throw std::invalid_argument{
        "--once needs --watch. To import a file or folder just once, leave out --once"};
  if (arguments.watch && arguments.settings.despite_erasure)
    throw std::invalid_argument{
        "--despite-erasure is for one file or folder that you name, so leave out --watch"};
  const auto archive = archive_to_import_into(common);
  if (std::error_code absent;
      arguments.watch && (!is_directory(arguments.path, absent) ||
                          equivalent(arguments.path, archive.root(), absent))) {
    throw std::invalid_argument{
        fmt::format("--watch needs a folder other than the archive, but {} is not such a folder",
                    arguments.path.string())};
  }
  if (arguments.watch && arguments.interval.count() <= 0) {
    throw std::invalid_argument{"--check-interval must be more than 0"};
  }

  defer_interrupts();
  ProgressLine progress{true};
  arguments.settings.check_report = first_problem_of_report;
  arguments.settings.progress = progress.watch();
  arguments.settings.progress.begin("Importing");
  return arguments.watch ? FolderWatch{archive, arguments, common.json, progress}.run()
                         : import_one(archive, arguments, common.json, progress);
}

}  // namespace

Command import_command() {
  const auto arguments = std::make_shared<ImportArguments>();
  auto& settings = arguments->settings;
  return {"import",
          "Take in a WARC, WACZ, report, cache, or HTTrack or wget mirror",
          "sitekeep import crawl-2019.warc.gz --archive example.com",
          {{"path", "PATH", "The file or folder to import, or the folder to watch",
            &arguments->path, true},
           {"operator", "NAME", "Who is responsible for the import, for the report",
            &settings.operator_name},
           {"keep-session-ids", "",
            "Keep session ids such as PHPSESSID in addresses. Otherwise they are removed, so that "
            "a page has the same address on every night",
            &settings.keep_session_ids},
           {"despite-erasure", "",
            "Import it although it may hold something that was erased from the archive. Erase that "
            "again afterwards",
            &settings.despite_erasure},
           {"max-decoded-size", "BYTES",
            "The largest size that one file may unpack to. A larger one is a gap",
            ByteCount{&settings.max_decoded_size}},
           {"watch", "",
            "Keep running, and import each file or subfolder that arrives in PATH. Nothing there "
            "is moved or deleted",
            &arguments->watch, false, "Watching"},
           {"once", "",
            "Import what is ready in the watched folder now, and then exit. Use it with cron",
            &arguments->once, false, "Watching"},
           {"checks", "N",
            "How many times a new file must be found unchanged before it counts as complete. A "
            "file named NAME.done marks NAME as complete at once",
            Number{&arguments->checks, 1, 1000}, false, "Watching"},
           {"check-interval", "TIME", "The time between two of those checks", &arguments->interval,
            false, "Watching"}},
          [arguments](const CommonOptions& common) { return run_import(*arguments, common); }};
}

}  // namespace sitekeep::cli
