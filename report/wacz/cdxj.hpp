#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "common/formats/warc_reader.hpp"

namespace sitekeep::report {

/// The key under which replay tools look a URL up, as warcio.js makes it:
/// "http://www.other.test/A?b=2&a=1" gives "test,other)/a?a=1&b=2".
[[nodiscard]] std::string surt_key(std::string_view url);

/// The index line, without its newline, of a record that lies at `offset` in the WACZ's WARC. A 304
/// is listed as 200, since ReplayWeb.page shows nothing otherwise. `post` is the post_query() of
/// the request, for the response to a POST.
[[nodiscard]] std::string cdxj_line(const WarcRecord& record, std::uint64_t offset,
                                    std::uint64_t length, const std::string* post = nullptr);

}  // namespace sitekeep::report
