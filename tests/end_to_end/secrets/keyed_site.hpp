#pragma once

#include "tests/end_to_end/capture/captured.hpp"
#include "tests/end_to_end/custody/kept_site.hpp"

namespace sitekeep::test {

inline const std::string kKey = "Zq7-hunter-4471";
inline const std::string kNextKey = "Vx2-walrus-9083";

/// A site that is captured with a key.
struct KeyedSite : KeptSite {
  std::string capture_with(const std::string& key, Words words = {}, int exit_code = 0) {
    words.insert(words.end(), {"--header", "X-Key: " + key});
    return capture(std::move(words), exit_code);
  }

  /// Packs something into a folder of its own, checks it, and returns all that it holds.
  [[nodiscard]] std::string packed(Words words, const std::string& name = "a.zip") const {
    const TempDir out;
    words.insert(words.end(), {"--output", out / name});
    ask(words);
    const auto checked = sitekeep({"verify", out / name});
    INFO(checked.out);
    CHECK(checked.exit_code == 0);
    return all_unpacked(out.path());
  }

  /// All that the report and the WACZ of each capture hold.
  [[nodiscard]] std::string exports() const {
    std::string all;
    for (const auto& id : ids) {
      all += packed({"report", "--capture", id});
      all += packed({"report", "--capture", id, "--format", "wacz"}, "a.wacz");
    }
    return all;
  }

  /// The newest capture's report, unpacked.
  [[nodiscard]] std::filesystem::path bag() const {
    ask({"report", "--output", dir / "bag.zip", "--overwrite"});
    std::filesystem::remove_all(dir / "bag");
    REQUIRE(run_process({"unzip", "-q", dir / "bag.zip", "-d", dir / "bag"}).exit_code == 0);
    return std::filesystem::directory_iterator{dir / "bag"} -> path();
  }

  /// By path and any variant: the bytes of each file of that report, or else its line's message.
  [[nodiscard]] std::map<std::string, std::string> reported() const {
    const auto data = bag() / "data";
    std::map<std::string, std::string> files;
    for (const auto& line : json_lines(read_bytes(data / "manifest.jsonl"))) {
      auto key = line.value("url", "").substr(server.origin().size());
      if (line.contains("variant")) key += " " + line.value("variant", "");
      files[key] = line.contains("path") ? read_bytes(data / line.value("path", ""))
                                         : line.value("message", "");
    }
    return files;
  }

  [[nodiscard]] std::string said(const Words& words) const {
    const auto result = run(words);
    return result.out + result.err;
  }
};

}  // namespace sitekeep::test
