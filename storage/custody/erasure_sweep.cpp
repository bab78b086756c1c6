#include "storage/custody/erasure_sweep.hpp"

#include <algorithm>
#include <mutex>

#include "common/base/digest.hpp"
#include "common/base/error.hpp"
#include "common/base/parallel.hpp"
#include "common/content/phrase/containers.hpp"
#include "common/formats/file_set.hpp"
#include "common/formats/warc_writer.hpp"
#include "storage/custody/outdated_reports.hpp"
#include "storage/derived/derived.hpp"
#include "storage/writer/report_names.hpp"

namespace sitekeep::storage {
namespace {

std::string_view top_folder(std::string_view path) { return path.substr(0, path.find('/')); }

/// Every erasure empties these, or builds them again.
bool is_rebuilt(const Archive& archive, const std::string& path) {
  const auto whole = (archive.root() / path).string();
  return Derived::owns(path) || is_half_packed_report(path) ||
         whole.starts_with(archive.catalog().native()) ||
         whole.starts_with((archive.tmp() / "").native());
}

std::string why_it_stays(const std::string& path) {
  if (top_folder(path) == kLedgerFolder)
    return "an entry of the ledger is never rewritten, and reports may carry it";
  if (is_kept_for_ever(path))
    return "a capture.json and its signature are never rewritten, and its reports carry them";
  return "sitekeep does not rewrite this file. Find out whether it must be kept before you change "
         "it yourself";
}

class Sweep {
 public:
  Sweep(const Snapshot& snapshot, const ErasureRequest& request, const KnownContents& contents,
        ErasurePlan& plan)
      : snapshot_{snapshot}, request_{request}, contents_{contents}, plan_{plan} {
    for (const auto& [url, versions] : plan.versions) fingerprints_.insert(sha256_hex(url));
    if (!request.phrase) {
      for (const auto& url : request.urls) fingerprints_.insert(sha256_hex(url));
    }
    for (const auto& kept : plan.held) held_fingerprints_.insert(sha256_hex(kept.url));
  }

  void run(const Progress& progress) {
    auto paths = files_below(archive_, archive_.root());
    std::erase_if(paths, [&](const std::string& path) {
      return is_planned(path) || is_rebuilt(archive_, path) || plan_.alerts.contains(path);
    });
    // First, since they tell which reports hold the content.
    std::erase_if(paths, [&](const std::string& path) {
      return path.starts_with("set-aside/") && path.ends_with(kWarcName) &&
             sweep_stray_warc(path, progress);
    });
    for_each_parallel(paths.size(), [&](std::size_t index) {
      progress.advance();
      try {
        sweep(paths[index]);
      } catch (const StorageError&) {
        // A delivery that runs meanwhile renames its notes.
        if (exists(archive_.root() / paths[index])) miss(paths[index], "it cannot be opened");
      }
    });
  }

 private:
  [[nodiscard]] bool is_planned(const std::filesystem::path& path) const {
    if (top_folder(path.native()) != "captures") return false;
    const auto* capture = snapshot_.capture(path.parent_path().filename().native());
    return path.filename() == kWarcName ||
           (capture != nullptr && capture->files.contains(path.filename()));
  }

  /// A capture that was set aside loses only the records that hold the content. Returns false if
  /// the file is no WARC of ours.
  bool sweep_stray_warc(const std::string& path, const Progress& progress) {
    const auto found = scan_warc(archive_.root() / path, true, request_, progress);
    if (found.broken_at == 0U) return false;
    if (found.broken_at) miss(path, "its end is cut off");
    plan_.words.add(found.words);
    for (const auto& record : found.records) {
      if (held_fingerprints_.contains(sha256_hex(record.url))) {
        plan_.left[path] = "it has a record of a URL that is under a legal hold";
        continue;
      }
      plan_.unwanted.stray_records[path].push_back(record.extent);
      touched_.insert(std::filesystem::path{path}.parent_path().filename());
    }
    return true;
  }

  void sweep(const std::string& path) {
    const auto folder = top_folder(path);
    const bool is_latest = folder == "pages" || folder == "assets";
    const bool is_aside = folder == "set-aside";
    if ((folder == "reports" || is_aside) && sweep_report(path)) return;
    if ((is_latest || is_aside) && sweep_version(path, is_aside)) return;
    const bool seeks_words = request_.phrase && request_.urls.empty();
    if (!seeks_words && !is_aside && folder != "reports" && !request_.address_too) return;
    if (file_size(archive_.root() / path) > content::kLargestUnpacked) {
      miss(path, content::kTooLarge);
      return;
    }
    const auto bytes = read_file(archive_.root() / path);
    // A list of a capture that was set aside is worth more than the line that holds the words.
    const bool is_list =
        path.ends_with(".jsonl") || path.ends_with(kDetailsFile) || is_kept_for_ever(path);
    const bool may_go = is_latest || (is_aside && !is_list);
    if (!(seeks_words ? holds_words(path, bytes) : holds_address(path, bytes))) return;
    const std::scoped_lock lock{mutex_};
    if (may_go) {
      plan_.unwanted.files.insert(path);
    } else {
      plan_.left[path] = why_it_stays(path);
    }
  }

