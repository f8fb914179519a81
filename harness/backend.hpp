// A kind of processor that cases run on. The fixture and the program know it only through this.
#pragma once

#include <memory>

#include "harness/family.hpp"
#include "harness/json.hpp"
#include "harness/measure.hpp"

namespace contend::bench {

// Detects other processes and throttling during a run. Each call adds what it finds to `context`,
// as `other_processes` or `throttle_reasons`, and returns a warning for anything new.
class Watch {
 public:
  virtual ~Watch() = default;
  // Between workers, when any process on the device is someone else's.
  virtual std::vector<std::string> look_while_idle(Json& context) = 0;
  virtual std::vector<std::string> look_for_throttling(Json& context) = 0;
};

// To register a back end, define one object of its class at namespace scope.
class Backend {
 public:
  // One that is `on_request` is used only after choose_backend(), with families of its own.
  Backend(const char* name, Processor processor, bool on_request = false);
  virtual ~Backend() = default;

  // Runs in a process of its own, since a driver may hang or crash. It gives:
  //   facts          the device's part of a result file's context, or {"no_gpu_reason": ...}
  //   device_count   how many devices are visible
  //   bus_id, uuid   which card it is; these never go into a file
  virtual Json probe(int /*device*/) { return {{"facts", Json::object()}, {"device_count", 1}}; }
  // The versions that it was compiled with, for the context.
  virtual Json build_facts() { return Json::object(); }
  // Null if the driver does not report these.
  virtual std::unique_ptr<Watch> watch(const std::string& /*bus_id*/) { return nullptr; }

  // The rest runs in a worker, which calls use() first.
  virtual void use(int /*device*/, unsigned /*round*/) {}
  // Throws Skip, with the reason, if the device cannot be used.
  virtual Stopwatch& stopwatch() = 0;
  // After the last case's memory is freed, and before this one's is allocated.
  virtual void begin_case() {}
  // The same launch of a user's strategy, which now also fails if it writes just outside an array.
  virtual Launch guarded(Launch launch, Workload& /*workload*/) { return launch; }
  // A row's counters beyond those that every back end has.
  virtual std::map<std::string, double> counters(const Family& /*family*/,
                                                 const Workload& /*workload*/,
                                                 const Measurement& /*result*/) {
    return {};
  }

  const std::string name;
};

// Null if the program was built with none.
Backend*& backend_for(Processor processor);

bool has_backend(const std::string& name);

// Puts that back end and its families in place of the GPU's, for the rest of this process. Call it
// before any case is made.
void choose_backend(const std::string& name);

}  // namespace contend::bench
