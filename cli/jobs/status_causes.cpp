#include "cli/jobs/status_causes.hpp"

#include "cli/jobs/size_words.hpp"
#include "report/words/display.hpp"
#include "report/words/recorded_text.hpp"

namespace sitekeep::cli {
namespace {

std::string why_overdue(const SiteStatus& status, const report::Words& words) {
  using std::chrono::floor;
  if (!status.last) return words.say("cause_never");
  if (status.age.count() < 0) return words.say("cause_future");
  return status.age < std::chrono::days{3}
             ? words.count("cause_overdue", floor<std::chrono::hours>(status.age).count())
             : words.count("cause_overdue_days", floor<std::chrono::days>(status.age).count());
}

}  // namespace

std::vector<std::string> causes_of(const SiteStatus& status, const report::Words& words) {
  if (!status.error.empty()) return {words.say("cause_unreadable", {{"cause", status.error}})};
  std::vector<std::string> causes;
  const auto count = [&](std::string_view key, std::uint64_t number) {
    if (number > 0) causes.push_back(words.count(key, number));
  };
  if (!status.damage.empty())
    causes.push_back(words.say("cause_damaged", {{"cause", status.damage}}));
  if (status.is_running) causes.push_back(words.say("cause_running"));
  if (status.is_overdue) causes.push_back(why_overdue(status, words));
  if (const auto& runs = status.failed_runs; !runs.empty())
    causes.push_back(words.count("cause_failed", runs.size(),
                                 {{"time", report::readable_time(runs.back().at)},
                                  {"cause", for_reader(runs.back().reason, words)}}));
  if (has_replica_behind(status)) causes.push_back(words.say("cause_behind"));
  if (has_low_disk(status)) causes.push_back(disk_in_words(*status.disk, words));
  if (status.was_cut_short) causes.push_back(words.say("cause_cut_short"));
  if (status.lacks_report) causes.push_back(words.say("cause_no_report"));
  if (status.last && !status.last->incomplete_reason.empty())
    causes.push_back(words.say("cause_incomplete",
                               {{"cause", for_reader(status.last->incomplete_reason, words)}}));
  count("cause_gaps", open_gaps(status));
  count("cause_unchecked", unchecked_urls(status));
  if (status.last && status.last->counts.stored == 0) causes.push_back(words.say("cause_empty"));
  count("cause_undelivered", status.undelivered);
  count("cause_alerts", status.alerts_waiting + status.alerts_given_up);
  count("cause_known_gaps", status.known_gaps);
  if (causes.empty()) causes.push_back(words.say("cause_ok"));
  return causes;
}

}  // namespace sitekeep::cli
