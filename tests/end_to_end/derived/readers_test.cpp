#include "tests/end_to_end/derived/document_site.hpp"

namespace sitekeep::test {
namespace {

std::string text_of_nights_report(const DocumentSite& site) {
  const auto night = site.ask({"capture", site.server.url(), "--report", "always"});
  return run_process({"unzip", "-p", night.at("report"), "*/data/index/text-*"}).out;
}

}  // namespace

TEST_CASE_METHOD(DocumentSite, "a document is parsed once for all nights and searches") {
  for (int night = 0; night < 2; ++night) {
    CHECK_THAT(text_of_nights_report(*this), Contains("Overdraft"));
    CHECK(ask({"search", "overdraft"}).at("total") == 1);
  }
  CHECK(reader_calls() == 1);
}

TEST_CASE_METHOD(DocumentSite, "a search reads a file again whose reader failed once") {
  capture({"--report", "never"});
  next_reader_does(GENERATE("kill -KILL $$", "kill -SEGV $$", "exit 127", "exit 99"));
  CHECK_THAT(ask({"search", "overdraft"}).at("unsearched").at(0).at("reason"), Contains("killed"));

  const auto second = ask({"search", "overdraft"});
  CHECK(second.at("total") == 1);
  CHECK(second.at("unsearched").empty());
}

TEST_CASE_METHOD(DocumentSite, "the next report reads a file again whose reader was killed") {
  next_reader_does("kill -KILL $$");
  CHECK_THAT(text_of_nights_report(*this), !Contains("Overdraft"));
  CHECK_THAT(text_of_nights_report(*this), Contains("Overdraft"));
}

TEST_CASE_METHOD(DocumentSite, "a file that passed the limit on time is not read at each search") {
  capture({"--report", "never"});
  next_reader_does("kill -XCPU $$");
  for (int search = 0; search < 2; ++search)
    CHECK_THAT(ask({"search", "overdraft"}).at("unsearched").at(0).at("reason"), Contains("limit"));
  CHECK(reader_calls() == 1);
}

TEST_CASE_METHOD(DocumentSite, "another pdftotext reads each file again") {
  install_reader("sed s/Overdraft/Garbled/");
  CHECK_THAT(text_of_nights_report(*this), Contains("Garbled"));
  CHECK(ask({"search", "garbled"}).at("total") == 1);

  install_reader("cat");
  CHECK(ask({"search", "garbled"}).at("total") == 0);
  CHECK(ask({"search", "overdraft"}).at("total") == 1);
  CHECK_THAT(text_of_nights_report(*this), Contains("Overdraft"));
}

}  // namespace sitekeep::test
