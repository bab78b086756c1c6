#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/options/archive_choice.hpp"
#include "cli/options/history_choice.hpp"
#include "cli/options/site_folder.hpp"
#include "cli/output/import_output.hpp"
#include "cli/output/ledger_output.hpp"
#include "cli/output/output.hpp"
#include "common/base/text.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::cli {
namespace {

struct ListArguments {
  std::string capture;
  std::string at;
  bool imports = false;
};

std::string capture_remarks(const storage::Snapshot& snapshot, const storage::CaptureInfo& info) {
  std::vector<std::string> parts;
  if (info.imported) parts.push_back("imported from " + info.imported->name);
  if (const auto id = snapshot.superseded_by(info); !id.empty())
    parts.push_back("superseded by " + id);
  if (info.is_partial) parts.emplace_back("single pages");
  if (!info.incomplete_reason.empty()) parts.emplace_back("incomplete");
  for (const auto& [change, count] : info.changes) {
    parts.push_back(format_count(count) + " " + change);
  }
  if (info.changes.empty() && !info.imported) parts.emplace_back("none");
  return fmt::to_string(fmt::join(parts, ", "));
}

nlohmann::ordered_json listed_capture(const storage::Snapshot& snapshot,
                                      const storage::CaptureInfo& info) {
  if (info.digest.empty()) return {{"capture_id", info.id}, {"damaged", true}};
  nlohmann::ordered_json json{
      {"capture_id", info.id},
      {"sequence", info.sequence},
      {"started_at", info.started_at},
      {"finished_at", info.finished_at},
      {"complete", info.incomplete_reason.empty()},
      {"capture_digest", info.digest},
      {"counts", nlohmann::ordered_json::parse(storage::to_json(info.counts))},
      {"changes", info.changes}};
  if (info.is_partial) json["partial"] = true;
  if (info.imported)
    json["imported"] = nlohmann::ordered_json::parse(storage::to_json(info))["imported"];
  if (const auto id = snapshot.superseded_by(info); !id.empty()) json["superseded_by"] = id;
  return json;
}

void list_captures(const storage::Snapshot& snapshot, bool json) {
  std::vector<const storage::LedgerEntry*> failed;
  for (const auto& entry : snapshot.abridged_ledger().entries) {
    if (entry.as<storage::action::FailedRun>()) failed.push_back(&entry);
  }
  if (json) {
    auto failed_runs = nlohmann::ordered_json::array();
    for (const auto* entry : failed) failed_runs.push_back(entry_json(*entry));
    auto expired = nlohmann::ordered_json::array();
    for (const auto& info : snapshot.expired()) expired.push_back(listed_capture(snapshot, info));
    auto captures = nlohmann::ordered_json::array();
    for (const auto& info : snapshot.captures()) captures.push_back(listed_capture(snapshot, info));
    print_json({{"archive", snapshot.archive().root().string()},
                {"captures", std::move(captures)},
                {"expired", expired},
                {"failed_runs", failed_runs}});
    return;
  }
  if (snapshot.captures().empty() && snapshot.is_whole())
    print_line("No capture has finished yet.");
  if (snapshot.captures().empty() && failed.empty()) return;
  constexpr std::string_view kRow = "{:<20}{:<22}{:>8}{:>11}{:>7}  {}";
  print_line(fmt::format(kRow, "Capture", "Started", "Stored", "Size", "Gaps", "Changes"));
  for (const auto& info : snapshot.expired())
    print_line(fmt::format(kRow, info.id, time_or_unknown(site_time(info)), "", "", "",
                           "expired " + when_and_by(*snapshot.expiry_of(info.id))));
  auto next = failed.begin();
  const auto print_failed_until = [&](std::string_view time) {
    for (; next != failed.end() && (*next)->at < time; ++next)
      print_line(fmt::format(kRow, "failed", (*next)->at, "", "", "", (*next)->reason));
  };
  for (const auto& info : snapshot.captures()) {
    print_failed_until(site_time(info));
    const auto& counts = info.counts;
    print_line(info.digest.empty()
                   ? fmt::format(kRow, info.id, info.started_at, "", "", "", "damaged")
                   : fmt::format(kRow, info.id, time_or_unknown(site_time(info)),
                                 format_count(counts.stored), format_size(counts.bytes),
                                 format_count(counts.gaps), capture_remarks(snapshot, info)));
  }
  print_failed_until("9999");
}

void list_urls(const storage::Snapshot& snapshot, const storage::CaptureInfo& info, bool json) {
  auto urls = nlohmann::ordered_json::array();
  snapshot.check_file(info, "manifest.jsonl");
  if (!json)
    print_line(fmt::format("Capture {} of {}", info.id, name_of_site(snapshot.archive().root())));
  snapshot.each_entry(info, [&](const storage::ManifestEntry& entry) {
    if (json) {
      urls.push_back(nlohmann::ordered_json::parse(storage::to_json_line(entry)));
    } else if (!entry.film_part && entry.variant != storage::kFilmVariant) {
      const bool stored = entry.state == storage::State::stored;
      auto remark = entry.variant.empty() ? "" : "  (" + entry.variant + ")";
      if (is_redacted(entry)) remark += "  (a redacted copy)";
      if (!entry.film.empty()) remark += "  " + (entry.gap ? entry.message : entry.film).str();
      print_line(fmt::format("{:<11}{:>10}  {}{}", state_in_words(entry),
                             stored ? format_size(entry.size) : "", entry.url,
                             stored ? remark : "  " + describe_absence(entry)));
    }
  });
  if (!json) return;
  auto answer = listed_capture(snapshot, info);
  answer["urls"] = std::move(urls);
  print_json(answer);
}

Exit run_list(const ListArguments& arguments, const CommonOptions& common) {
  if (arguments.imports) return list_imports(common);
  const storage::Snapshot snapshot{existing_archive(common)};
  if (!arguments.capture.empty() || !arguments.at.empty()) {
    list_urls(snapshot, site_capture_by(snapshot, arguments.capture, arguments.at), common.json);
    if (!arguments.capture.empty()) return Exit::done;
  } else {
    snapshot.look_for_manifests();
    list_captures(snapshot, common.json);
  }
  print_notes(damage_notes(snapshot));
  return snapshot.is_whole() ? Exit::done : Exit::gaps;
}

}  // namespace

Command list_command() {
  const auto arguments = std::make_shared<ListArguments>();
  return {"list",
          "List the captures, or the URLs of one",
          "sitekeep list --archive example.com",
          {{"capture", "ID", "List the addresses in this capture [list the captures]",
            &arguments->capture},
           {"at", "DATE", "List the addresses in the last capture by then", &arguments->at},
           {"imports", "", "List each import, with the result of each step", &arguments->imports}},
          [arguments](const CommonOptions& common) { return run_list(*arguments, common); }};
}

}  // namespace sitekeep::cli
