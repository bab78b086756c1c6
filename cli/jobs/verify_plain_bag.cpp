#include "cli/jobs/verify_plain_bag.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/output/output.hpp"
#include "cli/output/problem_list.hpp"
#include "common/base/text.hpp"

namespace sitekeep::cli {

Exit conclude_plain_bag(report::PlainBagVerdict verdict, const std::filesystem::path& path,
                        bool wants_report, bool json) {
  auto& problems = verdict.problems;
  if (wants_report) {
    problems.push_back({Problem::Kind::unexpected, path.string(),
                        "is not a sitekeep report, so --expect and --trust cannot be checked"});
  }
  const auto exit = problems.empty() ? Exit::done : Exit::failed;
  if (json) {
    print_json({{"ok", problems.empty()},
                {"path", absolute(path).string()},
                {"bagit_version", verdict.version},
                {"capture_id", nullptr},
                {"capture_digest", nullptr},
                {"seal", nullptr},
                {"files", verdict.files},
                {"bytes", verdict.bytes},
                {"warnings", verdict.warnings},
                {"problems", problems_json(problems)}});
    return exit;
  }
  print_problems(problems);
  for (const auto& warning : verdict.warnings) print_line("Warning: " + warning);
  print_line(problems.empty()
                 ? fmt::format("A valid BagIt {} bag of {} ({}), but not a sitekeep report.",
                               verdict.version, format_count(verdict.files, "file"),
                               format_size(verdict.bytes))
                 : fmt::format("FAILED: {} in a bag that is not a sitekeep report.",
                               format_count(problems.size(), "problem")));
  return exit;
}

}  // namespace sitekeep::cli
