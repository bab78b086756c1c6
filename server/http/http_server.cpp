#include "server/http/http_server.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <microhttpd.h>
#include <netdb.h>
#include <re2/re2.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <mutex>
#include <tuple>

#include "common/base/error.hpp"
#include "common/web/text/ascii.hpp"
#include "server/http/byte_range.hpp"

namespace sitekeep::server {
namespace {

constexpr unsigned kMostConnections = 500;
constexpr unsigned kIdleSeconds = 30;
constexpr std::size_t kLargestHead = 64'000;
constexpr std::size_t kLargestBody = 16'000;

File listening_socket(std::string_view address) {
  std::string host;
  unsigned short port = 0;  // NOLINT(google-runtime-int): what RE2 reads.
  if (!RE2::FullMatch(std::string{address}, R"(\[?(.*?)\]?:(\d+))", &host, &port))
    throw std::invalid_argument{"--listen expects HOST:PORT, as 127.0.0.1:8420"};
  const addrinfo wanted{.ai_flags = AI_NUMERICHOST | AI_PASSIVE, .ai_socktype = SOCK_STREAM};
  addrinfo* raw = nullptr;
  if (host == "localhost") host = "127.0.0.1";
  if (::getaddrinfo(host.empty() ? nullptr : host.c_str(), std::to_string(port).c_str(), &wanted,
                    &raw) != 0)
    throw std::invalid_argument{fmt::format("--listen expects an IP address, not '{}'", host)};
  const std::unique_ptr<addrinfo, decltype(&::freeaddrinfo)> found{raw, &::freeaddrinfo};
  File socket{::socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0)};
  const int yes = 1;
  if (::setsockopt(socket.descriptor(), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) != 0 ||
      ::bind(socket.descriptor(), found->ai_addr, found->ai_addrlen) != 0 ||
      ::listen(socket.descriptor(), SOMAXCONN) != 0)
    throw_errno(address, "listen");
  return socket;
}

/// For libmicrohttpd, which closes what it is given.
int duplicate(const File& file) { return ::fcntl(file.descriptor(), F_DUPFD_CLOEXEC, 0); }

/// Sends a part of a response's file.
struct FilePart {
  File file;
  ByteRange range;
  std::function<bool()> must_stop;

  static ssize_t read(void* self, std::uint64_t at, char* buffer, std::size_t size) {
    const auto& part = *static_cast<FilePart*>(self);
    if (part.must_stop && part.must_stop()) return MHD_CONTENT_READER_END_WITH_ERROR;
    const auto count =
        ::pread(part.file.descriptor(), buffer, size, static_cast<off_t>(part.range.start + at));
    return count > 0 ? count : MHD_CONTENT_READER_END_WITH_ERROR;
  }

  static void release(void* self) {
    const std::unique_ptr<FilePart> part{static_cast<FilePart*>(self)};
  }
};

MHD_Response* file_response(const Request& request, Response& response, File file) {
  constexpr std::size_t kPieceBytes = 128'000;
  const auto range = choose_range(request, file.size(), response);
  auto part = std::make_unique<FilePart>(FilePart{std::move(file), range, response.must_stop});
  auto* const made = MHD_create_response_from_callback(range.length, kPieceBytes, &FilePart::read,
                                                       part.get(), &FilePart::release);
  if (made != nullptr) std::ignore = part.release();
  return made;
}

MHD_Result send_response(MHD_Connection* connection, const Request& request, Response response) {
  const std::unique_ptr<MHD_Response, decltype(&MHD_destroy_response)> sent{
      response.file ? file_response(request, response, *std::move(response.file))
                    : MHD_create_response_from_buffer(response.body.size(), response.body.data(),
                                                      MHD_RESPMEM_MUST_COPY),
      &MHD_destroy_response};
  if (!sent) return MHD_NO;
  response.headers["Content-Type"] = response.type;
  // It refuses a value that holds a line end.
  for (const auto& [name, value] : response.headers)
    MHD_add_response_header(sent.get(), name.c_str(), value.c_str());
  return MHD_queue_response(connection, response.status, sent.get());
}

MHD_Result add_header(void* request, MHD_ValueKind /*kind*/, const char* name, const char* value) {
  static_cast<Request*>(request)->headers.emplace(web::ascii::lowered(name), value);
  return MHD_YES;
}

}  // namespace

