#pragma once

#include <string>
#include <string_view>

#include "common/content/phrase/mapped_text.hpp"

// WebVTT and SubRip (SRT) files.
namespace sitekeep::content {

/// By the start of the text, since servers give captions all kinds of types.
[[nodiscard]] bool is_captions(std::string_view text);

/// Replaces what stands between the words of two cues with kOtherTag, and each tag in a cue with
/// kInlineTag.
[[nodiscard]] MappedText without_cue_marks(std::string_view captions);

/// What the cues say. The speakers' names and the notes follow after a kEndOfReading.
[[nodiscard]] std::string text_of_captions(std::string_view captions);

}  // namespace sitekeep::content
