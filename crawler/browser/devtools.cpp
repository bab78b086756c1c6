#include "crawler/browser/devtools.hpp"

#include <fmt/format.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <vector>

#include "common/base/text.hpp"
#include "crawler/browser/emulation.hpp"

namespace sitekeep::browser {
namespace {

constexpr const char* kBrowserGone = "the browser ended";

/// A page's strings may hold half a surrogate pair, which the JSON library refuses.
Json parse_message(std::string_view text) {
  auto message = Json::parse(text, nullptr, false);
  if (!message.is_discarded()) return message;
  auto mended = valid_utf8(text);
  for (auto at = mended.find('\\'); at != std::string::npos; at = mended.find('\\', at + 2)) {
    if (mended.size() > at + 5 && mended.compare(at, 3, "\\ud") == 0 && mended[at + 3] >= '8') {
      mended.replace(at + 2, 4, "fffd");
    }
  }
  return Json::parse(mended, nullptr, false);
}

}  // namespace

DevTools::DevTools(int socket, OnEvent on_event) : socket_{socket}, on_event_{std::move(on_event)} {
  const timeval patience{.tv_sec = 30};  // A browser that reads nothing for so long is hung.
  ::setsockopt(socket_, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
  reader_ = std::thread{[this] { read(); }};
}

DevTools::~DevTools() {
  close();
  reader_.join();
}

void DevTools::close() {
  ::shutdown(socket_, SHUT_RDWR);
  fail_calls(nullptr, kBrowserGone);
}

bool DevTools::is_open() {
  const std::scoped_lock lock{mutex_};
  return open_;
}

Json DevTools::call(const std::string& session, std::string_view method, Json parameters,
                    Clock::time_point deadline) {
  std::unique_lock lock{mutex_};
  if (!open_) throw BrowserError{kBrowserGone};
  const int id = ++last_id_;
  auto reply = calls_.emplace(id, Call{session}).first->second.reply.get_future();
  lock.unlock();
  send(id, session, method, std::move(parameters));
  if (reply.wait_until(deadline) != std::future_status::ready) {
    lock.lock();
    calls_.erase(id);
    throw BrowserError{session.empty() ? "the browser hung" : "the tab hung"};
  }
  auto message = reply.get();
  if (message.contains("error")) throw BrowserError{message["error"].value("message", "")};
  return std::move(message["result"]);
}

void DevTools::post(const std::string& session, std::string_view method, Json parameters) {
  std::unique_lock lock{mutex_};
  const int id = ++last_id_;
  lock.unlock();
  send(id, session, method, std::move(parameters));
}

Json DevTools::evaluate(const std::string& session, const std::string& script,
                        Clock::time_point deadline, bool by_value, const std::string& object) {
  Json parameters{{"awaitPromise", true}, {"returnByValue", by_value}};
  if (object.empty()) {
    parameters["expression"] = script;
  } else {
    parameters["objectId"] = object;
    parameters["functionDeclaration"] = "async function() { return (" + script + "\n); }";
  }
  auto answer = call(session, object.empty() ? "Runtime.evaluate" : "Runtime.callFunctionOn",
                     std::move(parameters), deadline);
  if (answer.contains("exceptionDetails")) {
    const auto description = answer["result"].value("description", "");
    throw BrowserError{
        fmt::format("a script failed: {}", cut_text(split(description, '\n').front(), 300))};
  }
  return std::move(answer["result"][by_value ? "value" : "objectId"]);
}

std::pair<std::string, std::string> DevTools::open_tab(Clock::time_point deadline,
                                                       web::Device device) {
  // Even a headless window draws its tabs and its toolbar for each page, unless it fills the
  // screen.
  const Json window{{"url", "about:blank"}, {"newWindow", true}, {"windowState", "fullscreen"}};
  const std::string target = call("", "Target.createTarget", window, deadline).at("targetId");
  const std::string session =
      call("", "Target.attachToTarget", {{"targetId", target}, {"flatten", true}}, deadline)
          .at("sessionId");
  emulate(*this, session, device, deadline);
  for (const char* command : {"Inspector.enable", "Page.enable"}) post(session, command);
  return {session, target};
}

void DevTools::send(int id, const std::string& session, std::string_view method, Json parameters) {
  Json message{{"id", id}, {"method", method}};
  message["params"] = std::move(parameters);
  if (!session.empty()) message["sessionId"] = session;
  const auto text = message.dump(-1, ' ', false, Json::error_handler_t::replace);
  const std::scoped_lock lock{sending_};
  for (std::string_view rest{text.c_str(), text.size() + 1}; !rest.empty();) {
    const auto sent = ::send(socket_, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent >= 0) {
      rest.remove_prefix(static_cast<std::size_t>(sent));
    } else if (errno != EINTR) {
      close();
      return;
    }
  }
}

void DevTools::read() {
  std::vector<char> buffer(std::size_t{1} << 18U);
  std::string text;
  try {
    while (true) {
      const auto size = ::read(socket_, buffer.data(), buffer.size());
      if (size < 0 && errno == EINTR) continue;
      if (size <= 0) break;
      std::string_view rest{buffer.data(), static_cast<std::size_t>(size)};
      for (auto end = rest.find('\0'); end != std::string_view::npos; end = rest.find('\0')) {
        take(parse_message(text.append(rest.substr(0, end))));
        text.clear();
        rest.remove_prefix(end + 1);
      }
      text.append(rest);
    }
  } catch (const std::exception&) {
    fail_calls(nullptr, "the browser sent a message that is not of the DevTools protocol");
  }
  close();
}

void DevTools::take(Json message) {
  if (message.contains("id")) {
    const std::scoped_lock lock{mutex_};
    if (auto call = calls_.extract(message["id"].get<int>())) {
      call.mapped().reply.set_value(std::move(message));
    }
    return;
  }
  const std::string event = message.at("method");
  const auto session = message.value("sessionId", "");
  if (event == "Inspector.targetCrashed") fail_calls(&session, "the tab crashed");
  on_event_(session, event, message["params"]);
}

void DevTools::fail_calls(const std::string* session, const char* cause) {
  const std::scoped_lock lock{mutex_};
  if (session == nullptr) open_ = false;
  for (auto call = calls_.begin(); call != calls_.end();) {
    if (session != nullptr && call->second.session != *session) {
      ++call;
      continue;
    }
    call->second.reply.set_value({{"error", {{"message", cause}}}});
    call = calls_.erase(call);
  }
}

}  // namespace sitekeep::browser
