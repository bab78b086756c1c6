#include "tests/support/browser.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <openssl/evp.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <nlohmann/json.hpp>
#include <thread>

#include "tests/support/process.hpp"

namespace sitekeep::test {
namespace {

using nlohmann::json;

constexpr std::chrono::milliseconds kBrowserPatience = std::chrono::minutes{2};

/// The options of unshare that give a network namespace here, or an empty text.
std::string unshare_options() {
  for (const char* options : {"-n", "-rn"}) {
    if (run_process({"unshare", options, "ip", "link", "set", "lo", "up"}).exit_code == 0) {
      return options;
    }
  }
  return {};
}

/// Open at both ends, so that neither side waits for the other.
int make_fifo(const std::filesystem::path& path) {
  const int descriptor =
      mkfifo(path.c_str(), 0600) == 0 ? ::open(path.c_str(), O_RDWR | O_CLOEXEC) : -1;
  if (descriptor < 0) throw std::runtime_error{"cannot make " + path.string()};
  return descriptor;
}

std::string decode_browser_data(const std::string& base64) {
  std::string bytes(base64.size() / 4 * 3, '\0');
  EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                  reinterpret_cast<const unsigned char*>(base64.data()),
                  static_cast<int>(base64.size()));
  bytes.resize(bytes.size() - (base64.size() - base64.find_last_not_of('=') - 1));
  return bytes;
}

}  // namespace

class Browser::Connection {
 public:
  explicit Connection(const std::string& prelude)
      : chromium_{{"unshare", unshare_options(), "sh", "-c",
                   "ip link set lo up\n" + prelude +
                       "\nexec chromium --headless --no-sandbox --disable-gpu --no-first-run "
                       "--disable-dev-shm-usage --disable-background-networking "
                       "--disable-component-update --disable-crash-reporter --disable-extensions "
                       "--disable-site-isolation-trials --disable-features=IsolateSandboxedIframes "
                       "--user-data-dir=profile --remote-debugging-pipe 3<commands 4>answers"},
                  without_proxies({.cwd = folder_.path(), .env = {{"HOME", folder_.path()}}})} {
    const json target = call("Target.createTarget", {{"url", "about:blank"}})["targetId"];
    session_ =
        call("Target.attachToTarget", {{"targetId", target}, {"flatten", true}})["sessionId"];
    for (const char* domain : {"Page", "Network", "Runtime", "Log"}) {
      call(std::string{domain} + ".enable");
    }
    call("Emulation.setDeviceMetricsOverride",
         {{"width", 1280}, {"height", 800}, {"deviceScaleFactor", 1}, {"mobile", false}});
  }

  ~Connection() {
    close(commands_);  // Chromium ends when its pipe does.
    try {
      chromium_.signal(SIGTERM);
      chromium_.wait();
    } catch (const std::exception& error) {
      fmt::print(stderr, "{}\n", error.what());
    }
    kill(-chromium_.pid(), SIGKILL);  // What the prelude started.
    close(answers_);
  }
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  json call(const std::string& method, const json& parameters = json::object()) {
    const int id = post(method, parameters);
    json message = receive();
    while (message.value("id", 0) != id) message = receive();
    if (message.contains("error")) throw std::runtime_error{method + ": " + message.dump()};
    return message["result"];
  }

  json evaluate(const std::string& script, bool by_value = true) {
    json answer =
        call("Runtime.evaluate",
             {{"expression", script}, {"awaitPromise", true}, {"returnByValue", by_value}});
    if (answer.contains("exceptionDetails")) {
      throw std::runtime_error{script + ": " + answer["result"].dump()};
    }
    return answer["result"][by_value ? "value" : "objectId"];
  }

  std::vector<std::string> requests;
  std::vector<std::string> dialogs;
  std::vector<std::string> errors;

 private:
  int post(const std::string& method, const json& parameters) {
    json message{{"id", ++last_id_}, {"method", method}, {"params", parameters}};
    if (!session_.empty()) message["sessionId"] = session_;
    const auto text = message.dump() + '\0';
    if (write(commands_, text.data(), text.size()) != std::ssize(text)) {
      throw std::runtime_error{"cannot write to Chromium"};
    }
    return last_id_;
  }

  json receive() {
    std::array<char, 1U << 16U> piece{};
    while (pending_.find('\0') == std::string::npos) {
      pollfd waiting{answers_, POLLIN, 0};
      const auto size = poll(&waiting, 1, kBrowserPatience.count()) == 1
                            ? read(answers_, piece.data(), piece.size())
                            : 0;
      if (size <= 0) throw std::runtime_error{"Chromium does not answer: " + chromium_.err()};
      pending_.append(piece.data(), size);
    }
    json message = json::parse(pending_.c_str());
    pending_.erase(0, pending_.find('\0') + 1);
    if (message.contains("method")) note(message["method"], message["params"]);
    return message;
  }

