#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/options/archive_choice.hpp"
#include "cli/options/history_choice.hpp"
#include "cli/options/ledger_arguments.hpp"
#include "cli/output/ledger_output.hpp"
#include "cli/output/output.hpp"
#include "common/base/json.hpp"
#include "common/base/text.hpp"
#include "storage/custody/erasure.hpp"
#include "storage/custody/hold_reach.hpp"
#include "storage/record/retention.hpp"
#include "storage/writer/writer.hpp"

namespace sitekeep::cli {
namespace {

struct HoldArguments {
  std::string name;
  std::string from;
  std::string to;
  std::string url;
  bool release = false;
  LedgerArguments ledger;
};

/// Prints the hold, unless `json`, and returns it with how many URLs it matches. One that matches
/// none may well be mistyped.
Json describe_hold(const storage::Snapshot& snapshot, const storage::LedgerEntry& hold, bool json) {
  const auto reach = reach_of(snapshot, hold);
  if (!json)
    print_line(fmt::format("      It matches {} in {}.", format_count(reach.urls, "URL"),
                           format_count(reach.captures, "capture")));
  const auto& name = hold.as<storage::action::Hold>()->name;
  if (reach.unread > 0) {
    print_notes({fmt::format(
        "The hold \"{}\" also covers {} that could not be read. Run `sitekeep verify`.", name,
        format_count(reach.unread, "damaged capture"))});
  } else if (reach.urls == 0) {
    print_notes(
        {fmt::format("The hold \"{}\" matches nothing that has been captured so far. Check its "
                     "dates and its --url.",
                     name)});
  }
  auto answer = entry_json(hold);
  answer["matches"] = {{"urls", reach.urls}, {"captures", reach.captures}};
  return answer;
}

Exit show_holds(const storage::Snapshot& snapshot, bool json) {
  auto holds = Json::array();
  for (const storage::InForce in_force{snapshot.abridged_ledger()};
       const auto* hold : in_force.holds) {
    if (!json) print_entry(*hold);
    holds.push_back(describe_hold(snapshot, *hold, json));
  }
  if (json) print_json({{"holds", holds}});
  const LedgerDoubts doubts{snapshot, snapshot.abridged_ledger()};
  if (!json && holds.empty()) doubts.print_none("No hold is in force.");
  return doubts.tell();
}

/// Places or releases the hold of that name.
storage::LedgerEntry append_to_holds(const storage::Archive& archive, const std::string& name,
                                     storage::LedgerEntry entry) {
  storage::Writer writer{archive};
  const auto snapshot = writer.lock_ledger();
  const bool is_in_force = storage::InForce{snapshot.abridged_ledger()}.hold_named(name) != nullptr;
  if (is_in_force && entry.as<storage::action::Hold>())
    throw std::runtime_error{
        fmt::format("the hold \"{}\" is in force already; give another name", name)};
  if (!is_in_force && entry.as<storage::action::Release>())
    throw std::runtime_error{
        fmt::format("no hold named \"{}\" is in force; `sitekeep hold` lists them", name)};
  return writer.append(std::move(entry));
}

/// Also reminds of each erasure that the hold has kept from being whole.
void print_release(const storage::Archive& archive, const std::string& name,
                   const storage::LedgerEntry& release, bool json) {
  const storage::Snapshot snapshot{archive};
  auto answer = entry_json(release);
  answer["owed"] = Json::array();
  if (!json) print_new_entry(release, false);
  for (const auto* erasure : erasures_owed(snapshot.abridged_ledger(), name)) {
    answer["owed"].push_back(entry_json(*erasure));
    if (json) continue;
    print_line(
        fmt::format("Entry {} of the ledger could not erase what this hold covered. If that "
                    "erasure is still required, run it again:",
                    erasure->sequence));
    print_entry(*erasure);
  }
  if (json) print_json(answer);
}

storage::action::Hold typed_hold(const HoldArguments& arguments, const std::string& name) {
  const auto [from, to] = period_of(arguments.from, arguments.to);
  storage::action::Hold hold{name, from, to, storage::typed_held_urls(arguments.url)};
  if (const auto fault = storage::url_fault_of(hold); !fault.empty())
    throw std::invalid_argument{"--url is neither an address nor a valid regular expression: " +
                                fault};
  return hold;
}

Exit run_hold(const HoldArguments& arguments, const CommonOptions& common) {
  const auto archive = existing_archive(common);
  const bool is_limited =
      !arguments.from.empty() || !arguments.to.empty() || !arguments.url.empty();
  const std::string name{trim(arguments.name)};
  if (name.empty() && (is_limited || arguments.release || !arguments.ledger.reason.empty()))
    throw std::invalid_argument{"a hold needs a NAME, as in: sitekeep hold case-114 --reason TEXT"};
  if (name.empty()) return show_holds(storage::Snapshot{archive}, common.json);
  if (arguments.release && is_limited)
    throw std::invalid_argument{
        "--release lifts a whole hold, so leave out --from, --to and --url"};

  if (arguments.release) {
    const auto release = arguments.ledger.entry(storage::action::Release{name});
    print_release(archive, name, append_to_holds(archive, name, release), common.json);
    return Exit::done;
  }
  const auto hold =
      append_to_holds(archive, name, arguments.ledger.entry(typed_hold(arguments, name)));
  if (!common.json) print_entry(hold);
  const auto answer = describe_hold(storage::Snapshot{archive}, hold, common.json);
  common.json ? print_json(answer) : print_line("Entry digest: " + hold.digest);
  return Exit::done;
}

}  // namespace

Command hold_command() {
  const auto arguments = std::make_shared<HoldArguments>();
  return {"hold", "Place, release or show legal holds",
          "sitekeep hold case-114 --from 2025 --url /loans/ --reason 'Letter of 3 May' --archive "
          "example.com",
          arguments->ledger.with_options(
              {{"name", "NAME",
                "The name of the hold, such as a case number. Nothing that a hold covers can "
                "expire or be erased. Without a name, the holds in force are shown",
                &arguments->name, true},
               typed_only({"from", "DATE",
                           "Hold only the captures from this date on [the first capture]",
                           &arguments->from}),
               typed_only({"to", "DATE",
                           "Hold only the captures up to this date [all later captures too]",
                           &arguments->to}),
               typed_only({"url", "PATTERN",
                           "Hold only the matching pages, with their files. Give an address, a "
                           "part of one, or a regular expression [the whole site]",
                           &arguments->url}),
               typed_only({"release", "", "Lift the hold of that name", &arguments->release})}),
          [arguments](const CommonOptions& common) { return run_hold(*arguments, common); }};
}

}  // namespace sitekeep::cli
