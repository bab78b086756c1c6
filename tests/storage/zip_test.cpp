#include <catch2/catch.hpp>

#include <random>

#include "storage/file_set.hpp"
#include "storage/zip_handle.hpp"
#include "storage/zip_writer.hpp"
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
  writer.write(target, Timestamp{}, [](std::uint64_t) {});
}

ZipContents read_test_zip(const std::filesystem::path& path) {
  const auto zip = open_zip(path);
  CHECK(zip->flaw().empty());
  ZipContents files;
  for (std::size_t i = 0; i < zip->members().size(); ++i) {
    auto& bytes = files[zip->members()[i].name];
    zip->read(i, [&](std::string_view piece) { bytes += piece; });
  }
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

}  // namespace sitekeep::storage
