#pragma once

#include <string>
#include <string_view>

namespace sitekeep {

/// One thing that a check found wrong.
struct Problem {
  enum class Kind {
    changed,
    missing,
    added,
    duplicated,
    unsafe,      ///< Would do harm if unpacked, and is refused.
    malformed,   ///< Cannot be understood.
    unexpected,  ///< Whole in itself, but not what the user's digest stands for.
    untrusted,   ///< Not signed or stamped by anyone whom the user trusts.
  };

  Kind kind;
  std::string path;     ///< Untrusted bytes: pass through printable().
  std::string message;  ///< Reads on from the path.
};

[[nodiscard]] std::string_view to_string(Problem::Kind kind);

}  // namespace sitekeep
