#pragma once

#include <string>
#include <vector>

#include "storage/record/snapshot.hpp"

namespace sitekeep::report {

struct PhraseEvent {
  std::string phrase;
  std::string url;
  bool appeared = false;
  bool in_data = false;  ///< Neither version of the page has the phrase in its text.
};

struct PhraseEvents {
  std::vector<PhraseEvent> events;
  std::vector<std::string> unread;  ///< The changed URLs of which a version was not read in full.
  std::vector<std::string> doubts;  ///< See doubts_in_phrases().
};

/// Where each phrase has come or gone with this capture, without the index. A first capture has no
/// events, nor has a URL that was not checked. Throws DamageError.
[[nodiscard]] PhraseEvents watch_phrases(const storage::Snapshot& snapshot, const std::string& id,
                                         const std::vector<std::string>& typed);

/// A warning for each phrase that may not be read as it was meant, and so might never alert.
[[nodiscard]] std::vector<std::string> doubts_in_phrases(const std::vector<std::string>& phrases);

}  // namespace sitekeep::report