  void note(const std::string& event, json& details) {
    if (event == "Network.requestWillBeSent") {
      requests.push_back(details["request"]["url"]);
    } else if (event == "Network.webSocketCreated" || event == "Page.windowOpen") {
      requests.push_back(details["url"]);
    } else if (event == "Page.javascriptDialogOpening") {
      dialogs.push_back(details["message"]);
      post("Page.handleJavaScriptDialog", {{"accept", false}});
    } else if (event == "Runtime.exceptionThrown" ||
               (event == "Runtime.consoleAPICalled" && details["type"] == "error") ||
               (event == "Log.entryAdded" && details["entry"]["level"] == "error")) {
      errors.push_back(details.dump());
    }
  }

  TempDir folder_;
  int commands_ = make_fifo(folder_ / "commands");
  int answers_ = make_fifo(folder_ / "answers");
  Process chromium_;
  std::string session_;
  std::string pending_;
  int last_id_ = 0;
};

std::string Browser::unavailable() {
  if (!find_program("chromium")) return "chromium is not installed";
  return unshare_options().empty() ? "unshare cannot make a network namespace here" : "";
}

Browser::Browser(const std::string& prelude) : connection_{std::make_unique<Connection>(prelude)} {}
Browser::~Browser() = default;

void Browser::open(const std::string& url) {
  const json answer = connection_->call("Page.navigate", {{"url", url}});
  if (answer.contains("errorText")) throw std::runtime_error{url + ": " + answer.dump()};
  wait_until("location.href != 'about:blank' && document.readyState == 'complete'");
}

std::string Browser::evaluate(const std::string& script) {
  const json value = connection_->evaluate(script);
  return value.is_string() ? value.get<std::string>() : value.dump();
}

void Browser::wait_until(const std::string& expression) {
  const auto deadline = std::chrono::steady_clock::now() + kBrowserPatience;
  std::string last_error;
  while (std::chrono::steady_clock::now() < deadline) {
    try {
      if (evaluate("Boolean(" + expression + ")") == "true") return;
    } catch (const std::runtime_error& error) {
      last_error = error.what();  // As when the page is being replaced.
    }
    std::this_thread::sleep_for(std::chrono::milliseconds{20});
  }
  throw std::runtime_error{"never true: " + expression + " " + last_error};
}

void Browser::click(const std::string& selector) {
  json event = connection_->evaluate(
      "(element => { element.scrollIntoView({block: 'center', "
      "behavior: 'instant'}); const box = element.getClientRects()[0];"
      "return {x: box.x + box.width / 2, y: box.y + box.height / 2};"
      "})(document.querySelector(" +
      json(selector).dump() + "))");
  event.update({{"button", "left"}, {"clickCount", 1}});
  for (const char* type : {"mousePressed", "mouseReleased"}) {
    event["type"] = type;
    connection_->call("Input.dispatchMouseEvent", event);
  }
}

void Browser::follow(const std::string& selector) {
  const auto before = evaluate("performance.timeOrigin");
  click(selector);
  wait_until("performance.timeOrigin != " + before + " && document.readyState == 'complete'");
}

void Browser::press(const std::string& key) {
  static const std::map<std::string, int> kCodes{
      {"Backspace", 8},  {"Tab", 9},       {"Enter", 13},      {"Escape", 27},
      {"PageUp", 33},    {"PageDown", 34}, {"End", 35},        {"Home", 36},
      {"ArrowLeft", 37}, {"ArrowUp", 38},  {"ArrowRight", 39}, {"ArrowDown", 40}};
  json event{{"type", "keyDown"}, {"key", key}};
  if (key.size() > 1) event["windowsVirtualKeyCode"] = kCodes.at(key);
  if (key.size() == 1 || key == "Enter") event["text"] = key == "Enter" ? "\r" : key;
  connection_->call("Input.dispatchKeyEvent", event);
  event["type"] = "keyUp";
  connection_->call("Input.dispatchKeyEvent", event);
}

void Browser::type(const std::string& text) {
  connection_->call("Input.insertText", {{"text", text}});
}

void Browser::choose(const std::string& selector, const std::filesystem::path& path) {
  const json input =
      connection_->evaluate("document.querySelector(" + json(selector).dump() + ")", false);
  connection_->call("DOM.setFileInputFiles",
                    {{"objectId", input}, {"files", json::array({path.string()})}});
}

std::string Browser::send(const std::string& method, const std::string& parameters) {
  return connection_->call(method, json::parse(parameters)).dump();
}

std::string Browser::screenshot() {
  return decode_browser_data(connection_->call("Page.captureScreenshot")["data"]);
}

std::string Browser::print() {
  return decode_browser_data(connection_->call("Page.printToPDF")["data"]);
}

const std::vector<std::string>& Browser::requests() const { return connection_->requests; }
const std::vector<std::string>& Browser::dialogs() const { return connection_->dialogs; }
const std::vector<std::string>& Browser::errors() const { return connection_->errors; }

std::string file_url(const std::filesystem::path& path) {
  std::string url = "file://";
  for (const unsigned char byte : path.string()) {
    const bool plain = byte > ' ' && byte < 0x7F && byte != '%' && byte != '#' && byte != '?';
    url += plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  return url;
}

}  // namespace sitekeep::test
