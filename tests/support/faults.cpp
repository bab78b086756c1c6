#include "tests/support/faults.hpp"

#include <array>
#include <fstream>

namespace sitekeep::test {

ProcessOptions with_fault(const Fault& fault, ProcessOptions options) {
  constexpr std::array kEffects{"kill", "tear", "enospc", "eio"};
  auto& env = options.env;
  env["LD_PRELOAD"] = SITEKEEP_BINARY_DIR "/tests/support/fault_shim/libfault_shim.so";
  env["FAULT_FOLDER"] = weakly_canonical(fault.folder / "x").parent_path().string();
  env["FAULT_AT"] = std::to_string(fault.at);
  env["FAULT_EFFECT"] = kEffects.at(static_cast<std::size_t>(fault.effect));
  env["FAULT_LASTING"] = fault.lasting ? "1" : "0";
  env["FAULT_CALLS"] = fault.calls;
  env["FAULT_PATH_PART"] = fault.path_part;
  env["FAULT_LOG"] = fault.log.string();
  return options;
}

std::vector<std::string> logged_calls(const std::filesystem::path& log) {
  std::vector<std::string> calls;
  std::ifstream lines{log};
  for (std::string line; std::getline(lines, line);) calls.push_back(line);
  return calls;
}

}  // namespace sitekeep::test
