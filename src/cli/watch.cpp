#include <sys/stat.h>

#include <algorithm>
#include <thread>

#include "cli/render.h"
#include "halation/error.h"
#include "render/folder.h"

namespace halation::cli {
namespace {

namespace fs = std::filesystem;

// Polling also sees editors that save by renaming, and folders on a network.
constexpr std::chrono::milliseconds poll_interval{150};

/// Each file's inode, size and times of change. Zeros for one that is missing.
using Stamps = std::map<fs::path, std::array<std::int64_t, 4>>;

void stamp(const fs::path& path, Stamps& stamps) {
  struct stat status {};
  stat(path.c_str(), &status);
  stamps[path] = {static_cast<std::int64_t>(status.st_ino), status.st_size, status.st_ctim.tv_sec,
                  status.st_ctim.tv_nsec};
}

class Watcher {
 public:
  explicit Watcher(BatchRequest request) : request_(std::move(request)) {
    look_files_.insert(request_.settings.look.preset);
  }

  [[noreturn]] void run() {
    render(true);
    console_.say("watching for changes. Press Ctrl-C to stop.");
    for (Stamps earlier = rendered_;;) {
      std::this_thread::sleep_for(poll_interval);
      Stamps now = stamps();
      // A file that is still being written is left until it has settled. A broken look does not tell which
      // files it needs, so it is simply tried again.
      if (now == earlier && (now != rendered_ || !look_error_.empty())) render(false);
      earlier = std::move(now);
    }
  }

 private:
  Stamps stamps() const {
    Stamps stamps;
    for (const fs::path& file : look_files_) stamp(file, stamps);
    for (const fs::path& file : pass_files_) stamp(file, stamps);
    std::vector<fs::path> paths = request_.inputs;
    paths.push_back(request_.settings.audio);
    for (const auto& [pass, source] : request_.passes.sources) paths.push_back(source);
    for (const fs::path& path : paths) {
      if (!is_folder(path)) {
        stamp(path, stamps);
        continue;
      }
      for (const fs::path& name : list_folder(path, {request_.output}).files) {
        // A sequence's output may lie among its frames.
        if ((path / name).lexically_normal() != request_.output.lexically_normal())
          stamp(path / name, stamps);
      }
    }
    return stamps;
  }

  void render(bool is_first) {
    const Stamps before = std::exchange(rendered_, stamps());
    const std::optional<Look> look = load_look(is_first);
    if (!look) return;
    try {
      const PassPairing pairing(request_.passes);
      BatchPlan plan = plan_batch(request_, *look, pairing);
      for (const fs::path& file : look->files()) watch_file(file, look_files_);
      for (const Job& job : plan.jobs) {
        for (const Input& input : job.inputs) {
          for (const fs::path& file : own_pass_files(input, pairing)) watch_file(file, pass_files_);
        }
      }
      if (!std::exchange(everything_is_stale_, false)) keep_changed(before, plan.jobs);
      const BatchReport report = run_and_report(request_, plan, *look, pairing, console_);
      request_.own_outputs.insert(report.written.begin(), report.written.end());
    } catch (const Error& error) {
      if (is_first) throw;
      everything_is_stale_ = true;
      console_.say(error.what());
    }
  }

  std::optional<Look> load_look(bool is_first) {
    try {
      Look look(request_.settings.look);
      require_passes_are_read(look.passes(), request_.passes);
      look_error_.clear();
      return look;
    } catch (const Error& error) {
      if (is_first && !FileId::of(request_.settings.look.preset)) throw;
      if (std::exchange(look_error_, error.what()) != error.what()) console_.say(look_error_);
      everything_is_stale_ = true;
      return std::nullopt;
    }
  }

  void watch_file(const fs::path& file, std::set<fs::path>& files) {
    if (files.insert(file).second && !rendered_.contains(file)) stamp(file, rendered_);
  }

  /// When only inputs changed, the other inputs' outputs are still right.
  void keep_changed(const Stamps& before, std::vector<Job>& jobs) const {
    if (request_.sequence) return;
    std::set<fs::path> changed;
    for (const auto& [file, now] : rendered_) {
      if (!before.contains(file) || before.at(file) != now) changed.insert(file);
    }
    const auto is_unchanged = [&](const Job& job) { return !changed.contains(job.inputs.front().path); };
    const bool only_inputs =
        std::ssize(jobs) - std::ranges::count_if(jobs, is_unchanged) == std::ssize(changed);
    const auto is_pass = [&](const auto& pass) { return changed.contains(pass.second); };
    if (only_inputs && std::ranges::none_of(request_.passes.sources, is_pass))
      std::erase_if(jobs, is_unchanged);
  }

  BatchRequest request_;
  Console console_;
  std::set<fs::path> look_files_;
  std::set<fs::path> pass_files_;
  Stamps rendered_;
  std::string look_error_;
  bool everything_is_stale_ = true;
};

}  // namespace

void watch(BatchRequest request) { Watcher(std::move(request)).run(); }

}  // namespace halation::cli
