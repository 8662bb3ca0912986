#include "render/batch.h"

#include <fmt/core.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <mutex>

#include "base/stopwatch.h"
#include "halation/error.h"
#include "render/folder.h"
#include "render/still_loader.h"

namespace halation {
namespace {

namespace fs = std::filesystem;

/// The frames of one pass of a clip. A folder is matched by name and, failing that, is itself the frames.
std::vector<fs::path> pass_files(const Job& job, const std::string& pass, const PassPairing& pairing) {
  const bool is_unmatched = pairing.candidates(pass, job.inputs.front().name).empty();
  const bool is_one_of_many = job.inputs.size() == 1 && job.inputs.front().found_in_folder;
  if (pairing.is_shared(pass) || (is_unmatched && !is_one_of_many))
    return {pairing.request().sources.at(pass)};
  std::vector<fs::path> files;
  files.reserve(job.inputs.size());
  for (const Input& input : job.inputs) files.push_back(pairing.find(pass, input.name));
  return files;
}

class BatchRun {
 public:
  BatchRun(const BatchRequest& request, const Look& look, const PassPairing& pairing,
           const BatchListener& listener)
      : request_(request), look_(look), pairing_(pairing), listener_(listener) {}

  BatchReport run(const BatchPlan& plan) {
    for (const std::string& failure : plan.failures) listener_.say(failure);
    report_.failed = plan.failures.size();

    std::vector<const Job*> stills;
    for (const Job& job : plan.jobs) {
      if (!job.is_clip) stills.push_back(&job);
    }
    stills_total_ = std::ssize(stills);
    if (!stills.empty()) run_stills(stills);
    for (const Job& job : plan.jobs) {
      if (job.is_clip) attempt(job, [&] { render_footage(job, plan.clip_shard); });
    }
    return std::move(report_);
  }

 private:
  void run_stills(const std::vector<const Job*>& jobs) {
    const StillLoader loader(look_.passes(), pairing_);
    const auto workers = std::min<std::size_t>(tbb::this_task_arena::max_concurrency(), jobs.size());
    // What does not fit in memory beside other pictures may yet fit alone.
    if (workers > 1) {
      run_workers(run_workers(jobs, loader, workers), loader, 1);
    } else {
      run_workers(jobs, loader, 1);
    }
  }

  /// Returns the jobs that ran out of memory while there were several workers.
  std::vector<const Job*> run_workers(const std::vector<const Job*>& jobs, const StillLoader& loader,
                                      std::size_t workers) {
    std::atomic<std::size_t> next = 0;
    std::vector<const Job*> postponed;
    const auto work = [&] {
      Renderer renderer(look_, request_.settings.render);
      for (std::size_t i = next++; i < jobs.size(); i = next++) {
        attempt(*jobs[i], [&] {
          try {
            render_still(*jobs[i], loader, renderer);
          } catch (const std::bad_alloc&) {
            renderer = Renderer(look_, request_.settings.render);
            if (workers == 1) throw;
            const std::lock_guard lock(mutex_);
            postponed.push_back(jobs[i]);
          }
        });
      }
      add_times(renderer.profile());
    };
    // A thread that waits inside a picture must not start another worker, which would hold that picture up
    // until the batch ends. Threads that have run out of files still help with the others' pictures.
    const auto isolated_work = [&] { tbb::this_task_arena::isolate(work); };
    tbb::task_group group;
    for (std::size_t worker = 1; worker < workers; ++worker) group.run(isolated_work);
    group.run_and_wait(isolated_work);
    return postponed;
  }

  void render_still(const Job& job, const StillLoader& loader, Renderer& renderer) {
    const Input& input = job.inputs.front();
    Stopwatch stopwatch;
    Still still = loader.load(input);
    const double decoding = stopwatch.lap();

    const PixelFormat format =
        still_pixel_format(*job.format, renderer.result_format(still.frame, still.passes));
    const Frame picture = renderer.render(still.frame, format, still.passes, {0, request_.settings.time});
    const WriteOptions write{request_.settings.write.quality, job.if_exists, allows_grey(still.frame)};
    still = {};
    stopwatch.lap();
    write_still(job.output, picture, *job.format, write);
    add_times({{"decoding", decoding}, {"encoding", stopwatch.lap()}});
    finish(job, 1, renderer.notes());
  }

