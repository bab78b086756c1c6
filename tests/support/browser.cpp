#include "tests/support/browser.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <nlohmann/json.hpp>
#include <thread>
#include <utility>

#include "common/base/base64.hpp"
#include "crawler/browser/chromium_process.hpp"
#include "crawler/browser/devtools.hpp"
#include "tests/support/process.hpp"

namespace sitekeep::test {
namespace {

using nlohmann::json;

constexpr std::chrono::milliseconds kBrowserPatience = std::chrono::minutes{2};

/// Chromium is started with a bare environment, but a prelude may run sitekeep.
std::string sanitizer_exports() {
  std::string lines;
  for (const char* name : {"ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS"}) {
    if (const char* value = std::getenv(name))
      lines += fmt::format("export {}='{}'\n", name, value);
  }
  return lines;
}

std::vector<std::string> isolated_chromium(const std::string& prelude) {
  return {find_program("unshare").value(),
          unshare_options(),
          "sh",
          "-c",
          "ip link set lo up\n" + sanitizer_exports() + prelude + "\nexec chromium \"$@\"",
          "sh",
          "--no-sandbox",
          "--disable-dev-shm-usage",
          "--disable-features=IsolateSandboxedIframes"};
}

}  // namespace

class Browser::Connection {
 public:
  explicit Connection(const std::string& prelude) : chromium_{isolated_chromium(prelude)} {
    try {
      session_ = devtools_.open_tab(deadline(), web::Device::desktop).first;
    } catch (const browser::BrowserError&) {
      throw std::runtime_error{"Chromium does not answer: " + chromium_.last_words()};
    }
    for (const char* domain : {"Network", "Runtime", "Log"}) call(std::string{domain} + ".enable");
  }

  json call(const std::string& method, const json& parameters = json::object()) {
    return devtools_.call(session_, method, parameters, deadline());
  }

  json evaluate(const std::string& script, bool by_value = true) {
    return devtools_.evaluate(session_, script, deadline(), by_value);
  }

  struct Notes {
    std::vector<std::string> requests;
    std::vector<std::string> dialogs;
    std::vector<std::string> errors;
  };

  /// As they stand now; the connection's thread goes on adding to its own.
  const Notes& notes() {
    const std::scoped_lock lock{mutex_};
    for (const auto list : {&Notes::requests, &Notes::dialogs, &Notes::errors}) {
      std::ranges::move(std::exchange(fresh_.*list, {}), std::back_inserter(notes_.*list));
    }
    return notes_;
  }

 private:
  static browser::Clock::time_point deadline() { return browser::Clock::now() + kBrowserPatience; }

  void note(const std::string& session, const std::string& event, json& details) {
    const std::scoped_lock lock{mutex_};
    if (event == "Network.requestWillBeSent") {
      fresh_.requests.push_back(details["request"]["url"]);
    } else if (event == "Network.webSocketCreated" || event == "Page.windowOpen") {
      fresh_.requests.push_back(details["url"]);
    } else if (event == "Page.javascriptDialogOpening") {
      fresh_.dialogs.push_back(details["message"]);
      devtools_.post(session, "Page.handleJavaScriptDialog", {{"accept", false}});
    } else if (event == "Runtime.exceptionThrown" ||
               (event == "Runtime.consoleAPICalled" && details["type"] == "error") ||
               (event == "Log.entryAdded" && details["entry"]["level"] == "error")) {
      fresh_.errors.push_back(details.dump());
    }
  }

  std::mutex mutex_;
  Notes fresh_;
  Notes notes_;
  std::string session_;
  browser::ChromiumProcess chromium_;
  browser::DevTools devtools_{chromium_.socket(),
                              [this](const auto& session, const auto& event, auto& details) {
                                note(session, event, details);
                              }};
};

std::string unshare_options() {
  for (const char* options : {"-n", "-rn"}) {
    if (run_process({"unshare", options, "ip", "link", "set", "lo", "up"}).exit_code == 0) {
      return options;
    }
  }
  return {};
}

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
  return from_base64(connection_->call("Page.captureScreenshot")["data"]);
}

std::string Browser::print() { return from_base64(connection_->call("Page.printToPDF")["data"]); }

const std::vector<std::string>& Browser::requests() const { return connection_->notes().requests; }
const std::vector<std::string>& Browser::dialogs() const { return connection_->notes().dialogs; }
const std::vector<std::string>& Browser::errors() const { return connection_->notes().errors; }

std::string file_url(const std::filesystem::path& path) {
  std::string url = "file://";
  for (const unsigned char byte : path.string()) {
    const bool plain = byte > ' ' && byte < 0x7F && byte != '%' && byte != '#' && byte != '?';
    url += plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  return url;
}

}  // namespace sitekeep::test
