#pragma once

#include "tests/end_to_end/custody/kept_site.hpp"
#include "tests/report/send/places.hpp"

namespace sitekeep::test {

/// A site with two pages, and an empty place for its replica.
struct ReplicatedSite : KeptSite {
  explicit ReplicatedSite(const std::string& kind = "folder") : place{Place::of_kind(kind)} {
    page("/fees", "First fee");
    page("/kim", "Secret");
  }

  Json replicate(Words words = {}, int exit_code = 0) const {
    words.insert(words.begin(), {"replicate", "--to", place->address, "--attempts", "1"});
    return ask(place->with_access(words), exit_code);
  }
  Json restore(int exit_code = 0) const {
    return ask(place->with_access({"restore", "--from", place->address}), exit_code);
  }
  Json repair(int exit_code = 0) const {
    return ask(place->with_access({"verify", "--repair", "--from", place->address}), exit_code);
  }
  [[nodiscard]] Json status(int exit_code = 0) const {
    return ask({"status"}, exit_code).at("sites").at(0);
  }

  /// The files of captures/ and ledger/, by the names that they have in a replica.
  [[nodiscard]] std::map<std::string, std::string> record() const {
    auto files = read_tree(archive);
    std::erase_if(files, [](const auto& file) {
      return !file.first.starts_with("captures/") && !file.first.starts_with("ledger/0");
    });
    return files;
  }

  /// Whether the replica holds the record, its index, and nothing else.
  [[nodiscard]] bool is_mirrored() const {
    auto files = place->files();
    return files.erase("replica.json") == 1 && files == record();
  }

  /// The path of a capture's WARC in the archive and in the replica.
  [[nodiscard]] std::string warc(std::size_t capture) const {
    return "captures/" + ids.at(capture) + "/00000.warc.gz";
  }

  /// A settings file that names the archive and a replica in a folder.
  [[nodiscard]] std::string settings(const std::string& more = {}) const {
    write_bytes(dir / "site.toml",
                fmt::format("url = '{}'\narchive = '{}'\nreplicate = '{}'\nattempts = 1\n{}\n",
                            server.url(), archive.string(), place->address, more));
    return dir / "site.toml";
  }

  /// Leaves in the index only what the first release wrote there.
  void age_index() const {
    auto index = Json::parse(place->files().at("replica.json"));
    for (const auto* key : {"swept", "owed", "locks"}) index.erase(key);
    place->write("replica.json", index.dump());
  }

  std::unique_ptr<Place> place;  ///< Null if its server is not installed.
};

inline void flip_a_bit(const std::filesystem::path& file) {
  auto bytes = read_bytes(file);
  bytes.at(bytes.size() / 2) ^= 1;
  write_bytes(file, bytes);
}

}  // namespace sitekeep::test
