#include "cli/setup/interview.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <functional>
#include <iostream>
#include <set>

#include "cli/input/secret_value.hpp"
#include "cli/input/typed_period.hpp"
#include "cli/jobs/notifier.hpp"
#include "cli/options/capture_arguments.hpp"
#include "cli/output/output.hpp"
#include "cli/output/wrapping.hpp"
#include "cli/setup/place_trials.hpp"
#include "common/base/text.hpp"
#include "storage/checks/archive_check.hpp"
#include "storage/record/ledger.hpp"

namespace sitekeep::cli {
namespace {

struct InputEnded : std::runtime_error {
  InputEnded()
      : std::runtime_error{
            "the input ended before the last question, so nothing was written. Run the command "
            "again to start anew"} {}
};

void tell(std::string_view text) { print_text(wrapped("", printable(text), 0)); }

bool means_no(const std::string& answer) {
  static const std::set<std::string> kWords{"n", "no", "none", "skip", "-"};
  return kWords.contains(to_lower(answer));
}

bool means_yes(const std::string& answer) {
  return to_lower(answer) == "y" || to_lower(answer) == "yes";
}

/// Enter gives `usual`, and "none" gives an empty text.
std::string read_answer(std::string_view label, const std::string& usual = {}) {
  print_text(fmt::format("{} [{}]: ", label, usual.empty() ? "none" : printable(usual)));
  std::string line;
  if (!std::getline(std::cin, line) || std::cin.eof()) {
    print_line("");
    throw InputEnded{};
  }
  auto text = trim(line);
  if (text.size() > 1 && text.front() == text.back() && (text[0] == '"' || text[0] == '\''))
    text = text.substr(1, text.size() - 2);
  const std::string answer{text.empty() ? usual : text};
  if (printable(answer) != answer)
    throw std::invalid_argument{"it holds a control character, as an arrow key types one"};
  return means_no(answer) ? "" : answer;
}

/// Runs `question` until it takes its answers without throwing.
void insist(std::string_view explanation, const std::function<void()>& question) {
  print_line("");
  tell(explanation);
  while (true) {
    try {
      question();
      return;
    } catch (const InputEnded&) {
      throw;
    } catch (const std::exception& error) {
      tell("That cannot be used: " + to_mend(error.what()).text);
    }
  }
}

/// A typed path counts from the current folder, and not from the settings file's.
std::string full_path(const std::string& typed) {
  const char* const home = std::getenv("HOME");
  if (typed.empty()) return typed;
  const auto path = typed.starts_with("~/") && home != nullptr ? home + typed.substr(1) : typed;
  return std::filesystem::absolute(path).lexically_normal();
}

std::string anchored_secret(const std::string& typed) {
  return typed.starts_with("file:") && is_secret_reference(typed)
             ? "file:" + full_path(typed.substr(5))
             : typed;
}

std::string read_secret_file(std::string_view label) {
  const auto file = read_answer(label);
  return file.empty() ? file : "file:" + full_path(file);
}

void require_sound(const Finding& finding) {
  if (finding.result == Finding::Result::mend) throw std::invalid_argument{finding.text};
}

void ask_archive(Recipe& recipe) {
  insist("Which folder is to hold the archive? Messages will call the site by that folder's name.",
         [&] {
           const auto usual = recipe.path("archive").string();
           const auto typed = read_answer("Archive", usual);
           if (typed.empty()) throw std::invalid_argument{"a site needs an archive"};
           if (means_yes(typed))
             throw std::invalid_argument{"type a folder, or press Enter for the one shown"};
           const std::filesystem::path folder = full_path(typed);
           if (exists(folder) && !is_empty(folder) && !storage::looks_like_archive(folder) &&
               !exists(folder / storage::kLedgerFolder))
             throw std::invalid_argument{
                 folder.string() +
                 " holds other files. Name a new folder, which may lie inside that one"};
           require_sound(try_archive(storage::Archive{folder}));
           if (typed != usual) recipe.keys["archive"] = folder;
         });
}

void ask_key(Recipe& recipe) {
  const auto stem = recipe.file.stem().string();
  const auto own_key = recipe.file.parent_path() / (stem + "-key.pem");
  const auto own_certificate = recipe.file.parent_path() / (stem + "-cert.pem");
  const bool is_taken = exists(symlink_status(own_key)) || exists(symlink_status(own_certificate));
  insist(
      "A signature shows who made each capture. Type new to have a key made, or the path of a key "
      "that you have, or none.",
      [&] {
        const auto typed = read_answer("Signing key", is_taken ? own_key.string() : "new");
        if (typed.empty()) return;
        if (to_lower(typed) == "new" || means_yes(typed)) {
          if (is_taken) {
            throw std::invalid_argument{
                fmt::format("{} or its certificate is there already, and a key is never "
                            "overwritten. Press Enter to use it",
                            own_key.string())};
          }
          recipe.makes_key = true;
          recipe.keys.insert(
              {{"sign-key", own_key.filename()}, {"sign-cert", own_certificate.filename()}});
          return;
        }
        SigningArguments signing{.key = full_path(typed)};
        if (!exists(signing.key))
          throw std::invalid_argument{"there is no file " + signing.key.string()};
        signing.certificates =
            full_path(read_answer("Its certificate, if that is in another file",
                                  signing.key == own_key ? own_certificate.string() : ""));
        signing.key_password = read_secret_file("A file with the key's password, if it has one");
        static_cast<void>(load_attestors(signing, {}, {}));
        recipe.keys.insert({{"sign-key", signing.key},
                            {"sign-cert", signing.certificates},
                            {"sign-key-password", signing.key_password}});
      });
}

void ask_s3_access(net::S3Settings& s3) {
  s3.access_key = read_answer("The S3 access key id");
  s3.secret_key = read_secret_file("A file with the S3 secret key");
  // The nightly job will not have this shell's AWS variables.
  if (s3.access_key.empty() || s3.secret_key.empty())
    throw std::invalid_argument{"S3 needs both keys. Save the secret key in a file first"};
  const auto where =
      read_answer("The AWS region, or the address of another S3 server", "us-east-1");
  (where.find("://") == std::string::npos ? s3.region : s3.endpoint) = where;
}

void ask_replica(Recipe& recipe) {
  insist(
      "Where should a second copy go, in case this disk is lost? Give this site its own folder on "
      "another disk, or sftp://user@host/folder/, or s3://bucket/folder/.",
      [&] {
        const auto typed = read_answer("Second copy");
        if (typed.empty()) return;
        const bool is_folder = typed.find(':') >= typed.find('/');
        if (typed.find('/') == std::string::npos)
          throw std::invalid_argument{"give a whole path or address, as /mnt/backup/example.com"};
        CaptureArguments arguments;
        arguments.replicate = is_folder ? full_path(typed) : anchored_secret(typed);
        auto& s3 = arguments.delivery.settings.s3;
        if (to_lower(typed).starts_with("s3://")) ask_s3_access(s3);
        prepare_replica(arguments);
        if (is_folder)
          require_sound(try_replica(arguments, storage::Archive{recipe.path("archive")}));
        recipe.keys.insert({{"replicate", arguments.replicate},
                            {"s3-access-key", s3.access_key},
                            {"s3-secret-key", s3.secret_key},
                            {"s3-region", s3.region},
                            {"s3-endpoint", s3.endpoint}});
      });
}

void ask_alerts(Recipe& recipe) {
  insist(
      "Who is told of changes and failures? For mail, type smtp://HOST/?to=ADDRESS, with your mail "
      "server as HOST. For a chat, put slack+ or teams+ before its webhook's address.",
      [&] {
        const auto typed = anchored_secret(read_answer("Alerts"));
        if (typed.find('@') != std::string::npos && typed.find(':') == std::string::npos) {
          throw std::invalid_argument{
              "mail also needs your mail server, as in smtp://mail.example.org/?to=" + typed};
        }
        static_cast<void>(Notifier{{.addresses = {typed}}});
        recipe.keys["notify"] = typed;
      });
}

}  // namespace

void ask_for_recipe(Recipe& recipe, bool asks_for_archive) {
  tell(
      "A few questions set up this site. Enter takes the answer in brackets. Nothing is written "
      "before the last answer, so Ctrl-C is safe. You can change every answer later, in " +
      recipe.file.string() + '.');
  if (recipe.value("url").empty()) {
    insist("At which address do captures start? The pages at or below it are captured.",
           [&] { recipe.set_site(read_answer("Address")); });
  }
  if (asks_for_archive) ask_archive(recipe);
  insist("Who is responsible for the archive? Reports and a new signing key bear this name.",
         [&] { recipe.keys["operator"] = read_answer("Person or office"); });
  ask_key(recipe);
  insist(
      "A time-stamp authority (RFC 3161) is a third party that vouches for the time of each "
      "capture. If you have one, give its address.",
      [&] {
        const auto typed = anchored_secret(read_answer("Time-stamp authority"));
        static_cast<void>(load_attestors({.timestamp_url = typed}, {}, {}));
        recipe.keys["timestamp-url"] = typed;
      });
  ask_replica(recipe);
  insist(
      "How long must each record be kept? Type a period such as 7y, 18 months or 90d. Nothing is "
      "removed afterwards unless you ask for that.",
      [&] {
        const auto typed = read_answer("Retention");
        if (!typed.empty()) static_cast<void>(parse_typed_period(typed));
        recipe.keys["retention"] = typed;
      });
  ask_alerts(recipe);
  print_line("");
}

}  // namespace sitekeep::cli
