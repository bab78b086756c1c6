#pragma once

#include <fmt/format.h>

#include "common/base/digest.hpp"
#include "tests/integrity/small_site.hpp"

namespace sitekeep::test {

/// A WARC 1.0 record, as another tool would write it. `fields` are whole lines.
inline std::string foreign_record(std::string_view type, std::string_view url,
                                  std::string_view date, std::string_view block,
                                  std::string_view fields = {}) {
  return fmt::format(
      "WARC/1.0\r\nWARC-Type: {}\r\nWARC-Record-ID: <urn:x:{:.16}>\r\nWARC-Date: {}\r\n"
      "WARC-Target-URI: <{}>\r\nWARC-Block-Digest: sha256:{}\r\n{}Content-Length: "
      "{}\r\n\r\n{}\r\n\r\n",
      type, sha256_hex(fmt::format("{}{}{}{}", type, url, date, block)), date, url,
      sha256_hex(block), fields, block.size(), block);
}

inline constexpr std::string_view kHtmlHead = "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n";

inline std::string foreign_page(std::string_view url, std::string_view date,
                                std::string_view body) {
  return foreign_record("response", url, date, fmt::format("{}{}", kHtmlHead, body),
                        fmt::format("WARC-Payload-Digest: sha256:{}\r\n", sha256_hex(body)));
}

/// An archive to import into, and a folder for the inputs.
struct Importing {
  Importing() = default;
  explicit Importing(std::filesystem::path archive) : root{std::move(archive)} {}

  [[nodiscard]] nlohmann::json run(std::vector<std::string> words, int exit_code = 0) const {
    words.insert(words.end(), {"--archive", root});
    return answer_of(words, exit_code);
  }

  nlohmann::json take(const std::filesystem::path& input, int exit_code = 0) {
    return last = run({"import", input}, exit_code);
  }

  nlohmann::json take_bytes(std::string_view bytes, int exit_code = 0) {
    write_bytes(dir / "in.warc", bytes);
    return take(dir / "in.warc", exit_code);
  }

  [[nodiscard]] std::string message() const { return last["message"]; }

  /// The last import's line for the URL, or null.
  [[nodiscard]] nlohmann::json entry(const std::string& url) const {
    const auto listing = run({"list", "--capture", last["capture_id"]});
    for (const auto& line : listing["urls"]) {
      if (line["url"] == url) return line;
    }
    return {};
  }

  [[nodiscard]] std::string cat(const std::string& url, const std::string& at = "now") const {
    return sitekeep({"cat", url, "--at", at, "--archive", root}).out;
  }

  /// The URL's file in pages/ or assets/, or "none".
  [[nodiscard]] std::string file(const std::string& url) const {
    for (const auto& [path, bytes] : read_tree(root)) {
      if ((path.starts_with("pages/") || path.starts_with("assets/")) &&
          path.find(sha256_hex(url)) != std::string::npos) {
        return bytes;
      }
    }
    return "none";
  }

  /// By gzip, not by our own reader.
  [[nodiscard]] std::string records() const {
    const std::string id = last["captures"][0];
    return run_process({"gzip", "-dc", root / "captures" / id / "00000.warc.gz"}).out;
  }

  /// All but the notes of the attempts.
  [[nodiscard]] std::map<std::string, std::string> tree() const {
    auto files = read_tree(root);
    std::erase_if(files, [](const auto& item) {
      return item.first.starts_with("imports/") || item.first == ".sitekeep-lock";
    });
    return files;
  }

  /// The archive and both reports of the last import pass `verify`. Returns the ZIP.
  std::string require_sound() {
    REQUIRE(answer_of({"verify", root})["foreign"].empty());
    std::string report;
    for (const auto* format : {"wacz", "zip"}) {
      report = run({"report", "--capture", last["capture_id"], "--format", format})["report"];
      REQUIRE(answer_of({"verify", report})["ok"] == true);
    }
    return report;
  }

  TempDir dir;
  std::filesystem::path root = dir / "archive";
  nlohmann::json last;
};

inline bool holds(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

}  // namespace sitekeep::test
