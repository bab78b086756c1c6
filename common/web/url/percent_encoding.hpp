#pragma once

#include <string>
#include <string_view>

#include "common/web/text/ascii.hpp"

namespace sitekeep::web {

// The percent-encode sets of the URL Standard.
inline constexpr auto kFragmentSet =
    ascii::ByteSet{"\"<>`"}.with_range(0, ' ').with_range(0x7F, 0xFF);
inline constexpr auto kQuerySet =
    ascii::ByteSet{"\"#<>'"}.with_range(0, ' ').with_range(0x7F, 0xFF);
inline constexpr auto kPathSet = kFragmentSet.with("#?^{}");
inline constexpr auto kUserinfoSet = kPathSet.with("/:;=@[\\]|");
inline constexpr auto kFormSet = kUserinfoSet.with("$%&+,!'()~");

/// Appends `bytes`, with each member of `set` as %XX.
void append_percent_encoded(std::string& out, std::string_view bytes, const ascii::ByteSet& set);

}  // namespace sitekeep::web
