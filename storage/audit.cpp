#include "storage/audit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "storage/digest.hpp"
#include "storage/names.hpp"
#include "storage/text.hpp"

namespace sitekeep::storage {
namespace {

/// Why unpacking the member could do harm, or an empty text.
std::string_view danger_of(const FileSet::Member& member) {
  const auto& name = member.name;
  const bool has_drive = name.size() > 1 && name[1] == ':';
  if (!stays_inside(name) || has_drive || name.find('\\') != std::string::npos) {
    return "has a name that could lead out of the folder where it is unpacked";
  }
  if (std::ranges::any_of(name, [](unsigned char c) { return c < ' ' || c == 0x7F; })) {
    return "has a control character in its name";
  }
  if (member.type == FileSet::Member::Type::link) return "is a symbolic link";
  if (member.type == FileSet::Member::Type::special) return "is not a regular file";
  return {};
}

void refuse_oversized_text(std::size_t size, std::string_view what) {
  if (size <= Audit::kMaxTextBytes) return;
  throw BadMember{Problem::Kind::malformed,
                  fmt::format("{} more than {}", what, format_size(Audit::kMaxTextBytes))};
}

}  // namespace

Audit::Audit(const FileSet& files, std::string root) : set_{files}, root_{std::move(root)} {
  for (std::size_t member = 0; member < set_.members().size(); ++member) admit(member);
}

void Audit::admit(std::size_t member) {
  const auto& facts = set_.members()[member];
  const bool inside = facts.name.starts_with(root_);
  const auto path = inside ? facts.name.substr(root_.size()) : facts.name;
  if (const auto danger = danger_of(facts); !danger.empty()) {
    note(Problem::Kind::unsafe, path, danger);
  } else if (facts.type == FileSet::Member::Type::folder) {
    return;
  } else if (!inside) {
    note(Problem::Kind::added, path, "lies outside " + root_);
  } else if (!files_.emplace(path, Subject{member}).second) {
    note(Problem::Kind::duplicated, path, "is there more than once");
  }
}

std::vector<std::string> Audit::paths() const {
  std::vector<std::string> paths;
  paths.reserve(files_.size());
  for (const auto& file : files_) paths.push_back(file.first);
  return paths;
}

bool Audit::require(std::string_view path) {
  if (files_.contains(path)) return true;
  note(Problem::Kind::missing, path, "is not there");
  return false;
}

void Audit::read(Subject& subject, const ByteSink& sink) const {
  try {
    Hasher hasher;
    set_.read(subject.member, [&](std::string_view piece) {
      hasher.update(piece);
      sink(piece);
    });
    subject.sha256 = hasher.hex();
  } catch (const BadMember& fault) {
    subject.fault = fault;
  }
}

std::optional<std::string> Audit::read_text(std::string_view path) {
  if (!require(path)) return std::nullopt;
  auto& subject = files_.find(path)->second;
  std::string text;
  read(subject, [&](std::string_view piece) {
    refuse_oversized_text(text.size() + piece.size(), "holds");
    text += piece;
  });
  if (subject.fault) return std::nullopt;
  return text;
}

bool Audit::read_lines(std::string_view path, const std::function<void(std::string_view)>& visit) {
  if (!require(path)) return false;
  auto& subject = files_.find(path)->second;
  std::string line;
  std::uint64_t number = 0;
  const auto end_line = [&] {
    ++number;
    if (line.ends_with('\r')) line.pop_back();
    try {
      if (!line.empty()) visit(line);
    } catch (const std::invalid_argument& error) {
      throw BadMember{Problem::Kind::malformed, fmt::format("line {}: {}", number, error.what())};
    }
    line.clear();
  };
  read(subject, [&](std::string_view piece) {
    for (auto end = piece.find('\n'); end != std::string_view::npos; end = piece.find('\n')) {
      line += piece.substr(0, end);
      piece.remove_prefix(end + 1);
      end_line();
    }
    refuse_oversized_text(line.size() + piece.size(), "has a line of");
    line += piece;
  });
  try {
    if (!subject.fault) end_line();
  } catch (const BadMember& fault) {
    subject.fault = fault;
  }
  return !subject.fault;
}

std::string Audit::digest(std::string_view path) const {
  const auto found = files_.find(path);
  return found == files_.end() ? "" : found->second.sha256;
}

void Audit::promise(const std::string& path, std::string_view list, std::string sha256,
                    std::optional<std::uint64_t> size) {
  const auto found = files_.find(path);
  if (found == files_.end()) {
    note(Problem::Kind::missing, path, fmt::format("is listed in {}, but not there", list));
    return;
  }
  if (is_promised(path, list)) {
    note(Problem::Kind::duplicated, path, fmt::format("is listed more than once in {}", list));
    return;
  }
  auto& subject = found->second;
  subject.promises.push_back({list, std::move(sha256)});
  // A file that has grown is not read, however large it claims to be.
  if (const auto actual = set_.members()[subject.member].size; size && actual > *size) {
    subject.fault.emplace(Problem::Kind::changed,
                          fmt::format("has {}, but {} says {}", format_count(actual, "byte"), list,
                                      format_count(*size)));
  }
}

bool Audit::is_promised(std::string_view path, std::string_view list) const {
  const auto found = files_.find(path);
  return found != files_.end() &&
         std::ranges::count(found->second.promises, list, &Promise::list) > 0;
}

void Audit::note(Problem::Kind kind, std::string_view path, std::string_view message) {
  // A file that was refused is there, and has its problem already.
  if (kind == Problem::Kind::missing &&
      problems_.contains({std::string{path}, Problem::Kind::unsafe})) {
    return;
  }
  problems_.emplace(std::pair{std::string{path}, kind}, message);
}

/// Two names that Windows or macOS take as one: unpacking there replaces one file by the other.
void Audit::find_look_alikes() {
  std::unordered_map<std::string, const decltype(files_)::value_type*> seen;
  for (const auto& file : files_) {
    const auto [earlier, fresh] = seen.emplace(fold_name(file.first), &file);
    if (fresh) continue;
    const auto* original = earlier->second;
    const auto* copy = &file;
    if (original->second.promises.empty()) std::swap(original, copy);
    note(Problem::Kind::duplicated, copy->first,
         fmt::format("is the same name as {} on Windows and macOS", original->first));
  }
}

void Audit::judge(const std::string& path, const Subject& subject) {
  if (subject.fault) {
    note(subject.fault->kind, path, subject.fault->what());
    return;
  }
  std::vector<std::string_view> broken;
  for (const auto& promise : subject.promises) {
    if (promise.sha256 != subject.sha256) broken.push_back(promise.list);
  }
  if (broken.empty()) return;
  note(Problem::Kind::changed, path,
       fmt::format("does not match its SHA-256 in {}", fmt::join(broken, " or ")));
}

std::vector<Problem> Audit::finish(const Advance& advance) {
  std::vector<Subject*> unread;
  for (auto& [path, subject] : files_) {
    if (!subject.promises.empty() && subject.sha256.empty() && !subject.fault) {
      unread.push_back(&subject);
    }
  }
  // Largest first, so that no core is left with a large file at the end.
  std::ranges::sort(unread, std::greater{},
                    [&](const Subject* subject) { return set_.members()[subject->member].size; });
  for_each_parallel(unread.size(), [&](std::size_t index) {
    read(*unread[index], [&](std::string_view piece) { advance(piece.size()); });
  });
  for (const auto& [path, subject] : files_) judge(path, subject);
  find_look_alikes();

  std::vector<Problem> problems;
  problems.reserve(problems_.size());
  for (const auto& [key, message] : problems_) problems.push_back({key.second, key.first, message});
  return problems;
}

std::uint64_t Audit::byte_count() const {
  std::uint64_t bytes = 0;
  for (const auto& file : files_) bytes += set_.members()[file.second.member].size;
  return bytes;
}

}  // namespace sitekeep::storage
