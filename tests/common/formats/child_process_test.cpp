#include "common/base/child_process.hpp"

#include <fcntl.h>
#include <sys/wait.h>

#include <catch2/catch.hpp>
#include <csignal>

#include "tests/support/files.hpp"

namespace sitekeep::test {

TEST_CASE("a child gets the files, folder and environment that it is given, and no others") {
  const TempDir dir;
  const auto output = File::create(dir / "output");
  const File inheritable{::fcntl(output.descriptor(), F_DUPFD, 50)};
  ChildProcess child{
      {"sh", "-c", "echo $ONLY $HOME >&3; ls >&3; test -e /proc/self/fd/50 || exit 7"},
      {.program = "/bin/sh",
       .files = {nullptr, nullptr, nullptr, &output},
       .environment = std::vector<std::string>{"ONLY=this"},
       .folder = dir.path()}};
  const int status = child.wait();
  CHECK(WEXITSTATUS(status) == 7);
  CHECK(read_bytes(dir / "output") == "this\noutput\n");
}

TEST_CASE("a child that is not waited for ends with its owner") {
  pid_t id = 0;
  {
    ChildProcess child{{"sleep", "1000"}, {.program = "/bin/sleep"}};
    id = child.id();
    CHECK_FALSE(child.has_ended());
  }
  CHECK(::kill(id, 0) == -1);
}

TEST_CASE("a program that cannot be started is named") {
  CHECK_THROWS_WITH(ChildProcess({"absent"}, {.program = "/absent"}),
                    Catch::Contains("/absent: cannot start"));
}

}  // namespace sitekeep::test
