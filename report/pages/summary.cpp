#include "report/pages/summary.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <functional>

#include "common/base/text.hpp"
#include "embedded/verdict_html.hpp"
#include "report/contents/entry_kinds.hpp"
#include "report/pages/entry_facts.hpp"
#include "report/pages/json_text.hpp"
#include "report/words/capture_verdict.hpp"
#include "report/words/display.hpp"
#include "report/words/recorded_text.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::report {
namespace {

constexpr std::size_t kMostPatterns = 50;

Fields verdict_of(const Contents& contents, const Words& words) {
  VerdictFacts facts;
  for (const auto& entry : contents.entries) facts.add(entry);
  const auto verdict = judge_capture(contents.info, facts, words);
  std::vector<std::string> details;
  details.reserve(verdict.reservations.size());
  for (const auto& each : verdict.reservations) details.push_back(for_reader(each.text, words));
  if (details.empty()) details.push_back(words.say("verdict_complete_detail"));
  if (auto text = describe_http_errors(facts.http_errors, words); !text.empty())
    details.push_back(std::move(text));
  if (auto text = describe_browser_check(contents.info, words); !text.empty())
    details.push_back(std::move(text));
  return {{"verdict_tone", verdict.tone},
          {"verdict_headline", verdict.headline},
          {"verdict_detail", fmt::to_string(fmt::join(details, " "))}};
}

std::vector<Fields> notices_of(const Contents& contents, const Words& words) {
  const auto& info = contents.info;
  std::vector<Fields> notices;
  const auto add = [&](const std::string& key, std::uint64_t count) {
    notices.push_back({{"label", words.say(key)}, {"text", words.count(key + "_detail", count)}});
  };
  if (const auto& imported = info.imported) {
    notices.push_back(
        {{"label", words.say("notice_imported")},
         {"text", words.say("notice_imported_detail", {{"name", imported->name},
                                                       {"time", readable_time(imported->at)},
                                                       {"sha256", imported->sha256}})}});
  }
  if (!contents.later_rules.empty()) {
    notices.push_back(
        {{"label", words.say("notice_ignored")},
         {"text",
          words.count("notice_ignored_detail", contents.later_cosmetic,
                      {{"rules", fmt::to_string(fmt::join(contents.later_rules, " · "))}})}});
  }
  const auto is_erasure = [](const auto* entry) {
    return std::holds_alternative<storage::action::Erase>(entry->action);
  };
  if (std::ranges::any_of(contents.ledger, is_erasure)) add("notice_erased", 0);
  if (const auto hidden = std::ranges::count_if(contents.entries, storage::hides_secret);
      hidden > 0)
    add("notice_secret", static_cast<std::uint64_t>(hidden));
  if (info.counts.reused > 0) add("notice_reused", info.counts.reused);
  for (const auto& [name, value] : json_members(info.settings_json)) {
    if (name == "ignore-robots" && value == "true") add("notice_robots", 0);
    if (name == "render" && value == "true") add("notice_rendered", 0);
  }
  for (const auto& warning : info.warnings) {
    if (const auto text = without_advice(warning); !text.empty())
      notices.push_back({{"label", words.say("notice_warning")}, {"text", text}});
  }
  return notices;
}

/// The commonest label first. An entry with an empty label is not counted.
std::vector<Fields> tally_by(
    const Contents& contents,
    const std::function<std::string(const storage::ManifestEntry&)>& label_of) {
  std::map<std::string, std::uint64_t> counts;
  std::map<std::string, std::string> filters;
  for (const auto& entry : contents.entries) {
    const auto label = label_of(entry);
    if (counts[label]++ == 0) filters[label] = left_out_key(entry);
  }
  counts.erase("");
  std::vector<std::pair<std::string, std::uint64_t>> order{counts.begin(), counts.end()};
  std::ranges::stable_sort(order, std::greater{}, [](const auto& each) { return each.second; });
  std::vector<Fields> tally;
  tally.reserve(order.size());
  for (const auto& [label, count] : order) {
    tally.push_back({{"count", format_count(count)}, {"label", label}, {"filter", filters[label]}});
  }
  return tally;
}

}  // namespace

