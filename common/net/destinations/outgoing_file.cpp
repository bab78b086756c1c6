#include "common/net/destinations/outgoing_file.hpp"

#include <algorithm>

#include "common/base/digest.hpp"
#include "common/base/error.hpp"

namespace sitekeep::net {

OutgoingFile OutgoingFile::of(std::string name, std::string_view bytes) {
  OutgoingFile file{File::in_memory(), std::move(name), bytes.size()};
  file.source.write(bytes);
  file.sha256 = digest_of(file.whole(), {});
  return file;
}

std::vector<std::string> OutgoingFile::headers() const {
  if (key.empty()) return {"Content-Type: application/octet-stream"};
  return {
      name.ends_with(".wacz") ? "Content-Type: application/wacz" : "Content-Type: application/zip",
      "Idempotency-Key: " + key};
}

std::string digest_of(const Upload& range, const Progress& progress) {
  Hasher hasher;
  range.file->read_range(range.offset, range.size, [&](std::string_view piece) {
    progress.advance();
    hasher.update(piece);
  });
  return hasher.raw();
}

std::string content_digest(const std::string& sha256) {
  return "Content-Digest: sha-256=:" + to_base64(sha256) + ":";
}

Holding compare_with(const OutgoingFile& file, const std::function<bool(const ByteSink&)>& read) {
  struct TooLong : std::exception {};
  Hasher hasher;
  std::uint64_t size = 0;
  try {
    const bool found = read([&](std::string_view piece) {
      size += piece.size();
      if (size > file.size) throw TooLong{};
      hasher.update(piece);
    });
    if (!found) return Holding::nothing;
  } catch (const TooLong&) {
    return Holding::other;
  }
  return hasher.raw() == file.sha256 ? Holding::same : Holding::other;
}

bool is_there(const OutgoingFile& file, Holding holding) {
  if (holding != Holding::other || file.replaces) return holding == Holding::same;
  throw RemoteError{
      RemoteError::Kind::lasting,
      "the destination already holds a different file under this name, which sitekeep does not "
      "overwrite. Find out where that file came from before you move it"};
}

RemoteError garbled_copy() {
  return {RemoteError::Kind::transient, "the destination's copy differs from what was sent"};
}

}  // namespace sitekeep::net
