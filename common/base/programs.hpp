#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace sitekeep {

/// "sitekeep 0.1.0".
[[nodiscard]] std::string software_name();

/// Tells one version of a program from another, by its size and its date. Both stay the same where
/// a package or an image is installed again. 0 if there is no such file.
[[nodiscard]] std::uint64_t program_stamp(const std::filesystem::path& path);

/// Tells this build of sitekeep from others, whose caches it cannot use.
[[nodiscard]] std::uint64_t own_stamp();

[[nodiscard]] bool is_program(const std::filesystem::path& path);

/// Empty if PATH has no such program.
[[nodiscard]] std::filesystem::path find_in_path(const std::filesystem::path& name);

}  // namespace sitekeep
