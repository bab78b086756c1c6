#include "cli/output/problem_list.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/output/output.hpp"

namespace sitekeep::cli {

void print_problems(const std::vector<Problem>& problems) {
  for (const auto& problem : problems) {
    print_line(fmt::format("{:<11}{}: {}", to_string(problem.kind), problem.path, problem.message));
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
