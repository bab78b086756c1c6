#include "cli/failure.hpp"

#include "cli/interrupt.hpp"
#include "crawler/crawl/stop.hpp"
#include "storage/archive.hpp"

namespace sitekeep::cli {

Exit exit_for(const std::exception& error) {
  if (const auto* interrupted = dynamic_cast<const Interrupted*>(&error)) return interrupted->exit;
  if (dynamic_cast<const std::invalid_argument*>(&error)) return Exit::usage;
  if (dynamic_cast<const storage::ArchiveBusy*>(&error)) return Exit::try_later;
  if (dynamic_cast<const crawl::SiteUnavailable*>(&error)) return Exit::try_later;
  return Exit::failed;
}

}  // namespace sitekeep::cli
