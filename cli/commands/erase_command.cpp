#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/input/interrupt.hpp"
#include "cli/jobs/removal_run.hpp"
#include "cli/options/archive_choice.hpp"
#include "cli/options/history_choice.hpp"
#include "cli/options/ledger_arguments.hpp"
#include "cli/output/ledger_output.hpp"
#include "cli/output/output.hpp"
#include "cli/output/progress_line.hpp"
#include "common/base/json.hpp"
#include "common/base/text.hpp"
#include "storage/custody/erased_content.hpp"
#include "storage/custody/erasure.hpp"
#include "storage/record/variants.hpp"
#include "storage/writer/outbox.hpp"
#include "storage/writer/report_names.hpp"
#include "storage/writer/upkeep.hpp"

namespace sitekeep::cli {
namespace {

struct EraseArguments {
  std::vector<std::string> urls;
  std::string words;
  bool address_too = false;
  bool despite_retention = false;
  Consent consent;
  LedgerArguments ledger;
};

struct Erasure {
  storage::ErasurePlan plan;
  std::optional<storage::LedgerEntry> entry;
};

/// By destination: the reports that it got, or none for a replica.
std::map<std::string, std::vector<std::string>> copies_elsewhere(const storage::Snapshot& snapshot,
                                                                 const storage::ErasurePlan& plan) {
  std::map<std::string, std::vector<std::string>> copies;
  for (const auto& outbox : list_outboxes(snapshot.archive())) {
    for (const auto& [name, state] : outbox.states) {
      const auto parts = storage::parse_report_name(name);
      if (parts && plan.captures.contains(parts->capture_id))
        copies[outbox.destination].push_back(name);
    }
  }
  for (const auto& replica : replica_notes(snapshot.archive())) {
    if (!plan.captures.empty()) copies.try_emplace(replica.destination);
  }
  return copies;
}

nlohmann::ordered_json erasure_json(const storage::Snapshot& snapshot, const Erasure& erasure) {
  const auto& plan = erasure.plan;
  auto erased = Json::array();
  for (const auto& [url, digests] : plan.versions)
    erased.push_back({{"url", url}, {"versions", digests}});
  auto copies = Json::array();
  for (const auto& [destination, reports] : copies_elsewhere(snapshot, plan))
    copies.push_back({{"destination", destination}, {"reports", reports}});
  auto lists = Json::array();
  for (const auto& list : plan.lists) lists.push_back(list.first);
  return {{"erased", erased},
          {"reports_removed", plan.unwanted.reports},
          {"copies_elsewhere", copies},
          {"same_bytes", plan.same_bytes},
          {"unsearched", plan.unread},
          {"lists", lists},
          {"entry", erasure.entry ? entry_json(*erasure.entry) : Json{}}};
}

void print_erasure(const storage::Snapshot& snapshot, const Erasure& erasure, bool address_too) {
  const auto& plan = erasure.plan;
  print_line(fmt::format("{} {} in {}, and {}.", erasure.entry ? "Erased" : "Would erase",
                         format_count(plan.unwanted.records.size(), "record"),
                         format_count(plan.captures.size(), "capture"),
                         format_count(plan.unwanted.reports.size(), "report")));
  for (const auto& [url, digests] : plan.versions)
    print_line(fmt::format("  {}  ({})", url, format_count(digests.size(), "version")));
  for (const auto& url : plan.same_bytes)
    print_line("The same bytes stay under another address: " + url);
  for (const auto& [url, why] : plan.unread)
    print_line(fmt::format("Not searched, since {}: {}", why, url));
  if (!address_too && !plan.lists.empty())
    print_line(
        fmt::format("An address or a title in {} holds it too; --address-too rewrites those.",
                    format_count(plan.lists.size(), "list")));
  for (const auto& [destination, reports] : copies_elsewhere(snapshot, plan)) {
    print_line(reports.empty()
                   ? fmt::format("The replica at {} follows at the next `sitekeep replicate`.",
                                 destination)
                   : fmt::format("A copy went to {}, which sitekeep cannot take back: {}",
                                 destination, fmt::join(reports, ", ")));
  }
  if (erasure.entry)
    print_line(fmt::format("Entry {} of the ledger has the digest {}", erasure.entry->sequence,
                           erasure.entry->digest));
}

/// An address that is gone from the lists is known to the ledger, so that the same command can
/// finish its erasure.
std::vector<std::string> urls_to_erase(const storage::Snapshot& snapshot,
                                       const std::vector<std::string>& typed) {
  std::vector<std::string> urls;
  urls.reserve(typed.size());
  for (const auto& text : typed) urls.push_back(known_url(snapshot, text, true));
  for (auto& url : urls) url.resize(storage::served_url(url).size());
  return urls;
}

Exit run_erase(const EraseArguments& arguments, const CommonOptions& common) {
  if (arguments.urls.empty() && arguments.words.empty())
    throw std::invalid_argument{"name the URLs to erase, or the words, with --containing TEXT"};
  const storage::Snapshot snapshot{existing_archive(common)};
  auto entry = arguments.consent.dry_run ? storage::LedgerEntry{}
                                         : arguments.ledger.entry(storage::action::Erase{});
  const auto urls = urls_to_erase(snapshot, arguments.urls);
  const auto target = content::erased_content(urls, arguments.words);
  const storage::ErasureRequest request{*target,
                                        target->is_words() ? std::vector<std::string>{} : urls,
                                        arguments.address_too, arguments.despite_retention};
  const auto told = entry.reason + '\n' + entry.by;
  if (target->redact(told) != told ||
      (arguments.address_too && std::ranges::any_of(urls, [&](const auto& url) {
         return told.find(url) != std::string::npos;
       })))
    throw std::invalid_argument{
        "--reason or --by holds what is to be erased, and the ledger keeps those for good"};
  Erasure erasure;
  const auto plan_on = [&](const storage::Snapshot& now) {
    ProgressLine line{true};
    const auto progress = line.watch();
    progress.begin("Searching the archive");
    erasure.plan = plan_erasure(now, request, progress);
    const auto is_barred = [&](const std::string& url) {
      return now.erasure_of_url(url) != nullptr;
    };
    return !erasure.plan.unwanted.records.empty() ||
           (arguments.address_too && !erasure.plan.lists.empty()) ||
           !std::ranges::all_of(request.urls, is_barred);
  };
  const auto show = [&](bool has_work) {
    if (common.json) return;
    if (!has_work) print_line("Nothing is left to erase.");
    if (has_work || !erasure.plan.unread.empty())
      print_erasure(snapshot, erasure, arguments.address_too);
  };
  const bool goes_ahead = arguments.consent.is_given([&] {
    const bool has_work = plan_on(snapshot);
    show(has_work);
    return has_work;
  });
  if (goes_ahead) {
    defer_interrupts();
    storage::Writer writer{snapshot.archive(), "erase"};
    if (plan_on(begin_removal(writer)))
      erasure.entry = erase(writer, request, erasure.plan, std::move(entry));
    show(erasure.entry.has_value());
  }
  if (common.json) print_json(erasure_json(snapshot, erasure));
  return Exit::done;
}

}  // namespace

Command erase_command() {
  const auto arguments = std::make_shared<EraseArguments>();
  return {"erase", "Remove every version of a URL, or some words wherever they stand",
          "sitekeep erase /team/kim/ --reason 'Request 2026-114' --archive example.com",
          arguments->ledger.with_options(arguments->consent.with_options(
              {{"url", "URL", "Addresses, or paths on the site", &arguments->urls, true},
               typed_only({"containing", "TEXT",
                           "Only the versions with these words; a text keeps a redacted copy",
                           &arguments->words}),
               typed_only({"address-too", "",
                           "Also take the address and the title out of the captures' lists",
                           &arguments->address_too}),
               typed_only({"despite-retention", "",
                           "Erase inside the retention period; a hold still forbids it",
                           &arguments->despite_retention})})),
          [arguments](const CommonOptions& common) { return run_erase(*arguments, common); }};
}

}  // namespace sitekeep::cli
