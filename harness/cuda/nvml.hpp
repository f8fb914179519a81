// NVML comes with the driver, so it is loaded at run time and all that it tells is optional.
#pragma once

#include <dlfcn.h>

#include <string>

namespace contend::bench {

class Nvml {
 public:
  static constexpr int kAbsent = -1;

  // By bus id, because NVML numbers the cards without regard to CUDA_VISIBLE_DEVICES.
  explicit Nvml(const std::string& bus_id)
      : library_(dlopen("libnvidia-ml.so.1", RTLD_NOW)), ready_(call("nvmlInit_v2") == 0) {
    if (ready_ && call("nvmlDeviceGetHandleByPciBusId_v2", bus_id.c_str(), &card_) != 0)
      card_ = nullptr;
  }
  Nvml(const Nvml&) = delete;
  Nvml& operator=(const Nvml&) = delete;
  ~Nvml() {
    if (ready_) call("nvmlShutdown");
  }

  // NVML's status, where 0 is success; or kAbsent if the library or the function is missing.
  template <class... Args>
  int call(const char* name, Args... args) {
    void* function = library_ == nullptr ? nullptr : dlsym(library_, name);
    return function == nullptr ? kAbsent : reinterpret_cast<int (*)(Args...)>(function)(args...);
  }

  // The same for a function whose first argument is the card.
  template <class... Args>
  int ask_card(const char* name, Args... args) {
    return card_ == nullptr ? kAbsent : call(name, card_, args...);
  }

 private:
  void* library_;
  bool ready_;
  void* card_ = nullptr;
};

}  // namespace contend::bench