Fields summary_fields(const PageWriter& writer, std::size_t embeds) {
  const auto& contents = writer.contents;
  const auto& words = writer.words;
  auto verdict = verdict_of(contents, words);
  auto notices = notices_of(contents, words);
  if (embeds > 0)
    notices.push_back({{"label", words.say("notice_embeds")},
                       {"text", words.count("notice_embeds_detail", embeds)}});
  verdict.list("notices", notices);
  const auto count_of = [&](std::string_view kind) {
    return static_cast<std::uint64_t>(
        std::ranges::count_if(contents.entries, [&](const auto& entry) {
          return entry.state == storage::State::stored && is_own_line(entry) &&
                 (!entry.offsite || kind == "document") && !entry.url.ends_with("/robots.txt") &&
                 kind_of(entry) == kind;
        }));
  };
  verdict.text("holdings",
               words.say("holdings",
                         {{"pages", words.count("holdings_pages", count_of("page"))},
                          {"documents", words.count("holdings_documents", count_of("document"))}}));
  verdict.list("left_out", tally_by(contents, [&](const auto& entry) {
                 const bool skipped =
                     entry.state == storage::State::skipped && !left_out_key(entry).empty();
                 return skipped ? words.reason(entry.reason) : "";
               }));

  Fields fields;
  fields.exact("verdict", writer.render(embedded::kVerdictHtml, verdict));
  auto facts = night_facts(contents.info, night_proof(writer.snapshot, contents.info), words);
  fields.flag("is_witnessed", !facts.empty()).flag("has_details", contents.info.format > 1);
  std::ranges::move(attestation_facts(writer), std::back_inserter(facts));
  for (const auto& [name, value] : json_members(contents.info.settings_json)) {
    if (name == "login-user")
      facts.push_back({{"label", words.say("fact_signed_in")}, {"text", value}});
  }
  fields.list("more_facts", facts);
  auto patterns = tally_by(contents, [&](const auto& entry) {
    return entry.pattern.empty() ? "" : entry.pattern.str() + " – " + words.reason(entry.reason);
  });
  patterns.resize(std::min(patterns.size(), kMostPatterns));
  fields.list("pattern_tally", patterns);
  fields.list("gap_tally", tally_by(contents, [&](const auto& entry) {
                return entry.gap ? words.reason(entry.reason, entry.status) : "";
              }));
  fields.list("left_out_tally", tally_by(contents, [&](const auto& entry) {
                return left_out_key(entry).empty() ? "" : words.reason(entry.reason, entry.status);
              }));
  fields.list("state_tally", tally_by(contents, [&](const auto& entry) {
                return words.say("state_" + state_key(entry));
              }));
  return fields;
}

std::vector<Fields> night_facts(const storage::CaptureInfo& capture, const NightProof& night,
                                const Words& words) {
  const std::string what = capture.imported ? "fact_import" : "fact_night";
  std::vector<Fields> facts;
  if (!night.signer.empty())
    facts.push_back({{"label", words.say(what + "_signer")}, {"text", night.signer}});
  if (!night.authority.empty())
    facts.push_back({{"label", words.say(what + "_stamp")},
                     {"text", words.say(night.doubtful_end.empty() ? "stamped_by" : "stamped_apart",
                                        {{"time", readable_time(night.stamped_at)},
                                         {"name", night.authority},
                                         {"end", readable_time(night.doubtful_end)}})}});
  return facts;
}

std::vector<Fields> attestation_facts(const PageWriter& writer) {
  const auto& claim = writer.options.attestation;
  const auto& words = writer.words;
  using enum AttestationClaim::Stamp;
  std::vector<Fields> facts;
  if (!claim.signer.empty()) {
    facts.push_back({{"label", words.say("fact_signer")}, {"text", claim.signer}});
  }
  if (claim.stamp != not_asked) {
    facts.push_back(
        {{"label", words.say("fact_stamp")},
         {"text", words.say(claim.stamp == attached ? "stamp_given" : "stamp_failed")}});
  }
  return facts;
}

}  // namespace sitekeep::report
