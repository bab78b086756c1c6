#include "report/audit/pack_audit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/error.hpp"
#include "common/base/programs.hpp"
#include "embedded/audit_html.hpp"
#include "embedded/readme_audit_txt.hpp"
#include "embedded/slider_js.hpp"
#include "report/audit/bagged_chain.hpp"
#include "report/audit/change_pages.hpp"
#include "report/audit/night_changes.hpp"
#include "report/audit/read_period.hpp"
#include "report/audit/site_section.hpp"
#include "report/contents/audit_layout.hpp"
#include "report/pack/attested_bag.hpp"
#include "report/pack/result_file.hpp"
#include "report/pages/pages.hpp"
#include "report/pages/summary.hpp"
#include "report/pages/verify_page.hpp"
#include "report/verify/verify.hpp"
#include "report/view/banner.hpp"
#include "report/view/viewing_copies.hpp"
#include "report/words/display.hpp"
#include "storage/record/names.hpp"
#include "storage/writer/writer.hpp"

namespace sitekeep::report {
namespace {

Json text_or_null(const std::string& text) { return text.empty() ? Json{} : Json(text); }

std::vector<storage::Snapshot> snapshots_of(const AuditRequest& request) {
  std::vector<storage::Snapshot> snapshots;
  for (const auto& archive : request.archives) {
    if (archive.snapshot) snapshots.push_back(*archive.snapshot);
  }
  return snapshots;
}

/// A page is headed by a capture's site and start. An audit's have a name and the period there.
Contents heading_of(const std::string& name, const AuditRequest& request, const Words& words) {
  const auto start =
      request.from.empty() ? words.say("audit_first_run") : readable_time(request.from);
  const auto period = words.say("period", {{"start", start}, {"end", readable_time(request.to)}});
  return {{.site = name, .software = software_name(), .started_at = period, .finished_at = period}};
}

Fields site_row(const SiteAccount& site, const Answers& answers, const Words& words) {
  std::vector<Fields> cells;
  for (const auto& answer : answers)
    cells.push_back({{"tone", answer.tone()}, {"answer", answer.headline(words)}});
  Fields row{{"anchor", site.anchor}, {"name", site.name}};
  row.list("cells", cells);
  return row;
}

/// CSS that names each site on the printed sheets of its part.
std::string site_sheets(const std::vector<SiteAccount>& sites) {
  std::string css;
  for (const auto& site : sites)
    css += fmt::format("#{0}{{page:{0}}}@page {0}{{{1}}}", site.anchor,
                       sheet_margin("top-right", site.name));
  return css;
}

void fill_audit(BagWriter& bag, std::vector<SiteAccount>& sites, const AuditRequest& request,
                const PageOptions& pages, const Progress& progress) {
  const Words words{pages.language};
  const auto any_snapshot = snapshots_of(request).front();
  const bool is_alone = sites.size() == 1;
  Json description{{"format", storage::kFormatVersion},
                   {"from", text_or_null(request.from)},
                   {"to", request.to},
                   {"packed_at", format_time(request.now)},
                   {"overdue_after_seconds", request.overdue_after.count()}};
  CsvTable changes{kChangeColumns};
  std::string sections;
  std::vector<Answers> answers;
  std::vector<Fields> rows;
  for (auto& site : sites) {
    const auto heading = heading_of(site.name, request, words);
    const auto& snapshot = site.archive->snapshot;
    const PageWriter writer{bag, snapshot ? *snapshot : any_snapshot, heading, pages, progress};
    const auto shown =
        snapshot ? read_period(writer, site, changes, is_alone ? 20 : 5) : std::vector<Item>{};
    auto chain = add_chain(writer, site, request);
    auto& listed = description["sites"].emplace_back(summary_json(site, request));
    listed["chain"] = std::move(chain);
    sections += render_site(writer, site, request, shown);
    rows.push_back(site_row(site, answers.emplace_back(answers_of(site, request, words)), words));
  }
  bag.add_text(kAuditFile, dump_json(description, 2) + '\n');
  bag.add_text(kChangesTable, changes.text());
  bag.add_text(kBannerStyle, banner_style());
  add_audit_tables(bag, sites, request);

  const auto heading = heading_of(
      is_alone ? sites.front().name : words.count("audit_sites", sites.size()), request, words);
  const PageWriter writer{bag, any_snapshot, heading, pages, progress};
  Fields page{{"packed_at", readable_time(format_time(request.now))}};
  if (!is_alone) page.list("sites", rows);
  page.exact("answers", render_answers(writer, answers_of_all(answers, words)))
      .exact("sections", sections)
      .list("more_facts", attestation_facts(writer));
  writer.add_page(kIndexPage, words.say("audit_title"), writer.render(embedded::kAuditHtml, page),
                  {.files = {embedded::kSliderJs},
                   .style = audit_style(writer) + (is_alone ? "" : site_sheets(sites))});
  add_verify_page(writer, "");
  add_readme(writer, embedded::kReadmeAuditTxt);
}

/// A problem is expected only in a site whose account says that it is damaged.
void read_audit_back(const File& file, const PackedAudit& audit, const Progress& progress) {
  for (const auto& problem : verify_report(file.path(), {audit.packed.seal}, progress).problems) {
    const auto admits_it = [&](const SiteAccount& site) {
      return !site.damage.empty() && problem.path.starts_with(site.folder());
    };
    if (std::ranges::none_of(audit.sites, admits_it))
      throw DamageError{problem.path, problem.message + " (found on reading the new ZIP back)"};
  }
}

}  // namespace

Json summary_json(const SiteAccount& site, const AuditRequest& request) {
  auto misses = Json::array();
  for (const auto& miss : site.misses) {
    const auto is_explained = [&](const auto& night) {
      return miss.explanation_of(night) != nullptr;
    };
    misses.push_back({{"from", text_or_null(miss.from)},
                      {"to", text_or_null(miss.to)},
                      {"reason", text_or_null(site.erased.without(miss.reason()))},
                      {"kind", miss.kind()},
                      {"first_night", miss.nights.front()},
                      {"last_night", miss.nights.back()},
                      {"nights", miss.nights.size()},
                      {"explained", std::ranges::all_of(miss.nights, is_explained)},
                      {"failed_runs", miss.failed_runs.size()}});
  }
  const auto tally = site.tally();
  const auto answers = answers_of(site, request, Words{"en"});
  return {{"site", site.name},
          {"folder", site.folder()},
          {"every_night_captured", answers[0].code()},
          {"every_change_reviewed", answers[1].code()},
          {"chain_whole", answers[2].code()},
          {"captures", site.captures.size()},
          {"misses", misses},
          {"failed_runs", site.failed_runs.size()},
          {"changes", tally.changes},
          {"unreviewed", tally.unreviewed},
          {"flagged", tally.flagged},
          {"ignored", tally.ignored},
          {"unlisted", tally.unlisted},
          {"gaps", site.gaps.size()},
          {"verified_at", text_or_null(site.archive->verified_at)},
          {"damage", site.damage}};
}

PackedAudit pack_audit(const AuditRequest& request, const PackOptions& options) {
  constexpr std::size_t kSiteBytes = 20;
  PackedAudit audit{.sites = open_accounts(request)};
  const auto folder = audit.sites.size() == 1
                          ? storage::safe_name(audit.sites.front().name, kSiteBytes) + "-audit"
                          : "audit";
  const auto fill = [&](BagWriter& bag, const PageOptions& pages) {
    audit.sites = open_accounts(request);  // The bag is filled again if it gets no time-stamp.
    fill_audit(bag, audit.sites, request, pages, options.progress);
  };
  const BagPlan plan{
      folder, {{"External-Description", "Audit of archived websites"}}, request.now, fill};
  const auto usual = fmt::format("{}-{:.10}{}{:.10}.zip", folder, request.from,
                                 request.from.empty() ? "to-" : "-to-", request.to);
  const auto path = write_result(snapshots_of(request), std::filesystem::absolute(usual), options,
                                 [&](File& file) {
                                   audit.packed = write_attested_bag(plan, options, file);
                                   read_audit_back(file, audit, options.progress);
                                 });
  audit.packed.path = path;
  return audit;
}

}  // namespace sitekeep::report
