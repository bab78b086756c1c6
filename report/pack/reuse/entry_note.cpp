#include "report/pack/reuse/entry_note.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/digest.hpp"
#include "common/base/json.hpp"

namespace sitekeep::report {

std::string EntryNote::key_of(const storage::ManifestEntry& entry) {
  Hasher hasher;
  hasher.update(fmt::format("{}\n{}\n{}\n{} {} {} {} {} {}\n{}", entry.url, entry.variant,
                            entry.path, entry.sha256, entry.media_type, entry.charset,
                            entry.source == storage::Source::browser, entry.film_part,
                            entry.film.empty(), fmt::join(entry.plays, " ")));
  return hasher.raw();
}

std::string EntryNote::encode() const {
  const std::string_view asked{reinterpret_cast<const char*>(questions.data()),
                               questions.size() * sizeof(Question)};
  std::string bytes;
  Json::to_msgpack(Json::array({remarks.unread.why, remarks.unread.is_partly, remarks.has_players,
                                text_file, text_place, copies, asked, answers}),
                   bytes);
  return bytes;
}

EntryNote EntryNote::decode(std::string_view bytes) {
  const auto fields = Json::from_msgpack(bytes);
  const auto& asked = fields.at(6).get_ref<const std::string&>();
  EntryNote note{.remarks = {{fields.at(0), fields.at(1)}, fields.at(2)},
                 .text_file = fields.at(3),
                 .text_place = fields.at(4),
                 .copies = fields.at(5),
                 .questions = std::vector<Question>(asked.size() / sizeof(Question)),
                 .answers = fields.at(7)};
  std::ranges::copy(asked, reinterpret_cast<char*>(note.questions.data()));
  return note;
}

}  // namespace sitekeep::report
