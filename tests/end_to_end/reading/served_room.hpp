#pragma once

#include <thread>

#include "tests/end_to_end/custody/kept_site.hpp"

namespace sitekeep::test {

struct Answer {
  int status = 0;
  std::string head;
  std::string body;

  [[nodiscard]] std::string header(const std::string& name) const {
    const auto start = head.find("\r\n" + name + ": ");
    if (start == std::string::npos) return {};
    const auto value = head.substr(start + name.size() + 4);
    return value.substr(0, value.find('\r'));
  }
};

inline Answer curl(Words words) {
  words.insert(words.begin(),
               {"curl", "--silent", "--include", "--globoff", "--path-as-is", "--max-time", "120"});
  const auto out = run_process(words, without_proxies()).out;
  const auto end = out.find("\r\n\r\n");
  if (end == std::string::npos) return {};
  return {std::stoi(out.substr(9, 3)), out.substr(0, end), out.substr(end + 4)};
}

/// `sitekeep serve` on a free port, asked with curl.
class ServedRoom {
 public:
  explicit ServedRoom(Words words) : process_{start_sitekeep(command(std::move(words)))} {
    while (!process_.out().ends_with('\n') && process_.running())
      std::this_thread::sleep_for(std::chrono::milliseconds{10});
    INFO(process_.err());
    const auto ready = Json::parse(process_.out());
    origin = ready.at("url");
    origin.pop_back();
    if (ready.at("token").is_string()) token = ready.at("token");
  }

  /// With the token, if there is one.
  [[nodiscard]] Answer get(const std::string& target, Words words = {}) const {
    if (!token.empty()) words.insert(words.end(), {"-H", "Authorization: Bearer " + token});
    words.push_back(target.starts_with('/') ? origin + target : target);
    return curl(words);
  }

  std::string origin;
  std::string token;

 private:
  static Words command(Words words) {
    if (std::ranges::count(words, "--listen") == 0)
      words.insert(words.end(), {"--listen", "127.0.0.1:0"});
    words.insert(words.begin(), {"serve", "--json"});
    return words;
  }

  Process process_;
};

/// A capture with the clock set to the start of that day, in UTC.
inline void capture_on(KeptSite& site, const std::string& day, int exit_code = 0) {
  const auto result = sitekeep({"capture", site.server.url(), "--archive", site.archive,
                                "--attempts", "1", "--report", "never", "--json"},
                               with_clock("@" + day + " 00:00:00", {.env = {{"TZ", "UTC"}}}));
  INFO(result.out << result.err);
  REQUIRE(result.exit_code == exit_code);
  site.ids.push_back(Json::parse(result.out).at("capture_id"));
}

}  // namespace sitekeep::test
