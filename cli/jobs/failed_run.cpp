#include "cli/jobs/failed_run.hpp"

#include <fmt/format.h>

#include "cli/output/progress_line.hpp"
#include "storage/writer/writer.hpp"

namespace sitekeep::cli {

bool record_failed_run(const storage::Archive& archive, const LedgerArguments& why, Exit exit) {
  try {
    storage::Writer{archive}.append(why.entry(storage::action::FailedRun{static_cast<int>(exit)}));
    return true;
  } catch (const std::exception& error) {
    ProgressLine{false}.note(
        fmt::format("Warning: this failure could not be entered in the ledger, so keep a note of "
                    "it yourself: {}",
                    error.what()));
    return false;
  }
}

}  // namespace sitekeep::cli
