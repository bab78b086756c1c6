#include "report/audit/site_section.hpp"

#include <fmt/format.h>

#include "common/base/text.hpp"
#include "embedded/audit_answers_html.hpp"
#include "embedded/audit_site_html.hpp"
#include "report/audit/audit_calendar.hpp"
#include "report/audit/change_pages.hpp"
#include "report/pages/entry_lists.hpp"
#include "report/words/display.hpp"

namespace sitekeep::report {
namespace {

Item miss_item(const MissedNights& miss, const SiteAccount& site, const Words& words) {
  const auto unexplained = static_cast<std::uint64_t>(std::ranges::count_if(
      miss.nights, [&](const auto& night) { return miss.explanation_of(night) == nullptr; }));
  const storage::action::MissedNight span{miss.nights.front(),
                                          miss.nights.size() > 1 ? miss.nights.back() : ""};
  const auto key = miss.from.empty() && miss.to.empty() ? "never" : miss.kind();
  Item item{
      .name = {span.days()},
      .tag = unexplained == 0 ? words.say("room_day_explained")
                              : words.count("audit_unexplained", unexplained),
      .tone = unexplained == 0 ? "note" : "bad",
      .text = words.say(fmt::format("audit_miss_{}", key),
                        {{"from", readable_time(miss.from)}, {"to", readable_time(miss.to)}})};
  for (const auto* explanation : miss.explanations) {
    const auto entry = site.erased.shown(*explanation);
    const auto& missed = *entry.as<storage::action::MissedNight>();
    item.details.push_back(
        words.say("audit_explained", {{"days", missed.days()},
                                      {"note", missed.note},
                                      {"by", entry.by},
                                      {"time", readable_time(entry.at)},
                                      {"entry", std::to_string(entry.sequence)}}));
  }
  if (!miss.failed_runs.empty())
    item.details.push_back(words.count("audit_failed_runs", miss.failed_runs.size()));
  return item;
}

Item entry_item(const storage::LedgerEntry& listed, const SiteAccount& site, const Words& words) {
  auto item = ledger_item(site.erased.shown(listed), words);
  note_withdrawal(item, listed, site.snapshot().ledger(), words);
  if (listed.as<storage::action::FailedRun>()) item.text = without_advice(item.text);
  if (const auto* erase = listed.as<storage::action::Erase>())
    item.details.push_back(words.count("audit_erased_in", erase->captures.size()));
  if (const auto* expire = listed.as<storage::action::Expire>();
      expire && !expire->captures.empty())
    item.details.push_back(
        words.count("audit_expired_from", expire->captures.size(),
                    {{"first", expire->captures.front()}, {"last", expire->captures.back()}}));
  return item;
}

Item gap_item(const GapStretch& gap, const Words& words) {
  auto item = item_for(gap.line);
  item.name.path.clear();
  item.tag = words.count("room_captures", gap.captures);
  item.tone = gap.line.offsite ? "note" : "bad";
  item.text = words.reason(gap.line.reason, gap.line.status) + '.';
  item.details = {period_in_words(gap.first->started_at, gap.last->started_at, words)};
  return item;
}

Item capture_item(const AuditedCapture& capture, const SiteAccount& site, const Words& words) {
  const auto& info = *capture.info;
  Item item{.name = {readable_time(info.started_at)}, .address = info.id};
  if (capture.is_lacking()) item = {item.name, words.say("room_day_gaps"), "bad", item.address};
  if (info.imported) item.tag = words.say("room_day_imported");
  if (info.is_partial) item.tag = words.say("capture_partial");
  if (capture.has_expired) item.tag = words.say("room_day_expired");
  if (capture.is_damaged) {
    item.tag = words.say("room_state_damaged");
    return item;
  }
  item.text =
      words.say("audit_capture_counts",
                {{"stored", format_count(info.counts.stored)},
                 {"changes", format_count(capture.tally.changes + capture.tally.unlisted)},
                 {"noise", format_count(capture.count_of("cosmetic"))},
                 {"gaps", format_count(info.counts.gaps + info.counts.offsite_gaps)},
                 {"unchecked", format_count(capture.count_of("unchecked") + info.counts.reused)}});
  if (!info.incomplete_reason.empty())
    item.details.push_back(site.erased.without(without_advice(info.incomplete_reason)));
  item.details.push_back(words.say("fact_digest") + ' ' + info.digest);
  const auto proof = site.proofs.contains(info.id) ? site.proofs.at(info.id) : NightProof{};
  if (!proof.signer.empty())
    item.details.push_back(words.say("audit_signed", {{"name", proof.signer}}));
  if (!proof.authority.empty())
    item.details.push_back(words.say(
        "audit_stamped", {{"name", proof.authority}, {"time", readable_time(proof.stamped_at)}}));
  return item;
}

std::vector<std::string> upkeep_of(const AuditedArchive& archive, const Words& words) {
  const auto or_never = [&](const std::string& time) {
    return time.empty() ? words.say("audit_never") : readable_time(time);
  };
  std::vector<std::string> sentences{
      archive.verified_at.empty()
          ? words.say("audit_not_verified")
          : words.say("audit_verified", {{"time", readable_time(archive.verified_at)}})};
  for (const auto& [note, is_behind] : archive.replicas)
    sentences.push_back(words.say(is_behind ? "audit_replica_behind" : "audit_replica",
                                  {{"destination", note.destination},
                                   {"time", or_never(note.replicated_at)},
                                   {"read", or_never(note.read_back_at)}}));
  if (archive.replicas.empty()) sentences.push_back(words.say("audit_no_replica"));
  if (archive.snapshot && archive.snapshot->archive().is_replica())
    return {words.say("audit_is_replica")};
  return sentences;
}

}  // namespace

std::string render_answers(const PageWriter& writer, const Answers& answers) {
  std::vector<Fields> boxes;
  for (const auto& answer : answers) {
    const auto question = kQuestions.at(boxes.size());
    boxes.push_back({{"name", question},
                     {"question", writer.words.say(fmt::format("audit_ask_{}", question))},
                     {"tone", answer.tone()},
                     {"answer", answer.headline(writer.words)},
                     {"detail", fmt::to_string(fmt::join(answer.sentences, " "))}});
  }
  return writer.render(embedded::kAuditAnswersHtml, Fields{}.list("boxes", boxes));
}

std::string render_site(const PageWriter& writer, const SiteAccount& site,
                        const AuditRequest& request, const std::vector<Item>& changes) {
  const auto& words = writer.words;
  const bool is_alone = request.archives.size() == 1;
  Fields section{{"anchor", site.anchor},
                 {"change_count", format_count(site.tally().changes)},
                 {"site_heading", is_alone ? "" : site.name}};
  const auto add_list = [&](const std::string& name, const auto& members, const auto& item_of,
                            std::size_t on_first_page) {
    const PagedList list{site.anchor + '-' + name,
                         words.say("audit_" + name),
                         members.size(),
                         [&](std::size_t index) { return item_of(members[index], site, words); },
                         on_first_page,
                         400};
    section.exact(name, list.first_page(writer)).text(name + "_count", format_count(list.size));
    for (std::size_t page = 0; page < list.later_pages(); ++page)
      list.add_later_page(writer, page + 2);
  };
  const auto of_entry = [](const auto* entry, const auto&... rest) {
    return entry_item(*entry, rest...);
  };
  const std::size_t many = is_alone ? 50 : 10;
  add_list("misses", site.misses, miss_item, many);
  add_list("failures", site.failed_runs, of_entry, 10);
  add_list(
      "gaps", site.gaps, [&](const auto& gap, const auto&...) { return gap_item(gap, words); }, 10);
  add_list("custody", site.custody, of_entry, many);
  add_list("captures", site.captures, capture_item, 5);
  const auto unchecked = std::ranges::count_if(site.captures, [](const AuditedCapture& capture) {
    return capture.info->browser_check && capture.info->browser_check->unchecked > 0;
  });
  section.text(
      "unchecked",
      unchecked == 0 ? "" : words.count("audit_no_browser", static_cast<std::uint64_t>(unchecked)));
  add_calendar(section, site, request, words);
  section.exact("changes", render_list(writer, changes, ""))
      .exact("answers", is_alone ? "" : render_answers(writer, answers_of(site, request, words)))
      .flag("is_readable", site.archive->snapshot.has_value())
      .texts("upkeep", upkeep_of(*site.archive, words))
      .texts("damage", {site.damage.begin(), site.damage.end()})
      .texts("limits", site.limits);
  return writer.render(embedded::kAuditSiteHtml, section);
}

}  // namespace sitekeep::report
