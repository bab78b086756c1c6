#include "cli/output/failure.hpp"

#include <csignal>
#include <system_error>

#include "cli/input/interrupt.hpp"
#include "crawler/crawl/stop.hpp"
#include "storage/writer/archive_lock.hpp"

namespace sitekeep::cli {

Exit exit_for(const std::exception& error) {
  if (const auto* interrupted = dynamic_cast<const Interrupted*>(&error)) {
    return interrupted->signal == SIGINT ? Exit::interrupted : Exit::terminated;
  }
  if (dynamic_cast<const std::invalid_argument*>(&error)) return Exit::usage;
  if (dynamic_cast<const storage::ArchiveBusy*>(&error)) return Exit::try_later;
  if (dynamic_cast<const crawl::SiteUnavailable*>(&error)) return Exit::try_later;
  return Exit::failed;
}

std::string message_of(const std::exception& error) {
  if (dynamic_cast<const std::bad_alloc*>(&error))
    return "this machine has run out of memory, or the process has reached its limit (ulimit -v). "
           "Free some memory or raise the limit, and try again";
  const auto* system = dynamic_cast<const std::system_error*>(&error);
  if (system != nullptr && system->code() == std::errc::resource_unavailable_try_again) {
    return "no thread can be started: this machine has run out of memory, or of processes (ulimit "
           "-u)";
  }
  return error.what();
}

}  // namespace sitekeep::cli
