#include "common/formats/audit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <utility>

#include "common/base/digest.hpp"
#include "common/base/file.hpp"
#include "common/base/parallel.hpp"
#include "common/base/text.hpp"

namespace sitekeep {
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

/// All zeros, which no file matches, unless the text is 64 hex digits in lower case.
std::array<char, 32> promised_bytes(std::string_view hex) {
  std::array<char, 32> bytes{};
  if (hex.size() != 2 * bytes.size()) return {};
  for (std::size_t i = 0; i < hex.size(); ++i) {
    const bool decimal = hex[i] >= '0' && hex[i] <= '9';
    if (!decimal && (hex[i] < 'a' || hex[i] > 'f')) return {};
    auto& byte = bytes.at(i / 2);
    byte = static_cast<char>(byte * 16 + (decimal ? hex[i] - '0' : hex[i] - 'a' + 10));
  }
  return bytes;
}

std::array<char, 16> path_key(std::string_view path) {
  Hasher hasher;
  hasher.update(path);
  std::array<char, 16> key{};
  hasher.raw().copy(key.data(), key.size());
  return key;
}

}  // namespace

Audit::Audit(const FileSet& files, std::string root) : set_{files}, root_{std::move(root)} {
  set_.each_member([&](std::size_t, const auto&) { is_safe_.push_back(false); });
  files_.reserve(is_safe_.size());
  set_.each_member([&](std::size_t member, const auto& facts) { admit(member, facts); });
  std::ranges::sort(files_, {},
                    [](const Subject& file) { return std::tie(file.key, file.member); });
  for (std::size_t i = 1; i < files_.size(); ++i) {
    if (files_[i].key != files_[i - 1].key) continue;
    note(Problem::Kind::duplicated, path_of(files_[i]), "is there more than once");
    is_safe_[files_[i].member] = false;
  }
  files_.erase(std::ranges::unique(files_, {}, &Subject::key).begin(), files_.end());
}

void Audit::admit(std::size_t member, const FileSet::Member& facts) {
  const bool inside = facts.name.starts_with(root_);
  const auto path = std::string_view{facts.name}.substr(inside ? root_.size() : 0);
  if (const auto danger = danger_of(facts); !danger.empty()) {
    note(Problem::Kind::unsafe, path, danger);
  } else if (facts.type == FileSet::Member::Type::folder) {
    return;
  } else if (!inside) {
    note(Problem::Kind::added, path, "lies outside " + root_);
  } else {
    files_.push_back({.key = path_key(path), .member = static_cast<std::uint32_t>(member)});
    is_safe_[member] = true;
  }
}

const Audit::Subject* Audit::find(std::string_view path) const {
  const auto key = path_key(path);
  const auto found = std::ranges::lower_bound(files_, key, {}, &Subject::key);
  return found != files_.end() && found->key == key ? &*found : nullptr;
}

Audit::Subject* Audit::find(std::string_view path) {
  return const_cast<Subject*>(std::as_const(*this).find(path));
}

std::string Audit::path_of(const Subject& subject) const {
  return set_.member(subject.member).name.erase(0, root_.size());
}

void Audit::each_path(const std::function<void(std::string_view)>& visit) const {
  set_.each_member([&](std::size_t member, const FileSet::Member& facts) {
    if (is_safe_[member]) visit(std::string_view{facts.name}.substr(root_.size()));
  });
}

bool Audit::require(std::string_view path) {
  if (find(path)) return true;
  note(Problem::Kind::missing, path, "is not there");
  return false;
}

void Audit::read(const Subject& subject, Finding& finding, const ByteSink& sink) const {
  try {
    Hasher hasher;
    set_.read(subject.member, [&](std::string_view piece) {
      hasher.update(piece);
      sink(piece);
    });
    std::ranges::copy(hasher.raw(), finding.sha256.emplace().begin());
  } catch (const BadMember& fault) {
    finding.fault = fault;
  }
}

std::optional<std::string> Audit::read_text(std::string_view path) {
  if (!require(path)) return std::nullopt;
  const auto& subject = *find(path);
  auto& finding = findings_[&subject];
  std::string text;
  read(subject, finding, [&](std::string_view piece) {
    refuse_oversized_text(text.size() + piece.size(), "holds");
    text += piece;
  });
  if (finding.fault) return std::nullopt;
  return text;
}

bool Audit::read_lines(std::string_view path, const std::function<void(std::string_view)>& visit) {
  if (!require(path)) return false;
  const auto& subject = *find(path);
  auto& finding = findings_[&subject];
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
  read(subject, finding, [&](std::string_view piece) {
    for (auto end = piece.find('\n'); end != std::string_view::npos; end = piece.find('\n')) {
      line += piece.substr(0, end);
      piece.remove_prefix(end + 1);
      end_line();
    }
    refuse_oversized_text(line.size() + piece.size(), "has a line of");
    line += piece;
  });
  try {
    if (!finding.fault) end_line();
  } catch (const BadMember& fault) {
    finding.fault = fault;
  }
  return !finding.fault;
}

std::string Audit::digest(std::string_view path) const {
  const auto found = findings_.find(find(path));
  if (found == findings_.end() || !found->second.sha256) return {};
  return to_hex({found->second.sha256->data(), found->second.sha256->size()});
}

