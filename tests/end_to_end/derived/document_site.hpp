#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "tests/end_to_end/custody/kept_site.hpp"
#include "tests/support/pdf.hpp"

namespace sitekeep::test {

/// A site with a PDF, and a pdftotext in PATH that the test can count, kill, pause and replace.
struct DocumentSite : KeptSite {
  DocumentSite() {
    std::filesystem::create_directory(tools);
    install_reader("cat");
    process.env["PATH"] = tools.string() + ':' + std::getenv("PATH");
    pdf("/terms.pdf", "Overdraft for quentinabel");
    page("/fees", "<title>Fees</title><p>Bicycles travel free.");
  }

  void pdf(const std::string& path, const std::string& words) {
    server.serve(path, pdf_saying(words), "application/pdf");
    link(path);
  }

  /// Its text passes through the shell command `filter`.
  void install_reader(const std::string& filter) const {
    write_bytes(tools / "pdftotext",
                fmt::format(R"(#!/bin/sh
cd "${{0%/*}}"
echo >> calls
if mv once running 2> /dev/null; then . ./running; fi
{} "$@" | {}
)",
                            find_program("pdftotext").value().string(), filter));
    permissions(tools / "pdftotext", std::filesystem::perms::owner_all);
  }

  /// The next call alone runs this shell command first.
  void next_reader_does(const std::string& command) const { write_bytes(tools / "once", command); }

  [[nodiscard]] std::size_t reader_calls() const {
    return exists(tools / "calls") ? read_bytes(tools / "calls").size() : 0;
  }

  /// Runs `meanwhile` while the command waits for its first pdftotext.
  ProcessResult run_paused(Words words, const std::function<void()>& meanwhile) const {
    next_reader_does("touch paused; until [ -e go ]; do sleep 0.02; done");
    words.insert(words.end(), {"--archive", archive});
    auto command = start_sitekeep(words, process);
    while (!exists(tools / "paused") && command.running())
      std::this_thread::sleep_for(std::chrono::milliseconds{10});
    REQUIRE(command.running());
    meanwhile();
    write_bytes(tools / "go", "");
    return command.wait();
  }

  /// The same search in a copy of the archive that has nothing derived.
  [[nodiscard]] Json search_afresh(const std::string& words) const {
    const TempDir other;
    std::filesystem::copy(archive, other / "copy", std::filesystem::copy_options::recursive);
    std::filesystem::remove_all(other / "copy/derived");
    return Json::parse(
        sitekeep({"search", words, "--json", "--archive", other / "copy"}, process).out);
  }

  [[nodiscard]] bool derived_holds(const std::string& bytes) const {
    return all_unpacked(archive / "derived").find(bytes) != std::string::npos;
  }

  std::filesystem::path tools = dir / "tools";
};

}  // namespace sitekeep::test