  void render_footage(const Job& job, const std::optional<Shard>& shard) {
    const Input& first = job.inputs.front();
    ClipJob clip = request_.settings;
    for (const Input& input : job.inputs) clip.input.files.push_back(input.path);
    if (first.pipe) clip.input.head = first.pipe->first(0);
    clip.input.layer = request_.passes.layer("source");
    for (const auto& [pass, layer] : request_.passes.layers) {
      if (pass != "source") clip.passes[pass].layer = layer;
    }
    for (const auto& [pass, source] : request_.passes.sources) {
      clip.passes[pass].files = pass_files(job, pass, pairing_);
    }
    clip.shard = shard;
    clip.output = job.output;
    clip.extension = job.extension;
    clip.write.if_exists = job.if_exists;
    clip.skip_existing_frames = request_.skip_existing && job.if_exists == IfExists::refuse;
    const std::string label = (job.inputs.size() > 1 ? job.output : first.name).filename();
    clip.progress = [&](std::int64_t done, std::int64_t total) { listener_.progress(label, done, total); };

    const ClipReport report = render_clip(clip);
    add_times(report.profile);
    finish(job, report.frames, report.notes);
  }

  template <class Work>
  void attempt(const Job& job, const Work& work) {
    try {
      work();
    } catch (const UsageError& error) {
      fail(job, error.what(), true);
    } catch (const std::bad_alloc&) {
      fail(job, "out of memory. Use a smaller picture or --size, or allow more memory.", false);
    } catch (const std::exception& error) {
      fail(job, error.what(), false);
    }
  }

  void fail(const Job& job, const std::string& message, bool is_mistake) {
    const std::string input = job.inputs.front().path;
    const bool is_named = job.inputs.size() > 1 || input == "-" || message.starts_with(input) ||
                          message.starts_with(job.output.string());
    const std::lock_guard lock(mutex_);
    listener_.say(is_named ? message : input + ": " + message);
    ++report_.failed;
    report_.mistaken += is_mistake ? 1 : 0;
    count_still(job);
  }

  void finish(const Job& job, std::int64_t frames, const std::vector<std::string>& notes) {
    const std::lock_guard lock(mutex_);
    for (const std::string& note : notes) {
      if (notes_.insert(note).second) listener_.say(note);
    }
    report_.written.push_back(job.output);
    report_.frames += frames;
    count_still(job);
  }

  void count_still(const Job& job) {
    if (!job.is_clip) listener_.progress("", ++stills_done_, stills_total_);
  }

  /// Sums by name. New stages go before "encoding", which stays last.
  void add_times(const std::vector<StageTime>& times) {
    if (!request_.settings.render.profile) return;
    const std::lock_guard lock(mutex_);
    std::vector<StageTime>& sums = report_.profile;
    for (const StageTime& time : times) {
      auto sum = std::ranges::find(sums, time.name, &StageTime::name);
      if (sum == sums.end())
        sum = sums.insert(std::ranges::find(sums, "encoding", &StageTime::name), {time.name});
      sum->seconds += time.seconds;
    }
  }

  const BatchRequest& request_;
  const Look& look_;
  const PassPairing& pairing_;
  const BatchListener& listener_;

  std::mutex mutex_;
  BatchReport report_;
  std::set<std::string> notes_;
  std::int64_t stills_done_ = 0;
  std::int64_t stills_total_ = 0;
};

}  // namespace

BatchReport run_batch(const BatchRequest& request, const BatchPlan& plan, const Look& look,
                      const PassPairing& pairing, const BatchListener& listener) {
  return BatchRun(request, look, pairing, listener).run(plan);
}

}  // namespace halation
