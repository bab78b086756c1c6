#include "common/content/documents/compare/pdf_differences.hpp"

#include <fmt/format.h>
#include <qpdf/qpdf-c.h>

#include <cstdlib>
#include <memory>
#include <type_traits>

#include "common/base/digest.hpp"
#include "common/content/documents/compare/lasting_markup.hpp"
#include "common/content/documents/compare/parts.hpp"
#include "common/content/documents/document_child.hpp"
#include "common/content/documents/is_among.hpp"

namespace sitekeep::content {
namespace {

/// The name for all that is drawn on the pages.
constexpr std::string_view kPageCommands = "commands";

/// Sums up the objects of a PDF by what they are for. It uses the C interface, since clang cannot
/// compile qpdf 11.3's own as C++20.
class PdfParts {
 public:
  explicit PdfParts(const char* path) {
    qpdf_silence_errors(pdf());
    qpdf_set_suppress_warnings(pdf(), QPDF_TRUE);
    if ((qpdf_read(pdf(), path, nullptr) & QPDF_ERRORS) != 0) throw Unreadable{ReaderExit::broken};
    qpdf_push_inherited_attributes_to_page(pdf());
    for (int number = 0; number < qpdf_get_num_pages(pdf()); ++number) {
      pages_.push_back(qpdf_get_page_n(pdf(), static_cast<std::size_t>(number)));
      page_numbers_[qpdf_oh_get_object_id(pdf(), pages_.back())] = number;
    }
  }

  Parts read() {
    const auto root = qpdf_get_root(pdf());
    // What a hidden layer holds is not drawn, so that drawing cannot explain a difference.
    const bool has_layers = qpdf_oh_has_key(pdf(), root, "/OCProperties") != 0;
    for (std::size_t number = 0; number < pages_.size(); ++number) {
      for (const auto& [key, value] : entries_of(pages_[number])) {
        const auto part = part_of_page(key);
        if (!part.empty()) add(part, fmt::format("{} {}", number, key), value);
        if (has_layers && key == "/Contents") add("layers", key, value);
      }
    }
    for (const auto& [key, value] : entries_of(root)) {
      if (const auto part = part_of_catalog(key); !part.empty()) add(part, key, value);
      if (key != "/Names") continue;
      for (const auto& [kind, tree] : entries_of(value)) add(part_of_catalog(kind), kind, tree);
    }
    const auto trailer = qpdf_get_trailer(pdf());
    for (const auto& [key, value] : entries_of(qpdf_oh_get_key(pdf(), trailer, "/Info"))) {
      if (key != "/Producer" && key != "/Creator") add(part_of_catalog("/Metadata"), key, value);
    }
    add("the permissions", "",
        qpdf_oh_get_key_if_dict(pdf(), qpdf_oh_get_key(pdf(), trailer, "/Encrypt"), "/P"));
    if (qpdf_has_error(pdf()) != 0) throw Unreadable{ReaderExit::broken};
    return std::move(parts_);
  }

 private:
  [[nodiscard]] qpdf_data pdf() const { return pdf_.get(); }

  static std::string_view part_of_page(std::string_view key) {
    if (is_among(key, {"/Type", "/Parent", "/Thumb", "/PieceInfo", "/StructParents"})) return {};
    if (key == "/Annots") return "comments, links or form fields";
    return is_among(key, {"/Contents", "/Resources", "/MediaBox", "/CropBox", "/Rotate", "/Group"})
               ? kPageCommands
               : "the settings of a page";
  }

  static std::string_view part_of_catalog(std::string_view key) {
    if (is_among(key, {"/Type", "/Pages", "/Names", "/Version", "/Extensions", "/PieceInfo"}))
      return {};
    if (is_among(key, {"/EmbeddedFiles", "/AF", "/Collection"})) return "attached files";
    if (is_among(key, {"/JavaScript", "/AA", "/OpenAction"})) return "scripts or opening actions";
    if (is_among(key, {"/Outlines", "/Dests"})) return "bookmarks";
    if (key == "/AcroForm") return "form fields or signatures";
    if (key == "/OCProperties") return "layers";
    if (key == "/StructTreeRoot") return "the tags for screen readers";
    if (key == "/PageLabels") return "page numbers";
    if (key == "/Metadata") return "the title, the author or other properties";
    return "the document's settings";
  }

