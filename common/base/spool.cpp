#include "common/base/spool.hpp"

#include <unistd.h>

#include <algorithm>

#include "common/base/digest.hpp"

namespace sitekeep {

void Spool::append(std::string_view bytes) {
  if (!file_ && size_ + bytes.size() > kMemoryLimit) {
    const auto folder = folder_.empty() ? std::filesystem::temp_directory_path() : folder_;
    file_ = File::create(folder / ("sitekeep-" + to_hex(random_bytes(8)) + ".tmp"));
    ::unlink(file_->path().c_str());
    file_->write(memory_);
    std::string{}.swap(memory_);
  }
  if (file_) {
    file_->write(bytes);
  } else {
    memory_ += bytes;
  }
  size_ += bytes.size();
}

void Spool::read_all(const ByteSink& sink) const {
  if (file_) {
    file_->read_all(sink);
  } else {
    sink(memory_);
  }
}

std::string Spool::read(std::uint64_t offset, std::size_t length) const {
  if (offset >= size_) return {};
  if (!file_) return memory_.substr(offset, length);
  std::string bytes(std::min<std::uint64_t>(length, size_ - offset), '\0');
  bytes.resize(file_->read_at(offset, bytes.data(), bytes.size()));
  return bytes;
}

std::optional<std::string_view> Spool::in_memory() const {
  if (file_) return std::nullopt;
  return memory_;
}

std::string spool_file(const std::filesystem::path& path, Spool& spool) {
  Hasher hasher;
  File::open_to_read(path).read_all([&](std::string_view piece) {
    hasher.update(piece);
    spool.append(piece);
  });
  return hasher.hex();
}

}  // namespace sitekeep
