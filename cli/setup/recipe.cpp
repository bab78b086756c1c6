#include "cli/setup/recipe.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "cli/input/secret_value.hpp"
#include "cli/options/site_folder.hpp"
#include "cli/output/fill_template.hpp"
#include "common/base/error.hpp"
#include "common/base/file.hpp"
#include "common/base/json.hpp"
#include "common/base/text.hpp"
#include "crawler/rules/seeds.hpp"
#include "embedded/site_toml.hpp"
#include "report/signing/new_key.hpp"
#include "storage/record/names.hpp"

namespace sitekeep::cli {
namespace {

std::string settings_text(const Recipe& recipe) {
  const auto name = name_of_site(recipe.path("archive"));
  std::map<std::string, std::string> lines{
      {"url", ""},
      {"archive", ""},
      {"operator", "Records Office"},
      {"sign-key", "key.pem"},
      {"sign-cert", "cert.pem"},
      {"sign-key-password", "file:key-password.txt"},
      {"timestamp-url", "https://tsa.example.org/"},
      {"replicate", "/mnt/backup/" + name},
      {"s3-access-key", "file:s3-access-key.txt"},
      {"s3-secret-key", "file:s3-secret-key.txt"},
      {"s3-region", "eu-west-1"},
      {"s3-endpoint", "https://s3.example.org"},
      {"retention", "7y"},
      {"notify", "smtp://mail.example.org/?to=records@example.org"}};
  for (auto& [key, line] : lines) {
    const auto value = recipe.value(key);
    // JSON's escapes are TOML's too.
    line = fmt::format("{}{} = {}", value.empty() ? "# " : "", key,
                       dump_json(Json(value.empty() ? line : value)));
  }
  return fill_template(embedded::kSiteToml, lines);
}

}  // namespace

void Recipe::set_site(const std::string& typed_url) {
  const auto seed = crawl::parse_seed(typed_url);
  if (!seed.url.username().empty()) {
    throw std::invalid_argument{
        "leave the user and password out, and add basic-auth = \"USER:env:NAME\" to the file"};
  }
  // Without a scheme, each capture takes the one that the site answers on.
  const auto href = seed.url.canonical().href();
  keys["url"] = seed.has_scheme ? href : href.substr(href.find("//") + 2);
  if (!value("archive").empty()) return;
  // The systemd unit can write nowhere else.
  keys["archive"] =
      is_for_systemd() ? "/var/lib/sitekeep/" + file.stem().string() : storage::site_name(href);
}

std::string Recipe::value(const std::string& key) const {
  const auto found = keys.find(key);
  return found == keys.end() ? "" : found->second;
}

std::filesystem::path Recipe::path(const std::string& key) const {
  return (file.parent_path() / value(key)).lexically_normal();
}

bool Recipe::is_for_systemd() const {
  return file.parent_path() == "/etc/sitekeep" && file.extension() == ".toml";
}

bool Recipe::holds_secret() const {
  const auto is_literal = [&](const char* key) {
    return value(key).find("://") != std::string::npos && !is_secret_reference(value(key));
  };
  return is_literal("notify") || is_literal("replicate") || is_literal("timestamp-url");
}

void write_recipe(const Recipe& recipe) {
  std::vector<std::filesystem::path> written;
  const auto write = [&](const std::filesystem::path& path, const std::string& text,
                         bool is_private) {
    // The mode is set as the file is made, so there is no moment in which others can open it.
    const int descriptor =
        ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, is_private ? 0600 : 0666);
    if (descriptor < 0) throw_errno(path, "create");
    File file{descriptor};
    written.push_back(path);
    try {
      file.write(text);
      file.sync();
    } catch (const StorageError& error) {
      throw StorageError{path, trim(error.what(), ": ")};
    }
  };
  make_folders(recipe.file.parent_path());
  try {
    if (recipe.makes_key) {
      const auto holder = recipe.value("operator");
      const auto key =
          report::make_signing_key(holder.empty() ? name_of_site(recipe.path("archive")) : holder);
      write(recipe.path("sign-key"), key.private_key, true);
      write(recipe.path("sign-cert"), key.certificate, false);
    }
    write(recipe.file, settings_text(recipe), recipe.holds_secret());
    sync_folder(recipe.file.parent_path());
  } catch (...) {
    std::error_code ignored;
    for (const auto& path : written) std::filesystem::remove(path, ignored);
    throw;
  }
}

}  // namespace sitekeep::cli
