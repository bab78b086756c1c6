#include "report/audit/bagged_chain.hpp"

#include <algorithm>
#include <ranges>
#include <span>

#include "common/base/error.hpp"
#include "report/pack/capture_proof.hpp"
#include "report/verify/audit_chain.hpp"
#include "storage/record/partial_captures.hpp"

namespace sitekeep::report {
namespace {

/// The smallest range of places that holds each one that was added.
struct Places {
  std::size_t begin = SIZE_MAX;
  std::size_t end = 0;

  void add(std::size_t place) {
    begin = std::min(begin, place);
    end = std::max(end, place + 1);
  }
  [[nodiscard]] bool empty() const { return end <= begin; }
};

/// Chooses the captures and entries. Each chain names links of the other, so each widens the other.
class ChainChoice {
 public:
  ChainChoice(const SiteAccount& site, const AuditRequest& request)
      : site_{site}, request_{request} {
    const auto& snapshot = site.snapshot();
    for (const auto* list : {&snapshot.expired(), &snapshot.captures()}) {
      for (const auto& capture : *list) {
        if (!capture.digest.empty()) all_.push_back(&capture);
      }
    }
    std::ranges::stable_sort(all_, {}, &storage::CaptureInfo::sequence);
    choose_needed();
    for (auto size = SIZE_MAX; size != captures().size() + entries().size();) {
      size = captures().size() + entries().size();
      widen_captures();
      widen_entries();
    }
  }

  [[nodiscard]] std::span<const storage::CaptureInfo* const> captures() const {
    if (captures_.empty()) return {};
    return std::span{all_}.subspan(captures_.begin, captures_.end - captures_.begin);
  }
  [[nodiscard]] std::span<const storage::LedgerEntry> entries() const {
    if (entries_.empty()) return {};
    return std::span{ledger_}.subspan(entries_.begin, entries_.end - entries_.begin);
  }

  /// The erasure whose addresses or words a capture.json of format 1 may still hold, or null. A
  /// page's words get there only in a warning. No erasure names a capture that had expired.
  [[nodiscard]] const storage::LedgerEntry* erasure_of(const storage::CaptureInfo& capture) const {
    if (capture.format > 1) return nullptr;
    std::string text;
    site_.snapshot().copy_list(capture, "capture.json",
                               [&](std::string_view piece) { text += piece; });
    if (const auto* erasure = erasure_of_address_in(text)) return erasure;
    if (capture.warnings.empty() && capture.incomplete_reason.empty()) return nullptr;
    const auto* expiry = site_.snapshot().expiry_of(capture.id);
    return last_erasure([&](const storage::LedgerEntry& entry) {
      return entry.concerns(capture.id) || (expiry != nullptr && expiry->sequence < entry.sequence);
    });
  }
  /// The same for an entry of the ledger.
  [[nodiscard]] const storage::LedgerEntry* erasure_of(const storage::LedgerEntry& entry) const {
    return erasure_of_address_in(entry.text);
  }

 private:
  [[nodiscard]] const storage::LedgerEntry* last_erasure(
      const std::function<bool(const storage::LedgerEntry&)>& fits) const {
    for (const auto& entry : ledger_ | std::views::reverse) {
      if (entry.as<storage::action::Erase>() && fits(entry)) return &entry;
    }
    return nullptr;
  }

  [[nodiscard]] const storage::LedgerEntry* erasure_of_address_in(std::string_view text) const {
    if (!site_.erased.are_in(text)) return nullptr;
    return last_erasure([](const storage::LedgerEntry& each) {
      return each.as<storage::action::Erase>()->address_too;
    });
  }

  void choose(const storage::LedgerEntry* entry) {
    if (entry != nullptr) entries_.add(static_cast<std::size_t>(entry - ledger_.data()));
  }

  void choose_needed() {
    std::optional<std::size_t> before;
    for (std::size_t place = 0; place < all_.size(); ++place) {
      const auto& capture = *all_[place];
      if (request_.includes(site_time(capture)) || site_.versions.contains(capture.id))
        captures_.add(place);
      if (is_before_period(capture)) before = place;
    }
    if (!all_.empty()) captures_.add(before.value_or(0));
    for (const auto& entry : ledger_) {
      if (request_.includes(entry.at)) choose(&entry);
    }
    for (const auto* review : site_.reviews) choose(review);
    for (const auto* entry : site_.custody) {
      if (entry->removes() || entry->as<storage::action::Withdraw>()) choose(entry);
    }
    for (const auto& miss : site_.misses) {
      for (const auto* entry : miss.explanations) choose(entry);
    }
  }

