#include "report/pages/exhibit/exhibit_index.hpp"

#include <optional>
#include <utility>

#include "report/changes/comparer.hpp"
#include "report/contents/document_texts.hpp"
#include "report/contents/item_files.hpp"
#include "report/contents/titles.hpp"
#include "report/pages/exhibit/exhibit_margins.hpp"
#include "report/pages/paged_list.hpp"
#include "report/words/device_words.hpp"
#include "report/words/display.hpp"
#include "report/words/journey_words.hpp"
#include "report/words/recorded_text.hpp"
#include "storage/record/stored_bytes.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::report {
namespace {

bool is_version(const Exhibit::Item& item) {
  return item.shown.entry.state == storage::State::stored;
}

std::string seen_at(const storage::Sighting& sighting, const Words& words) {
  return period_in_words(sighting.time, sighting.time, words);
}

/// By what their sheets show, and by the server's bytes if that says the same or only one of them
/// was rendered. A film is compared by its transcript.
Difference difference_between(Comparer& comparer, const ItemFiles& before, const ItemFiles& now) {
  // An exhibit is evidence, so it shows counters and clocks too.
  constexpr auto kShown = Comparison::Show::varying_too;
  const auto& url = now.printed.url;
  if (before.rendered && now.rendered) {
    auto drawn =
        comparer.diff({url, version_of(before.printed), version_of(now.printed), true}, kShown);
    if (!drawn.hunks.empty() || !before.served || !now.served ||
        before.served->sha256 == now.served->sha256)
      return drawn;
  }
  const auto served = [](const ItemFiles& files) {
    return version_of(files.transcript.value_or(files.served.value_or(files.printed)));
  };
  return comparer.diff({url, served(before), served(now)}, kShown);
}

/// What the browser did before it came to show a rendered page.
std::string way_to_page(const storage::Snapshot& snapshot, const ItemFiles& files,
                        const Words& words) {
  const auto& page = files.printed;
  const bool is_stored = files.clicks && files.clicks->state == storage::State::stored;
  const auto clicks = is_stored ? read_content(snapshot, *files.clicks) : "";
  if (storage::is_journey_page(page.url))
    return (is_stored ? journey_in_words(clicks, words) + ' ' : "") +
           words.say("journey_address", {{"url", readable_url(page.location)}});
  return files.clicks ? clicks_in_words(clicks, words) : words.say("clicks_none");
}

std::vector<std::string> notes_on_item(const storage::Snapshot& snapshot, const Exhibit::Item& item,
                                       const ItemFiles& files, const Words& words) {
  const auto& entry = item.shown.entry;
  auto notes = item.notes;
  if (storage::is_post(entry.variant)) notes.push_back(words.say("exhibit_post"));
  if (!entry.film_sha256.empty())
    notes.push_back(words.say("exhibit_film_digest", {{"sha256", entry.film_sha256}}));
  if (is_carried_redirect(entry)) notes.push_back(note_on_carrying(entry, words));
  if (was_signed_in(item)) notes.push_back(words.say("exhibit_signed_in"));
  if (is_removed_or_redacted(entry)) notes.push_back(translated(entry.message, words));
  if (is_redacted(files.printed) && files.printed.message != entry.message)
    notes.push_back(translated(files.printed.message, words));
  if (files.served && files.rendered)
    notes.push_back(
        words.say("exhibit_rendered", {{"time", readable_time(files.rendered->fetched_at)}}));
  if (files.rendered) notes.push_back(way_to_page(snapshot, files, words));
  return notes;
}

std::vector<Fields> digests_of_item(const ItemFiles& files, const Words& words) {
  std::vector<Fields> digests;
  if (files.served)
    digests.push_back({{"label", files.rendered ? words.say("digest_as_served") : "SHA-256"},
                       {"sha256", files.served->sha256}});
  if (files.rendered)
    digests.push_back(
        {{"label", words.say("digest_as_rendered")}, {"sha256", files.rendered->sha256}});
  return digests;
}

std::string proof_of_item(const PackedExhibit& packed, std::size_t index, const Words& words) {
  const auto& unproved = packed.items[index].unproved;
  if (!unproved.empty()) return words.say("exhibit_proof_" + unproved);
  return words.say(packed.exhibit.with_manifest ? "exhibit_proof_manifest" : "exhibit_proof_path");
}

std::string printed_text(const storage::Snapshot& snapshot, const storage::ManifestEntry& entry,
                         const Words& words) {
  const auto text = entry.size <= content::kMaxDocumentBytes
                        ? words_of(snapshot, entry, read_content(snapshot, entry)).text
                        : "";
  return text.empty() ? words.say("view_not_shown") : text;
}

}  // namespace

