#include "cli/options/report_options.hpp"

namespace sitekeep::cli {

std::vector<Option> report_options(report::PackOptions& pack) {
  return {
      {"language", "CODE", "The language of reports and alerts: en or ko",
       Choice{&pack.language, {"en", "ko"}}},
  };
}

}  // namespace sitekeep::cli