  [[nodiscard]] bool is_before_period(const storage::CaptureInfo& capture) const {
    return is_site_crawl(capture) && capture.started_at < request_.from;
  }

  void widen_captures() {
    if (all_.empty()) return;
    for (const auto& entry : entries()) {
      const auto named =
          std::ranges::find(all_, entry.capture_digest, &storage::CaptureInfo::digest);
      // The capture after the one that an entry names is the first to name that entry.
      const auto after =
          named == all_.end() ? 0 : static_cast<std::size_t>(named - all_.begin()) + 1;
      if (entry.capture_digest.empty() || named != all_.end())
        captures_.add(std::min(after, all_.size() - 1));
    }
    while (captures_.begin > 0 && !is_before_period(*all_[captures_.begin])) --captures_.begin;
    while (captures_.end < all_.size() &&
           link_of(*all_[captures_.end - 1]).crawled_at <= request_.to)
      ++captures_.end;
  }

  void widen_entries() {
    const auto count_up_to = [&](const std::string& digest) -> std::size_t {
      const auto named = std::ranges::find(ledger_, digest, &storage::LedgerEntry::digest);
      return named == ledger_.end() ? 0 : static_cast<std::size_t>(named - ledger_.begin()) + 1;
    };
    const bool is_from_start = captures_.empty() || captures_.begin == 0;
    const auto begin = is_from_start ? 0 : count_up_to(captures().front()->ledger);
    const auto end = captures_.empty() ? 0 : count_up_to(captures().back()->ledger);
    entries_ = {std::min(entries_.begin, begin), std::max(entries_.end, end)};
    for (const auto* capture : captures()) choose(erasure_of(*capture));
    for (const auto& entry : entries()) choose(erasure_of(entry));
  }

  const SiteAccount& site_;
  const AuditRequest& request_;
  const std::vector<storage::LedgerEntry>& ledger_ = site_.snapshot().ledger().entries;
  std::vector<const storage::CaptureInfo*> all_;  ///< In the order of the chain.
  Places captures_;
  Places entries_;
};

Json link_json(const ChainLink& link) {
  Json json{{"sequence", link.sequence}, {"digest", link.digest}};
  if (link.is_withheld)
    json["withheld"] = {
        {"previous", link.previous}, {"names", link.other}, {"crawled_at", link.crawled_at}};
  return json;
}

}  // namespace

Json add_chain(const PageWriter& writer, SiteAccount& site, const AuditRequest& request) {
  Json json{{"captures", Json::array()}, {"ledger", Json::array()}};
  if (!site.archive->snapshot) return json;
  const ChainChoice choice{site, request};
  AuditChain chain{site.name, site.folder()};
  for (const auto* capture : choice.captures()) {
    writer.progress.advance();
    auto& link = chain.captures.emplace_back(link_of(*capture));
    link.is_withheld = choice.erasure_of(*capture) != nullptr;
    try {
      if (!link.is_withheld)
        add_capture_proof(writer.bag, site.snapshot(), *capture, site.folder() + capture->id + '/');
      site.proofs[capture->id] = night_proof(site.snapshot(), *capture);
    } catch (const DamageError& error) {
      site.note_damage(error.what());
    }
    Json listed{{"id", capture->id}};
    listed.update(link_json(link));
    if (site.versions.contains(capture->id)) listed["versions"] = site.versions.at(capture->id);
    json["captures"].push_back(std::move(listed));
  }
  for (const auto& entry : choice.entries()) {
    auto& link = chain.entries.emplace_back(link_of(entry));
    link.is_withheld = choice.erasure_of(entry) != nullptr;
    link.is_erasure &= !link.is_withheld;
    if (!link.is_withheld) writer.bag.add_text(site.folder() + link.name, entry.text);
    json["ledger"].push_back(link_json(link));
  }
  auto verdict = judge_chain(chain, request.from, request.to, writer.words);
  for (const auto& problem : verdict.problems) {
    const auto path = problem.path.substr(site.folder().size());
    // A range of links, as "A..B", would tell a reader nothing that the message does not.
    const bool is_range = path.find("..") != std::string::npos;
    site.note_damage(is_range ? problem.message : path + ": " + problem.message);
  }
  site.limits = std::move(verdict.limits);
  site.withholds_links = std::ranges::any_of(chain.captures, &ChainLink::is_withheld) ||
                         std::ranges::any_of(chain.entries, &ChainLink::is_withheld);
  return json;
}

}  // namespace sitekeep::report
