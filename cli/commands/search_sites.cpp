#include "cli/commands/search_sites.hpp"

#include <fmt/format.h>

#include "cli/commands/search_output.hpp"
#include "cli/input/interrupt.hpp"
#include "cli/jobs/many_sites.hpp"
#include "cli/output/output.hpp"
#include "common/base/json.hpp"
#include "common/base/text.hpp"

namespace sitekeep::cli {
namespace {

struct SitesSearched {
  void add(const SiteRun& run, const Json& answer) {
    answers.push_back(answer);
    if (answer.contains("error") || answer.at("coverage").at("captures") == 0) {
      not_searched.push_back(run.name);
    } else if (run.exit != Exit::done || !answer.at("coverage").at("notes").empty()) {
      in_part.push_back(run.name);
    }
    hits += answer.value("total", std::uint64_t{0});
    if (answer.value("total", std::uint64_t{0}) > 0) with_hits.push_back(run.name);
  }

  void print() const {
    const auto searched = format_count(answers.size() - not_searched.size(), "site");
    if (hits > 0) {
      print_line(fmt::format("{} in the {} searched: {}", format_count(hits, "hit"), searched,
                             fmt::join(with_hits, ", ")));
    } else if (not_searched.size() < answers.size()) {
      print_line(fmt::format("No hits in the {} searched.", searched));
    }
    if (!in_part.empty())
      print_line(fmt::format("Searched only in part, as told above: {}", fmt::join(in_part, ", ")));
    if (!not_searched.empty())
      print_line(fmt::format("NOT searched, so the words may be there: {}",
                             fmt::join(not_searched, ", ")));
  }

  std::vector<Json> answers;
  std::uint64_t hits = 0;
  std::vector<std::string> with_hits;
  std::vector<std::string> in_part;
  std::vector<std::string> not_searched;
};

}  // namespace

Exit search_sites(const std::vector<FoundSite>& sites, const std::string& text,
                  const CommonOptions& common) {
  SitesSearched found;
  SitesJob job{.command = "search", .words = common.flags, .json = true};
  job.words.insert(job.words.end(), {"--", text});
  job.on_done = [&](const SiteRun& run) {
    const auto answer = run.answer();
    found.add(run, answer);
    if (!common.json) print_line("== " + run.name);
    if (!common.json && !answer.contains("error")) print_hits(answer);
    run.pass_on_errors();
    if (!common.json) print_line("");
  };
  defer_interrupts();
  const auto runs = run_for_sites(sites, job);
  const auto exit =
      found.not_searched.empty() && gravest_exit(runs) == Exit::done ? Exit::done : Exit::gaps;
  if (common.json) {
    print_json({{"sites", found.answers},
                {"total", found.hits},
                {"searched_in_part", found.in_part},
                {"not_searched", found.not_searched},
                {"exit", static_cast<int>(exit)}});
  } else {
    found.print();
  }
  return exit;
}

}  // namespace sitekeep::cli
