#pragma once

#include <filesystem>
#include <string>
#include <vector>

// Chromium has no sandbox for root, so root runs it as a user who has no account and no files.
// For any other user these functions change nothing.

namespace sitekeep::browser {

[[nodiscard]] bool is_root();

/// The command, run as that user.
[[nodiscard]] std::vector<std::string> as_browser_user(std::vector<std::string> command);

/// The system's folder for temporary files, or /tmp if the browser could not use that.
[[nodiscard]] std::filesystem::path temporary_folder();

/// Lets that user read a folder of ours and all in it or, with `to_write`, hands them over.
/// Throws StorageError.
void share_with_browser(const std::filesystem::path& folder, bool to_write);

}  // namespace sitekeep::browser
