#include <fmt/format.h>
#include <sys/stat.h>
#include <zlib.h>
#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include <set>

#include "common/base/digest.hpp"
#include "tests/end_to_end/staged_capture.hpp"
#include "tests/support/process.hpp"

namespace sitekeep::test {
namespace {

using Findings = std::set<std::string>;

/// Runs verify, checks that its exit code fits, and returns each problem as "<kind> <path>".
Findings findings_in(const std::filesystem::path& path, std::vector<std::string> arguments = {}) {
  arguments.insert(arguments.begin(), {"verify", "--json", path});
  const auto result = sitekeep(arguments);
  INFO(result.out << result.err);
  const auto answer = nlohmann::json::parse(result.out);
  Findings findings;
  for (const auto& problem : answer.at("problems")) {
    findings.insert(problem["kind"].get<std::string>() + " " + problem["path"].get<std::string>());
  }
  CHECK(result.exit_code == (findings.empty() ? 0 : 1));
  CHECK(answer.at("ok") == findings.empty());
  return findings;
}

/// A ZIP entry whose headers may lie.
struct ForgedEntry {
  std::string name;
  std::string bytes;
  std::optional<std::size_t> declared_size;
  bool deflated = false;
  unsigned mode = S_IFREG | 0644;
  std::string local_name;  ///< If it differs from the directory's.
};

std::string forged_number(std::uint64_t value, int bytes) {
  std::string text;
  for (int i = 0; i < bytes; ++i) text += static_cast<char>(value >> (8 * i));
  return text;
}

std::string forged_deflate(const std::string& bytes) {
  auto size = compressBound(bytes.size());
  std::string packed(size, '\0');
  compress(reinterpret_cast<Bytef*>(packed.data()), &size,
           reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  return packed.substr(2, size - 6);  // Without zlib's header and checksum.
}

std::string forged_zip(const std::vector<ForgedEntry>& entries) {
  const auto n = forged_number;
  std::string zip;
  std::string directory;
  for (const auto& entry : entries) {
    const auto data = entry.deflated ? forged_deflate(entry.bytes) : entry.bytes;
    const auto size = entry.declared_size.value_or(entry.bytes.size());
    const auto crc = crc32_z(0, reinterpret_cast<const Bytef*>(entry.bytes.data()), size);
    const auto common = n(20, 2) + n(0x800, 2) + n(entry.deflated ? 8 : 0, 2) + n(0x210000, 4) +
                        n(crc, 4) + n(data.size(), 4) + n(size, 4) + n(entry.name.size(), 4);
    directory += fmt::format("PK\1\2{}{}{}{}{}{}", n(0x314, 2), common, n(0, 6),
                             n(entry.mode << 16U, 4), n(zip.size(), 4), entry.name);
    zip += fmt::format("PK\3\4{}{}{}", common,
                       entry.local_name.empty() ? entry.name : entry.local_name, data);
  }
  return zip + directory + "PK\5\6" + n(0, 4) + n(entries.size(), 2) + n(entries.size(), 2) +
         n(directory.size(), 4) + n(zip.size(), 4) + n(0, 2);
}

/// A report, unpacked so that a test can tamper with it.
struct UnpackedReport {
  /// The folder and the ZIP that Info-ZIP makes of it, with valid CRCs, must give the same answer.
  Findings findings() const {
    const auto repacked = site.dir / "repacked.zip";
    std::filesystem::remove(repacked);
    REQUIRE(run_process({"zip", "-qry", repacked, bag.filename()}, {.cwd = bag.parent_path()})
                .exit_code == 0);
    auto found = findings_in(bag);
    CHECK(findings_in(repacked) == found);
    return found;
  }

  /// As a forger would, so that sha256sum and any BagIt tool are content.
  void rewrite_bag_manifests() const {
    REQUIRE(run_process({"sh", "-c",
                         "find data -type f -exec sha256sum {} + >manifest-sha256.txt && "
                         "sha256sum bag*.txt *.html README.txt manifest-sha256.txt "
                         ">tagmanifest-sha256.txt"},
                        {.cwd = bag})
                .exit_code == 0);
  }

  /// Writes `bytes` to `path`, and puts their digest in place of the old one in `list`.
  void replace_listed(const std::string& path, const std::string& bytes,
                      const std::string& list) const {
    auto text = read_bytes(bag / list);
    text.replace(text.find(sha256_of_file(bag / path)), 64, sha256_hex(bytes));
    write_bytes(bag / path, bytes);
    write_bytes(bag / list, text);
  }

  /// The bag as a ZIP, with `entry` in place of the file of its name, or beside it if `extra`.
  std::filesystem::path forge(const ForgedEntry& entry, bool extra = false) const {
    std::vector<ForgedEntry> entries;
    for (const auto& [name, bytes] : read_tree(bag.parent_path())) {
      if (extra || name != entry.name) entries.push_back({name, bytes});
    }
    entries.push_back(entry);
    write_bytes(site.dir / "forged.zip", forged_zip(entries));
    return site.dir / "forged.zip";
  }

  StagedArchive site;
  std::filesystem::path zip = site.pack();
  std::filesystem::path bag = unzip_bag(zip, site.dir / "out");
  std::string root = bag.filename().string() + "/";
  std::string guide = site.bag_path("https://example.test/guide");
};

}  // namespace

TEST_CASE_METHOD(UnpackedReport, "an untouched report verifies as a ZIP, a bag or its folder") {
  CHECK(findings().empty());
  CHECK(findings_in(bag.parent_path()).empty());
  const auto result = sitekeep({"verify", zip});
  CHECK(result.exit_code == 0);
  CHECK_THAT(result.out, Catch::Contains(site.seal) && Catch::Contains(site.capture.info.digest));
}

TEST_CASE_METHOD(UnpackedReport, "verify names every changed, missing and added file at once") {
  const auto pdf = site.bag_path("https://example.test/terms.pdf");
  write_bytes(bag / guide, "The ISLAND guide");
  write_bytes(bag / "index.html", "All is well");
  write_bytes(bag / "data/legacy/orphan.html", "Longer than it was before");
  std::filesystem::remove(bag / pdf);
  write_bytes(bag / "data/pages/extra.html", "new");
  write_bytes(bag / "notes.txt", "new");
  CHECK(findings() == Findings{"changed " + guide, "changed index.html",
                               "changed data/legacy/orphan.html", "missing " + pdf,
                               "added data/pages/extra.html", "added notes.txt"});
  CHECK_THAT(sitekeep({"verify", bag}).out,
             Catch::Contains(guide) && Catch::Contains(pdf) && Catch::Contains("6 problems"));
}

TEST_CASE_METHOD(UnpackedReport, "the loss of any one file is named, and nothing else") {
  for (const auto& [path, bytes] : read_tree(bag)) {
    std::filesystem::remove(bag / path);
    CHECK(findings_in(bag) == Findings{"missing " + path});
    write_bytes(bag / path, bytes);
  }
}

TEST_CASE_METHOD(UnpackedReport, "the capture's own manifests expose rewritten bag manifests") {
  const auto pdf = site.bag_path("https://example.test/terms.pdf");
  write_bytes(bag / guide, "The ISLAND guide");
  write_bytes(bag / "data/legacy/orphan.html", "Nobody claims ME");
  write_bytes(bag / "data/dead-letters.jsonl", "{}\n");
  std::filesystem::remove(bag / pdf);
  write_bytes(bag / "data/pages/extra.html", "new");
  rewrite_bag_manifests();
  CHECK(findings() == Findings{"changed " + guide, "changed data/legacy/orphan.html",
                               "changed data/dead-letters.jsonl", "missing " + pdf,
                               "added data/pages/extra.html"});
}

TEST_CASE_METHOD(UnpackedReport, "only --expect exposes a forgery that rewrites every manifest") {
  const auto manifest = sha256_of_file(bag / "data/manifest.jsonl");
  replace_listed(guide, "The ISLAND guide", "data/manifest.jsonl");
  rewrite_bag_manifests();
  CHECK(findings() == Findings{"changed data/manifest.jsonl"});

  auto info = read_bytes(bag / "data/capture.json");
  info.replace(info.find(manifest), 64, sha256_of_file(bag / "data/manifest.jsonl"));
  write_bytes(bag / "data/capture.json", info);
  rewrite_bag_manifests();
  CHECK(findings().empty());
  for (const auto& digest : {site.seal, site.capture.info.digest}) {
    CHECK(findings_in(bag, {"--expect", digest}) == Findings{"unexpected " + bag.string()});
    CHECK(findings_in(zip, {"--expect", digest}).empty());
  }
}

TEST_CASE_METHOD(UnpackedReport,
                 "the seal covers index.html, and the capture digest says it does not") {
  replace_listed("index.html", "All is well", "tagmanifest-sha256.txt");
  CHECK(findings_in(bag, {"--expect", site.seal}).size() == 1);
  const auto result = sitekeep({"verify", bag, "--expect", site.capture.info.digest});
  CHECK(result.exit_code == 0);
  CHECK_THAT(result.out, Catch::Contains("Only the seal covers index.html"));
}

TEST_CASE_METHOD(UnpackedReport, "an --expect that is no digest is refused, not ignored") {
  CHECK(sitekeep({"verify", zip, "--expect", ""}).exit_code == 2);
  CHECK(sitekeep({"verify", zip, "--expect", site.seal.substr(1)}).exit_code == 2);
}

TEST_CASE_METHOD(UnpackedReport, "verify names duplicates") {
  SECTION("an entry that is in the ZIP twice") {
    CHECK(findings_in(forge({root + guide, "The other guide"}, true)) ==
          Findings{"duplicated " + guide});
  }
  SECTION("a name that differs only in letter case") {
    write_bytes(bag / "INDEX.html", "All is well");
    CHECK(findings() == Findings{"added INDEX.html", "duplicated INDEX.html"});
  }
  SECTION("a line that is in a manifest twice") {
    const auto lines = read_bytes(bag / "tagmanifest-sha256.txt");
    write_bytes(bag / "tagmanifest-sha256.txt", lines + lines.substr(0, lines.find('\n') + 1));
    CHECK(findings() == Findings{"duplicated README.txt"});
  }
}

TEST_CASE_METHOD(UnpackedReport, "verify refuses unsafe entry names") {
  for (const std::string name : {"../up.txt", "/absolute.txt", "C:/drive.txt", "..\\back.txt"}) {
    CHECK(findings_in(forge({name, "x"})) == Findings{"unsafe " + name});
  }
  CHECK(findings_in(forge({root + "data/../../up.txt", "x"})) ==
        Findings{"unsafe data/../../up.txt"});
  CHECK(findings_in(forge({"beside.txt", "x"})) == Findings{"added beside.txt"});
  write_bytes(bag / "\x1B[2Jclear", "x");
  CHECK(sitekeep({"verify", forge({root + "\x1B[2Jclear", "x"})}).exit_code == 1);
  const auto result = sitekeep({"verify", bag});
  CHECK(result.exit_code == 1);
  CHECK_THAT(result.out, Catch::Contains("[2Jclear") && !Catch::Contains("\x1B"));
}

TEST_CASE_METHOD(UnpackedReport, "verify follows no symbolic link, and opens no pipe") {
  rename(bag / guide, site.dir / "outside.html");
  create_symlink(site.dir / "outside.html", bag / guide);
  CHECK(findings() == Findings{"unsafe " + guide});
  std::filesystem::remove(bag / guide);
  REQUIRE(mkfifo((bag / guide).c_str(), 0600) == 0);
  CHECK(findings_in(bag) == Findings{"unsafe " + guide});
}

TEST_CASE_METHOD(UnpackedReport, "verify refuses an entry that is larger than declared") {
  const auto page = read_bytes(bag / "index.html");
  ForgedEntry entry{root + "index.html", page + std::string(6'000'000, 'x'), page.size()};
  SECTION("stored") { entry.deflated = false; }
  SECTION("deflated") { entry.deflated = true; }
  SECTION("deflated, and too large to inflate at once") {
    entry.deflated = true;
    entry.declared_size = 5'000'000;
  }
  CHECK(findings_in(forge(entry)) == Findings{"unsafe index.html"});
}

TEST_CASE_METHOD(UnpackedReport, "an entry with two names in a ZIP is a problem") {
  const auto forged = forge({.name = root + "index.html",
                             .bytes = read_bytes(bag / "index.html"),
                             .local_name = root + "other.html"});
  CHECK(findings_in(forged) == Findings{"malformed " + forged.string()});
}

TEST_CASE_METHOD(UnpackedReport, "a manifest that cannot be understood is named") {
  write_bytes(bag / "tagmanifest-sha256.txt", std::string(64, 'a') + "  ../../outside\n");
  write_bytes(bag / "data/manifest.jsonl", "not JSON");
  CHECK(findings() ==
        Findings{"malformed tagmanifest-sha256.txt", "malformed data/manifest.jsonl"});
}

TEST_CASE_METHOD(UnpackedReport, "a flipped bit in a ZIP names its file, and a cut ZIP fails") {
  auto bytes = read_bytes(zip);
  bytes.at(bytes.find("The island guide")) ^= 1;
  write_bytes(zip, bytes);
  CHECK(findings_in(zip) == Findings{"changed " + guide});

  write_bytes(zip, bytes.substr(0, bytes.size() - 30));
  const auto result = sitekeep({"verify", zip, "--json"});
  CHECK(result.exit_code == 1);
  CHECK_THAT(nlohmann::json::parse(result.out).at("error").get<std::string>(),
             Catch::Contains("cut short"));
}

TEST_CASE("what is no report does not verify") {
  const TempDir dir;
  CHECK(sitekeep({"verify", dir.path()}).exit_code == 1);
  CHECK(sitekeep({"verify", dir / "absent.zip"}).exit_code == 1);
  write_bytes(dir / "empty.zip", "");
  CHECK(sitekeep({"verify", dir / "empty.zip"}).exit_code == 1);
  write_bytes(dir / "other.zip", forged_zip({{"letter.txt", "Dear Sir"}}));
  CHECK(sitekeep({"verify", dir / "other.zip"}).exit_code == 1);
}

}  // namespace sitekeep::test
