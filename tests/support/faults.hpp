#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tests/support/process.hpp"

namespace sitekeep::test {

/// A fault at the Nth call by which a program changes files below a folder. The calls are "write"
/// (also pwrite, writev and fwrite), "sync" (fsync, fdatasync, syncfs), "rename", "link" and
/// "mkdir". Each process counts for itself, across its threads.
struct Fault {
  enum class Effect {
    kill,      ///< SIGKILL, before the call.
    tear,      ///< SIGKILL; if the call is a write, after half of its bytes.
    no_space,  ///< The call fails with ENOSPC.
    io_error,  ///< The call fails with EIO.
  };

  std::filesystem::path folder;  ///< It need not exist yet.
  std::size_t at = 0;            ///< From 1. 0 for no fault, to count the calls.
  Effect effect = Effect::kill;
  bool lasting = false;       ///< Every later call fails too.
  std::string calls;          ///< Count only these, as "write,sync". Empty for all.
  std::string path_part;      ///< Count only files whose path below `folder` holds this.
  std::filesystem::path log;  ///< Optional: where each counted call is appended. See logged_calls.
};

/// `options` with the environment that makes a program suffer the fault, also under a sanitizer.
[[nodiscard]] ProcessOptions with_fault(const Fault& fault, ProcessOptions options = {});

/// One line for each counted call, as "sync /tmp/archive/catalog.sqlite".
[[nodiscard]] std::vector<std::string> logged_calls(const std::filesystem::path& log);

}  // namespace sitekeep::test
