#include "render/batch_plan.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "base/text.h"
#include "halation/error.h"
#include "media/clip/container.h"
#include "render/folder.h"
#include "render/output_guard.h"

namespace halation {
namespace {

namespace fs = std::filesystem;

std::string extension_in(const fs::path& path) {
  return path.has_extension() ? path.extension().string().substr(1) : "";
}

bool is_media_extension(const std::string& extension) { return has_media_extension("x." + extension); }

/// GIF is written as a clip, even of one frame.
std::optional<StillFormat> still_format_to_write(const std::string& extension) {
  const std::optional<StillFormat> format = still_format_of_extension(extension);
  return format == StillFormat::gif ? std::nullopt : format;
}

void require_writable(const std::string& place, const std::string& extension) {
  const std::optional<StillFormat> format = still_format_to_write(extension);
  if (format ? is_writable(*format) : find_container(extension) != nullptr) return;
  std::vector<std::string> known = writable_still_extensions();
  std::ranges::copy(writable_clip_extensions(), std::back_inserter(known));
  throw UsageError(
      fmt::format("{}: the format '{}' cannot be written. {}", place, extension, suggest(extension, known)));
}

/// The input's own extension or, if that cannot be written, the nearest that can.
std::string default_extension(const Input& input) {
  std::string extension = extension_in(input.name);
  if (!is_media_extension(extension)) {
    extension = input.identity.format ? extension_of(*input.identity.format) : "mp4";
  }
  const std::optional<StillFormat> format = still_format_to_write(extension);
  if (!format) return find_container(extension) != nullptr ? extension : "mp4";
  if (is_writable(*format)) return extension;
  return format == StillFormat::hdr ? "exr" : "png";
}

bool has_several_inputs(const BatchRequest& request) {
  return !request.sequence && (request.inputs.size() > 1 || is_folder(request.inputs.front()));
}

bool output_is_folder(const BatchRequest& request) {
  const fs::path& output = request.output;
  if (is_folder(output) || !output.has_filename()) return true;
  if (!has_several_inputs(request)) return false;
  const bool lacks_sequence = request.inputs.size() == 1 && has_media_extension(output);
  if (output == "-" || lacks_sequence || FileId::of(output)) {
    throw UsageError(fmt::format(
        "{}: several inputs need a folder, but this names one file. End a folder's name with /, or add "
        "--sequence if the inputs are the frames of a clip.",
        output.string()));
  }
  return true;
}

/// The extension that decides the format of an output named by the user.
std::string extension_for_file(const BatchRequest& request, const Job& job) {
  const std::string name = request.output.string();
  std::string own = extension_in(request.output);
  std::error_code missing;
  if (request.output == "-" && isatty(STDOUT_FILENO) != 0) {
    throw UsageError("standard output is a terminal, which cannot show a file. Redirect it, or name a file.");
  }
  if (!request.extension.empty()) {
    const std::optional<StillFormat> format = still_format_of_extension(own);
    const bool agree = format ? format == still_format_of_extension(request.extension)
                              : lowercase(own) == lowercase(request.extension);
    if (agree || !is_media_extension(own)) return request.extension;
    throw UsageError(fmt::format("--ext: '{}' contradicts the name {}. Drop one.", request.extension, name));
  }
  if (!is_media_extension(own) && (request.output == "-" || fs::is_other(request.output, missing))) {
    return job.is_clip ? "y4m" : default_extension(job.inputs.front());
  }
  if (own.empty()) {
    throw UsageError(fmt::format(
        "{0}: the name gives no format. Add an extension, as in {0}.png, or write {0}/ for a folder.", name));
  }
  require_writable(name, own);
  return own;
}

/// A sequence is named after its folder, or after its first frame less the number.
fs::path sequence_name(const Input& first) {
  std::string name = first.name.stem();
  name.erase(name.find_last_not_of("0123456789_-. ") + 1);
  if (first.found_in_folder || name.empty())
    name = fs::canonical(fs::absolute(first.path).parent_path()).filename();
  return name.empty() ? "frames" : name;
}

Job make_job(const BatchRequest& request, bool into_folder, std::vector<Input> inputs) {
  Job job{.inputs = std::move(inputs), .output = request.output};
  const Input& first = job.inputs.front();
  job.is_clip = first.is_clip() || request.sequence || request.settings.duration;
  if (into_folder) {
    fs::path name = first.name;
    if (has_media_extension(name)) name.replace_extension();
    job.extension = request.extension.empty() ? default_extension(first) : request.extension;
    job.output /= (request.sequence ? sequence_name(first) : name).concat("." + job.extension);
  } else {
    job.extension = extension_for_file(request, job);
  }
  job.format = still_format_to_write(job.extension);
  job.is_clip = job.is_clip || !job.format;
  if (job.writes_frames() && job.output != "-" && !has_media_extension(job.output)) {
    job.output += "." + job.extension;
  }
  if (request.overwrite || request.own_outputs.contains(job.output)) job.if_exists = IfExists::replace;
  return job;
}

/// The stills among `inputs`, in the order shown. A folder's subfolders and clips are no part of it.
std::vector<Input> sequence_frames(std::vector<Input> inputs, const fs::path& audio) {
  std::map<fs::path, Input> frames;
  std::vector<fs::path> order;
  for (Input& input : inputs) {
    if (input.name.has_parent_path() || (input.found_in_folder && input.is_clip())) continue;
    if (!input.failure.empty()) throw MediaError(input.failure);
    if (input.path == audio) continue;
    if (input.is_clip() || input.pipe) {
      throw UsageError(fmt::format(
          "{}: --sequence reads files of stills, which this is not. Render it alone.", input.path.string()));
    }
    order.push_back(input.path);
    frames[order.back()] = std::move(input);
  }
  sort_numerically(order);
  inputs.clear();
  for (const fs::path& path : order) inputs.push_back(frames.at(path));
  return inputs;
}

std::vector<fs::path> files_read(const BatchRequest& request, const Look& look, const PassPairing& pairing,
                                 const Inputs& inputs) {
  std::vector<fs::path> files = look.files();
  files.push_back(request.settings.audio);
  files.insert(files.end(), inputs.not_media.begin(), inputs.not_media.end());
  std::vector<fs::path> passes;
  for (const auto& [pass, source] : request.passes.sources) passes.push_back(source);
  for (const Input& input : inputs.media) {
    files.push_back(input.path == "-" ? "/dev/stdin" : input.path);
    for (fs::path& file : own_pass_files(input, pairing)) passes.push_back(std::move(file));
  }
  for (const fs::path& pass : passes) {
    files.push_back(pass);
    // The output folder may lie within a pass's folder, and what it holds is no pass.
    if (!is_folder(pass)) continue;
    for (const fs::path& name : list_folder(pass, {request.output}).files) files.push_back(pass / name);
  }
  return files;
}

template <class Item>
void keep_shard(std::vector<Item>& items, const Shard& shard) {
  std::vector<Item> kept;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (shard.takes(i)) kept.push_back(std::move(items[i]));
  }
  items = std::move(kept);
}

/// Numbered frames are checked one by one as they are written.
void settle_existing_outputs(const BatchRequest& request, BatchPlan& plan) {
  const auto is_in_the_way = [](const Job& job) {
    std::error_code missing;
    return job.if_exists == IfExists::refuse && !job.writes_frames() && job.output != "-" &&
           fs::is_regular_file(job.output, missing);
  };
  if (request.skip_existing) {
    plan.existing = std::erase_if(plan.jobs, is_in_the_way);
  } else if (const auto first = std::ranges::find_if(plan.jobs, is_in_the_way); first != plan.jobs.end()) {
    const auto others = std::count_if(first + 1, plan.jobs.end(), is_in_the_way);
    throw MediaError(fmt::format(
        "{}: already exists{}. Pass --overwrite to replace outputs, or --skip-existing to keep them.",
        first->output.string(), others == 0 ? "" : fmt::format(", like {} more of the outputs", others)));
  }
}

}  // namespace

