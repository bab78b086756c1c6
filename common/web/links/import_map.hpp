#pragma once

#include <map>
#include <string>
#include <string_view>

#include "common/web/links/link_collector.hpp"

namespace sitekeep::web {

/// Turns module specifiers into links, by the import maps of one document. Scopes are not told
/// apart, since a module in any of them may be loaded.
class ImportMap {
 public:
  /// Adds every module that the map names to `links`, since scripts in other files may use it.
  void read(std::string_view json, const Url& base, LinkCollector& links);

  /// Adds what the script imports. A bare name counts only if it is mapped.
  void add_imports(std::string_view script, const Url& base, LinkCollector& links) const;

 private:
  /// The entries that end in a slash, as "lib/" for "/js/lib/".
  std::multimap<std::string, std::string, std::less<>> folders_;
};

}  // namespace sitekeep::web