  /// Without the times of saving, the random names of comments, and how a stream is packed.
  std::map<std::string, qpdf_oh> entries_of(qpdf_oh dictionary) {
    std::map<std::string, qpdf_oh> entries;
    if (qpdf_oh_is_dictionary(pdf(), dictionary) == 0) return entries;
    qpdf_oh_begin_dict_key_iter(pdf(), dictionary);
    while (qpdf_oh_dict_more_keys(pdf()) != 0) {
      const std::string key = qpdf_oh_dict_next_key(pdf());
      const auto value = qpdf_oh_get_key(pdf(), dictionary, key.c_str());
      // A font or a picture may have one of these as its name.
      if (qpdf_oh_is_scalar(pdf(), value) == 0 ||
          !is_among(key, {"/CreationDate", "/ModDate", "/LastModified", "/M", "/NM", "/Length"}))
        entries[key] = value;
    }
    return entries;
  }

  /// Follows every reference. An object that was met before counts by the order of meeting, so its
  /// number in the file does not matter.
  void add(std::string_view part, std::string_view label, qpdf_oh start) {
    if (part.empty() || qpdf_oh_is_null(pdf(), start) != 0) return;
    auto& met = met_[std::string{part}];
    Hasher hasher;
    hasher.update(label);
    for (waiting_ = {start}; !waiting_.empty();) {
      const auto object = waiting_.back();
      waiting_.pop_back();
      const int id = qpdf_oh_get_object_id(pdf(), object);
      if (page_numbers_.contains(id)) {
        hasher.update(fmt::format("page {}\n", page_numbers_.at(id)));
      } else if (id != 0 && !met.emplace(id, met.size()).second) {
        hasher.update(fmt::format("again {}\n", met.at(id)));
      } else {
        hasher.update(describe(object) + '\n');
      }
    }
    parts_[std::string{part}] += hasher.raw();
  }

  /// Puts what the object contains into `waiting_`.
  std::string describe(qpdf_oh object) {
    if (qpdf_oh_is_stream(pdf(), object) != 0) return describe_stream(object);
    if (qpdf_oh_is_dictionary(pdf(), object) != 0) return describe_entries(entries_of(object));
    if (qpdf_oh_is_number(pdf(), object) != 0)
      return fmt::to_string(qpdf_oh_get_numeric_value(pdf(), object));
    if (qpdf_oh_is_array(pdf(), object) == 0) return qpdf_oh_unparse_resolved(pdf(), object);
    const int count = qpdf_oh_get_array_n_items(pdf(), object);
    for (int index = 0; index < count; ++index)
      waiting_.push_back(qpdf_oh_get_array_item(pdf(), object, index));
    return fmt::format("[{}", count);
  }

  std::string describe_entries(const std::map<std::string, qpdf_oh>& entries) {
    std::string keys = "<<";
    for (const auto& [key, value] : entries) {
      keys += key;
      waiting_.push_back(value);
    }
    return keys;
  }

  std::string describe_stream(qpdf_oh stream) {
    QPDF_BOOL is_decoded = QPDF_FALSE;
    unsigned char* raw = nullptr;
    std::size_t size = 0;
    qpdf_oh_get_stream_data(pdf(), stream, qpdf_dl_specialized, &is_decoded, &raw, &size);
    const std::unique_ptr<unsigned char, decltype(&std::free)> owned{raw, &std::free};
    const std::string_view bytes{reinterpret_cast<const char*>(raw), size};
    const auto dictionary = qpdf_oh_get_dict(pdf(), stream);
    const auto is_a = [&](const char* subtype) {
      return qpdf_oh_is_name_and_equals(pdf(), qpdf_oh_get_key(pdf(), dictionary, "/Subtype"),
                                        subtype) != 0;
    };
    auto entries = entries_of(dictionary);
    if (is_decoded != 0) {
      for (const auto* key : {"/Filter", "/DecodeParms", "/DL"}) entries.erase(key);
    }
    const auto digest = sha256_hex(is_a("/XML") ? lasting_markup(bytes) : std::string{bytes});
    // A picture has finer details than a drawn page shows.
    if (is_a("/Image")) parts_["pictures"] += digest;
    return describe_entries(entries) + digest;
  }

  std::shared_ptr<std::remove_pointer_t<qpdf_data>> pdf_{
      qpdf_init(), [](qpdf_data owned) { qpdf_cleanup(&owned); }};
  std::vector<qpdf_oh> pages_;
  std::map<int, int> page_numbers_;  ///< By the numbers of their objects.
  std::map<std::string, std::map<int, std::size_t>> met_;
  std::vector<qpdf_oh> waiting_;
  Parts parts_;
};

}  // namespace

std::vector<std::string> pdf_differences(const char* before_path, const char* after_path) {
  auto parts = differing_parts(PdfParts{before_path}.read(), PdfParts{after_path}.read());
  const bool has_other_commands = std::erase(parts, kPageCommands) > 0;
  auto sentences = sentences_about(parts);
  if (has_other_commands) sentences.emplace_back(kOtherPageCommands);
  return sentences;
}

}  // namespace sitekeep::content