  /// A report holds only what its captures do. Returns false if that does not settle it.
  bool sweep_report(const std::string& path) {
    const bool is_aside = top_folder(path) == "set-aside";
    if (is_aside && !path.ends_with(".zip") && !path.ends_with(".wacz")) return false;
    if (!is_aside && holds_expired(snapshot_, path) && outdated_report_holds_content(path)) {
      const std::scoped_lock lock{mutex_};
      plan_.unwanted.reports.insert(path);
      plan_.unwanted.only_copies.insert(path);
      return true;
    }
    const auto ids = captures_in_report(archive_, path);
    if (std::ranges::any_of(ids, [&](const auto& id) { return touched_.contains(id); })) {
      const std::scoped_lock lock{mutex_};
      (is_aside ? plan_.unwanted.files : plan_.unwanted.reports).insert(path);
      return true;
    }
    return !ids.empty() && std::ranges::all_of(ids, [&](const auto& id) {
      return snapshot_.capture(id) != nullptr || (!is_aside && snapshot_.expiry_of(id) != nullptr);
    });
  }

  /// A report that outlasted an expiry has more than the captures that were searched.
  bool outdated_report_holds_content(const std::string& path) {
    const auto file = archive_.root() / path;
    if (!request_.phrase) {
      // A WACZ names no file after its URL.
      return !path.ends_with(".zip") ||
             std::ranges::any_of(open_zip(file)->members(), [&](const auto& member) {
               const auto mark = member.name.rfind("__");
               return mark != std::string::npos &&
                      fingerprints_.contains(member.name.substr(mark + 2, 64));
             });
    }
    if (file_size(file) <= content::kLargestUnpacked) return holds_words(path, read_file(file));
    miss(path, content::kTooLarge);
    return false;
  }

  /// A version's file has its URL's fingerprint in its name. Returns false if neither that nor its
  /// digest settles it.
  bool sweep_version(const std::string& path, bool is_aside) {
    const auto mark = path.rfind("__");
    const auto fingerprint = mark == std::string::npos ? "" : path.substr(mark + 2, 64);
    const bool is_held = held_fingerprints_.contains(fingerprint);
    const bool is_named = fingerprints_.contains(fingerprint);
    // The writer brings the latest files in line with the captures, but a capture that was never
    // finished leaves some that no catalog knows.
    if (!is_aside && (is_held || !request_.phrase || !request_.urls.empty())) {
      if (is_named && !is_held && !request_.phrase) discard(path);
      return true;
    }
    const auto sha256 = sha256_of_file(archive_.root() / path);
    if (is_aside && is_held) {
      const std::scoped_lock lock{mutex_};
      plan_.left[path] = "it is a file of a URL that is under a legal hold";
      return true;
    }
    const bool goes = is_aside && (is_named || contents_.erased.contains(sha256));
    if (goes) discard(path);
    return goes || contents_.searched.contains(sha256);
  }

  bool holds_words(const std::string& path, std::string_view bytes) {
    auto found = search_file(*request_.phrase, "", bytes);
    for (const auto& match : request_.phrase->find_in(path)) found.add(match, "its name");
    // A signature or a stamp holds only digests and certificates, whose names are plain strings.
    if (is_kept_for_ever(path)) found.unsearched.clear();
    const std::scoped_lock lock{mutex_};
    plan_.words.add(path, found);
    return !found.matches.empty();
  }

  bool holds_address(const std::string& path, std::string_view bytes) {
    if (content::container_of(bytes) != content::Container::none)
      miss(path,
           "it is a file that holds other files, such as a ZIP, and only --containing searches "
           "inside those");
    return request_.address_too && !request_.phrase && request_.cleaned(bytes) != bytes;
  }

  void discard(const std::string& path) {
    const std::scoped_lock lock{mutex_};
    plan_.unwanted.files.insert(path);
  }

  void miss(const std::string& path, std::string_view why) {
    const std::scoped_lock lock{mutex_};
    plan_.words.unsearched[path].emplace(why);
  }

  const Snapshot& snapshot_;
  const Archive& archive_ = snapshot_.archive();
  const ErasureRequest& request_;
  const KnownContents& contents_;
  ErasurePlan& plan_;
  std::set<std::string> touched_ = plan_.captures;  ///< With those that were set aside.
  std::set<std::string> fingerprints_;
  std::set<std::string> held_fingerprints_;
  std::mutex mutex_;
};

}  // namespace

void sweep_other_files(const Snapshot& snapshot, const ErasureRequest& request,
                       const KnownContents& contents, const Progress& progress, ErasurePlan& plan) {
  Sweep{snapshot, request, contents, plan}.run(progress);
}

}  // namespace sitekeep::storage
