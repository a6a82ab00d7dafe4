// The one-file program. It holds querygate with every library and the loader, so it needs only the kernel. The first
// run unpacks them into a folder of the user's own. release/program.py gives it its payload.
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <span>
#include <string>
#include <vector>

// NOLINTBEGIN(*-avoid-c-arrays, *-array-to-pointer-decay)
/// Compressed. Each file is its name, a NUL, its size in digits, a NUL, and its bytes.
extern "C" const unsigned char payload[];
extern "C" const unsigned long payload_bytes;
extern "C" const unsigned long unpacked_bytes;
/// The version, and a digest of the payload.
extern "C" const char edition[];

namespace {

namespace fs = std::filesystem;

void unpack(const fs::path& folder) {
  std::string bytes(unpacked_bytes, '\0');
  unsigned long size = unpacked_bytes;
  if (uncompress(reinterpret_cast<unsigned char*>(bytes.data()), &size, payload, payload_bytes) != Z_OK)
    throw std::runtime_error("This file is damaged.");
  const fs::path unfinished = folder.string() + ".unfinished-" + std::to_string(getpid());
  fs::create_directory(unfinished);
  for (std::size_t at = 0; at < size;) {
    const std::string name = &bytes[at];
    const std::string length = &bytes[at += name.size() + 1];
    std::ofstream file(unfinished / name, std::ios::binary);
    if (!file.write(&bytes[at += length.size() + 1], std::stol(length)).flush()) {
      fs::remove_all(unfinished);
      throw std::runtime_error("Cannot write " + (unfinished / name).string() + '.');
    }
    fs::permissions(unfinished / name, fs::perms::owner_all);
    at += std::stoul(length);
  }
  // Otherwise a crash could leave a finished folder of empty files.
  sync();
  // Another run may have been quicker.
  std::error_code ignored;
  fs::rename(unfinished, folder, ignored);
  fs::remove_all(unfinished);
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
    if (!fs::exists(folder)) unpack(folder);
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
