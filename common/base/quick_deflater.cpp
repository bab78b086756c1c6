#include "common/base/quick_deflater.hpp"

#include <stdexcept>

namespace sitekeep {

void QuickDeflater::begin(Wrapping wrapping) {
  isal_deflate_init(&stream_);
  stream_.level = 2;
  stream_.level_buf = tables_.data();
  stream_.level_buf_size = static_cast<std::uint32_t>(tables_.size());
  stream_.gzip_flag = wrapping == Wrapping::gzip ? IGZIP_GZIP : IGZIP_DEFLATE;
}

void QuickDeflater::write(std::string_view bytes, const ByteSink& sink, bool last) {
  stream_.next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(bytes.data()));
  stream_.avail_in = static_cast<std::uint32_t>(bytes.size());
  stream_.end_of_stream = last ? 1 : 0;
  do {
    stream_.next_out = reinterpret_cast<std::uint8_t*>(buffer_.data());
    stream_.avail_out = static_cast<std::uint32_t>(buffer_.size());
    if (isal_deflate(&stream_) != COMP_OK) throw std::logic_error{"ISA-L cannot compress"};
    sink({buffer_.data(), buffer_.size() - stream_.avail_out});
  } while (stream_.avail_in > 0 || (last && stream_.internal_state.state != ZSTATE_END));
}

}  // namespace sitekeep
