#include "report/pack/batch_packer.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "common/base/digest.hpp"
#include "common/base/error.hpp"
#include "common/web/text/ascii.hpp"
#include "report/contents/layout.hpp"
#include "report/view/copy_dates.hpp"
#include "report/view/view_paths.hpp"
#include "report/view/viewing_copies.hpp"
#include "storage/record/stored_bytes.hpp"

namespace sitekeep::report {
namespace {

bool is_read_whole(const storage::ManifestEntry& entry) {
  return is_viewed_from_bytes(entry) || PageScanner::reads(entry);
}

/// A page's copy has the page's words anyway.
bool copy_needs_document(const storage::ManifestEntry& entry) {
  return view_kind(entry) != ViewKind::page;
}

}  // namespace

BatchPacker::BatchPacker(const PageWriter& writer, const Resolver& site, PageScanner& scanner,
                         PageScanner::Batch& batch, const Reuse* reuse)
    : writer_{writer}, site_{site}, scanner_{scanner}, batch_{batch}, reuse_{reuse} {
  lacks_text_file_ = batch.text_file && !take_text_file();
}

std::optional<WarcRecord> BatchPacker::add(std::size_t number) {
  const auto key = reuse_ != nullptr ? EntryNote::key_of(writer_.contents.entries[number]) : "";
  const auto kept = reuse_ != nullptr ? reuse_->last.note(key) : std::nullopt;
  auto note = kept ? EntryNote::decode(*kept) : EntryNote{};
  std::optional<WarcRecord> record;
  bool is_lasting = true;
  if (!kept || !take_members(number, note)) record = make_members(number, note, is_lasting);
  is_text_lasting_ &= is_lasting;
  note.text_file = batch_.text_file.value_or(0);
  note.text_place = batch_.place_of(number);
  if (reuse_ != nullptr && is_lasting) reuse_->last.add_note(key, note.encode());
  return record;
}

void BatchPacker::finish() {
  scanner_.end(batch_);
  if (!lacks_text_file_) return;
  const auto sha256 =
      add_member(text_file_path(batch_.text_file.value()), encode_text_file(texts_));
  if (reuse_ != nullptr && is_text_lasting_) note_text_file(sha256);
}

// The note on a text file has its SHA-256 and its path.
void BatchPacker::note_text_file(const std::string& sha256) const {
  reuse_->last.add_note(text_key_, sha256 + ' ' + text_file_path(batch_.text_file.value()));
}

bool BatchPacker::take_text_file() {
  if (reuse_ == nullptr) return false;
  Hasher hasher;
  for (const auto number : batch_.entries) {
    hasher.update(fmt::format("{} {}", batch_.place_of(number),
                              EntryNote::key_of(writer_.contents.entries[number])));
  }
  text_key_ = hasher.raw();
  const auto note = reuse_->last.note(text_key_);
  if (!note) return false;
  std::string_view path = *note;
  const std::string sha256{web::ascii::take_until(path, ' ')};
  reuse_->last.copy(path, sha256, writer_.bag, text_file_path(batch_.text_file.value()));
  note_text_file(sha256);
  return true;
}

bool BatchPacker::take_members(std::size_t number, EntryNote& note) {
  const auto& entry = writer_.contents.entries[number];
  if (!scanner_.add_again(number, note.remarks)) return false;
  if (lacks_text_file_) take_text(number, note);
  const auto original = payload_path(entry.path);
  reuse_->last.copy(original, entry.sha256, writer_.bag, original);
  writer_.progress.advance(entry.size);
  if (note.answers == answers_for(entry, note)) {
    const auto paths = viewing_copy_paths(entry);
    for (std::size_t at = 0; at < paths.size(); ++at)
      reuse_->last.copy(paths[at], note.copies.at(at), writer_.bag, paths[at]);
    return true;
  }
  body_ = is_read_whole(entry) ? site_.read(entry) : "";
  make_copies(entry, body_,
              copy_needs_document(entry) ? scanner_.document_in(entry, body_) : content::Document{},
              nullptr, note);
  return true;
}

void BatchPacker::take_text(std::size_t number, const EntryNote& note) {
  if (std::exchange(old_file_, note.text_file) != note.text_file) {
    const auto path = text_file_path(note.text_file);
    old_texts_.clear();
    try {
      for (auto& text : decode_text_file(reuse_->last.read(path)))
        old_texts_.insert(std::move(text));
    } catch (const std::invalid_argument& error) {
      throw DamageError{path, error.what()};
    }
  }
  if (auto text = old_texts_.extract(note.text_place))
    texts_.emplace_back(batch_.place_of(number), std::move(text.mapped()));
}

WarcRecord BatchPacker::make_members(std::size_t number, EntryNote& note, bool& is_lasting) {
  const auto& entry = writer_.contents.entries[number];
  const bool is_kept = is_read_whole(entry);
  WarcRecord record;
  body_.clear();
  writer_.bag.add(payload_path(entry.path), entry.sha256, [&](const ByteSink& sink) {
    record = read_content(writer_.snapshot, entry.content_record(), entry.sha256,
                          [&](std::string_view piece) {
                            sink(piece);
                            if (is_kept) body_ += piece;
                            writer_.progress.advance(piece.size());
                          });
  });
  PageReader page{entry};
  if (!copy_needs_document(entry)) make_copies(entry, body_, {}, &page, note);
  auto scanned = scanner_.add(batch_, number, body_, page);
  if (copy_needs_document(entry)) make_copies(entry, body_, scanned.document, nullptr, note);
  if (lacks_text_file_ && !scanned.text.empty())
    texts_.emplace_back(batch_.place_of(number), std::move(scanned.text));
  note.remarks = std::move(scanned.remarks);
  is_lasting = scanned.is_lasting;
  return record;
}

void BatchPacker::make_copies(const Entry& entry, std::string_view body,
                              const content::Document& document, TokenListener* listener,
                              EntryNote& note) {
  if (reuse_ != nullptr && !noting_) noting_.emplace(site_);
  note.copies.clear();
  make_viewing_copies(
      noting_ ? *noting_ : site_, entry, body, document,
      [&](const auto& path, auto bytes) { note.copies.push_back(add_member(path, bytes)); },
      listener);
  auto questions = noting_ ? noting_->take_questions(entry) : std::nullopt;
  // A document's reader may fail the next time, or no longer.
  const bool is_lasting = questions && !must_be_read_again(document);
  note.questions = std::move(questions).value_or(std::vector<Question>{});
  note.answers = is_lasting ? answers_for(entry, note) : "";
}

std::string BatchPacker::answers_for(const Entry& entry, const EntryNote& note) const {
  const auto answers = reuse_->facts.digest_of_answers(note.questions);
  return site_.has_date_sheet(entry) ? answers
                                     : sha256_hex(answers + origin_and_time(site_.words(), entry));
}

std::string BatchPacker::add_member(const std::string& path, std::string_view bytes) const {
  auto sha256 = sha256_hex(bytes);
  writer_.bag.add(path, sha256, [&](const ByteSink& sink) { sink(bytes); });
  return sha256;
}

}  // namespace sitekeep::report
