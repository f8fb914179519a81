// A back end of mock GPUs. MOCK_GPUS lists the cards as `name:uuid,name:uuid`.
#include <cstdlib>
#include <sstream>
#include <vector>

#include "harness/cuda/card_watch.hpp"

namespace contend::bench {
namespace {

struct MockBackend : Backend {
  MockBackend() : Backend("mock", Processor::gpu) {}

  Json probe(int device) override {
    const char* setting = std::getenv("MOCK_GPUS");
    std::istringstream list(setting == nullptr ? "" : setting);
    std::vector<std::string> cards;
    for (std::string card; std::getline(list, card, ',');) cards.push_back(card);

    const std::string card = device < std::ssize(cards) ? cards[device] : "absent";
    const std::size_t colon = card.find(':');
    Json facts = {{"gpu_name", card.substr(0, colon)}, {"device_index", device}};
    if (card.starts_with("MIG")) facts["mig"] = true;
    if (colon == std::string::npos) facts = {{"no_gpu_reason", "it is " + card}};
    return {{"facts", facts}, {"device_count", cards.size()}, {"bus_id", "0"}, {"uuid", card}};
  }

  // The real watch, which then meets mock_nvml.cpp.
  std::unique_ptr<Watch> watch(const std::string& bus_id) override { return watch_card(bus_id); }

  void use(int device, unsigned round) override {
    chosen_ = {{"mock_device", device}, {"mock_round", round}};
  }

  Stopwatch& stopwatch() override { return backend_for(Processor::cpu)->stopwatch(); }

  std::map<std::string, double> counters(const Family& /*family*/, const Workload& /*workload*/,
                                         const Measurement& /*result*/) override {
    return chosen_;
  }

 private:
  std::map<std::string, double> chosen_;
} backend;

// Its second case loses the device, which only a new worker gets back.
struct Fragile : Workload {
  explicit Fragile(const Axes& axes) : step(axes.number("step")) { items = 1; }
  void reset() override {}
  Check verify() override {
    static bool lost = false;
    lost = lost || step == 2;
    if (lost) throw DeviceError("the device is lost");
    return {};
  }

  std::int64_t step;
};

const auto declared =
    Declare<Fragile>({"fragile", "Does a lost device cost one case?", "us", "item", "idle"})
        .strategy({"idle", "Nothing"}, [](Fragile& /*w*/) { return Launch{[] {}}; })
        .sweep({"Steps", Preset::quick, cross({{"step", {1, 2, 3}}})});

}  // namespace
}  // namespace contend::bench
