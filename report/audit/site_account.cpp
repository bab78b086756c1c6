#include "report/audit/site_account.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/text.hpp"
#include "report/changes/reviewing/withdrawals.hpp"
#include "report/pages/change_list.hpp"
#include "storage/record/retention.hpp"
#include "storage/record/witnesses.hpp"
#include "storage/writer/known_damage.hpp"

namespace sitekeep::report {
namespace {

void find_captures(SiteAccount& site, const AuditRequest& request) {
  const auto& snapshot = site.snapshot();
  for (const auto* list : {&snapshot.expired(), &snapshot.captures()}) {
    for (const auto& info : *list) {
      if (!request.includes(site_time(info))) continue;
      const bool has_expired = list == &snapshot.expired();
      site.captures.push_back({.info = &info,
                               .has_expired = has_expired,
                               .is_damaged = info.digest.empty(),
                               .tally = {.unlisted = has_expired ? real_changes(info) : 0}});
    }
  }
  std::ranges::stable_sort(site.captures, {}, [](const AuditedCapture& capture) {
    return std::tie(capture.info->started_at, capture.info->sequence);
  });
}

/// The period and the holds that were in force as the period began, and any later hold that keeps
/// one of its captures today.
std::set<std::uint64_t> entries_in_force(const SiteAccount& site, const AuditRequest& request) {
  const auto& ledger = site.snapshot().ledger();
  storage::Ledger earlier;
  for (const auto& entry : ledger.entries) {
    if (entry.at < request.from && !entry.as<storage::action::Review>())
      earlier.entries.push_back(entry);
  }
  const storage::InForce then{earlier};
  std::set<std::uint64_t> sequences;
  if (then.retention != nullptr) sequences.insert(then.retention->sequence);
  for (const auto* hold : then.holds) sequences.insert(hold->sequence);
  const storage::InForce today{ledger};
  for (const auto& capture : site.captures) {
    for (const auto* hold : today.holds_on(*capture.info)) sequences.insert(hold->sequence);
  }
  return sequences;
}

void find_entries(SiteAccount& site, const AuditRequest& request) {
  namespace action = storage::action;
  const auto& ledger = site.snapshot().ledger();
  const auto in_force = entries_in_force(site, request);
  const auto concerns_period = [&](const storage::LedgerEntry& entry) {
    return is_rule_since(ledger, entry, request.from) ||
           std::ranges::any_of(site.captures, [&](const AuditedCapture& capture) {
             return entry.concerns(capture.info->id);
           });
  };
  const auto withdrawn = ledger.withdrawn();
  for (const auto& entry : ledger.entries) {
    // A review that holds is shown beside its change.
    if ((entry.as<action::Review>() && !withdrawn.contains(entry.sequence)) ||
        entry.as<action::MissedNight>())
      continue;
    const auto* taken_back = withdrawn_by(ledger, entry);
    if (request.includes(entry.at) || in_force.contains(entry.sequence) ||
        concerns_period(taken_back != nullptr ? *taken_back : entry))
      (entry.as<action::FailedRun>() ? site.failed_runs : site.custody).push_back(&entry);
  }
}

/// No later link shows that the newest capture or entry was removed, but the catalog or a witness
/// may. An audit reads few of the files, so it also looks whether the others are there.
void note_losses(SiteAccount& site) {
  const auto& snapshot = site.snapshot();
  for (const auto& loss : snapshot.losses()) site.note_damage(loss);
  const auto& remembered = site.archive->remembered;
  for (const auto* list : {&snapshot.expired(), &snapshot.captures()}) {
    for (const auto& info : *list) {
      const auto known = remembered.find(info.id);
      if (known != remembered.end() && known->second != info.digest && !info.digest.empty())
        site.note_damage(
            fmt::format("Capture {} differs from what the archive's catalog lists", info.id));
    }
  }
  auto witnesses = site.archive->witnesses;
  for (const auto& entry : snapshot.ledger().entries) witnesses.erase(entry.digest);
  if (!loss_at_ledger_end(snapshot).empty()) witnesses.clear();  // That is noted above.
  for (const auto& [digest, witness] : witnesses)
    site.note_damage(fmt::format("{}, but that entry is gone or altered", witness));
  for (const auto& capture : site.captures) {
    for (const auto& [name, sha256] : capture.info->files) {
      const auto path = storage::capture_path(capture.info->id, name);
      if (!exists(snapshot.archive().root() / path)) site.note_damage(path + " is missing");
    }
  }
}

void read_chains(SiteAccount& site, const AuditRequest& request) {
  const auto& snapshot = site.snapshot();
  for (const auto* capture : snapshot.chain()) {
    if (!capture->site.empty()) site.name = capture->site;
  }
  site.erased = ErasedAddresses{snapshot};
  find_captures(site, request);
  find_entries(site, request);
  site.misses =
      missed_nights(snapshot, request.from, request.to, request.now, request.overdue_after);
  if (const auto damage = known_damage(snapshot, snapshot.ledger()); !damage.empty())
    site.note_damage(damage);
  for (const auto& id : snapshot.unclosed())
    site.note_damage(storage::capture_path(id, "capture.json") + " is missing");
  note_losses(site);
}

/// Adds `suffix` to each name that another site has too.
void tell_apart(std::vector<SiteAccount>& sites, const auto& suffix) {
  std::map<std::string, int> counts;
  for (const auto& site : sites) ++counts[site.name];
  for (auto& site : sites) {
    if (counts[site.name] > 1) site.name += fmt::format(" ({})", suffix(site));
  }
}

std::string folder_name(const SiteAccount& site) { return site.archive->path.filename().string(); }

}  // namespace

ReviewTally& ReviewTally::operator+=(const ReviewTally& other) {
  changes += other.changes;
  unreviewed += other.unreviewed;
  flagged += other.flagged;
  unlisted += other.unlisted;
  ignored += other.ignored;
  return *this;
}

std::uint64_t AuditedCapture::count_of(const std::string& change_kind) const {
  const auto found = info->changes.find(change_kind);
  return found == info->changes.end() ? 0 : found->second;
}

bool AuditedCapture::is_lacking() const {
  return is_damaged || !info->incomplete_reason.empty() || info->counts.stored == 0 ||
         info->counts.gaps + info->counts.reused + count_of("unchecked") > 0;
}

ReviewTally SiteAccount::tally() const {
  ReviewTally total;
  for (const auto& capture : captures) total += capture.tally;
  return total;
}

void SiteAccount::note_damage(std::string_view message) {
  const auto parent = archive->path.parent_path().string() + '/';
  auto text = replace_all(message, archive->path.string() + '/', "");
  if (text.starts_with("the ")) text.front() = 'T';  // Other messages may begin with a path.
  damage.insert(erased.without(parent == "//" ? text : replace_all(text, parent, "")));
}

std::vector<SiteAccount> open_accounts(const AuditRequest& request) {
  std::vector<SiteAccount> sites;
  for (const auto& archive : request.archives) {
    auto& site = sites.emplace_back(
        SiteAccount{.archive = &archive, .anchor = fmt::format("site-{}", sites.size() + 1)});
    site.name = folder_name(site);
    if (archive.snapshot) {
      read_chains(site, request);
    } else {
      site.note_damage(archive.error);
    }
  }
  tell_apart(sites, folder_name);
  tell_apart(sites, [](const SiteAccount& site) { return site.anchor; });
  return sites;
}

}  // namespace sitekeep::report
