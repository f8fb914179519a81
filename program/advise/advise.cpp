#include "program/advise/advise.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <system_error>

#include "program/advise/answer.hpp"
#include "program/advise/predicted.hpp"
#include "program/advise/rows_job.hpp"
#include "program/advise/text.hpp"
#include "program/output.hpp"
#include "program/record/context.hpp"
#include "program/record/recorder.hpp"
#include "program/run/child.hpp"

namespace contend::bench {
namespace {

// Silent unless it takes long.
KeyFile read_showing_progress(const KeyOptions& options) {
  using Clock = std::chrono::steady_clock;
  const std::chrono::milliseconds pause(status_redraws() ? 100 : 1000);
  auto last = Clock::now();
  try {
    KeyFile file = read_keys(options, [&](const char* step, double fraction) {
      if (Clock::now() - last < pause) return;
      last = Clock::now();
      show_status(fraction, step);
    });
    erase_status();
    return file;
  } catch (const BadKeys& error) {
    erase_status();
    throw UsageError(error.what());
  }
}

Record measure_keys(const Plan& plan, const Json& profile, const std::string& out) {
  Json context = make_context({Preset::quick, std::to_string(plan.device.index), plan.rounds},
                              plan.device.facts, plan.cases);
  context["preset"] = "advise";
  // Not the notes and the format, which quote the user's file.
  for (const auto& figure : profile.items()) {
    if (figure.value().is_number()) context["key_profile"][figure.key()] = figure.value();
  }
  if (out.empty()) {
    Record record{context};
    supervise(plan, record, nullptr);
    return record;
  }
  Recorder recorder(out, context, plan, false);
  print_message("Result file: {}\n", recorder.run().string());
  return recorder.record();
}

std::string value_type(const AdviseOptions& options) {
  return options.type.empty() ? "f32" : options.type;
}

// Before the file is read, which can take long.
void require_flags_of_the_job(const AdviseOptions& options) {
  if (options.job == kRowsJob) {
    if (!options.width) throw UsageError("--job rows needs --width, the number of values in a row");
    require_rows_of(value_type(options), *options.width);
  } else if (options.width) {
    throw UsageError("--width is the number of values in a row, so it needs --job rows");
  } else if (!options.type.empty() && options.job != "scatter") {
    throw UsageError(
        "--type is the type of the values to add, so it needs --job scatter or --job rows. For the "
        "type of the keys in a raw file, use --dtype.");
  }
}

// Adds the advice to `answer`, and returns the exit status.
int measure_and_advise(const AdviseOptions& options, const Device& device, KeyFile& file,
                       Json& answer) {
  const Job job = options.job == kRowsJob
                      ? make_rows_job(value_type(options), *options.width, file, device.facts)
                      : make_job(options.job, value_type(options), file);
  const Family family = family_for(job, file);
  const File shared = File::in_memory(bytes_of(file));
  const std::size_t key_bytes = bytes_of(file).size() / file.profile.count;
  file.keys = {};  // before the workers need their share of memory

  // A worker uses one stream, and each of the driver's eight queues takes 6 MiB of host memory.
  setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", 0);
  Plan plan{cases_for(job, family), device};
  plan.worker_arguments = {"--keys", std::to_string(shared.descriptor()), "--key-bytes",
                           std::to_string(key_bytes)};
  const Record record = measure_keys(plan, answer, options.out);
  if (interrupted()) {
    answer["notes"].push_back("Measuring was interrupted, so there is no advice.");
    return 1;
  }
  add_advice(answer, job, file.profile, plan.cases, record);
  const auto failed = [](const Json& row) { return row.contains("error_occurred"); };
  return std::any_of(record.rows.begin(), record.rows.end(), failed) ? 1 : 0;
}

int print_advice(AdviseOptions& options) {
  require_flags_of_the_job(options);
  options.keys.need_bins = !options.profile_only;
  KeyFile file = read_showing_progress(options.keys);
  Json answer = profile_answer(file);
  int status = 0;
  if (!options.profile_only) {
    const Device device = choose_devices(options.device).front();
    if (device.is_gpu()) {
      status = measure_and_advise(options, device, file, answer);
    } else {
      answer["notes"].push_back(fmt::format("Nothing was measured{}: {}.",
                                            options.out.empty() ? "" : " or written",
                                            device.no_gpu_reason()));
      add_predictions(answer, options.job, value_type(options), file);
    }
  }
  print_output(options.json ? one_line(answer) + "\n" : printable(answer_as_text(answer)));
  return status;
}

}  // namespace

int advise(AdviseOptions options) {
  try {
    return print_advice(options);
  } catch (const std::bad_alloc&) {
  } catch (const std::system_error& error) {
    // A thread or a process that could not be given its memory.
    if (error.code() != std::errc::resource_unavailable_try_again &&
        error.code() != std::errc::not_enough_memory)
      throw;
  }
  erase_status();
  throw UsageError(options.keys.path + ": there is not enough host memory for its keys");
}

}  // namespace contend::bench