Fields index_fields(const PackedExhibit& packed, std::size_t index, const std::string* sheets,
                    const Words& words) {
  const auto& exhibit = packed.exhibit;
  const auto& item = exhibit.items[index];
  const auto& snapshot = exhibit.snapshot_of(item);
  const auto& entry = item.shown.entry;
  const ItemFiles files{snapshot, item.shown};
  const auto title = files.printed.title.empty() ? title_of(snapshot, entry) : files.printed.title;
  Fields fields{
      {"number", std::to_string(index + 1)},
      {"name", title.empty() ? readable_url(entry.url) : title},
      {"url", readable_url(entry.url)},
      {"own_site", exhibit.sites.size() > 1 ? exhibit.sites[item.site].name : ""},
      {"open", link_to(packed.items[index].opened)},
      {"state", is_version(item) ? words.say("state_" + state_key(entry))
                                 : words.reason(entry.reason, entry.status)},
      {"leads_to", entry.location.empty() || is_version(item)
                       ? ""
                       : words.say("row_leads_to", {{"url", readable_url(entry.location)}})},
      {"first_seen", seen_at(item.shown, words)},
      {"last_seen", exhibit.is_period ? seen_at(item.last, words) : ""},
      {"device", device_name(device_of(item.shown), words)},
      {"capture", item.shown.capture->id},
      {"capture_digest", item.shown.capture->digest},
      {"proof", proof_of_item(packed, index, words)},
      {"before", item.quote[0]},
      {"match", item.quote[1]},
      {"after", item.quote[2]},
      {"sheets", sheets == nullptr ? "" : *sheets}};
  fields.list("digests", digests_of_item(files, words));
  fields.texts("notes", notes_on_item(snapshot, item, files, words));
  const bool prints_text = sheets == nullptr && is_version(item);
  fields.lines("text", prints_text ? printed_text(snapshot, files.printed, words) : "");
  return fields;
}

std::string list_of_differences(const PageWriter& writer, const Exhibit& exhibit) {
  const auto& items = exhibit.items;
  const StoredFiles no_files;
  const storage::VaryingPlaces no_places;
  std::optional<Comparer> comparer;
  std::vector<Item> differences;
  std::optional<std::size_t> before;
  for (std::size_t index = 0; index < items.size(); ++index) {
    if (!is_version(items[index])) continue;
    const auto& now = items[index].shown;
    const auto& snapshot = exhibit.snapshot_of(items[index]);
    const auto earlier = std::exchange(before, index);
    if (!earlier || items[*earlier].site != items[index].site) {
      comparer.emplace(snapshot, content::IgnoreRules{}, no_files, no_places);
    } else if (entry_key(items[*earlier].shown.entry) == entry_key(now.entry)) {
      writer.progress.advance();
      auto& item = differences.emplace_back(
          Item{.name = {writer.words.say("exhibit_step", {{"before", std::to_string(*earlier + 1)},
                                                          {"after", std::to_string(index + 1)}})},
               .tag = seen_at(now, writer.words),
               .address = readable_url(now.entry.url)});
      add_difference(
          item,
          difference_between(comparer.value(), {snapshot, items[*earlier].shown}, {snapshot, now}),
          writer.words);
      // They name the picture or the style sheet that made it a new version.
      if (item.hunks.empty())
        std::ranges::copy(items[index].notes, std::back_inserter(item.details));
    }
  }
  return PagedList{"changes", "", differences.size(),
                   [&](std::size_t index) { return differences[index]; }, differences.size()}
      .first_page(writer);
}

}  // namespace sitekeep::report