Listener::Listener(std::string_view address) : socket{listening_socket(address)} {
  sockaddr_storage own{};
  socklen_t size = sizeof own;
  std::array<char, NI_MAXHOST> host{};
  std::array<char, NI_MAXSERV> port{};
  auto* const name = reinterpret_cast<sockaddr*>(&own);
  if (::getsockname(socket.descriptor(), name, &size) != 0 ||
      ::getnameinfo(name, size, host.data(), host.size(), port.data(), port.size(),
                    NI_NUMERICHOST | NI_NUMERICSERV) != 0)
    throw_errno(address, "listen");
  authority =
      fmt::format(own.ss_family == AF_INET6 ? fmt::runtime("[{}]:{}") : fmt::runtime("{}:{}"),
                  host.data(), port.data());
  is_loopback = authority.starts_with("127.") || authority.starts_with("[::1]");
}

class HttpServer::Daemon {
 public:
  Daemon(const Listener& listener, Handler handler)
      : handler_{std::move(handler)},
        daemon_{MHD_start_daemon(
                    MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0,
                    nullptr, nullptr, &on_data, this, MHD_OPTION_LISTEN_SOCKET,
                    duplicate(listener.socket), MHD_OPTION_CONNECTION_LIMIT, kMostConnections + 100,
                    MHD_OPTION_CONNECTION_TIMEOUT, kIdleSeconds, MHD_OPTION_CONNECTION_MEMORY_LIMIT,
                    kLargestHead, MHD_OPTION_URI_LOG_CALLBACK, &on_target, nullptr,
                    MHD_OPTION_NOTIFY_COMPLETED, &on_end, nullptr, MHD_OPTION_NOTIFY_CONNECTION,
                    &on_connection, this, MHD_OPTION_END),
                &MHD_stop_daemon} {
    if (!daemon_) throw_errno(listener.authority, "serve");
  }

 private:
  using Clock = std::chrono::steady_clock;

  static void* on_target(void* /*unused*/, const char* target, MHD_Connection* /*connection*/) {
    return std::make_unique<Request>(Request{.target = target}).release();
  }

  static void on_end(void* /*unused*/, MHD_Connection* /*connection*/, void** request,
                     MHD_RequestTerminationCode /*why*/) {
    const std::unique_ptr<Request> ended{static_cast<Request*>(std::exchange(*request, nullptr))};
  }

  static void on_connection(void* self, MHD_Connection* connection, void** /*unused*/,
                            MHD_ConnectionNotificationCode event) {
    auto& daemon = *static_cast<Daemon*>(self);
    const std::scoped_lock lock{daemon.mutex_};
    auto& waits = daemon.waiting_since_;
    if (event == MHD_CONNECTION_NOTIFY_CLOSED) {
      waits.erase(connection);
      return;
    }
    waits[connection] = Clock::now();
    if (waits.size() <= kMostConnections) return;
    const auto slowest =
        std::ranges::min_element(waits, {}, [](const auto& wait) { return wait.second; });
    ::shutdown(
        MHD_get_connection_info(slowest->first, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd,
        SHUT_RDWR);
    waits.erase(slowest);
  }

  /// Is called for the head, for each piece of the body, and at the end.
  static MHD_Result on_data(void* self, MHD_Connection* connection, const char* /*path*/,
                            const char* method, const char* /*version*/, const char* data,
                            std::size_t* size, void** state) {
    auto& request = *static_cast<Request*>(*state);
    if (request.method.empty()) {
      request.method = method;
      MHD_get_connection_values(connection, MHD_HEADER_KIND, &add_header, &request);
      if (std::strtoull(request.header("content-length").c_str(), nullptr, 10) <= kLargestBody)
        return MHD_YES;
      return send_response(
          connection, request,
          {413, "text/plain", "The request is too large. Its body may have at most 16 kB.\n"});
    }
    if (*size > 0)
      return request.body.append(data, std::exchange(*size, 0)).size() <= kLargestBody ? MHD_YES
                                                                                       : MHD_NO;
    auto& daemon = *static_cast<Daemon*>(self);
    daemon.note_wait(connection, Clock::time_point::max());
    auto response = daemon.handler_(request);
    daemon.note_wait(connection, Clock::now());
    return send_response(connection, request, std::move(response));
  }

  void note_wait(MHD_Connection* connection, Clock::time_point since) {
    const std::scoped_lock lock{mutex_};
    waiting_since_[connection] = since;
  }

  Handler handler_;
  std::mutex mutex_;
  std::map<MHD_Connection*, Clock::time_point> waiting_since_;
  std::unique_ptr<MHD_Daemon, decltype(&MHD_stop_daemon)> daemon_;
};

HttpServer::HttpServer(const Listener& listener, Handler handler)
    : daemon_{std::make_unique<Daemon>(listener, std::move(handler))} {}

HttpServer::~HttpServer() = default;

}  // namespace sitekeep::server
