#pragma once

#include <cstdint>
#include <optional>

#include "common/net/transfer.hpp"

/// Whether a body is the one that its head announces.
namespace sitekeep::net {

/// The Content-Length, unless there is none or a Transfer-Encoding overrides it.
[[nodiscard]] std::optional<std::uint64_t> announced_length(const HeaderFields& headers);

/// Fails if the head leaves unclear where the body ends, or applies a transfer coding other than
/// chunked, which would pass for the content.
[[nodiscard]] std::optional<FetchFailure> check_framing(const HeaderFields& headers);

/// Compares a whole body with each Content-Digest and Repr-Digest (RFC 9530), Digest (RFC 3230)
/// and Content-MD5 (RFC 1864) in its head or `trailers`. A value that is malformed, or has an
/// unknown algorithm, is ignored. Throws StorageError.
[[nodiscard]] std::optional<FetchFailure> check_digests(const Exchange& exchange,
                                                        const HeaderFields& trailers);

}  // namespace sitekeep::net
