#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "tests/end_to_end/changes/watched_site.hpp"

namespace sitekeep::test {

/// Bytes by file name.
using Files = std::map<std::string, std::string>;

/// A site that offers files for download, all under one media type.
struct DownloadSite : WatchedSite {
  /// Serves each file at "/" and its name, and captures the site.
  Kinds publish(const Files& files, const std::string& type = "application/octet-stream");

  [[nodiscard]] std::string text_of(const std::string& name) const {
    return run({"cat", '/' + name, "--text"}).out;
  }
};

/// The `change` that a capture records when a file goes from `before` to `after`, and the diff.
struct Verdict {
  std::string change;
  std::string diff;
};
[[nodiscard]] Verdict verdict_on(const std::string& before, const std::string& after);

/// The file of that kind in fixtures/documents.
[[nodiscard]] std::string sample(const std::string& extension);

/// The fixtures that LibreOffice can save, and the public samples where those are present.
[[nodiscard]] Files office_samples();

/// The same after LibreOffice has saved each once.
[[nodiscard]] const Files& saved_samples();

/// A ZIP of `members`, by the program `zip`.
[[nodiscard]] std::string zipped(const Files& members);

/// A ZIP that was unpacked, edited by a shell command, and packed by the program `zip`.
[[nodiscard]] std::string repacked(const std::string& zip, const std::string& edit);

/// What LibreOffice saves of each file that it can open, under the file's own name. Without a
/// `format`, each keeps its own.
[[nodiscard]] Files saved_by_libreoffice(const Files& files, const std::string& format = "");

}  // namespace sitekeep::test
