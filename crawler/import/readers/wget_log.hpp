#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/timestamp.hpp"

namespace sitekeep::ingest {

/// One request in a wget log. An empty field is one that the log does not give.
struct WgetFetch {
  std::string url;
  std::optional<Timestamp> time;
  int status = 0;
  std::string location;
  std::string content_type;
  std::string path;                   ///< The file that wget began to write.
  std::optional<std::uint64_t> size;  ///< Set once it was saved whole.
  bool converted = false;             ///< wget has since rewritten links in the file.
};

struct WgetLog {
  std::vector<WgetFetch> fetches;
  bool brief = false;     ///< It is in the -nv form.
  bool finished = false;  ///< wget wrote its closing line after the last download.
};

/// Reads the default and the -nv form. Lines are told by their shape where that is possible, since
/// wget translates its words. Accepts any bytes.
[[nodiscard]] WgetLog parse_wget_log(std::string_view text);

}  // namespace sitekeep::ingest
