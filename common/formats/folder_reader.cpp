#include "common/base/error.hpp"
#include "common/formats/file_set.hpp"

namespace sitekeep {
namespace {

class FolderReader : public ListedFileSet {
 public:
  explicit FolderReader(std::filesystem::path root) : root_{std::move(root)} { list(root_, ""); }

  void read(std::size_t index, const ByteSink& sink) const override {
    File::open_to_read(root_ / members_[index].name).read_all(sink);
  }

 private:
  void list(const std::filesystem::path& folder, const std::string& prefix) {
    for (const auto& entry : std::filesystem::directory_iterator{folder}) {
      const auto name = prefix + entry.path().filename().string();
      if (entry.is_symlink()) {
        members_.push_back({name, 0, Member::Type::link});
      } else if (entry.is_directory()) {
        list(entry.path(), name + "/");
      } else if (entry.is_regular_file()) {
        members_.push_back({name, entry.file_size()});
      } else {
        members_.push_back({name, 0, Member::Type::special});
      }
    }
  }

  std::filesystem::path root_;
};

}  // namespace

std::unique_ptr<FileSet> open_folder(const std::filesystem::path& path) {
  try {
    return std::make_unique<FolderReader>(path);
  } catch (const std::filesystem::filesystem_error& error) {
    throw StorageError{error.path1(), "cannot list: " + error.code().message()};
  }
}

}  // namespace sitekeep
