#include "common/base/reservation.hpp"

#include <catch2/catch.hpp>

#include <set>
#include <thread>

#include "common/base/error.hpp"
#include "tests/support/files.hpp"

namespace sitekeep::storage {
namespace {

using IfTaken = Reservation::IfTaken;
using ReservedFolder = std::map<std::string, std::string>;

}  // namespace

TEST_CASE("a reservation holds its name in any letter case, until it ends") {
  const test::TempDir dir;
  {
    const Reservation held{dir / "Site.zip", IfTaken::renumber};
    CHECK(test::read_tree(dir.path()) == ReservedFolder{{".site.zip.part", ""}});
    CHECK(Reservation{dir / "SITE.zip", IfTaken::renumber}.commit() == dir / "SITE (1).zip");
    CHECK_THROWS_AS(Reservation(dir / "site.zip", IfTaken::overwrite), StorageError);
  }
  CHECK(test::read_tree(dir.path()) == ReservedFolder{{"SITE (1).zip", ""}});
}

TEST_CASE("a dead export's file is cleared, and other programs' files are not") {
  const test::TempDir dir;
  ReservedFolder kept{{".film.mkv.part", "a"}, {"site.zip.part", "b"}, {".Site.zip.part", "c"}};
  for (const auto& [name, bytes] : kept) test::write_bytes(dir / name, bytes);
  test::write_bytes(dir / ".site.zip.part", "half a ZIP");
  test::write_bytes(dir / ".another.zip.part", "half a ZIP");

  Reservation reservation{dir / "site.zip", IfTaken::renumber};
  reservation.file().write("whole");
  reservation.commit();
  kept["site.zip"] = "whole";
  CHECK(test::read_tree(dir.path()) == kept);
}

TEST_CASE("a link in a reservation's place is not written through") {
  const test::TempDir dir;
  test::write_bytes(dir / "victim", "");
  std::filesystem::create_symlink(dir / "victim", dir / ".site.zip.part");
  Reservation reservation{dir / "site.zip", IfTaken::renumber};
  reservation.file().write("ours");
  CHECK(reservation.commit() == dir / "site (1).zip");
  CHECK(test::read_bytes(dir / "victim").empty());
}

TEST_CASE("a file that appears during an export is not replaced") {
  const test::TempDir dir;
  {
    Reservation numbered{dir / "a.zip", IfTaken::renumber};
    Reservation chosen{dir / "b.zip", IfTaken::refuse};
    numbered.file().write("ours");
    test::write_bytes(dir / "a.zip", "theirs");
    test::write_bytes(dir / "b.zip", "theirs");
    CHECK(numbered.commit() == dir / "a (1).zip");
    CHECK_THROWS_AS(chosen.commit(), StorageError);
  }
  CHECK(test::read_tree(dir.path()) ==
        ReservedFolder{{"a.zip", "theirs"}, {"a (1).zip", "ours"}, {"b.zip", "theirs"}});
}

TEST_CASE("racing exports each keep their own bytes") {
  const test::TempDir dir;
  {
    std::vector<std::jthread> threads(8);
    for (std::size_t t = 0; t < threads.size(); ++t) {
      threads[t] = std::jthread{[&dir, t] {
        for (std::size_t i = 0; i < 10; ++i) {
          Reservation reservation{dir / "site.zip", IfTaken::renumber};
          reservation.file().write(std::to_string(t * 10 + i));
          reservation.commit();
        }
      }};
    }
  }
  std::set<std::string> contents;
  for (const auto& [name, bytes] : test::read_tree(dir.path())) {
    CHECK(is_numbered_name(name, "site.zip"));
    contents.insert(bytes);
  }
  CHECK(contents.size() == 80);
}

}  // namespace sitekeep::storage
