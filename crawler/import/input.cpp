#include "crawler/import/input.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <set>

#include "common/base/digest.hpp"
#include "common/base/error.hpp"
#include "common/base/file.hpp"
#include "common/base/text.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/text/encoding.hpp"
#include "crawler/cache/tables/table_reader.hpp"
#include "crawler/import/attempt.hpp"
#include "crawler/import/readers/warc_unpacker.hpp"

namespace sitekeep::ingest {
namespace {

struct ReadEnough : std::exception {};

std::string file_stamp(const std::filesystem::path& path) {
  struct stat facts{};
  if (::stat(path.c_str(), &facts) != 0) return {};
  return fmt::format("{} {} {}.{} {:o} {}", path.string(), facts.st_size, facts.st_mtim.tv_sec,
                     facts.st_mtim.tv_nsec, facts.st_mode, facts.st_uid);
}

/// NAME.sha256, as the sender's tool spelled it.
std::filesystem::path side_file_of(const std::filesystem::path& path) {
  for (const auto* ending : {".SHA256", ".sha256sum"}) {
    if (std::error_code absent; std::filesystem::exists(path.string() + ending, absent))
      return path.string() + ending;
  }
  return path.string() + ".sha256";
}

struct SideLine {
  std::string sha256;
  std::string name;  ///< May be empty.
};

/// The lines of sha256sum, BSD's sha256, OpenSSL, certutil and Get-FileHash, or a bare digest.
std::vector<SideLine> read_side_lines(const std::filesystem::path& side) {
  static constexpr auto kHex = web::ascii::kDigits.with("abcdefABCDEF");
  constexpr std::size_t kDigits = 64;
  const auto text = web::decode_text(read_file(side), web::kUtf8);
  std::vector<SideLine> lines;
  for (std::string_view rest = text; !rest.empty();) {
    const auto line = take_line(rest);
    auto at = kHex.find(line);
    while (at < line.size() && kHex.skip(line, at) - at != kDigits) {
      at = kHex.find(line, kHex.skip(line, at));
    }
    if (at == line.size()) continue;
    std::string name{trim(line.substr(at + kDigits), " \t*")};
    if (const auto open = line.find('('); open < at) {
      name = line.substr(open + 1, line.rfind(')', at) - open - 1);
    }
    std::ranges::replace(name, '\\', '/');
    lines.push_back({web::ascii::lowered(line.substr(at, kDigits)), std::move(name)});
  }
  return lines;
}

void check_folder_lines(const std::filesystem::path& folder, const std::vector<SideLine>& lines,
                        const std::string& side) {
  for (const auto& [sha256, name] : lines) {
    auto inside = std::filesystem::path{name}.lexically_normal().string();
    const auto prefix = folder.filename().string() + "/";
    if (inside.starts_with(prefix)) inside.erase(0, prefix.size());
    if (!stays_inside(inside) || !is_regular_file(folder / inside)) {
      throw BadInput{Step::complete,
                     fmt::format("{} lists \"{}\", which is not in the folder", side, name)};
    }
    if (sha256_of_file(folder / inside) != sha256) {
      throw BadInput{Step::copy, fmt::format("{} does not match its SHA-256 in {}", inside, side)};
    }
  }
}

}  // namespace

Input::Input(std::unique_ptr<FileSet> files) : files_{std::move(files)} {
  const auto members = files_->members();
  for (std::size_t index = 0; index < members.size(); ++index) {
    if (members[index].type != FileSet::Member::Type::file) continue;
    if (!index_.emplace(members[index].name, index).second) {
      throw BadInput{Step::check, fmt::format("it holds two files named {}", members[index].name)};
    }
  }
}

std::vector<std::string> Input::names() const {
  std::vector<std::string> names;
  names.reserve(index_.size());
  for (const auto& file : index_) names.push_back(file.first);
  return names;
}

std::uint64_t Input::size(std::string_view name) const {
  const auto found = index_.find(name);
  if (found == index_.end()) throw BadInput{Step::complete, fmt::format("it lacks {}", name)};
  return files_->size_of(found->second);
}

void Input::stream(const std::string& name, const ByteSink& sink) const {
  static_cast<void>(size(name));
  bool in_sink = false;  // A failure there is our own machine's.
  try {
    files_->read(index_.at(name), [&](std::string_view piece) {
      in_sink = true;
      sink(piece);
      in_sink = false;
    });
  } catch (const BadMember& error) {
    throw BadInput{Step::check, fmt::format("{} {}", name, error.what())};
  } catch (const StorageError& error) {
    if (in_sink) throw;
    throw BadInput{Step::copy, error.what()};
  }
}

void Input::read(const std::string& name, const ByteSink& sink) {
  Hasher hasher;
  stream(name, [&](std::string_view piece) {
    hasher.update(piece);
    sink(piece);
  });
  read_[name] = {hasher.hex(), size(name)};
}

Spool Input::read_into(const std::string& name, Spool spool) {
  read(name, [&](std::string_view piece) { spool.append(piece); });
  return spool;
}

std::string Input::text(const std::string& name) {
  if (size(name) > 512'000'000) throw BadInput{Step::check, name + " is larger than 512 MB"};
  std::string text;
  read(name, [&](std::string_view piece) { text += piece; });
  return text;
}

std::string Input::start(const std::string& name) const {
  constexpr std::size_t kStart = 8192;
  constexpr std::size_t kZstdStart = 160'000;  // Nothing is unpacked until a block is whole.
  std::string start;
  try {
    stream(name, [&](std::string_view piece) {
      const auto wanted = starts_as_zstd(start.empty() ? piece : start) ? kZstdStart : kStart;
      start += piece.substr(0, wanted - start.size());
      if (start.size() == wanted) throw ReadEnough{};
    });
  } catch (const ReadEnough&) {
    return start;
  }
  return start;
}

Input::Digested Input::digest() const {
  Hasher listing;
  std::uint64_t size = 0;
  for (const auto& [name, file] : read_) {
    listing.update(fmt::format("{}  {}\n", file.sha256, name));
    size += file.size;
  }
  return {listing.hex(), size};
}

std::string input_stamp(const std::filesystem::path& path) {
  namespace fs = std::filesystem;
  const auto own = file_stamp(path);
  if (own.empty()) return {};
  std::set<std::string> stamps{file_stamp(side_file_of(path))};
  std::error_code error;
  fs::recursive_directory_iterator file{path, fs::directory_options::skip_permission_denied, error};
  if (error) stamps.insert(own);
  for (; !error && file != fs::recursive_directory_iterator{}; file.increment(error)) {
    stamps.insert(file_stamp(file->path()));
  }
  return sha256_hex(fmt::format("{}\n{}", path.string(), fmt::join(stamps, "\n")));
}

bool check_side_file(const std::filesystem::path& path, const std::string& sha256) {
  const auto side = side_file_of(path);
  if (!exists(side)) return false;
  const auto name = side.filename().string();
  try {
    if (!is_regular_file(side) || file_size(side) > 100'000'000) {
      throw BadInput{Step::copy, name + " is not a regular file, or is larger than 100 MB"};
    }
    auto lines = read_side_lines(side);
    if (lines.size() > 1 && !is_directory(path)) {
      std::erase_if(lines, [&](const SideLine& line) {
        return std::filesystem::path{line.name}.filename() != path.filename();
      });
    }
    if (lines.empty()) {
      throw BadInput{Step::copy,
                     fmt::format("{} holds no SHA-256 for {}", name, path.filename().string())};
    }
    if (is_directory(path)) {
      check_folder_lines(path, lines, name);
    } else if (lines.back().sha256 != sha256) {
      throw BadInput{Step::copy, fmt::format("its SHA-256 is {}, but {} says {}", sha256, name,
                                             lines.back().sha256)};
    }
  } catch (const StorageError& error) {
    throw BadInput{Step::copy, error.what()};
  }
  return true;
}

}  // namespace sitekeep::ingest
