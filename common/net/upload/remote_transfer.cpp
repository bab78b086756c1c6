#include "common/net/upload/remote_transfer.hpp"

#include <algorithm>
#include <utility>

#include "common/base/error.hpp"

namespace sitekeep::net {

RemoteTransfer::RemoteTransfer(CURL* handle, const ByteSink& received, const Progress& progress)
    : handle_{handle}, received_{received}, progress_{progress} {
  set_option(handle_, CURLOPT_ERRORBUFFER, detail_.data());
  set_option(handle_, CURLOPT_WRITEFUNCTION, on_write);
  set_option(handle_, CURLOPT_HEADERFUNCTION, on_header);
  set_option(handle_, CURLOPT_READFUNCTION, on_read);
  set_option(handle_, CURLOPT_XFERINFOFUNCTION, on_progress);
  set_option(handle_, CURLOPT_NOPROGRESS, 0L);
  for (const auto option :
       {CURLOPT_WRITEDATA, CURLOPT_HEADERDATA, CURLOPT_READDATA, CURLOPT_XFERINFODATA}) {
    set_option(handle_, option, this);
  }
}

RemoteTransfer::~RemoteTransfer() {
  curl_easy_setopt(handle_, CURLOPT_COOKIEFILE, nullptr);  // libcurl 7.88's reset would leak it.
  curl_easy_reset(handle_);
}

void RemoteTransfer::send(const Upload& upload) {
  unsent_ = upload;
  set_option(handle_, CURLOPT_UPLOAD, 1L);
  set_option(handle_, CURLOPT_UPLOAD_BUFFERSIZE, 1L << 20U);
  set_option(handle_, CURLOPT_INFILESIZE_LARGE, static_cast<curl_off_t>(upload.size));
}

void RemoteTransfer::stall_only_after_silence(std::chrono::seconds time) {
  longest_silence_ = time;
  set_option(handle_, CURLOPT_LOW_SPEED_TIME, 0L);
}

void RemoteTransfer::set_lines(CURLoption option, const std::vector<std::string>& lines) {
  auto& owner = lists_.emplace_back();
  for (const auto& line : lines) {
    auto* const list = curl_slist_append(owner.get(), line.c_str());
    if (list == nullptr) throw std::bad_alloc{};
    if (!owner) owner.reset(list);
  }
  set_option(handle_, option, owner.get());
}

CURLcode RemoteTransfer::perform() {
  const auto code = curl_easy_perform(handle_);
  if (thrown_) std::rethrow_exception(thrown_);
  return code;
}

bool RemoteTransfer::guarded(const std::function<void()>& work) noexcept {
  try {
    work();
    return true;
  } catch (...) {
    thrown_ = std::current_exception();
    return false;
  }
}

std::size_t RemoteTransfer::on_read(char* buffer, std::size_t, std::size_t size, void* self) {
  auto& transfer = *static_cast<RemoteTransfer*>(self);
  auto& unsent = transfer.unsent_;
  const auto count = std::min<std::uint64_t>(size, unsent.size);
  const bool read = transfer.guarded([&] {
    if (unsent.file == nullptr) {
      unsent.text.copy(buffer, count, unsent.offset);
    } else if (unsent.file->read_at(unsent.offset, buffer, count) != count) {
      throw StorageError{unsent.file->path(), "became shorter while it was being sent"};
    }
  });
  unsent.offset += count;
  unsent.size -= count;
  return read ? count : CURL_READFUNC_ABORT;
}

std::size_t RemoteTransfer::on_write(char* bytes, std::size_t, std::size_t size, void* self) {
  auto& transfer = *static_cast<RemoteTransfer*>(self);
  return transfer.guarded([&] { transfer.received_({bytes, size}); }) ? size : 0;
}

std::size_t RemoteTransfer::on_header(char* bytes, std::size_t, std::size_t size, void* self) {
  constexpr std::size_t kMaxHeadBytes = 1'000'000;
  auto& transfer = *static_cast<RemoteTransfer*>(self);
  const std::string_view line{bytes, size};
  if (line.starts_with("HTTP/")) transfer.head_.clear();
  if (transfer.head_.size() > kMaxHeadBytes) return 0;
  return transfer.guarded([&] { transfer.head_ += line; }) ? size : 0;
}

int RemoteTransfer::on_progress(void* self, curl_off_t, curl_off_t received, curl_off_t,
                                curl_off_t sent) {
  auto& transfer = *static_cast<RemoteTransfer*>(self);
  const bool go_on = transfer.guarded([&] {
    transfer.progress_.advance();
    const auto now = std::chrono::steady_clock::now();
    if (std::exchange(transfer.moved_, received + sent) != received + sent)
      transfer.moved_at_ = now;
    if (transfer.longest_silence_ && now - transfer.moved_at_ > *transfer.longest_silence_) {
      throw RemoteError{RemoteError::Kind::transient, "the server stopped answering"};
    }
  });
  return go_on ? 0 : 1;
}

}  // namespace sitekeep::net
