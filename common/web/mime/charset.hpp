#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "common/web/mime/media_type.hpp"
#include "common/web/text/encoding.hpp"

namespace sitekeep::web {

// Nothing is guessed from the text. So a UTF-8 page that declares no charset is read as
// windows-1252, or as --default-charset says, and the capture warns. ICU does the conversion, and
// its tables differ from a browser's in a few rare characters.

/// The Encoding Standard's name of a body's charset. The first of these that names one decides:
///
///     HTML    BOM, header, <meta>, XML declaration, windows-1252
///     XML     BOM, header, XML declaration, UTF-8
///     CSS     BOM, header, @charset, `referrer_charset`, UTF-8
///     others  BOM, header, UTF-8
[[nodiscard]] std::string_view find_charset(const MediaType& type, std::string_view body,
                                            std::string_view referrer_charset = {});

/// The same, but nothing if neither the header nor the body names one.
[[nodiscard]] std::optional<std::string_view> named_charset(const MediaType& type,
                                                            std::string_view body);

struct DecodedBody {
  /// Valid UTF-8, without a BOM. Any declaration inside still names the old charset.
  std::string text;
  std::string_view charset;
};

[[nodiscard]] DecodedBody decode_body(const MediaType& type, std::string_view body,
                                      std::string_view referrer_charset = {});

}  // namespace sitekeep::web
