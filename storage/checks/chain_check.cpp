#include "storage/checks/chain_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "common/base/error.hpp"
#include "storage/record/raw/raw_readers.hpp"

namespace sitekeep::storage {
namespace {

class ChainCheck {
 public:
  ChainCheck(const Snapshot& snapshot, const CatalogFacts& catalog, ArchiveVerdict& verdict)
      : snapshot_{snapshot}, catalog_{catalog}, verdict_{verdict} {}

  Chain run(const std::vector<std::string>& expected) {
    list_folders();
    for (const auto& id : snapshot_.archive().finished_ids()) read(id);
    std::ranges::stable_sort(chain_.captures, {}, &CaptureInfo::sequence);
    compare_with_catalog(expected);
    find_removed();
    const CaptureInfo start;
    const CaptureInfo* before = &start;
    for (const auto& capture : chain_.captures) {
      check_link(*before, capture);
      before = &capture;
    }
    for (const auto& digest : expected) check_expected(digest);
    std::ranges::copy(open_, std::back_inserter(verdict_.unfinished));
    return std::move(chain_);
  }

 private:
  void list_folders() {
    if (!is_directory(snapshot_.archive().captures())) return;
    const auto kept = removals_of(snapshot_).kept_files();
    for (const auto& item : std::filesystem::directory_iterator{snapshot_.archive().captures()}) {
      const auto name = item.path().filename().string();
      if (is_capture_id(name) && item.is_directory()) {
        open_.insert(name);
      } else if (const auto file = kept.lower_bound(name + '/');
                 file == kept.end() || !file->first.starts_with(name + '/')) {
        verdict_.foreign.push_back("captures/" + name);
      }
    }
  }

  void doubt(const std::string& id, Problem::Kind kind, std::string message) {
    open_.erase(id);
    if (!chain_.doubtful.insert(id).second) return;
    const bool has_folder = exists(snapshot_.archive().capture(id));
    verdict_.problems.push_back({kind,
                                 has_folder ? capture_path(id, "capture.json") : "captures/" + id,
                                 std::move(message)});
  }

  void read(const std::string& id) {
    open_.erase(id);
    try {
      auto& info = chain_.captures.emplace_back(snapshot_.read_facts(id));
      if (info.id != id)
        doubt(id, Problem::Kind::changed, "belongs to another capture, " + info.id);
      info.id = id;
    } catch (const DamageError&) {
      doubt(id, Problem::Kind::malformed, "is damaged, and cannot be read");
    }
  }

  /// From the newest back, since a capture that is as it was vouches for the one before.
  void compare_with_catalog(const std::vector<std::string>& expected) {
    std::set<std::string> vouched{expected.begin(), expected.end()};
    for (const auto& capture : chain_.captures | std::views::reverse) {
      const auto known = catalog_.captures.find(capture.id);
      const bool listed = known != catalog_.captures.end();
      const bool agrees = listed && known->second.digest == capture.digest;
      if (agrees || vouched.contains(capture.digest)) {
        vouched.insert(capture.previous);
        chain_.contradicts_catalog |=
            listed && (!agrees || known->second.sequence != capture.sequence);
      } else if (listed) {
        doubt(capture.id, Problem::Kind::changed,
              "was altered: the catalog recorded it with the digest " + known->second.digest);
      }
    }
  }

  void find_removed() {
    std::set<std::string> present;
    for (const auto& capture : chain_.captures) present.insert(capture.id);
    for (const auto& [id, known] : catalog_.captures) {
      if (present.contains(id)) continue;
      const bool misnamed = std::ranges::any_of(chain_.captures, [&](const CaptureInfo& capture) {
        return capture.digest == known.digest && !chain_.doubtful.contains(capture.id);
      });
      if (misnamed || !is_capture_id(id)) {
        chain_.contradicts_catalog = true;
        continue;
      }
      doubt(
          id, Problem::Kind::missing,
          fmt::format("was removed: the catalog lists it as capture number {}, with the digest {}",
                      known.sequence, known.digest));
    }
  }

  void check_link(const CaptureInfo& before, const CaptureInfo& capture) {
    if (chain_.doubtful.contains(capture.id)) return;  // Its word counts for nothing.
    if (capture.sequence == before.sequence) {
      if (chain_.doubtful.contains(before.id)) return;
      doubt(capture.id, Problem::Kind::duplicated,
            fmt::format("has the number {}, but capture {} has that number too", capture.sequence,
                        before.id));
    } else if (capture.sequence > before.sequence + 1) {
      explain_gap(before, capture);
    } else if (capture.previous != before.digest && before.id.empty()) {
      doubt(capture.id, Problem::Kind::changed,
            "is the first capture, yet it refers to an earlier one");
    } else if (capture.previous != before.digest) {
      doubt(before.id, Problem::Kind::changed,
            fmt::format("was altered: the next capture, {}, recorded it with the digest {}",
                        capture.id, capture.previous));
    }
  }

  void explain_gap(const CaptureInfo& before, const CaptureInfo& after) {
    const auto between = [&](const std::string& id) { return before.id < id && id < after.id; };
    const auto count = after.sequence - before.sequence - 1;
    const auto named = static_cast<std::uint64_t>(std::ranges::count_if(chain_.doubtful, between));
    if (named >= count) return;
    const auto emptied = std::ranges::find_if(open_, between);
    if (count == 1 && emptied != open_.end()) {
      doubt(std::string{*emptied}, Problem::Kind::missing,
            fmt::format("was removed: the next capture recorded it with the digest {}",
                        after.previous));
      return;
    }
    verdict_.problems.push_back(
        {Problem::Kind::missing, "captures",
         fmt::format("lacks capture number {}{}, before {}, which recorded the one before it with "
                     "the digest {}",
                     before.sequence + 1,
                     count == 1 ? "" : fmt::format(" to {}", after.sequence - 1), after.id,
                     after.previous)});
  }

  void check_expected(const std::string& digest) {
    if (std::ranges::count(chain_.captures, digest, &CaptureInfo::digest) > 0 ||
        std::ranges::count(snapshot_.ledger().entries, digest, &LedgerEntry::digest) > 0)
      return;
    verdict_.problems.push_back(
        {Problem::Kind::unexpected, "captures",
         fmt::format("has no capture with the digest {}, and the ledger has no entry with it. "
                     "Check that you copied the digest correctly, and that it is of this archive. "
                     "If so, that capture or entry was removed or rewritten",
                     digest)});
  }

  const Snapshot& snapshot_;
  const CatalogFacts& catalog_;
  ArchiveVerdict& verdict_;
  Chain chain_;
  std::set<std::string> open_;  ///< Folders that nothing shows to have been finished.
};

}  // namespace

Chain check_chain(const Snapshot& snapshot, const CatalogFacts& catalog,
                  const std::vector<std::string>& expected, ArchiveVerdict& verdict) {
  return ChainCheck{snapshot, catalog, verdict}.run(expected);
}

}  // namespace sitekeep::storage
