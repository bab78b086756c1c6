#include "common/content/documents/pdf_objects.hpp"

#include <qpdf/qpdf-c.h>
#include <nlohmann/json.hpp>

#include <cstdlib>
#include <memory>
#include <set>
#include <type_traits>

#include "common/content/documents/document_child.hpp"

namespace sitekeep::content {
namespace {

/// Through the C interface, since clang cannot compile qpdf 11.3's own as C++20.
class PdfWalker {
 public:
  explicit PdfWalker(const char* path) {
    qpdf_silence_errors(pdf());
    qpdf_set_suppress_warnings(pdf(), QPDF_TRUE);
    require((qpdf_read(pdf(), path, nullptr) & QPDF_ERRORS) == 0);
  }

  PdfObjects walk() {
    const auto trailer = qpdf_get_trailer(pdf());
    // An object that nothing refers to is still in the file.
    const int count = qpdf_oh_get_int_value_as_int(pdf(), qpdf_oh_get_key(pdf(), trailer, "/Size"));
    for (int id = 1; id < count; ++id) waiting_.push_back({qpdf_get_object_by_id(pdf(), id, 0)});
    waiting_.push_back({trailer});
    while (!waiting_.empty()) {
      const auto next = waiting_.back();
      waiting_.pop_back();
      visit(next);
      qpdf_oh_release(pdf(), next.handle);
      require(qpdf_has_error(pdf()) == QPDF_FALSE);
    }
    return std::move(found_);
  }

 private:
  struct Object {
    qpdf_oh handle = 0;
    bool is_file = false;  ///< If it is a stream, then it is no font or drawing.
  };

  static void require(bool sound) {
    if (!sound) throw Unreadable{ReaderExit::broken};
  }

  [[nodiscard]] qpdf_data pdf() const { return pdf_.get(); }

  void visit(const Object& object) {
    const auto [handle, is_file] = object;
    const int id = qpdf_oh_get_object_id(pdf(), handle);
    if (id != 0 && (visited_.contains({id, true}) || !visited_.emplace(id, is_file).second)) return;
    if (qpdf_oh_is_string(pdf(), handle) != 0) {
      std::size_t size = 0;
      const char* text = qpdf_oh_get_binary_utf8_value(pdf(), handle, &size);
      found_.strings.append(text, size) += '\n';
    } else if (qpdf_oh_is_array(pdf(), handle) != 0) {
      for (int index = qpdf_oh_get_array_n_items(pdf(), handle); index-- > 0;)
        waiting_.push_back({qpdf_oh_get_array_item(pdf(), handle, index), is_file});
    } else if (qpdf_oh_is_dictionary(pdf(), handle) != 0) {
      visit_dictionary(handle, is_file);
    } else if (qpdf_oh_is_stream(pdf(), handle) != 0) {
      visit_stream(handle, is_file);
    }
  }

  void visit_dictionary(qpdf_oh dictionary, bool lists_files) {
    static const std::set<std::string_view> kFileKeys{"/EF", "/JS", "/Metadata",
                                                      "/RC", "/V",  "/XFA"};
    qpdf_oh_begin_dict_key_iter(pdf(), dictionary);
    while (qpdf_oh_dict_more_keys(pdf()) != 0) {
      const std::string key = qpdf_oh_dict_next_key(pdf());
      waiting_.push_back({qpdf_oh_get_key(pdf(), dictionary, key.c_str()),
                          kFileKeys.contains(key) || (lists_files && key.ends_with('F'))});
    }
  }

  void visit_stream(qpdf_oh stream, bool is_file) {
    const auto facts = qpdf_oh_get_dict(pdf(), stream);
    const auto says = [&](const char* key, const char* name) {
      return qpdf_oh_is_or_has_name(pdf(), qpdf_oh_get_key(pdf(), facts, key), name) != 0;
    };
    waiting_.push_back({facts});
    found_.has_pictures |= says("/Subtype", "/Image");
    if (!is_file && !says("/Filter", "/DCTDecode")) return;
    QPDF_BOOL is_decoded = QPDF_FALSE;
    unsigned char* bytes = nullptr;
    std::size_t size = 0;
    qpdf_oh_get_stream_data(pdf(), stream, is_file ? qpdf_dl_specialized : qpdf_dl_none,
                            &is_decoded, &bytes, &size);
    const std::unique_ptr<unsigned char, decltype(&std::free)> owned{bytes, &std::free};
    if (owned) found_.files.emplace_back(reinterpret_cast<const char*>(bytes), size);
  }

  std::shared_ptr<std::remove_pointer_t<qpdf_data>> pdf_{
      qpdf_init(), [](qpdf_data owned) { qpdf_cleanup(&owned); }};
  std::vector<Object> waiting_;
  std::set<std::pair<int, bool>> visited_;  ///< Each object's number, and Object::is_file.
  PdfObjects found_;
};

}  // namespace

std::string read_pdf_objects(const char* path) {
  const auto found = PdfWalker{path}.walk();
  std::string packed;  // Not JSON, since the files may be any bytes.
  nlohmann::json::to_cbor(nlohmann::json::array({found.strings, found.files, found.has_pictures}),
                          packed);
  return packed;
}

PdfObjects parse_pdf_objects(std::string_view packed) {
  const auto json = nlohmann::json::from_cbor(packed);
  return {json.at(0), json.at(1), json.at(2)};
}

}  // namespace sitekeep::content
