// The one-file program. It holds querygate with every library and the loader, so it needs only the kernel. The first
// run unpacks them into a folder of the user's own. release/program.py gives it its payload.
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>
#include <zlib.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

// NOLINTBEGIN(*-avoid-c-arrays, *-array-to-pointer-decay)
struct Packed {
  const char* name;
  /// Compressed.
  const unsigned char* bytes;
  unsigned long size;
  unsigned long unpacked_size;
};
extern "C" const Packed packed_files[];
extern "C" const unsigned long packed_count;
/// The version, and a digest of the payload.
extern "C" const char edition[];

namespace {

namespace fs = std::filesystem;

/// The file gets its name only once it is whole and on the disk, so neither a crash nor another run meets half of one.
void write_file(const fs::path& path, std::string_view bytes) {
  std::string unfinished = path.string() + ".XXXXXX";
  std::FILE* file = fdopen(mkstemp(unfinished.data()), "wb");  // NOLINT(*-owning-memory)
  const bool is_written = file && std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() &&
                          std::fflush(file) == 0 && fchmod(fileno(file), S_IRWXU) == 0 && fsync(fileno(file)) == 0;
  const std::error_code cause(errno, std::generic_category());
  if (file) static_cast<void>(std::fclose(file));  // NOLINT(*-owning-memory)
  if (is_written) return fs::rename(unfinished, path);
  fs::remove(unfinished);
  throw std::system_error(cause, "Cannot write " + path.string());
}

/// On every run, since the programs that clean caches and /tmp delete single files that were not used for a while.
void unpack_missing(const fs::path& folder) {
  fs::create_directory(folder);
  for (const Packed& file : std::span(packed_files, packed_count)) {
    if (std::error_code absent; fs::file_size(folder / file.name, absent) == file.unpacked_size) continue;
    std::string bytes(file.unpacked_size, '\0');
    unsigned long size = bytes.size();
    if (uncompress(reinterpret_cast<unsigned char*>(bytes.data()), &size, file.bytes, file.size) != Z_OK)
      throw std::runtime_error("This file is damaged.");
    write_file(folder / file.name, bytes);
  }
}

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

/// What is in it gets run, so nobody else may be able to write there.
fs::path own_folder() {
  const std::string home = variable("HOME");
  for (const std::string& base :
       {variable("XDG_CACHE_HOME"), home.empty() ? "" : home + "/.cache", variable("TMPDIR"), std::string("/tmp")}) {
    if (!base.starts_with('/')) continue;
    fs::path folder = fs::path(base) / ("querygate-" + std::to_string(geteuid()));
    mkdir(base.c_str(), S_IRWXU);
    mkdir(folder.c_str(), S_IRWXU);
    struct statvfs mount{};
    if (statvfs(folder.c_str(), &mount) != 0 || (mount.f_flag & ST_NOEXEC) != 0) continue;
    struct stat facts{};
    if (lstat(folder.c_str(), &facts) == 0 && S_ISDIR(facts.st_mode) && facts.st_uid == geteuid() &&
        (facts.st_mode & (S_IWGRP | S_IWOTH)) == 0)
      return folder;
  }
  throw std::runtime_error("There is no folder to unpack into.");
}

}  // namespace

int main(int count, char** given) {
  try {
    const fs::path folder = own_folder() / edition;
    unpack_missing(folder);
    std::vector<std::string> words{folder / "loader", "--library-path", folder, folder / "querygate"};
    const std::span<char*> arguments(given, static_cast<std::size_t>(count));
    words.insert(words.end(), arguments.begin() + 1, arguments.end());
    std::vector<char*> pointers;
    pointers.reserve(words.size() + 1);
    for (std::string& word : words) pointers.push_back(word.data());
    pointers.push_back(nullptr);
    setenv("MARIADB_PLUGIN_DIR", folder.c_str(), 1);
    execv(pointers[0], pointers.data());
    throw fs::filesystem_error("Cannot run", words[0], {errno, std::generic_category()});
  } catch (const std::exception& error) {
    const std::string said = std::string("querygate: ") + error.what() +
                             "\nSet XDG_CACHE_HOME to a folder in which this user may write and run programs.\n";
    static_cast<void>(std::fputs(said.c_str(), stderr));
    return 2;
  }
}
// NOLINTEND(*-avoid-c-arrays, *-array-to-pointer-decay)
