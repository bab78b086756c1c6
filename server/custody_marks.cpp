#include "server/custody_marks.hpp"

#include <algorithm>
#include "report/words/display.hpp"

namespace sitekeep::server {

CustodyMarks::CustodyMarks(const Site& site, const Words& words) : site_{site}, words_{words} {
  const storage::InForce in_force{site.snapshot.ledger()};
  for (const auto* hold : in_force.holds) holds_.emplace(hold, *hold->as<storage::action::Hold>());
  for (const auto& entry : site.snapshot.ledger().entries) {
    if (entry.as<storage::action::Erase>()) erasures_.push_back(&entry);
  }
}

void CustodyMarks::add(Marks& marks, const std::string& url, const storage::CaptureInfo& first,
                       const storage::CaptureInfo& last) const {
  const auto [begin, end] = std::minmax({&first, &last});
  bool is_gone = false;
  for (const auto* capture : {begin, end}) {
    if (erasures_.empty() || capture->digest.empty()) continue;
    for (const auto& line : site_.snapshot.lines_of(*capture, url)) {
      is_gone = is_gone || (line.variant.empty() && is_erased(line));
      // The page's own line comes first. The screenshot of a redacted page is erased.
      for (const auto* entry : erasures_) {
        if (is_erased_by(line, *entry))
          marks.emplace(entry, is_erased(line) ? "state_erased" : "state_redacted");
      }
    }
  }
  for (const auto& [entry, urls] : holds_) {
    const auto covers = [&hold = *entry->as<storage::action::Hold>()](const auto& capture) {
      return is_within_dates(capture, hold);
    };
    if (!is_gone && urls.contains(url) && std::any_of(begin, end + 1, covers))
      marks.emplace(entry, "mark_held");
  }
}

std::string CustodyMarks::of_version(const std::string& url, const storage::CaptureInfo& first,
                                     const storage::CaptureInfo& last) const {
  Marks marks;
  add(marks, url, first, last);
  return markup(marks);
}

std::string CustodyMarks::of_change(const storage::Change& change, const std::string& id) const {
  Marks marks;
  if (const auto* now = site_.snapshot.capture(id)) add(marks, change.url, *now, *now);
  Marks earlier;
  if (const auto* then = site_.snapshot.capture(change.since))
    add(earlier, change.url, *then, *then);
  for (const auto& [entry, key] : earlier) {
    if (key == "mark_held") marks.emplace(entry, "mark_earlier_held");
    marks.emplace(entry, key == "state_erased" ? "mark_earlier_erased" : "mark_earlier_redacted");
  }
  return markup(marks);
}

std::string CustodyMarks::of_other_pages(const std::vector<const storage::Change*>& changes,
                                         const std::string& id) const {
  constexpr std::size_t kMostNamed = 5;
  static const report::HtmlTemplate kPage{R"(<br><span class="address">{{page}}</span> )"};
  std::string all;
  if (holds_.empty() && erasures_.empty()) return all;
  std::size_t named = 0;
  for (const auto* change : changes) {
    const auto marks = of_change(*change, id);
    if (marks.empty()) continue;
    if (++named > kMostNamed) return all + kPage({{"page", "…"}});
    all += kPage.render({{"page", report::readable_url(change->url)}}) + marks;
  }
  return all;
}

std::string CustodyMarks::of_capture(const storage::CaptureInfo& capture) const {
  Marks marks;
  for (const auto& held : holds_) {
    const auto& hold = *held.first->as<storage::action::Hold>();
    if (is_within_dates(capture, hold))
      marks.emplace(held.first, hold.url.empty() ? "mark_held" : "mark_part_held");
  }
  for (const auto* entry : erasures_) {
    if (entry->concerns(capture.id)) marks.emplace(entry, "mark_part_erased");
  }
  return markup(marks);
}

bool CustodyMarks::is_held(const storage::CaptureInfo& capture) const {
  return std::ranges::any_of(holds_, [&](const auto& held) {
    return is_within_dates(capture, *held.first->template as<storage::action::Hold>());
  });
}

bool CustodyMarks::has_erasure(const storage::CaptureInfo& capture) const {
  return std::ranges::any_of(erasures_,
                             [&](const auto* entry) { return entry->concerns(capture.id); });
}

std::string CustodyMarks::markup(const Marks& marks) const {
  static const report::HtmlTemplate kMark{
      R"(<a class="tag custody {{tone}}" href="{{href}}" target="_top">{{what}} · {{entry}}</a> )"};
  std::string all;
  for (const auto& [entry, key] : marks) {
    const auto* hold = entry->as<storage::action::Hold>();
    all += kMark.render({{"tone", hold != nullptr ? "note" : "bad"},
                         {"href", entry_address(site_, *entry)},
                         {"what", words_.say(key, {{"name", hold != nullptr ? hold->name : ""}})},
                         {"entry", words_.count("ledger_entry", entry->sequence)}});
  }
  return all;
}

bool is_erased_by(const storage::ManifestEntry& line, const storage::LedgerEntry& entry) {
  return line.reason == Reason::erased &&
         line.message.str().find(when_and_by(entry)) != std::string::npos;
}

std::string entry_address(const Site& site, const storage::LedgerEntry& entry) {
  return with_query(site.home + "ledger", {{"entry", std::to_string(entry.sequence)}});
}

}  // namespace sitekeep::server
