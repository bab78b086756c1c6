#include <fmt/format.h>

#include "common/base/digest.hpp"
#include "storage/writer/outbox.hpp"
#include "storage/writer/writer.hpp"
#include "tests/report/send/sender.hpp"
#include "tests/support/certificates.hpp"
#include "tests/support/faults.hpp"

namespace sitekeep::test {

TEST_CASE("each report reaches a folder once, in each format") {
  Sender site;
  const auto out = site.dir / "out box";
  const auto first = site.deliver(out);
  CHECK(first["outcome"] == "sent");
  CHECK(first["sent"][0]["key"] == sha256_hex(site.digest + "\nzip\n" + out.string()));
  CHECK(site.deliver("file://" + (site.dir / "out%20box/").string())["outcome"] ==
        "nothing_to_send");

  site.capture({});
  answer_of({"report", "--archive", site.root, "--format", "wacz"});
  const auto expected = site.reports();
  answer_of({"report", "--archive", site.root, "--capture", site.ids[0]});
  write_bytes(site.root / "reports" / ("copy of " + site.name), "mine");
  CHECK(site.deliver(out)["sent"].size() == 2);
  CHECK((read_tree(out) == expected));
  CHECK(site.verify(0)["foreign"].empty());

  remove(out / site.name);  // The receiver has taken it in.
  CHECK(site.deliver(out)["outcome"] == "nothing_to_send");
}

TEST_CASE("a dead letter is recorded, and can be queued again") {
  const Sender site;
  const auto out = site.dir / "out";
  write_bytes(out / site.name, "theirs");
  site.deliver(out, 3);
  const auto letter = nlohmann::json::parse(read_bytes(site.root / "outbox/dead-letters.jsonl"));
  CHECK(letter["name"] == site.name);
  CHECK(letter["destination"] == out.string());

  remove(out / site.name);
  CHECK(site.deliver(out)["dead_letters"] == 1);
  CHECK(read_tree(out).empty());
  CHECK(site.deliver(out, 0, {"--retry-failed"})["dead_letters"] == 0);
  CHECK((read_tree(out) == site.reports()));
}

TEST_CASE("a damaged report does not leave, and one packed again goes in its place") {
  const Sender site;
  const auto out = site.dir / "out";
  flip_bit(site.report, file_size(site.report) / 2);
  CHECK(site.deliver(out, 3)["outcome"] == "failed");
  CHECK(!exists(out));
  const std::string again = answer_of({"report", "--archive", site.root})["report"];
  site.deliver(out, 0, {"--retry-failed"});
  CHECK((read_tree(out) == Tree{{site.name, read_bytes(again)}}));
}

TEST_CASE("a signed report goes in place of a plain one, unless that may have arrived") {
  const Sender site;
  const auto tried = site.dir / "tried";
  create_directory(tried);
  sitekeep(site.command(tried), with_fault({.folder = tried, .at = 3, .calls = "sync"}));
  REQUIRE(exists(tried / site.name));
  REQUIRE(site.record("settled").is_null());

  TestAuthority authority;
  const auto signer = authority.issue("operator.test");
  const std::string with_signature =
      answer_of({"report", "--archive", site.root, "--sign-key", signer.key, "--sign-cert",
                 signer.certificate})["report"];
  site.deliver(site.dir / "out");
  CHECK((read_tree(site.dir / "out") == Tree{{site.name, read_bytes(with_signature)}}));
  CHECK(site.deliver(tried)["sent"][0]["was_there"] == true);
  // It had the plain one before the other was signed.
  const auto signed_name = std::filesystem::path{site.name}.replace_extension("signed.zip");
  CHECK((read_tree(tried) ==
         Tree{{site.name, read_bytes(site.report)}, {signed_name, read_bytes(with_signature)}}));
  for (const auto& folder : {tried, site.dir / "out"})
    CHECK(site.deliver(folder)["outcome"] == "nothing_to_send");
}

TEST_CASE("an empty mount point does not pass for the share, which a receiver may have emptied") {
  Sender site;
  const auto share = site.dir / "share";
  const Texts replicate{"replicate", "--archive", site.root, "--attempts", "1", "--to", share};
  const bool is_replica = GENERATE(false, true);
  const auto send = [&](int exit_code) {
    answer_of(is_replica ? replicate : site.command(share), exit_code);
  };
  send(0);
  site.capture({});
  rename(share, site.dir / "unmounted");
  create_directory(share);
  send(75);
  CHECK(is_empty(share));
  rename(site.dir / "unmounted", share);
  remove(share / site.name);
  send(0);
  CHECK(!is_empty(share));
}

TEST_CASE("a folder that has vanished is down, and a report removed meanwhile is a dead letter") {
  Sender site;
  const auto out = site.dir / "out";
  site.deliver(out);
  const std::string second = site.capture({})["report"];
  remove_all(out);
  const auto answer = site.deliver(out, 75);
  CHECK(answer["outcome"] == "target_down");
  CHECK(answer["pending"] == 1);
  CHECK(site.record("pending")["attempts"].empty());
  std::filesystem::remove(second);
  write_bytes(out / "new share", "");
  CHECK_THAT(failure_in(site.deliver(out, 3)), Catch::Contains("no longer in reports/"));
}

TEST_CASE("a kill or a full disk at any write of a delivery ends in one whole copy") {
  const Sender site;
  const auto out = site.dir / "out";
  const auto log = site.dir / "calls";
  const auto expected = site.reports();
  sitekeep(site.command(out), with_fault({.folder = site.dir.path(), .log = log}));
  const auto calls = logged_calls(log).size();
  REQUIRE(calls > 10);
  const auto effect = GENERATE(Fault::Effect::tear, Fault::Effect::no_space);
  for (std::size_t at = 1; at <= calls; ++at) {
    CAPTURE(at);
    site.forget_deliveries();
    remove_all(out);
    sitekeep(site.command(out), with_fault({site.dir.path(), at, effect}));
    if (exists(out / site.name)) CHECK((read_bytes(out / site.name) == expected.at(site.name)));
    site.deliver(out);
    CHECK((read_tree(out) == expected));
    CHECK(site.record("settled")["name"] == site.name);
    CHECK(site.record("pending").is_null());
  }
}

TEST_CASE("a delivery runs beside a capture, but not beside another to the same place") {
  const Sender site;
  const storage::Archive archive{site.root};
  const storage::Writer capture{archive, "capture"};
  const storage::Outbox other{storage::Writer{archive}, site.dir / "busy"};
  CHECK(site.deliver(site.dir / "busy", 75).contains("error"));
  CHECK(site.deliver(site.dir / "free")["outcome"] == "sent");
}

TEST_CASE("deliver in the settings follows each capture, and keep-reports waits for it") {
  const Sender site;
  const auto settings = site.dir / "site.toml";
  const auto out = site.dir / "share/out";
  write_bytes(settings, fmt::format("url = '{}'\narchive = '{}'\nkeep-reports = 1\n"
                                    "deliver = 'share/out'\n",
                                    site.server.url(), site.root.string()));
  CHECK(answer_of({"capture", "--config", settings}, 3)["delivery"]["outcome"] == "target_down");
  const auto waiting = site.reports();
  CHECK(waiting.size() == 2);

  create_directories(out);
  CHECK(answer_of({"deliver", "--config", settings})["outcome"] == "sent");
  CHECK((read_tree(out) == waiting));
  CHECK(answer_of({"capture", "--config", settings})["delivery"]["sent"].size() == 1);
  CHECK(site.reports().size() == 1);
  CHECK(read_tree(out).size() == 3);
}

TEST_CASE("verify names damaged and foreign files in the outbox") {
  const Sender site;
  site.deliver(site.dir / "out");
  const auto folder = storage::list_outboxes(storage::Archive{site.root}).at(0).folder;
  const auto record = folder / (site.name + ".settled");
  write_bytes(record, "{\"name\":");
  write_bytes(site.root / "outbox/notes.txt", "mine");
  const auto answer = site.verify(1);
  CHECK(problems_in(answer) == Texts{"malformed " + relative(record, site.root).string()});
  CHECK(answer["foreign"] == Texts{"outbox/notes.txt"});
  remove(record);
  CHECK(site.deliver(site.dir / "out")["sent"][0]["was_there"] == true);
  static_cast<void>(site.verify(0));
}

TEST_CASE("an unusable destination or archive is refused before anything is written") {
  const Sender site;
  const std::string out = site.dir / "out";
  const Texts endpoint{"--s3-endpoint", site.server.origin()};
  for (const auto& [to, options] : std::vector<std::pair<std::string, Texts>>{
           {"", {}},
           {"ftp://127.0.0.1/", {}},
           {"me@127.0.0.1:reports", {}},
           {"sftp://127.0.0.1/in", {}},
           {"http://", {}},
           {"s3://bucket/", endpoint},
           {"s3:///", endpoint},
           {site.root / "reports", {}},
           {out, {"--to", out + "2"}},
           {out, {"--retain-for", "1d"}},
           {out, {"--lock-mode", "compliance"}},
           {site.server.url(), {"--deliver-header", "A: b\r\nC: d"}}}) {
    CAPTURE(to);
    CHECK(site.deliver(to, 2, options).contains("error"));
  }
  CHECK_THAT(site.deliver("s3://bucket/", 2, {"--retain-for", "365"})["error"],
             Catch::Contains("365d"));
  replace_in(site.folder(0) / "capture.json", "\"format\": ", "\"format\": 9");
  CHECK_THAT(site.deliver(out, 1)["error"], Catch::Contains("newer sitekeep"));
  CHECK(!exists(site.root / "outbox"));
}

}  // namespace sitekeep::test
