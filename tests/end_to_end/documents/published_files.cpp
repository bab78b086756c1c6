#include "tests/end_to_end/documents/published_files.hpp"

#include <set>

namespace sitekeep::test {
namespace {

std::string extension_of(const std::string& name) { return name.substr(name.rfind('.') + 1); }

void run_shell_in(const TempDir& dir, const std::string& commands) {
  const auto result = run_process({"sh", "-ec", commands}, {.cwd = dir.path()});
  INFO(result.err);
  REQUIRE(result.exit_code == 0);
}

}  // namespace

Kinds DownloadSite::publish(const Files& files, const std::string& type) {
  Words paths;
  for (const auto& [name, bytes] : files) server.serve(paths.emplace_back('/' + name), bytes, type);
  page("/", links_to(paths));
  return capture();
}

Verdict verdict_on(const std::string& before, const std::string& after) {
  DownloadSite site;
  site.publish({{"file", before}});
  auto change = site.publish({{"file", after}})["/file"];
  return {std::move(change), site.run({"diff"}).out};
}

std::string sample(const std::string& extension) {
  return read_bytes(fixture("documents/fares." + extension));
}

Files office_samples() {
  Files files;
  for (const std::string extension : {"docx", "xlsx", "pptx", "odt", "ods", "odp"})
    files["fares." + extension] = sample(extension);
  const auto folder = public_data("document-pairs/before");
  std::set<std::string> seen;  // Several pairs start from one file.
  for (const auto& [name, bytes] : folder ? read_tree(*folder) : Files{}) {
    if (files.contains("fares." + extension_of(name)) && seen.insert(bytes).second)
      files[name] = bytes;
  }
  return files;
}

const Files& saved_samples() {
  static const auto kSaved = saved_by_libreoffice(office_samples());
  return kSaved;
}

std::string zipped(const Files& members) {
  const TempDir dir;
  for (const auto& [name, bytes] : members) write_bytes(dir / "in" / name, bytes);
  run_shell_in(dir, "cd in; zip -qr ../out.zip .");
  return read_bytes(dir / "out.zip");
}

std::string repacked(const std::string& zip, const std::string& edit) {
  const TempDir dir;
  write_bytes(dir / "in.zip", zip);
  run_shell_in(dir, "unzip -q in.zip -d in; cd in; " + edit + "; zip -qr ../out.zip .");
  return read_bytes(dir / "out.zip");
}

Files saved_by_libreoffice(const Files& files, const std::string& format) {
  static const TempDir kProfile;  // Making one takes seconds.
  const TempDir dir;
  std::map<std::string, Words> by_format;
  for (const auto& [name, bytes] : files) {
    write_bytes(dir / name, bytes);
    by_format[format.empty() ? extension_of(name) : format].push_back(name);
  }
  Files saved;
  for (const auto& [target, names] : by_format) {
    Words command{"soffice",    "-env:UserInstallation=file://" + kProfile.path().string(),
                  "--headless", "--convert-to",
                  target,       "--outdir",
                  "out"};
    // Each gets a number, since LibreOffice would save a.docx and a.odt under one name.
    for (std::size_t number = 0; number < names.size(); ++number) {
      command.push_back(std::to_string(number) + '.' + extension_of(names[number]));
      std::filesystem::rename(dir / names[number], dir / command.back());
    }
    REQUIRE(run_process(command, {.cwd = dir.path()}).exit_code == 0);
    for (std::size_t number = 0; number < names.size(); ++number) {
      const auto path = dir / "out" / (std::to_string(number) + '.' + target);
      if (exists(path)) saved[names[number]] = read_bytes(path);
    }
  }
  return saved;
}

}  // namespace sitekeep::test
