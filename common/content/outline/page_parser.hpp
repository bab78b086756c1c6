#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/child_process.hpp"
#include "common/base/file.hpp"
#include "common/content/outline/outline.hpp"

namespace sitekeep::content {

/// A program that is started with just this argument must call serve_page_parser().
inline constexpr std::string_view kPageParserArgument = "--serve-page-parser";

/// The child's side of a PageParser, on standard input. Returns when that is closed.
void serve_page_parser();

/// Runs Gumbo in a child process, which serves page after page and is started again when one has
/// killed it. The child is this program, executed afresh, so other threads may run meanwhile.
/// Not thread-safe.
///
/// The child may take 1 GB of memory. If it fails, a simpler reader compares the page without the
/// ignore selectors, and the change says so.
class PageParser {
 public:
  /// `selectors` must be valid.
  explicit PageParser(std::vector<std::string> selectors) : selectors_{std::move(selectors)} {}

  /// `html` is UTF-8. Nothing if the child crashed, or passed its limit on memory or on processor
  /// time (2 s, and 1 s more for each MB). Throws StorageError if no child can be started.
  [[nodiscard]] std::optional<Outline> parse(std::string_view html);

 private:
  void start();

  std::vector<std::string> selectors_;
  std::optional<ChildProcess> child_;
  std::optional<File> socket_;
};

}  // namespace sitekeep::content