BatchPlan plan_batch(const BatchRequest& request, const Look& look, const PassPairing& pairing) {
  if (!request.extension.empty()) require_writable("--ext", request.extension);
  const bool into_folder = output_is_folder(request);
  Inputs inputs = gather_inputs(request.inputs, request.output, pairing);
  if (request.sequence) inputs.media = sequence_frames(std::move(inputs.media), request.settings.audio);
  const std::vector<fs::path> read = files_read(request, look, pairing, inputs);

  BatchPlan plan{.not_media = inputs.not_media.size(), .passes = inputs.passes};
  if (inputs.media.empty()) {
    throw MediaError(fmt::format("{}: no {} found. Check the path.", request.inputs.front().string(),
                                 request.sequence ? "frames" : "pictures or clips"));
  }
  if (request.sequence) {
    plan.jobs.push_back(make_job(request, into_folder, std::move(inputs.media)));
  } else {
    for (Input& input : inputs.media) {
      if (input.failure.empty()) {
        plan.jobs.push_back(make_job(request, into_folder, {std::move(input)}));
      } else {
        plan.failures.push_back(input.failure);
      }
    }
  }
  // Before sharding, so that every part refuses the same mistakes.
  require_safe_outputs(plan.jobs, read);

  if (!has_several_inputs(request) && plan.jobs.front().is_clip) {
    plan.clip_shard = request.shard;
  } else if (request.shard) {
    keep_shard(plan.jobs, *request.shard);
    keep_shard(plan.failures, *request.shard);
  }
  settle_existing_outputs(request, plan);
  return plan;
}

}  // namespace halation
