#include "cli/output/output.hpp"

#include <poll.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include <cerrno>
#include <iostream>

#include "common/base/error.hpp"
#include "common/base/text.hpp"

namespace sitekeep::cli {
namespace {

std::string json_output_line(const nlohmann::ordered_json& object) {
  return object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

}  // namespace

void print_text(std::string_view text) {
  if (std::cout << text << std::flush) return;
  if (errno != EPIPE) throw_errno("standard output", "write");
  std::cout.clear();
}

bool is_output_unread() {
  pollfd output{.fd = STDOUT_FILENO};
  return ::poll(&output, 1, 0) == 1 && (output.revents & POLLERR) != 0;
}

void print_line(std::string_view line) { print_text(printable(line) + "\n"); }

void print_json(const nlohmann::ordered_json& object) { print_text(json_output_line(object)); }

void print_failure(std::string_view message, Exit exit, bool json) {
  std::cerr << "sitekeep: " + printable(message) + "\n";
  if (json) std::cout << json_output_line({{"error", message}, {"exit", static_cast<int>(exit)}});
}

}  // namespace sitekeep::cli
