#pragma once

#include "common/net/destinations/destination.hpp"
#include "common/net/upload/upload_client.hpp"

/// Private to this library. Each opener throws std::invalid_argument.
namespace sitekeep::net {

std::unique_ptr<Destination> open_folder_destination(const std::filesystem::path& folder,
                                                     const DestinationSettings& settings);
std::unique_ptr<Destination> open_http_destination(const DestinationSettings& settings);
/// `place` is what follows "sftp://".
std::unique_ptr<Destination> open_sftp_destination(std::string_view place,
                                                   const DestinationSettings& settings);
/// `place` is what follows "s3://".
std::unique_ptr<Destination> open_s3_destination(std::string_view place,
                                                 const DestinationSettings& settings);

/// The options for requests to `url`, with the user and password that it holds.
UploadOptions upload_options(const web::Url& url, const DestinationSettings& settings);

/// Throws if a HEAD request gets no answer in time, or a 5xx.
void require_answer(UploadClient& client, UploadRequest head);

/// `text` with all but RFC 3986's unreserved characters percent-encoded.
std::string encode_segment(std::string_view text);

}  // namespace sitekeep::net
