// Opening files with errors that name the cause, and writing them all or not at all.
#pragma once

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <random>
#include <string>
#include <system_error>

#include "opsem/core/status.hpp"

OPSEM_BEGIN_NAMESPACE
namespace detail {

/// Of a long path, the end says more than the start.
inline std::string short_path(const std::string& path) {
  constexpr std::size_t longest = 160;
  return path.size() <= longest ? path : "..." + path.substr(path.size() - longest);
}

inline Status open_to_read(const std::string& path, std::ifstream& stream) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) return invalid("it is a directory");
  stream.open(path, std::ios::binary);
  return stream ? Status() : invalid(std::generic_category().message(errno));
}

/// `write(stream)` fills a new file, which replaces the one at `path` only once it is complete.
template <class Write>
Status replace_file(const std::string& path, Write&& write) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::file_status existing = fs::status(path, error);
  // A device or a pipe is written to, not replaced; a link keeps pointing where it did.
  const bool special = fs::exists(existing) && !fs::is_regular_file(existing);
  const std::string target = fs::is_regular_file(existing) ? fs::canonical(path, error).string() : path;
  const std::string draft = special ? path : concat(target, '.', std::random_device()(), ".part");

  std::ofstream stream(draft, std::ios::binary);
  if (fs::is_regular_file(existing)) fs::permissions(draft, existing.permissions(), error);
  if (stream) write(stream);
  stream.close();
  error.assign(stream ? 0 : errno != 0 ? errno : EIO, std::generic_category());
  if (!error && !special) fs::rename(draft, target, error);
  if (!error) return {};
  const Status status = invalid("cannot write ", short_path(path), ": ", error.message());
  if (!special) fs::remove(draft, error);
  return status;
}

}  // namespace detail
OPSEM_END_NAMESPACE
