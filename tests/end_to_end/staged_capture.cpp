#include "tests/end_to_end/staged_capture.hpp"

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "common/base/digest.hpp"
#include "common/base/programs.hpp"
#include "storage/record/names.hpp"
#include "tests/support/process.hpp"

namespace sitekeep::test {
namespace {

std::filesystem::path staged_warc(const storage::Archive& archive, const std::string& id) {
  create_directories(archive.capture(id));
  return archive.capture(id) / kWarcName;
}

Spool staged_payload(std::string_view bytes) {
  Spool spool;
  spool.append(bytes);
  return spool;
}

template <typename Entry>
std::string staged_lines(const std::vector<Entry>& entries) {
  std::string text;
  for (const auto& entry : entries) text += to_json_line(entry) + "\n";
  return text;
}

}  // namespace

StagedCapture::StagedCapture(const std::filesystem::path& archive_folder, std::string id)
    : archive{archive_folder},
      info{.id = std::move(id),
           .site = "example.test",
           .software = software_name(),
           .seeds = {"https://example.test/"},
           .started_at = "2026-01-02T03:04:05Z",
           .finished_at = "2026-01-02T03:06:00Z",
           .sequence = 1},
      warc_{staged_warc(archive, info.id), 0} {}

storage::RecordLocation StagedCapture::add_record(const std::string& type, const std::string& head,
                                                  const Spool& payload) {
  Spool encoded;
  encode_record({.type = type,
                 .id = new_record_id(),
                 .date = info.started_at,
                 .content_type = head.empty() ? "text/html" : "application/http",
                 .head = head,
                 .payload = &payload},
                encoded);
  return {info.id + "/" + std::string{kWarcName}, warc_.append(encoded)};
}

storage::ManifestEntry& StagedCapture::store(const std::string& url, const std::string& media_type,
                                             std::string_view body, const std::string& headers) {
  const auto head = "HTTP/1.1 200 OK\r\nContent-Type: " + media_type + "\r\n" + headers + "\r\n";
  entries.push_back({.url = url,
                     .state = storage::State::stored,
                     .status = 200,
                     .media_type = media_type,
                     .fetched_at = info.started_at,
                     .path = storage::stored_path(url, media_type),
                     .sha256 = sha256_hex(body),
                     .size = body.size(),
                     .record = add_record("response", head, staged_payload(body))});
  return entries.back();
}

void StagedCapture::refuse_legacy(const std::string& name, std::string_view bytes,
                                  const std::string& message) {
  legacy.push_back({.path = "pages/" + name,
                    .sha256 = sha256_hex(bytes),
                    .size = bytes.size(),
                    .reason = Reason::unlisted,
                    .message = message,
                    .report_path = "legacy/" + name,
                    .record = add_record("resource", "", staged_payload(bytes))});
}

void StagedCapture::finish() {
  const auto folder = archive.capture(info.id);
  std::filesystem::remove(folder / "capture.json");
  write_bytes(folder / "manifest.jsonl", staged_lines(entries));
  write_bytes(folder / "dead-letters.jsonl", "");
  if (!legacy.empty()) write_bytes(folder / "legacy.jsonl", staged_lines(legacy));
  info.counts = {};
  for (const auto& entry : entries) info.counts.add(entry);
  for (const auto& file : std::filesystem::directory_iterator{folder}) {
    info.files[file.path().filename()] = sha256_of_file(file);
  }
  write_bytes(folder / "capture.json", to_json(info));
  info.digest = sha256_of_file(folder / "capture.json");
}

StagedArchive::StagedArchive() {
  using namespace std::string_literals;
  const auto add = [&](const std::string& path, const std::string& type,
                       const std::string& body) -> storage::ManifestEntry& {
    bodies["https://example.test" + path] = body;
    return capture.store("https://example.test" + path, type, body, "Server: staged\r\n");
  };
  add("/", "text/html", "<h1>Home</h1>" + std::string(5000, '.')).title = "Home";
  add("/guide", "text/html", "The island guide");
  add("/guide.html", "text/html", "The boarding guide");
  add("/%EC%95%88%EB%82%B4", "text/html", "<p>안내</p>").title = "이용 안내";
  add("/empty.css", "text/css", "");
  add("/terms.pdf", "application/pdf", "%PDF\0\r\n\r\n\xff"s);
  add("/cached", "text/html", "From an old cache").source = storage::Source::legacy;

  capture.entries.push_back(
      {.url = "https://example.test/old",
       .state = storage::State::redirect,
       .status = 301,
       .location = "https://example.test/guide",
       .record = capture.add_record("response", "HTTP/1.1 301 Moved\r\nLocation: /guide\r\n\r\n",
                                    staged_payload(""))});
  capture.entries.push_back(
      {.url = "https://example.test/gone", .state = storage::State::http_error, .status = 404});
  capture.entries.push_back({.url = "https://example.test/slow",
                             .via = "https://example.test/",
                             .state = storage::State::failed,
                             .reason = Reason::timeout,
                             .message = "No answer within 30 seconds.",
                             .gap = true});
  capture.refuse_legacy("orphan.html", "Nobody claims me", "No record names this file.");
  capture.finish();
}

std::filesystem::path StagedArchive::pack(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"report", "--json", "--archive", capture.archive.root()});
  const auto result = sitekeep(arguments);
  INFO(result.err);
  REQUIRE(result.exit_code == 0);
  const auto answer = nlohmann::json::parse(result.out);
  seal = answer.at("seal").get<std::string>();
  return answer.at("report").get<std::string>();
}

std::string StagedArchive::bag_path(std::string_view url) const {
  return "data/" + std::ranges::find(capture.entries, url, &storage::ManifestEntry::url)->path;
}

std::filesystem::path unzip_bag(const std::filesystem::path& zip,
                                const std::filesystem::path& folder) {
  const auto result =
      run_process({"unzip", "-q", zip, "-d", folder}, {.env = {{"LC_ALL", "C.UTF-8"}}});
  INFO(result.out << result.err);
  REQUIRE(result.exit_code == 0);
  return *std::filesystem::directory_iterator{folder};
}

}  // namespace sitekeep::test
