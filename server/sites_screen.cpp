#include "common/base/error.hpp"
#include "common/base/text.hpp"
#include "common/web/text/ascii.hpp"
#include "embedded/room_sites_html.hpp"
#include "report/pages/change_list.hpp"
#include "report/words/device_words.hpp"
#include "report/words/display.hpp"
#include "server/review/queued_nights.hpp"
#include "server/screens.hpp"

namespace sitekeep::server {
namespace {

/// Empty only if the whole queue is known to have no open change.
std::string waiting_in_words(const ScreenContext& context, const std::string& name) {
  const auto& words = context.words;
  QueuedNights::Waiting waiting;
  try {
    const auto site = context.archives.open(name);
    if (site)
      waiting = context.archives.queue(name).waiting(site->snapshot, context.options.progress);
  } catch (const StorageError&) {
    waiting.is_damaged = true;  // One archive must not take the list of all sites down.
  }
  if (waiting.changes > 0) {
    const bool is_exact = !waiting.has_older && !waiting.is_damaged;
    return words.count(is_exact ? "review_left" : "review_left_at_least", waiting.changes);
  }
  if (waiting.is_damaged) return words.say("review_unknown");
  if (!waiting.has_older) return {};
  return waiting.captures == 0 ? words.say("review_uncounted")
                               : words.count("review_none_recent", waiting.captures);
}

}  // namespace

Response sites_screen(ScreenContext& context) {
  static const std::map<std::string, std::string_view> kTones{
      {"ok", "good"},   {"running", ""},       {"known_gaps", ""}, {"incomplete", "note"},
      {"gaps", "note"}, {"unchecked", "note"}, {"unsent", "note"}};
  std::vector<Fields> sites;
  for (const auto& line : context.archives.list()) {
    if (!context.account || !context.account->reads(line.name())) continue;
    const auto state = web::ascii::lowered(line.state);
    auto& site =
        sites.emplace_back(Fields{{"name", line.name()},
                                  {"href", home_of(line.name())},
                                  {"state", context.words.say("room_state_" + state)},
                                  {"tone", kTones.contains(state) ? kTones.at(state) : "bad"},

                                  {"last", line.last ? context.time_of(*line.last) : ""}});
    site.texts("causes", line.causes(context.words));
    if (!line.last) continue;
    const auto& counts = line.last->counts;
    site.text("size", line.size(context.words))
        .text("changes", context.words.count("room_changes", report::real_changes(*line.last)))
        .text("waiting", waiting_in_words(context, line.name()))
        .text("review_href", home_of(line.name()) + "review")
        .text("device", report::device_name(recorded_device(*line.last), context.words))
        .text("gaps_href", with_query(home_of(line.name()) + "gaps", {{"at", line.last->id}}))
        .text("gaps",
              counts.gaps == 0 ? "" : gaps_in_words(counts.gaps, line.known_gaps, context.words))
        .text("offsite", counts.offsite_gaps == 0
                             ? ""
                             : context.words.count("room_offsite_gaps", counts.offsite_gaps));
  }
  Fields fields;
  return context.page(context.words.say("room_sites"), embedded::kRoomSitesHtml,
                      fields.list("sites", sites));
}

}  // namespace sitekeep::server
