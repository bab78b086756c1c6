#include "common/content/pictures/picture.hpp"

#include <spng.h>
#include <turbojpeg.h>
#include <webp/decode.h>

#include <memory>

namespace sitekeep::content {
namespace {

/// Returns where the pixels go, or null if there are too many.
std::uint8_t* make_room(Picture& picture, std::int64_t width, std::int64_t height) {
  if (width < 1 || height < 1 || width > kMostPixels / height) return nullptr;
  picture.width = static_cast<int>(width);
  picture.height = static_cast<int>(height);
  picture.pixels.resize(static_cast<std::size_t>(width * height));
  return picture.pixels.front().data();
}

bool read_png(std::string_view bytes, Picture& picture) {
  if (bytes.substr(0, bytes.find("IDAT")).find("acTL") != std::string_view::npos) return false;
  const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> png{spng_ctx_new(0), spng_ctx_free};
  spng_ihdr head{};
  if (spng_set_png_buffer(png.get(), bytes.data(), bytes.size()) != 0 ||
      spng_get_ihdr(png.get(), &head) != 0)
    return false;
  auto* const room = make_room(picture, head.width, head.height);
  return room != nullptr && spng_decode_image(png.get(), room, 4 * picture.pixels.size(),
                                              SPNG_FMT_RGBA8, SPNG_DECODE_TRNS) == 0;
}

bool read_jpeg(const std::uint8_t* bytes, std::size_t size, Picture& picture) {
  const std::unique_ptr<void, decltype(&tjDestroy)> jpeg{tjInitDecompress(), tjDestroy};
  int width = 0;
  int height = 0;
  int sampling = 0;
  if (tjDecompressHeader2(jpeg.get(), const_cast<std::uint8_t*>(bytes), size, &width, &height,
                          &sampling) != 0)
    return false;
  picture.is_lossy = true;
  auto* const room = make_room(picture, width, height);
  return room != nullptr && tjDecompress2(jpeg.get(), bytes, size, room, width, 0, height,
                                          TJPF_RGBA, TJFLAG_LIMITSCANS) == 0;
}

bool read_webp(const std::uint8_t* bytes, std::size_t size, Picture& picture) {
  WebPBitstreamFeatures head{};
  if (WebPGetFeatures(bytes, size, &head) != VP8_STATUS_OK || head.has_animation != 0) return false;
  picture.is_lossy = head.format == 1;
  auto* const room = make_room(picture, head.width, head.height);
  return room != nullptr && WebPDecodeRGBAInto(bytes, size, room, 4 * picture.pixels.size(),
                                               4 * head.width) != nullptr;
}

}  // namespace

bool is_picture_type(std::string_view media_type) {
  return media_type == "image/png" || media_type == "image/jpeg" || media_type == "image/webp";
}

std::optional<Picture> read_picture(std::string_view media_type, std::string_view bytes) {
  Picture picture;
  const auto* const data = reinterpret_cast<const std::uint8_t*>(bytes.data());
  const auto read_lossy = media_type == "image/jpeg" ? read_jpeg : read_webp;
  const bool is_read = media_type == "image/png" ? read_png(bytes, picture)
                                                 : read_lossy(data, bytes.size(), picture);
  return is_read ? std::optional{std::move(picture)} : std::nullopt;
}

}  // namespace sitekeep::content
