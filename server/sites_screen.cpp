#include "common/base/text.hpp"
#include "common/web/text/ascii.hpp"
#include "embedded/room_sites_html.hpp"
#include "report/pages/change_list.hpp"
#include "server/screens.hpp"

namespace sitekeep::report {

Response sites_screen(Visit& visit) {
  static const std::map<std::string, std::string_view> kTones{
      {"ok", "good"}, {"running", ""}, {"incomplete", "note"}};
  std::vector<Fields> sites;
  for (const auto& line : visit.shelf.list()) {
    if (!visit.account || !visit.account->reads(line.name())) continue;
    const auto state = web::ascii::lowered(line.state);
    auto& site =
        sites.emplace_back(Fields{{"name", line.name()},
                                  {"href", home_of(line.name())},
                                  {"state", visit.words.say("room_state_" + state)},
                                  {"tone", kTones.contains(state) ? kTones.at(state) : "bad"},
                                  {"error", line.error},
                                  {"last", line.last ? visit.time_of(*line.last) : ""}});
    if (!line.last) continue;
    site.text("changes", visit.words.count("room_changes", real_changes(*line.last)))
        .text("gaps", visit.words.count("room_gaps", line.last->counts.gaps));
  }
  Fields fields;
  return visit.page(visit.words.say("room_sites"), embedded::kRoomSitesHtml,
                    fields.list("sites", sites));
}

}  // namespace sitekeep::report
