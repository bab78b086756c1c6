#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/input/interrupt.hpp"
#include "cli/jobs/exhibit_search.hpp"
#include "cli/options/archive_choice.hpp"
#include "cli/options/history_choice.hpp"
#include "cli/options/report_options.hpp"
#include "cli/options/signing_arguments.hpp"
#include "cli/output/output.hpp"
#include "cli/output/progress_line.hpp"
#include "common/base/text.hpp"
#include "crawler/browser/chromium_process.hpp"
#include "report/pack/pack.hpp"
#include "report/pages/exhibit/exhibit_margins.hpp"

namespace sitekeep::cli {
namespace {

struct ExhibitArguments : ExhibitChoice {
  std::filesystem::path browser;
  std::filesystem::path ca_file;
  bool with_manifest = false;
  report::PackOptions pack;
  SigningArguments signing;
};

/// With --search, the words that stand alone are the folders to search.
SearchedExhibit gather_exhibit(const ExhibitArguments& arguments, const CommonOptions& common,
                               const CommandTable& commands) {
  if (arguments.search.empty()) {
    if (arguments.urls.empty())
      throw std::invalid_argument{"exhibit needs the URL of at least one page, or --search"};
    return {choose_exhibit(arguments, storage::Snapshot{existing_archive(common)})};
  }
  for (const auto& folder : arguments.urls) {
    if (std::error_code absent; !std::filesystem::exists(folder, absent))
      throw std::invalid_argument{
          fmt::format("{} is no folder. With --search, name folders of sites and not URLs, and put "
                      "several words in quotes",
                      folder)};
  }
  defer_interrupts();
  ProgressLine line{true};
  return search_for_exhibit(
      arguments, arguments.urls.empty() ? std::vector{common.archive.string()} : arguments.urls,
      commands, line.watch());
}

/// What the exhibit tells its reader, and the operator should know before sending it.
std::vector<std::string> doubts_about(const report::Exhibit& exhibit) {
  std::vector<std::string> doubts;
  for (const auto& item : exhibit.items) {
    if (exhibit.query.empty()) std::ranges::copy(item.notes, std::back_inserter(doubts));
  }
  for (const auto& site : exhibit.sites) {
    const auto prefix = exhibit.sites.size() > 1 ? site.name + ": " : "";
    for (const auto& note : site.notes) doubts.push_back(prefix + note);
  }
  return doubts;
}

std::vector<std::string> disclosures_of(const report::Exhibit& exhibit) {
  const auto sources = exhibit.sources();
  const bool has_format_1 =
      std::ranges::any_of(sources, [](const auto& source) { return source.capture->format == 1; });
  std::vector<std::string> told;
  if (std::ranges::any_of(exhibit.items, [](const auto& item) { return was_signed_in(item); })) {
    told.emplace_back(
        "These pages were captured while signed in, so they may themselves show the user's name, "
        "or what only that user sees. Read them before you send the exhibit.");
  }
  if (exhibit.with_manifest) {
    told.push_back(fmt::format("The exhibit discloses every address and title of its captures{}.",
                               has_format_1 ? ", and their settings and user names" : ""));
  } else if (has_format_1) {
    told.emplace_back(
        "An earlier release made some of these captures, so their pages can be checked only "
        "against the seal, and not against a capture digest.");
  }
  return told;
}

std::string outcome_of_search(const report::Exhibit& exhibit) {
  if (!exhibit.items.empty()) return format_count(exhibit.items.size(), "version") + " matched.";
  if (exhibit.is_damaged())
    return "Nothing matched, but the archive is damaged, so this does not show that the words were "
           "absent.";
  if (exhibit.is_covered() && exhibit.has_removals())
    return "Nothing matched, but content of that time was erased or has expired, and may have held "
           "the words.";
  return exhibit.is_covered()
             ? "Nothing matched, so this is a statement of absence."
             : "No capture covers that time, so this does not show that the words were absent.";
}

Exit run_exhibit(ExhibitArguments arguments, const CommonOptions& common,
                 const CommandTable& commands) {
  constexpr std::size_t kLongestPrefix = 40;
  if (arguments.bates.size() > kLongestPrefix)
    throw std::invalid_argument{"--bates takes at most 40 bytes. Choose a shorter prefix"};
  arguments.pack.attestors =
      load_attestors(arguments.signing, arguments.ca_file, std::chrono::seconds{1});
  arguments.language = arguments.pack.language;
  auto [exhibit, warnings, met_damage] = gather_exhibit(arguments, common, commands);
  exhibit.with_manifest = arguments.with_manifest;
  if (exhibit.with_manifest && exhibit.sites.size() > 1)
    throw std::invalid_argument{
        "--with-manifest takes one site at a time. Make a separate exhibit for each site"};
  std::filesystem::path browser;
  try {
    browser = browser::find_browser(arguments.browser);
  } catch (const std::invalid_argument&) {
    if (!arguments.browser.empty()) throw;
    warnings.emplace_back(
        "Chromium is not installed, so there is no PDF. Print index.html instead.");
  }
  defer_interrupts();
  arguments.pack.progress = interruptible();
  const auto packed = report::pack_exhibit(exhibit, browser, arguments.pack);
  if (!packed.stamp_failure.empty()) warnings.push_back(stamp_warning(packed));
  std::ranges::move(doubts_about(exhibit), std::back_inserter(warnings));
  std::ranges::move(disclosures_of(exhibit), std::back_inserter(warnings));
  print_notes(warnings);
  if (common.json) {
    print_json({{"exhibit", packed.path.string()},
                {"seal", packed.seal},
                {"items", exhibit.items.size()},
                {"pdf", !browser.empty()},
                {"warnings", warnings}});
  } else {
    if (!exhibit.query.empty()) print_line(outcome_of_search(exhibit));
    print_line("Exhibit: " + packed.path.string());
    print_line("Seal:    " + packed.seal);
    print_line(
        "Send the seal separately from the file. The declaration in it is for a person to sign.");
  }
  const bool is_sound = !met_damage && exhibit.unread_sites == 0 && !exhibit.is_damaged();
  const bool shows_something = !exhibit.items.empty() || exhibit.can_show_absence();
  return packed.stamp_failure.empty() && is_sound && shows_something ? Exit::done : Exit::gaps;
}

}  // namespace

Command exhibit_command(const CommandTable& commands) {
  const auto arguments = std::make_shared<ExhibitArguments>();
  std::vector<Option> options{
      {"url", "URL",
       "The pages to pack, as addresses or paths. With --search, name folders of sites here "
       "instead",
       &arguments->urls, true},
      typed_only({"search", "TEXT",
                  "Pack every version that held these words. If none did, the exhibit is a "
                  "statement of that. The words are typed as for `sitekeep search`",
                  &arguments->search}),
      {"capture", "ID", "Take the versions that this capture holds [the newest]",
       &arguments->capture},
      {"at", "DATE", "Take the last versions that were seen by then [the newest]", &arguments->at},
      typed_only({"from", "DATE",
                  "Take every version from this date on. The exhibit then shows the differences "
                  "between them",
                  &arguments->from}),
      typed_only({"to", "DATE", "Take every version up to this date", &arguments->to}),
      typed_only({"output", "FILE",
                  "Where to write the ZIP. An existing file stays, unless you add --overwrite [a "
                  "new name in the current folder]",
                  &arguments->pack.output}),
      {"overwrite", "",
       "Let --output replace an existing file. A report that is under a legal hold is never "
       "replaced",
       &arguments->pack.overwrite},
      typed_only({"with-manifest", "",
                  "Add each capture's whole list of addresses. That discloses every address and "
                  "title of the site, and not only the chosen ones",
                  &arguments->with_manifest}),
      {"bates", "PREFIX",
       "Put this text before the running number on each sheet of the PDF, as ACME-",
       &arguments->bates},
      {"browser", "PROGRAM",
       "The Chromium or Chrome that prints the PDF. Without one, the exhibit has no PDF [the first "
       "that is found in PATH]",
       &arguments->browser}};
  std::ranges::move(report_options(arguments->pack), std::back_inserter(options));
  std::ranges::move(signing_options(arguments->signing), std::back_inserter(options));
  options.push_back(
      {"ca-file", "FILE",
       "Also trust the certificate authorities in this file. It is in PEM format, and is needed "
       "for an https server whose certificate your own organisation has issued",
       &arguments->ca_file, false, options.back().group});
  return {"exhibit", "Pack chosen pages, or the result of a search, as evidence",
          "sitekeep exhibit /fares.html --from 2026-11 --to 2026-12 --bates ACME- --archive "
          "example.com",
          std::move(options), [arguments, commands](const CommonOptions& common) {
            return run_exhibit(*arguments, common, commands);
          }};
}

}  // namespace sitekeep::cli
