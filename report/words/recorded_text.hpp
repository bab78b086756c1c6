#pragma once

#include <string>
#include <string_view>

#include "report/words/words.hpp"
#include "storage/record/manifest.hpp"

namespace sitekeep::report {

/// A message that sitekeep itself has recorded or thrown, which is always English, in the language
/// of `words`. Each message whose key starts with "said_" is the pattern of one such sentence, and
/// its {cause} is put into that language too. {} stands for words that the other language leaves
/// out. A sentence that matches no pattern and is no reason's meaning stays as it is. Never pass it
/// the text of a site or of a person.
[[nodiscard]] std::string translated(std::string_view message, const Words& words);

/// The same, without the clauses that tell an operator what to type.
[[nodiscard]] std::string for_reader(std::string_view message, const Words& words);

/// Says when a redirect that was carried over was last asked for. Empty for any other line.
[[nodiscard]] std::string note_on_carrying(const storage::ManifestEntry& entry, const Words& words);

/// The redirect's target, with any such note.
[[nodiscard]] std::string where_it_leads(const storage::ManifestEntry& redirect,
                                         const Words& words);

}  // namespace sitekeep::report
