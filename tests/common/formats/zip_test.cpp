#include <catch2/catch.hpp>

#include <random>

#include "common/base/error.hpp"
#include "common/base/sorted_spool.hpp"
#include "common/formats/file_set.hpp"
#include "common/formats/zip_format.hpp"
#include "common/formats/zip_writer.hpp"
#include "tests/support/process.hpp"

namespace sitekeep::storage {
namespace {

using ZipContents = std::map<std::string, std::string>;

void write_test_zip(const std::filesystem::path& path, const ZipContents& files) {
  ZipWriter writer{path.parent_path()};
  for (const auto& file : files) {
    writer.add(file.first, [&](const ByteSink& sink) { sink(file.second); });
  }
  auto target = File::create(path);
  writer.write(target, Timestamp{}, {});
}

ZipContents read_test_zip(const std::filesystem::path& path) {
  const auto zip = open_zip(path);
  CHECK(zip->flaw().empty());
  ZipContents files;
  zip->each_member([&](std::size_t index, const FileSet::Member& member) {
    auto& bytes = files[member.name];
    zip->read(index, [&](std::string_view piece) { bytes += piece; });
  });
  return files;
}

}  // namespace

TEST_CASE("ZIP entries on both sides of the streaming limit read back, also with unzip") {
  std::mt19937 random{1};
  std::string noise(2 * kWholeEntryBytes, '\0');
  for (char& c : noise) c = static_cast<char>(random());
  ZipContents files;
  for (const auto size : {0UL, 1UL, kWholeEntryBytes, kWholeEntryBytes + 1, noise.size()}) {
    files["noise" + std::to_string(size)] = noise.substr(0, size);
    files["text" + std::to_string(size)] = std::string(size, 'a');
  }
  files["text, then noise"] = std::string(kWholeEntryBytes, 'a') + noise;
  const test::TempDir dir;
  write_test_zip(dir / "a.zip", files);

  CHECK((read_test_zip(dir / "a.zip") == files));
  REQUIRE(test::run_process({"unzip", "-q", "a.zip", "-d", "out"}, {.cwd = dir.path()}).exit_code ==
          0);
  CHECK((test::read_tree(dir / "out") == files));
}

TEST_CASE("a name that is not ASCII is flagged as UTF-8 in both ZIP headers") {
  const test::TempDir dir;
  write_test_zip(dir / "a.zip", {{"größe.html", "x"}});
  const auto bytes = test::read_bytes(dir / "a.zip");
  CHECK((bytes.at(bytes.find("PK\3\4") + 7) & 8) != 0);
  CHECK((bytes.at(bytes.find("PK\1\2") + 9) & 8) != 0);
}

TEST_CASE("a ZIP holds more than 65,535 entries") {
  ZipContents files;
  for (int i = 0; i < 66'000; ++i) files[std::to_string(i)] = std::to_string(i);
  const test::TempDir dir;
  write_test_zip(dir / "a.zip", files);
  CHECK((read_test_zip(dir / "a.zip") == files));
  CHECK(test::run_process({"unzip", "-tq", dir / "a.zip"}).exit_code == 0);
}

TEST_CASE("a name cannot be in a ZIP twice") {
  const test::TempDir dir;
  ZipWriter writer{dir.path()};
  for (const auto* name : {"a", "b", "a"}) writer.add(name, [](const ByteSink&) {});
  auto target = File::create(dir / "a.zip");
  CHECK_THROWS_WITH(writer.write(target, Timestamp{}, {}), Catch::Contains("twice"));
}

TEST_CASE("a ZIP from zip reads back: plain, as ZIP64, streamed, or with a comment") {
  const ZipContents files{{"a.txt", std::string(5000, 'a')}, {"empty", ""}, {"한글.txt", "b"}};
  const test::TempDir dir;
  for (const auto& [name, bytes] : files) test::write_bytes(dir / name, bytes);
  const std::string command =
      GENERATE("zip -q z.zip *", "zip -q -fz z.zip *", "zip -q - * | cat >.z && mv .z z.zip",
               "echo Hello | zip -qz z.zip *");
  CAPTURE(command);
  REQUIRE(test::run_process({"sh", "-c", command}, {.cwd = dir.path()}).exit_code == 0);
  CHECK(read_test_zip(dir / "z.zip") == files);
}

TEST_CASE("no cut and no changed byte makes a ZIP pass with other files") {
  const ZipContents files{{"deflated", std::string(500, 'a')}, {"stored", "b"}};
  const test::TempDir dir;
  write_test_zip(dir / "a.zip", files);
  const auto bytes = test::read_bytes(dir / "a.zip");
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    CAPTURE(at);
    test::write_bytes(dir / "b.zip", bytes.substr(0, at));
    CHECK_THROWS_AS(open_zip(dir / "b.zip"), DamageError);
    for (const char mask : {'\x01', '\xFF'}) {
      auto changed = bytes;
      changed[at] = static_cast<char>(changed[at] ^ mask);
      test::write_bytes(dir / "b.zip", changed);
      try {
        if (open_zip(dir / "b.zip")->flaw().empty()) {
          const auto found = read_test_zip(dir / "b.zip");
          CHECK(found == files);
        }
      } catch (const DamageError&) {
        SUCCEED();
      } catch (const BadMember&) {
        SUCCEED();
      }
    }
  }
  test::write_bytes(dir / "b.zip", bytes + "more");
  CHECK_FALSE(open_zip(dir / "b.zip")->flaw().empty());
}

TEST_CASE("a sorted spool merges its runs, also with records larger than its buffers") {
  using Records = std::vector<std::pair<std::string, std::string>>;
  const test::TempDir dir;
  SortedSpool spool{dir.path(), 100'000};
  std::mt19937 random{1};
  Records records{{"", ""}, {"\xFF", "last"}};
  for (int i = 0; i < 5000; ++i) {
    records.emplace_back(std::to_string(random() % 3000),
                         std::string(i % 100 == 0 ? 70'000 : random() % 50, 'v'));
  }
  for (const auto& [key, value] : records) spool.add(key, value);
  Records found;
  spool.visit([&](auto key, auto value) { found.emplace_back(key, value); });
  std::ranges::sort(records);
  CHECK((found == records));
}

}  // namespace sitekeep::storage
