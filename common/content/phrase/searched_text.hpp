#pragma once

#include <string_view>

#include "common/content/document.hpp"

namespace sitekeep::content {

/// All that a search looks at in a file. The text starts with the file's words.
/// Further readings may follow, each after a kEndOfReading: a PDF in other orders, and the lines
/// around each hyphenated word with that word whole. Captions give what their cues say.
/// A page also gives its data. A caller that has read it with Detail::data passes that as `page`.
[[nodiscard]] Document read_for_search(const web::MediaType& type, std::string_view bytes,
                                       const PageWords* page = nullptr);

/// For quoting a PDF. Its first reading mixes the lines of its columns, and the later ones do not.
[[nodiscard]] std::string with_last_reading_first(std::string_view text);

/// The first reading alone, which is the one to show to a person.
[[nodiscard]] Document without_further_readings(Document document);

}  // namespace sitekeep::content
