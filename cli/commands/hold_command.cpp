#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/options/archive_choice.hpp"
#include "cli/options/history_choice.hpp"
#include "cli/options/ledger_arguments.hpp"
#include "cli/output/ledger_output.hpp"
#include "cli/output/output.hpp"
#include "common/base/text.hpp"
#include "storage/custody/ledger_writer.hpp"
#include "storage/custody/retention.hpp"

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

Exit show_holds(const storage::Archive& archive, bool json) {
  auto holds = nlohmann::ordered_json::array();
  for (const auto* hold : storage::InForce{archive.removals().ledger()}.holds) {
    holds.push_back(entry_json(*hold));
    if (!json) print_entry(*hold);
  }
  if (json) print_json({{"holds", holds}});
  if (!json && holds.empty()) print_line("No hold is in force.");
  return exit_after_reading(archive.removals().ledger());
}

Exit run_hold(const HoldArguments& arguments, const CommonOptions& common) {
  const auto archive = existing_archive(common);
  const bool is_limited =
      !arguments.from.empty() || !arguments.to.empty() || !arguments.url.empty();
  const std::string name{trim(arguments.name)};
  if (name.empty() && (is_limited || arguments.release || !arguments.ledger.reason.empty()))
    throw std::invalid_argument{"a hold needs a NAME"};
  if (name.empty()) return show_holds(archive, common.json);
  if (arguments.release && is_limited)
    throw std::invalid_argument{"--release lifts a whole hold, and takes no dates or --url"};
  auto entry = arguments.ledger.entry(arguments.release ? storage::action::kRelease
                                                        : storage::action::kHold);
  entry.name = name;
  std::tie(entry.from, entry.to) = period_of(arguments.from, arguments.to);
  entry.url = arguments.url;
  std::ignore = holds_url(entry, "");  // It throws for a bad pattern.
  storage::LedgerWriter ledger{archive.root()};
  const auto holds = storage::InForce{ledger.archive().removals().ledger()}.holds;
  if (std::ranges::any_of(holds, [&](const auto* hold) { return hold->name == name; }) !=
      arguments.release) {
    throw std::runtime_error{
        arguments.release
            ? fmt::format("no hold named \"{}\" is in force; `sitekeep hold` lists them", name)
            : fmt::format("the hold \"{}\" is in force already; give another name", name)};
  }
  print_new_entry(ledger.append(std::move(entry)), common.json);
  return Exit::done;
}

}  // namespace

Command hold_command() {
  const auto arguments = std::make_shared<HoldArguments>();
  return {"hold", "Place, release or show legal holds",
          "sitekeep hold case-114 --from 2025 --url /loans/ --reason 'Letter of 3 May' --archive "
          "example.com",
          arguments->ledger.with_options(
              {{"name", "NAME", "Without it, the holds in force are shown", &arguments->name, true},
               typed_only({"from", "DATE", "Only captures from the first second of this period",
                           &arguments->from}),
               typed_only({"to", "DATE", "Only captures up to the last second of this period",
                           &arguments->to}),
               typed_only({"url", "REGEX", "Only URLs that match", &arguments->url}),
               typed_only({"release", "", "Lift the hold", &arguments->release})}),
          [arguments](const CommonOptions& common) { return run_hold(*arguments, common); }};
}

}  // namespace sitekeep::cli
