#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/commands/search_output.hpp"
#include "cli/commands/search_sites.hpp"
#include "cli/input/interrupt.hpp"
#include "cli/jobs/many_sites.hpp"
#include "cli/options/archive_choice.hpp"
#include "cli/options/history_choice.hpp"
#include "cli/output/output.hpp"
#include "cli/output/progress_line.hpp"
#include "common/base/text.hpp"
#include "report/search/search_notes.hpp"
#include "report/search/searcher.hpp"
#include "storage/checks/archive_check.hpp"
#include "storage/writer/archive_lock.hpp"

namespace sitekeep::cli {
namespace {

struct SearchArguments {
  std::vector<std::string> words;
  std::string at;
  std::string from;
  std::string to;
  std::string url;
  std::int64_t limit = 20;
};

Exit search_once(const SearchArguments& arguments, const CommonOptions& common) {
  report::SearchRequest request{.text = fmt::to_string(fmt::join(arguments.words, " ")),
                                .url_pattern = arguments.url,
                                .limit = static_cast<std::size_t>(arguments.limit),
                                .finds_address = true};
  std::tie(request.from, request.to) = searched_period(arguments.at, arguments.from, arguments.to);
  const storage::Snapshot snapshot{existing_archive(common)};
  if (!arguments.at.empty())
    refuse_expired_by(snapshot, snapshot.capture_at(request.to), request.to);
  defer_interrupts();
  ProgressLine line{true};
  const auto result = report::Searcher{}.search(snapshot, request, line.watch());
  line.clear();
  auto notes = search_notes(snapshot, result);
  if (report::Query{request.text}.empty())
    notes = {
        "The search has no word to look for. Type at least one word without a minus before it."};
  auto answer = search_json(snapshot, result, notes);
  answer["reading"] = report::notes_on_reading(request.text, result, report::Words{"en"});
  common.json ? print_json(answer) : print_hits(answer);
  if (const auto note = erased_addresses_note(snapshot); !note.empty()) print_notes({note});
  print_notes(damage_notes(snapshot));
  return result.met_damage || !snapshot.is_whole() ? Exit::gaps : Exit::done;
}

/// Takes the last words out if they say where to search. Inside an archive, where a search needs no
/// place, only a word with a slash can do so.
std::vector<std::string> take_places(std::vector<std::string>& words, const CommonOptions& common) {
  const auto is_place = [&](const std::string& word) {
    return !word.empty() && (holds_sites(word) || storage::looks_like_archive(word)) &&
           (word.find('/') != std::string::npos || !storage::looks_like_archive("."));
  };
  std::vector<std::string> places;
  while (common.archive.empty() && words.size() > 1 && is_place(words.back())) {
    places.push_back(words.back());
    words.pop_back();
  }
  // Otherwise a mistyped folder would be looked for as a word, and give no hits.
  if (common.archive.empty() && places.empty() && words.size() > 1 && holds_sites(".") &&
      (words.back().find('/') != std::string::npos || is_settings_name(words.back()))) {
    throw std::invalid_argument{fmt::format(
        "{} is no archive and holds no sites. To look for it as a word, add --archive .",
        words.back())};
  }
  return places;
}

/// A site's name is not a place, and would be looked for as a word in every site.
void refuse_site_as_word(const std::string& word, const std::vector<FoundSite>& sites) {
  for (const auto& site : sites) {
    if (to_lower(word) != to_lower(site.name()) &&
        (site.settings.empty() || to_lower(word) != to_lower(site.settings.stem().string())))
      continue;
    throw std::invalid_argument{fmt::format(
        "nothing was searched, since {} may be a word or the name of a site. To search that site, "
        "write {} instead. To look for it as a word, add --archive .",
        word, (site.settings.empty() ? site.archive : site.settings).string())};
  }
}

Exit run_search(SearchArguments arguments, CommonOptions common, const CommandTable& commands) {
  if (arguments.words.empty())
    throw std::invalid_argument{
        "name the words to look for, as in: sitekeep search refund /srv/sites"};
  const auto places = take_places(arguments.words, common);
  if (const auto sites = several_sites(places, common, commands); !sites.empty()) {
    if (places.empty() && common.archive.empty() && arguments.words.size() > 1)
      refuse_site_as_word(arguments.words.back(), sites);
    // A wrong date is refused once, and not for each site.
    static_cast<void>(searched_period(arguments.at, arguments.from, arguments.to));
    return search_sites(sites, fmt::to_string(fmt::join(arguments.words, " ")), common);
  }
  try {
    return search_once(arguments, common);
  } catch (const storage::ArchiveBusy&) {
    return search_once(arguments, common);  // An erasure or an expiry has overtaken the first.
  }
}

}  // namespace

Command search_command(const CommandTable& commands) {
  const auto arguments = std::make_shared<SearchArguments>();
  return {
      "search",
      "Find words in every version, and say when they were there",
      R"(sitekeep search '"within 14 days" refund -gift' /srv/sites)",
      {{"text", "TEXT",
        "The words to find, and then where to search. Write \"a phrase\" in double quotes, -word "
        "to leave out the versions with that word, this OR that for either, and refund* for a "
        "beginning. Put all that in single quotes for the shell. The last argument may be an "
        "archive, a settings file, or a folder of either",
        &arguments->words, true},
       {"at", "DATE", "Find only what was on the site at that time [any time]", &arguments->at},
       typed_only({"from", "DATE",
                   "Find only what was on the site from this date on [the first capture]",
                   &arguments->from}),
       typed_only(
           {"to", "DATE", "Find only what was on the site up to this date [now]", &arguments->to}),
       typed_only({"url", "REGEX", "Search only the addresses that match [all]", &arguments->url}),
       {"limit", "N", "The most hits to show for each site. All of them are counted",
        Number{&arguments->limit, 0, 1'000'000}}},
      [arguments, commands](const CommonOptions& common) {
        return run_search(*arguments, common, commands);
      },
      "The answer ends with what could not be searched, such as a night without a capture. Of "
      "several sites, it names each one that was not searched, and then exits with 3."};
}

}  // namespace sitekeep::cli
