#include "common/base/problem.hpp"

namespace sitekeep {

std::string_view to_string(Problem::Kind kind) {
  switch (kind) {
    case Problem::Kind::changed:
      return "changed";
    case Problem::Kind::missing:
      return "missing";
    case Problem::Kind::added:
      return "added";
    case Problem::Kind::duplicated:
      return "duplicated";
    case Problem::Kind::unsafe:
      return "unsafe";
    case Problem::Kind::malformed:
      return "malformed";
    case Problem::Kind::unexpected:
      return "unexpected";
    case Problem::Kind::untrusted:
      return "untrusted";
  }
  return {};
}

}  // namespace sitekeep
