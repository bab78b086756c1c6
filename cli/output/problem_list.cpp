#include "cli/output/problem_list.hpp"

#include <fmt/format.h>
#include <re2/re2.h>
#include <nlohmann/json.hpp>

#include <map>
#include <utility>

#include "cli/output/output.hpp"

namespace sitekeep::cli {
namespace {

/// What is missing from an audit's chain has no name, so its path is "BEFORE..AFTER", with the
/// names of its neighbours. Either may be absent.
std::string place_in_words(const Problem& problem) {
  static const RE2 kGap{
      R"((.*/)(\d{8}T\d{6}Z(?:-\d+)?|\d{6,}\.json|)\.\.(\d{8}T\d{6}Z(?:-\d+)?|))"};
  std::string folder;
  std::string earlier;
  std::string later;
  if (problem.kind != Problem::Kind::missing ||
      !RE2::FullMatch(problem.path, kGap, &folder, &earlier, &later))
    return problem.path;
  if (earlier.empty()) return later.empty() ? folder : fmt::format("{}, before {}", folder, later);
  return later.empty() ? fmt::format("{}, after {}", folder, earlier)
                       : fmt::format("{}, between {} and {}", folder, earlier, later);
}

}  // namespace

void print_problems(const std::vector<Problem>& problems) {
  std::map<std::string_view, std::size_t> untrusted;  // By message: how many are still to be named.
  for (const auto& problem : problems) {
    if (problem.kind == Problem::Kind::untrusted) ++untrusted[problem.message];
  }
  for (const auto& problem : problems) {
    const std::size_t alike =
        problem.kind == Problem::Kind::untrusted ? std::exchange(untrusted[problem.message], 0) : 1;
    if (alike == 0) continue;
    print_line(fmt::format("{:<11}{}{}: {}", to_string(problem.kind), place_in_words(problem),
                           alike > 1 ? fmt::format(" (and {} more)", alike - 1) : "",
                           problem.message));
  }
}

nlohmann::ordered_json problems_json(const std::vector<Problem>& problems) {
  auto list = nlohmann::ordered_json::array();
  for (const auto& problem : problems) {
    list.push_back(
        {{"kind", to_string(problem.kind)}, {"path", problem.path}, {"message", problem.message}});
  }
  return list;
}

}  // namespace sitekeep::cli
