#pragma once

#include <array>
#include <exception>
#include <optional>

#include "common/base/progress.hpp"
#include "common/net/curl_session.hpp"
#include "common/net/upload/remote.hpp"

/// Private to this library.
namespace sitekeep::net {

/// One blocking transfer on a handle whose address and credentials are set.
class RemoteTransfer {
 public:
  /// All must outlive the transfer. `received` gets the body.
  RemoteTransfer(CURL* handle, const ByteSink& received, const Progress& progress);
  ~RemoteTransfer();
  RemoteTransfer(const RemoteTransfer&) = delete;
  RemoteTransfer& operator=(const RemoteTransfer&) = delete;

  void send(const Upload& upload);
  void stall_only_after_silence(std::chrono::seconds time);
  /// For an option that takes a list, as CURLOPT_HTTPHEADER does.
  void set_lines(CURLoption option, const std::vector<std::string>& lines);

  /// Throws whatever a callback threw.
  [[nodiscard]] CURLcode perform();

  /// libcurl's words for the failure.
  [[nodiscard]] std::string_view detail() const { return detail_.data(); }
  /// The last response's head, as far as it has come.
  [[nodiscard]] const std::string& head() const { return head_; }

 private:
  static std::size_t on_read(char* buffer, std::size_t, std::size_t size, void* self);
  static std::size_t on_write(char* bytes, std::size_t, std::size_t size, void* self);
  static std::size_t on_header(char* bytes, std::size_t, std::size_t size, void* self);
  static int on_progress(void* self, curl_off_t, curl_off_t, curl_off_t, curl_off_t);
  /// False if `work` threw.
  bool guarded(const std::function<void()>& work) noexcept;

  CURL* handle_;
  const ByteSink& received_;
  const Progress& progress_;
  Upload unsent_;
  std::optional<std::chrono::seconds> longest_silence_;
  curl_off_t moved_ = -1;
  std::chrono::steady_clock::time_point moved_at_;
  std::vector<std::unique_ptr<curl_slist, CurlFree>> lists_;
  std::string head_;
  std::array<char, CURL_ERROR_SIZE> detail_{};
  std::exception_ptr thrown_;
};

}  // namespace sitekeep::net
