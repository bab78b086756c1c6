#include "cli/output/problem_list.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <map>
#include <utility>

#include "cli/output/output.hpp"

namespace sitekeep::cli {

void print_problems(const std::vector<Problem>& problems) {
  std::map<std::string_view, std::size_t> untrusted;  // By message: how many are still to be named.
  for (const auto& problem : problems) {
    if (problem.kind == Problem::Kind::untrusted) ++untrusted[problem.message];
  }
  for (const auto& problem : problems) {
    const std::size_t alike =
        problem.kind == Problem::Kind::untrusted ? std::exchange(untrusted[problem.message], 0) : 1;
    if (alike == 0) continue;
    print_line(fmt::format("{:<11}{}{}: {}", to_string(problem.kind), problem.path,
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
