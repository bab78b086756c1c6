#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/input/interrupt.hpp"
#include "cli/jobs/audit_choice.hpp"
#include "cli/options/history_choice.hpp"
#include "cli/options/signing_arguments.hpp"
#include "cli/options/site_folder.hpp"
#include "cli/output/output.hpp"
#include "report/audit/answers.hpp"
#include "report/audit/pack_audit.hpp"

namespace sitekeep::cli {
namespace {

struct AuditArguments : AuditChoice {
  std::filesystem::path ca_file;
  report::PackOptions pack;
  SigningArguments signing;
};

void print_answers(const report::SiteAccount& site, const report::AuditRequest& request) {
  const report::Words words{"en"};
  const auto answers = answers_of(site, request, words);
  print_line(name_of_site(site.archive->path));
  for (std::size_t question = 0; question < answers.size(); ++question) {
    const auto& answer = answers.at(question);
    print_line(fmt::format("  {} {} {}",
                           words.say(fmt::format("audit_ask_{}", report::kQuestions.at(question))),
                           answer.headline(words), fmt::join(answer.sentences, " ")));
  }
}

Exit run_audit(AuditArguments arguments, const CommonOptions& common,
               const CommandTable& commands) {
  if (arguments.folders.empty()) arguments.folders.push_back(common.archive);
  arguments.pack.attestors =
      load_attestors(arguments.signing, arguments.ca_file, std::chrono::seconds{1});
  const auto request = audit_request(arguments, commands);
  defer_interrupts();
  arguments.pack.progress = interruptible();
  const auto [packed, sites] = report::pack_audit(request, arguments.pack);
  std::vector<std::string> warnings;
  if (!packed.stamp_failure.empty()) warnings.push_back(stamp_warning(packed));
  auto summaries = nlohmann::ordered_json::array();
  for (const auto& site : sites) {
    summaries.push_back(summary_json(site, request));
    summaries.back()["archive"] = site.archive->path.string();
    if (!site.damage.empty())
      warnings.push_back(fmt::format("{} is damaged or cannot be read, and the audit says so: {}",
                                     site.archive->path.string(), *site.damage.begin()));
    if (!common.json) print_answers(site, request);
  }
  print_notes(warnings);
  if (common.json) {
    print_json({{"audit", packed.path.string()},
                {"seal", packed.seal},
                {"from", request.from.empty() ? nlohmann::ordered_json{}
                                              : nlohmann::ordered_json(request.from)},
                {"to", request.to},
                {"sites", summaries},
                {"warnings", warnings}});
  } else {
    print_line("Audit: " + packed.path.string());
    print_line("Seal:  " + packed.seal);
    print_line("Send the seal separately from the file.");
  }
  return warnings.empty() ? Exit::done : Exit::gaps;
}

}  // namespace

Command audit_command(const CommandTable& commands) {
  const auto arguments = std::make_shared<AuditArguments>();
  std::vector<Option> options{
      {"dir", "DIR", "Archives, settings files, or a folder of either [the current folder]",
       &arguments->folders, true},
      typed_only({"from", "DATE", "The start of the period to account for [each site's first run]",
                  &arguments->from}),
      typed_only({"to", "DATE", "The end of that period [now]", &arguments->to}),
      {"overdue-after", "TIME",
       "The longest allowed time between two captures. A longer one counts as a missed night. "
       "Raise it for a site that is not captured every night. It must be ten minutes or more",
       &arguments->overdue_after}};
  std::ranges::move(bag_options(arguments->pack, arguments->signing, arguments->ca_file),
                    std::back_inserter(options));
  return {"audit", "Pack an account of a period, for any number of sites",
          "sitekeep audit /srv/archives --from 2026 --to 2026 --output audit-2026.zip",
          std::move(options), [arguments, commands](const CommonOptions& common) {
            return run_audit(*arguments, common, commands);
          }};
}

}  // namespace sitekeep::cli