void Audit::promise(std::string_view path, std::string_view list, std::string_view sha256,
                    std::optional<std::uint64_t> size) {
  auto* found = find(path);
  if (!found) {
    note(Problem::Kind::missing, path, fmt::format("is listed in {}, but not there", list));
    return;
  }
  const auto number = static_cast<std::size_t>(std::ranges::find(lists_, list) - lists_.begin());
  if (number == lists_.size()) lists_.push_back(list);
  if ((found->lists & (1U << number)) != 0) {
    note(Problem::Kind::duplicated, path, fmt::format("is listed more than once in {}", list));
    return;
  }
  const auto promised = promised_bytes(sha256);
  if (found->lists == 0) found->promised = promised;
  if (promised != found->promised) findings_[found].dissent[number] = promised;
  found->lists |= 1U << number;
  // A file that has grown is not read, however large it claims to be.
  if (const auto actual = set_.size_of(found->member); size && actual > *size) {
    findings_[found].fault.emplace(
        Problem::Kind::changed, fmt::format("has {}, but {} says {}", format_count(actual, "byte"),
                                            list, format_count(*size)));
  }
}

bool Audit::is_promised(std::string_view path, std::string_view list) const {
  const auto number = static_cast<std::size_t>(std::ranges::find(lists_, list) - lists_.begin());
  const auto* found = number < lists_.size() ? find(path) : nullptr;
  return found != nullptr && (found->lists & (1U << number)) != 0;
}

void Audit::allow(std::string_view path) {
  if (auto* found = find(path)) found->is_allowed = true;
}

bool Audit::is_allowed(std::string_view path) const {
  const auto* found = find(path);
  return found != nullptr && found->is_allowed;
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
  // Only the names whose hash comes twice are kept in full.
  const std::hash<std::string> hash;
  std::vector<std::size_t> hashes;
  hashes.reserve(files_.size());
  each_path([&](std::string_view path) { hashes.push_back(hash(fold_name(path))); });
  std::ranges::sort(hashes);
  if (std::ranges::adjacent_find(hashes) == hashes.end()) return;
  std::multimap<std::string, std::string> alike;
  each_path([&](std::string_view path) {
    if (auto folded = fold_name(path); std::ranges::equal_range(hashes, hash(folded)).size() > 1)
      alike.emplace(std::move(folded), path);
  });
  for (const auto& [folded, path] : alike) {
    // The one that a list names counts as the original.
    const auto [first, last] = alike.equal_range(folded);
    const auto original = std::ranges::min_element(first, last, {}, [&](const auto& each) {
      return std::pair{find(each.second)->lists == 0, each.second};
    });
    if (original->second == path) continue;
    note(Problem::Kind::duplicated, path,
         fmt::format("is the same name as {} on Windows and macOS", original->second));
  }
}

void Audit::judge(const Subject& subject, const Finding& finding) {
  if (finding.fault) {
    note(finding.fault->kind, path_of(subject), finding.fault->what());
    return;
  }
  std::vector<std::string_view> broken;
  for (std::size_t list = 0; list < lists_.size(); ++list) {
    const auto own = finding.dissent.find(list);
    if ((subject.lists & (1U << list)) != 0 &&
        (own == finding.dissent.end() ? subject.promised : own->second) != finding.sha256)
      broken.push_back(lists_[list]);
  }
  if (broken.empty()) return;
  note(Problem::Kind::changed, path_of(subject),
       fmt::format("does not match its SHA-256 in {}", fmt::join(broken, " or ")));
}

std::vector<Problem> Audit::finish(const Progress& progress) {
  find_look_alikes();
  std::vector<const Subject*> unread;
  unread.reserve(files_.size());
  for (const auto& subject : files_) {
    const auto known = findings_.find(&subject);
    if (subject.lists != 0 &&
        (known == findings_.end() || (!known->second.sha256 && !known->second.fault)))
      unread.push_back(&subject);
  }
  // Large ones first, so that no core is left with one at the end; the others as they lie.
  std::ranges::sort(unread, {}, [&](const Subject* subject) {
    constexpr std::uint64_t kLarge = 4'000'000;
    return std::pair{~(set_.size_of(subject->member) / kLarge), subject->member};
  });
  std::mutex mutex;
  for_each_parallel(unread.size(), [&](std::size_t index) {
    const auto* subject = unread[index];
    Finding finding;
    read(*subject, finding, [&](std::string_view piece) { progress.advance(piece.size()); });
    const std::scoped_lock lock{mutex};
    if (finding.sha256 == subject->promised && !findings_.contains(subject)) return;
    auto& kept = findings_[subject];
    kept.sha256 = finding.sha256;
    kept.fault = std::move(finding.fault);
  });
  for (const auto& [subject, finding] : findings_) judge(*subject, finding);

  std::vector<Problem> problems;
  problems.reserve(problems_.size());
  for (const auto& [key, message] : problems_) problems.push_back({key.second, key.first, message});
  return problems;
}

std::uint64_t Audit::byte_count() const {
  std::uint64_t bytes = 0;
  for (const auto& file : files_) bytes += set_.size_of(file.member);
  return bytes;
}

}  // namespace sitekeep
