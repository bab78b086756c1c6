#include "report/changes/shared_edits.hpp"

#include <fmt/format.h>

#include <re2/re2.h>
#include <climits>
#include <map>

#include "common/base/digest.hpp"
#include "common/base/text.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::report {
namespace {

/// Pages and documents, as opposed to what they are made of or repeated in.
bool is_read_by_people(const Change& change, const std::vector<storage::ManifestEntry>& entries) {
  const auto* now = storage::find_stored(entries, change.url, "");
  if (now == nullptr && !change.before) return true;
  const auto& type = now != nullptr ? now->media_type : change.before->media_type;
  if (type.starts_with("image/") && !web::is_xml(type)) return change.kind == ChangeKind::changed;
  const bool is_part = web::is_xml(type) || web::is_javascript(type) || type == "text/css" ||
                       type.starts_with("font/");
  return web::is_html(type) || !is_part;
}

/// An edit's fingerprint begins with that of its words alone, which a feed shares with the page.
constexpr std::size_t kWordDigits = 8;

std::string fingerprint_of_words(const std::map<std::string_view, std::int64_t>& line_gains) {
  static const RE2 kWord{R"(([\pL\pN]+))"};
  std::map<std::string, std::int64_t> gains;
  for (const auto& [line, gain] : line_gains) {
    re2::StringPiece rest{line.data(), line.size()};
    for (std::string word; gain != 0 && RE2::FindAndConsume(&rest, kWord, &word);)
      gains[word] += gain;
  }
  std::string words;
  for (const auto& [word, gain] : gains) {
    if (gain != 0) words += (gain > 0 ? " +" : " -") + word;
  }
  return words.empty() ? "" : sha256_hex(words).substr(0, kWordDigits);
}

}  // namespace

std::string fingerprint_of_edit(const content::Document& before, const content::Document& after,
                                const StoredDigests& digests) {
  std::map<std::string_view, std::int64_t> gains;
  for (const auto line : split(before.text, '\n')) --gains[line];
  for (const auto line : split(after.text, '\n')) ++gains[line];
  std::string edit;
  for (const auto& [line, gain] : gains) {
    if (gain != 0) edit += fmt::format("{} {}\n", gain, line);
  }
  for (auto diff : {diff_addresses(before.links, after.links, digests),
                    diff_addresses(before.images, after.images, digests)}) {
    std::ranges::sort(diff.removed);
    std::ranges::sort(diff.added);
    for (const auto& address : diff.removed) edit += fmt::format("- {}\n", address);
    for (const auto& address : diff.added) edit += fmt::format("+ {}\n", address);
  }
  return edit.empty() ? ""
                      : (fingerprint_of_words(gains) + sha256_hex(edit)).substr(0, 2 * kWordDigits);
}

int line_of_edit(const content::Document& before, const content::Document& after) {
  const auto old_lines = split(before.text, '\n');
  const auto lines = split(after.text, '\n');
  const auto first = std::ranges::mismatch(lines, old_lines).in1;
  for (auto line = first; line - lines.begin() > 1;) {
    if (lines.front().starts_with(*--line)) return static_cast<int>(first - line);
  }
  return 0;
}

std::vector<ChangeEntry> entries_by_weight(const std::vector<const Change*>& changes,
                                           const std::vector<storage::ManifestEntry>& entries) {
  const auto nearness = [](const Change* change) {
    return std::pair{change->edit_line == 0 ? INT_MAX : change->edit_line, change->url.size()};
  };
  std::vector<ChangeEntry> shown;
  std::map<std::string_view, std::size_t> places;
  auto pages_first = changes;
  const auto others = std::ranges::stable_partition(
      pages_first, [&](const Change* change) { return is_read_by_people(*change, entries); });
  for (auto change = pages_first.begin(); change != pages_first.end(); ++change) {
    const std::string_view edit =
        (*change)->kind == ChangeKind::changed ? std::string_view{(*change)->edit} : "";
    // Only a feed's words count; a style sheet that changes the same words makes another edit.
    const bool is_feed =
        (*change)->before && web::is_xml((*change)->before->media_type) && change >= others.begin();
    const auto key = is_feed ? edit.substr(0, kWordDigits) : edit;
    const auto place = places.lower_bound(key);
    if (key.empty() || place == places.end() || !place->first.starts_with(key)) {
      places.emplace(edit, shown.size());
      shown.push_back({*change});
      continue;
    }
    auto& entry = shown[place->second];
    const bool leads = change < others.begin() && nearness(*change) < nearness(entry.change);
    entry.same.push_back(leads ? std::exchange(entry.change, *change) : *change);
  }
  for (auto& entry : shown) std::ranges::sort(entry.same, {}, &Change::url);
  std::ranges::stable_sort(shown, {}, [&](const ChangeEntry& entry) {
    const auto& change = *entry.change;
    // An edit right below a page's own heading is that page's, however many lists quote it.
    constexpr int kOwnLines = 3;
    constexpr std::size_t kMostLists = 10;  // More, and it is the menu below the site's name.
    const bool is_file = change.before && !web::is_html(change.before->media_type);
    const bool is_own = is_file || (change.edit_line > 0 && change.edit_line <= kOwnLines &&
                                    entry.same.size() < kMostLists);
    return std::tuple{!is_real_change(change.kind),
                      !is_read_by_people(change, entries),
                      change.kind == ChangeKind::unlinked,
                      change.kind == ChangeKind::changed,
                      change.kind,
                      !is_own,
                      entry.same.size()};
  });
  return shown;
}

}  // namespace sitekeep::report
