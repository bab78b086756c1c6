#include "report/pages/exhibit/exhibit_cover.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "common/base/text.hpp"
#include "report/pages/exhibit/exhibit_margins.hpp"
#include "report/pages/summary.hpp"
#include "report/signing/night_proof.hpp"
#include "report/words/device_words.hpp"
#include "report/words/display.hpp"

namespace sitekeep::report {
namespace {

/// What the captures of an exhibit have in common, and a row for each.
struct CaptureList {
  CaptureList(const Exhibit& exhibit, const Words& words) : rows(exhibit.sites.size()) {
    for (const auto& [site, capture, folder] : exhibit.sources()) {
      const auto night = night_proof(exhibit.sites[site].snapshot, *capture);
      ++count;
      if (!night.signer.empty()) ++signers[night.signer];
      if (!night.authority.empty()) ++authorities[night.authority];
      if (night.signer.empty() && night.authority.empty()) ++unwitnessed;
      if (!night.doubtful_end.empty()) ++stamped_apart;
      software.insert(capture->software);
      Fields row{{"id", capture->id},
                 {"time", period_in_words(site_time(*capture), site_time(*capture), words)},
                 {"digest", capture->digest},
                 {"signed_in", was_signed_in(*capture) ? words.say("exhibit_signed_in") : ""}};
      row.list("night", night_facts(*capture, night, words));
      rows[site].push_back(std::move(row));
    }
  }

  std::vector<std::vector<Fields>> rows;  ///< By site.
  std::uint64_t count = 0;
  std::uint64_t unwitnessed = 0;
  std::uint64_t stamped_apart = 0;
  std::map<std::string, std::uint64_t> signers;
  std::map<std::string, std::uint64_t> authorities;
  std::set<std::string> software;
};

std::string period_asked_for(const Exhibit& exhibit, const Words& words) {
  if (!exhibit.is_period) return {};
  if (exhibit.from.empty() && exhibit.to.empty()) return words.say("exhibit_any_time");
  return period_in_words(exhibit.from.empty() ? "…" : exhibit.from,
                         exhibit.to.empty() ? "…" : exhibit.to, words);
}

std::string devices_of(const Exhibit& exhibit, const Words& words) {
  std::set<std::string> names;
  for (const auto& item : exhibit.items) names.insert(device_name(device_of(item.shown), words));
  for (const auto& site : exhibit.sites) {
    for (const auto* capture : site.searched)
      names.insert(device_name(recorded_device(*capture), words));
  }
  return fmt::to_string(fmt::join(names, " · "));
}

std::string result_on_site(const Exhibit& exhibit, std::size_t number, const Words& words) {
  if (exhibit.query.empty()) return {};
  const auto& site = exhibit.sites[number];
  const auto found = std::ranges::count(exhibit.items, number, &Exhibit::Item::site);
  std::vector<std::string> told;
  if (!site.is_covered) told.push_back(words.say("exhibit_site_uncovered"));
  if (!site.searched.empty()) {
    told.push_back(
        words.count("exhibit_site_searched", site.searched.size(),
                    {{"time", period_in_words(site_time(*site.searched.front()),
                                              site_time(*site.searched.back()), words)}}));
    told.push_back(found == 0
                       ? words.say("exhibit_site_nothing")
                       : words.count("exhibit_site_found", static_cast<std::uint64_t>(found)));
  }
  return fmt::to_string(fmt::join(told, " "));
}

std::vector<std::string> what_is_proved(const PackedExhibit& packed, const CaptureList& captures,
                                        const Words& words) {
  const auto& exhibit = packed.exhibit;
  const auto is_proved = [](const PackedExhibit::Item& item) { return item.unproved.empty(); };
  std::vector<std::string> told;
  if (exhibit.with_manifest) {
    told.push_back(words.say("exhibit_proved_manifest"));
  } else if (std::ranges::any_of(packed.items, is_proved)) {
    told.push_back(words.say("exhibit_proved_paths"));
  }
  if (packed.unproved_lines > 0)
    told.push_back(words.count("exhibit_proved_not", packed.unproved_lines));
  const auto tell = [&](std::string_view key, std::uint64_t count, std::string_view name = {}) {
    const auto which = count == captures.count
                           ? words.count("exhibit_all_captures", count)
                           : words.count("exhibit_some_captures", count,
                                         {{"all", std::to_string(captures.count)}});
    told.push_back(words.say(key, {{"captures", which}, {"name", name}}));
  };
  for (const auto& [name, count] : captures.signers) tell("exhibit_proved_signed", count, name);
  for (const auto& [name, count] : captures.authorities)
    tell("exhibit_proved_stamped", count, name);
  if (captures.stamped_apart > 0)
    told.push_back(words.count("exhibit_stamps_apart", captures.stamped_apart));
  if (captures.unwitnessed > 0) tell("exhibit_proved_unwitnessed", captures.unwitnessed);
  if (!exhibit.query.empty()) told.push_back(words.say("exhibit_proved_search"));
  told.push_back(words.say("exhibit_proved_seal"));
  return told;
}

}  // namespace

std::string title_of(const Exhibit& exhibit, const Words& words) {
  if (!exhibit.items.empty()) return words.say("exhibit_title");
  return words.say(exhibit.can_show_absence() ? "exhibit_title_absence"
                                              : "exhibit_title_uncovered");
}

Fields cover_fields(const PageWriter& writer, const PackedExhibit& packed) {
  const auto& exhibit = packed.exhibit;
  const auto& words = writer.words;
  const CaptureList captures{exhibit, words};
  std::vector<Fields> sites;
  for (std::size_t number = 0; number < exhibit.sites.size(); ++number) {
    const auto& site = exhibit.sites[number];
    sites.push_back({{"name", exhibit.sites.size() > 1 ? site.name : ""},
                     {"result", result_on_site(exhibit, number, words)}});
    sites.back().texts("notes", site.notes).flag("has_notes", !site.notes.empty());
    sites.back().list("captures", captures.rows[number]);
  }
  const auto* finding = exhibit.has_removals() ? "exhibit_absence_removals" : "exhibit_absence";
  if (!exhibit.is_covered()) finding = "exhibit_uncovered";
  if (exhibit.is_damaged()) finding = "exhibit_absence_damage";
  Fields fields{
      {"asked_for", period_asked_for(exhibit, words)},
      {"count", format_count(exhibit.items.size())},
      {"devices", devices_of(exhibit, words)},
      {"software", fmt::to_string(fmt::join(captures.software, " · "))},
      {"finding", exhibit.items.empty() ? words.say(finding) : ""},
      {"unread_sites",
       exhibit.unread_sites == 0 ? "" : words.count("exhibit_unread_sites", exhibit.unread_sites)}};
  fields.flag("has_captures", captures.count > 0).list("sites", sites);
  fields.texts("proved", what_is_proved(packed, captures, words));
  fields.list("more_facts", attestation_facts(writer));
  return fields;
}

}  // namespace sitekeep::report
