#include "report/contents/document_texts.hpp"

#include "common/base/digest.hpp"
#include "common/base/error.hpp"
#include "common/base/file.hpp"
#include "common/base/programs.hpp"
#include "common/content/documents/document_file.hpp"
#include "common/web/text/ascii.hpp"
#include "storage/record/capture_info.hpp"

namespace sitekeep::report {
namespace {

/// A kept text has three parts: this line, a line with why it is unread, and the text. So one that
/// is damaged, or that another version of sitekeep has read, is read afresh.
std::string check_line(const std::string& sha256, std::string_view rest) {
  return sha256_hex((software_name() + sha256).append(rest));
}

std::optional<content::Document> kept_text(const storage::Snapshot& snapshot,
                                           const std::string& sha256) {
  try {
    const auto kept = read_file(snapshot.archive().texts() / sha256);
    std::string_view rest = kept;
    const auto check = web::ascii::take_until(rest, '\n');
    if (check != check_line(sha256, rest)) return std::nullopt;
    const auto unread = web::ascii::take_until(rest, '\n');
    return content::Document{.text = std::string{rest}, .unread = std::string{unread}};
  } catch (const StorageError&) {
    return std::nullopt;
  }
}

void keep_text(const storage::Snapshot& snapshot, const std::string& sha256,
               const content::Document& document) {
  const auto rest = document.unread + '\n' + document.text;
  try {
    make_folders(snapshot.archive().texts());
    AtomicFile file{snapshot.archive().texts() / sha256,
                    snapshot.archive().texts() / to_hex(random_bytes(8))};
    file.write(check_line(sha256, rest) + '\n' + rest);
    file.commit();
  } catch (const StorageError&) {
    return;  // The archive may be read-only.
  }
}

}  // namespace

content::Document words_of(const storage::Snapshot& snapshot, const storage::ManifestEntry& entry,
                           std::string_view bytes) {
  const bool is_file =
      content::may_be_document_file(entry.media_type) && content::starts_as_document_file(bytes);
  if (auto kept = is_file ? kept_text(snapshot, entry.sha256) : std::nullopt)
    return *std::move(kept);
  auto document = content::read_words({entry.media_type, entry.charset}, bytes);
  if (is_file && document.unread != content::kNoPdfReader && !snapshot.archive().is_replica())
    keep_text(snapshot, entry.sha256, document);
  return document;
}

}  // namespace sitekeep::report
