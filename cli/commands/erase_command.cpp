#include <nlohmann/json.hpp>

#include <algorithm>
#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/input/interrupt.hpp"
#include "cli/jobs/removal_run.hpp"
#include "cli/options/archive_choice.hpp"
#include "cli/options/history_choice.hpp"
#include "cli/options/ledger_arguments.hpp"
#include "cli/output/erasure_output.hpp"
#include "cli/output/output.hpp"
#include "cli/output/progress_line.hpp"
#include "storage/custody/erasure.hpp"
#include "storage/custody/film_parts.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::cli {
namespace {

struct EraseArguments {
  std::vector<std::string> urls;
  std::string words;
  bool address_too = false;
  bool despite_retention = false;
  bool except_held = false;
  Consent consent;
  LedgerArguments ledger;
};

storage::ErasureRequest request_of(const EraseArguments& arguments,
                                   const storage::Snapshot& snapshot) {
  storage::ErasureRequest request{.address_too = arguments.address_too,
                                  .despite_retention = arguments.despite_retention,
                                  .except_held = arguments.except_held};
  // An address that is gone from the lists is known to the ledger, so that the same command can
  // finish its erasure.
  for (const auto& text : arguments.urls) {
    std::vector urls{known_exact_url(snapshot, text, true)};
    if (auto exact = addresses_with_secret(snapshot, urls.front()); !exact.empty()) {
      if (!arguments.address_too) {
        throw std::invalid_argument{
            "that address holds a password, token or cookie, and the ledger would keep it for "
            "good. To erase the address as well, add --address-too"};
      }
      urls = std::move(exact);
    }
    for (const auto& url : urls) request.urls.emplace(storage::erased_url(url));
  }
  if (!arguments.words.empty()) request.phrase.emplace(arguments.words);
  return request;
}

void refuse_telling_entry(const storage::LedgerEntry& entry,
                          const storage::ErasureRequest& request) {
  const auto told = entry.reason + '\n' + entry.by;
  const auto is_told = [&](const std::string& url) { return told.find(url) != std::string::npos; };
  if ((request.phrase && request.phrase->stands_in(told)) ||
      (request.address_too && std::ranges::any_of(request.urls, is_told)))
    throw std::invalid_argument{
        "--reason or --by holds what is to be erased, and the ledger keeps those for good. Word "
        "them without it, for example as the number of the request"};
}

/// Whether an entry is due. One also notes what a hold has kept, but only once for each reason.
bool has_work(const storage::Snapshot& snapshot, const Erasure& erasure,
              const std::string& reason) {
  const auto& unwanted = erasure.plan.unwanted;
  const auto is_new_debt = [&](const std::string& hold) {
    return std::ranges::count(erasures_owed(snapshot.ledger(), hold), reason,
                              &storage::LedgerEntry::reason) == 0;
  };
  const auto is_unbarred = [&](const std::string& url) {
    return !erasure.request.phrase && snapshot.erasure_of_url(url) == nullptr;
  };
  return !unwanted.records.empty() || !unwanted.lists.empty() || !unwanted.files.empty() ||
         !unwanted.stray_records.empty() || !unwanted.reports.empty() ||
         !erasure.plan.alerts.empty() || std::ranges::any_of(erasure.plan.holds(), is_new_debt) ||
         std::ranges::any_of(erasure.request.urls, is_unbarred);
}

Exit run_erase(const EraseArguments& arguments, const CommonOptions& common) {
  if (arguments.urls.empty() && arguments.words.empty())
    throw std::invalid_argument{"name the URLs to erase, or the words, with --containing TEXT"};
  const storage::Snapshot snapshot{existing_archive(common)};
  const auto entry = arguments.consent.dry_run ? storage::LedgerEntry{}
                                               : arguments.ledger.entry(storage::action::Erase{});
  auto request = request_of(arguments, snapshot);
  refuse_telling_entry(entry, request);
  Erasure erasure{request};
  const auto plan_on = [&](const storage::Snapshot& now) {
    ProgressLine line{true};
    const auto progress = line.watch();
    progress.begin("Searching the archive");
    add_film_parts(now, request);
    erasure.plan = plan_erasure(now, request, progress);
    erasure.has_work = has_work(now, erasure, entry.reason);
  };
  const bool goes_ahead = arguments.consent.is_given([&] {
    require_fit_for_removal(snapshot);
    plan_on(snapshot);
    if (!common.json) print_erasure(snapshot.archive(), erasure);
    return erasure.has_work;
  });
  if (goes_ahead) {
    defer_interrupts();
    storage::Writer writer{snapshot.archive(), "erase"};
    plan_on(begin_removal(writer));
    if (erasure.has_work) erasure.entry = erase(writer, request, erasure.plan, entry);
    if (!common.json) print_erasure(snapshot.archive(), erasure);
  }
  if (common.json) print_json(erasure_json(snapshot.archive(), erasure));
  return erasure.exit();
}

}  // namespace

Command erase_command() {
  const auto arguments = std::make_shared<EraseArguments>();
  return {"erase", "Remove every version of a URL, or some words wherever they appear",
          "sitekeep erase /team/kim/ --reason 'Request 2026-114' --archive example.com",
          arguments->ledger.with_options(arguments->consent.with_options(
              {{"url", "URL",
                "The addresses or paths to erase. Every version goes, and they are never captured "
                "again. With --containing, they only narrow the search",
                &arguments->urls, true},
               typed_only({"containing", "TEXT",
                           "Erase only the versions that hold these words. For a page or a "
                           "document, a copy with those words taken out is kept",
                           &arguments->words}),
               typed_only({"address-too", "",
                           "Also erase the address and the title. Otherwise they stay in the lists "
                           "of the captures",
                           &arguments->address_too}),
               typed_only({"despite-retention", "",
                           "Erase even inside the retention period. A legal hold still forbids it",
                           &arguments->despite_retention}),
               typed_only({"except-held", "",
                           "Erase what no hold covers, and list the rest. Otherwise a hold stops "
                           "the whole erasure",
                           &arguments->except_held})})),
          [arguments](const CommonOptions& common) { return run_erase(*arguments, common); }};
}

}  // namespace sitekeep::cli
