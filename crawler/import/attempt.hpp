#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "storage/writer/writer.hpp"

namespace sitekeep::ingest {

// The steps do this:
// - `complete` finds out whether the input runs to its end, and holds still.
// - `copy` takes the SHA-256 while it copies the input to tmp/, and compares PATH.sha256.
// - `identify` tells the format, and `check` checks the input's own digests.
// - `convert` writes the WARC and the manifest.
// - `register` renames the capture into place, and then updates pages/.

/// The steps of an import, in the order in which they are shown.
enum class Step { complete, copy, identify, check, convert, enter };

/// The input cannot be imported as it is. The message is a phrase for a person.
struct BadInput : std::runtime_error {
  BadInput(Step failed, const std::string& phrase) : std::runtime_error{phrase}, step{failed} {}
  Step step;
};

/// One try at importing a file or folder, as imports/ keeps it.
struct Attempt {
  enum class Outcome { imported, duplicate, failed };
  struct Result {
    Step step;
    bool ok;
    std::string message;
  };

  std::string at;
  std::string input;  ///< Absolute.
  /// The input's input_stamp(). Empty if the try failed for a cause outside the input.
  std::string stamp;
  std::string format;
  std::string sha256;
  Outcome outcome = Outcome::failed;
  std::vector<Result> steps;
  /// The captures that it made or, for a duplicate, that hold the same already.
  std::vector<std::string> captures;
  std::vector<std::string> supersedes;
  std::uint64_t gaps = 0;
  std::vector<std::string> warnings;

  /// Sets a step's result, from a phrase.
  void note(Step step, std::string_view phrase, bool ok = true);
  /// Why it failed, or else what the last step did.
  [[nodiscard]] std::string summary() const;
};

[[nodiscard]] std::string_view to_string(Step step);
[[nodiscard]] std::string_view to_string(Attempt::Outcome outcome);
[[nodiscard]] std::string to_json(const Attempt& attempt);

[[nodiscard]] std::filesystem::path imports_folder(const storage::Archive& archive);
/// Adds a file to imports/, durably.  The writer needs a job.
void save_attempt(const storage::Writer& writer, const Attempt& attempt);
/// Oldest first. Each file that cannot be read adds a sentence to `problems`.
[[nodiscard]] std::vector<Attempt> read_attempts(const storage::Archive& archive,
                                                 std::vector<std::string>& problems);

}  // namespace sitekeep::ingest
