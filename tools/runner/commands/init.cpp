#include <iostream>

#include "commands/commands.hpp"
#include "installation.hpp"

namespace manygpu::runner {
namespace {

void require_new_or_empty(const fs::path& folder) {
  if (!fs::exists(fs::symlink_status(folder))) return;
  if (!fs::is_directory(folder)) throw Error(folder.string() + " exists, and is not a folder");
  if (!fs::is_empty(folder)) {
    throw Error(folder.string() +
                " is not empty, and is left as it is. Name a new or empty folder");
  }
}

// The installation may be read-only, but the copy is the student's own. No file is replaced.
void copy_for_student(const fs::path& from, const fs::path& to) {
  fs::create_directories(to.parent_path());
  if (fs::is_symlink(from)) {
    fs::copy_symlink(from, to);
    return;
  }
  fs::copy_file(from, to);
  fs::permissions(to, fs::perms::owner_write, fs::perm_options::add);
}

void lay_out(const Installation& installation, const fs::path& folder) {
  const HeldSignals held;  // Half a course would be in the way of the next attempt.
  fs::create_directories(folder);
  const fs::path original = installation.course();
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(original)) {
    if (fs::is_directory(entry.symlink_status())) continue;
    copy_for_student(entry, folder / entry.path().lexically_relative(original));
  }
  const fs::path starters = original / "tools/starters";
  for (const fs::path& starter : fs::recursive_directory_iterator(starters)) {
    if (starter.extension() != ".cu") continue;
    const fs::path place = starter.lexically_relative(starters).replace_extension();
    copy_for_student(starter, folder / "lessons" / place / "main.cu");
  }
  write_atomically(folder / ".manygpu/prefix", installation.prefix.string() + '\n');
}

}  // namespace

Status init_command(const Options& options) {
  if (options.lesson.empty()) throw Error("name a folder, as in: manygpu init my-course");
  const fs::path folder = options.lesson;
  const std::optional<Installation> installation = own_installation();
  if (!installation) {
    throw Error("this manygpu is not installed, and has no course to copy. See: make install");
  }
  if (starts_with(fs::weakly_canonical(fs::absolute(folder)).string(),
                  installation->course().string() + '/')) {
    throw Error(folder.string() + " is inside the installed course. Name a folder of your own");
  }
  require_new_or_empty(folder);

  try {
    lay_out(*installation, folder);
  } catch (const fs::filesystem_error& error) {
    const fs::path& path = error.path2().empty() ? error.path1() : error.path2();
    throw Error(
        text("cannot lay out the course, at ", path.string(), ": ", error.code().message()));
  }
  std::cout << "The course is in " << folder.string() << ". To start:\n  "
            << as_typed({"cd", folder}) << "\n  make next\n";
  return Status::done;
}

}  // namespace manygpu::runner
