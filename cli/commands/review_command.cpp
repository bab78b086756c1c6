#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/jobs/night_review.hpp"
#include "cli/options/archive_choice.hpp"
#include "cli/options/history_choice.hpp"
#include "cli/options/ledger_arguments.hpp"
#include "cli/output/ledger_output.hpp"
#include "cli/output/output.hpp"
#include "common/base/json.hpp"
#include "common/base/text.hpp"
#include "report/changes/changes_between.hpp"
#include "report/changes/ignoring/ledger_rules.hpp"
#include "report/changes/reviewing/gap_decisions.hpp"
#include "report/changes/reviewing/withdrawals.hpp"
#include "report/search/missed_nights.hpp"
#include "storage/writer/writer.hpp"

namespace sitekeep::cli {
namespace {

struct ReviewArguments {
  std::string url;
  std::string capture;
  std::string verdict;
  std::string note;
  std::string night;
  std::string until;
  bool rules = false;
  std::int64_t withdraw = 0;
  std::chrono::milliseconds overdue_after = report::kOverdueAfter;
  LedgerArguments ledger;
};

Exit review_night(const ReviewArguments& arguments, const CommonOptions& common) {
  if (!arguments.url.empty() || !arguments.capture.empty() || !arguments.verdict.empty())
    throw std::invalid_argument{
        "--night explains a whole night, so give it a --note, and leave out the URL, --capture and "
        "--as"};
  storage::Writer writer{existing_archive(common)};
  const auto missed = explain_nights(writer.lock_ledger(), arguments.night, arguments.until,
                                     arguments.note, arguments.overdue_after);
  print_new_entry(writer.append(arguments.ledger.entry(missed)), common.json);
  return Exit::done;
}

/// Acknowledges the URL's gap in the last capture that lists it.
Exit review_gap(const ReviewArguments& arguments, const CommonOptions& common) {
  if (trim(arguments.note).empty())
    throw std::invalid_argument{"--as known-gap needs a --note that says why the gap will last"};
  storage::Writer writer{existing_archive(common)};
  const auto snapshot = writer.lock_ledger();
  const auto url = known_url(snapshot, arguments.url);
  const auto* capture = &capture_by(snapshot, arguments.capture, "");
  while (arguments.capture.empty() && capture != snapshot.captures().data() &&
         snapshot.lines_of(*capture, url).empty())
    --capture;
  auto actions = report::acknowledge_gap(snapshot, *capture, url, arguments.note);
  if (actions.empty())
    throw std::runtime_error{
        fmt::format("in capture {}, {} is a known gap already, or it cannot be made one. Only a "
                    "lasting failure on the site's own hosts can be a known gap",
                    capture->id, url)};
  for (const auto& action : actions) {
    const auto entry = writer.append(arguments.ledger.entry(action));
    if (!common.json || &action == &actions.back()) print_new_entry(entry, common.json);
  }
  return Exit::done;
}

Exit list_rules(const CommonOptions& common) {
  const storage::Snapshot snapshot{existing_archive(common)};
  const auto& ledger = snapshot.ledger();
  const LedgerDoubts doubts{snapshot, ledger};
  auto listed = Json::array();
  for (const auto& rule : report::rules_in_force(ledger)) {
    const auto& entry = *report::entry_numbered(ledger, rule.entry);
    listed.push_back(entry_json(entry));
    if (!common.json) print_entry(entry);
  }
  if (common.json) {
    print_json({{"rules", listed}});
  } else if (listed.empty()) {
    doubts.print_none("The ledger has no ignore rule in force.");
  }
  return doubts.tell();
}

Exit withdraw(const ReviewArguments& arguments, const CommonOptions& common) {
  const auto number = static_cast<std::uint64_t>(arguments.withdraw);
  auto withdrawal = arguments.ledger.entry(storage::action::Withdraw{number});
  storage::Writer writer{existing_archive(common)};
  const auto snapshot = writer.lock_ledger();
  const auto* entry = report::entry_numbered(snapshot.ledger(), number);
  if (entry == nullptr || !report::can_be_withdrawn(*entry))
    throw std::invalid_argument{
        fmt::format("entry {} is not a review, a rule or a known gap, so it cannot be withdrawn. "
                    "`sitekeep log` lists the entries",
                    number)};
  if (const auto* earlier = report::withdrawal_of(snapshot.ledger(), number))
    throw std::invalid_argument{
        fmt::format("entry {} was already withdrawn {}", number, when_and_by(*earlier))};
  print_new_entry(writer.append(std::move(withdrawal)), common.json);
  return Exit::done;
}

Exit run_review(const ReviewArguments& arguments, const CommonOptions& common) {
  if (arguments.rules || arguments.withdraw > 0) {
    const auto others = arguments.url + arguments.capture + arguments.verdict + arguments.note +
                        arguments.night + arguments.until;
    if (!others.empty() || (arguments.rules && arguments.withdraw > 0))
      throw std::invalid_argument{
          "--rules cannot be combined with other flags of review, and --withdraw takes only "
          "--reason and --by"};
    return arguments.rules ? list_rules(common) : withdraw(arguments, common);
  }
  if (!arguments.night.empty()) return review_night(arguments, common);
  if (!arguments.until.empty())
    throw std::invalid_argument{"--until needs --night, which names the first missed night"};
  if (arguments.verdict == "known-gap") return review_gap(arguments, common);
  if (arguments.verdict.empty())
    throw std::invalid_argument{"give the verdict: --as approved, or --as flagged"};
  const storage::Snapshot snapshot{existing_archive(common)};
  storage::Writer writer{snapshot.archive()};
  storage::action::Review review{known_url(snapshot, arguments.url), arguments.verdict,
                                 arguments.note};
  const auto named =
      arguments.capture.empty() ? "" : choose_capture(snapshot, arguments.capture).id;
  snapshot.each_newest_first([&](const storage::CaptureInfo& capture) {
    if ((named.empty() || named == capture.id) &&
        report::has_changed_in(snapshot, capture, review.url))
      review.captures = {capture.id};
    return review.captures.empty() && named != capture.id;
  });
  if (review.captures.empty())
    throw std::runtime_error{fmt::format("{} found no change of {}; `sitekeep changes` lists them",
                                         named.empty() ? "the captures have" : "capture " + named,
                                         review.url)};
  print_new_entry(writer.append(arguments.ledger.entry(std::move(review))), common.json);
  return Exit::done;
}

}  // namespace

Command review_command() {
  const auto arguments = std::make_shared<ReviewArguments>();
  return {
      "review", "Sign off a change or a gap, or explain a missed night",
      "sitekeep review /fees/ --as approved --note 'Matches the board minutes' --archive "
      "example.com",
      arguments->ledger.with_options(
          {{"url", "URL", "The page to review, as an address or a path", &arguments->url, true},
           {"capture", "ID",
            "The capture that found the change [the last one that found a change in that page]",
            &arguments->capture},
           typed_only({"as", "VERDICT",
                       "Your verdict: approved, flagged or known-gap. The first two are for a "
                       "change. Use known-gap for a page that is broken and will stay broken, so "
                       "that it raises no more alarms",
                       Choice{&arguments->verdict, {"approved", "flagged", "known-gap"}}}),
           typed_only({"note", "TEXT",
                       "Your comment, for the ledger and for reports. A known gap and a missed "
                       "night need one",
                       &arguments->note}),
           typed_only({"night", "DATE",
                       "Explain why this night has no capture. Give the explanation with --note",
                       &arguments->night}),
           typed_only({"until", "DATE",
                       "With --night, the last of several missed nights [only that night]",
                       &arguments->until}),
           typed_only({"rules", "",
                       "List the rules in force for ignoring noise. Reviewers make those in the "
                       "reading room",
                       &arguments->rules}),
           typed_only({"withdraw", "ENTRY",
                       "Take back a review, a rule or a known gap. Give its number from `sitekeep "
                       "log`, and a --reason",
                       Number{&arguments->withdraw, 1}}),
           {"overdue-after", "TIME",
            "With --night, the longest time between two captures that does not count as a missed "
            "night",
            &arguments->overdue_after}}),
      [arguments](const CommonOptions& common) { return run_review(*arguments, common); }};
}

}  // namespace sitekeep::cli
