#include "harness/backend.hpp"

namespace contend::bench {
namespace {

std::map<std::string, Backend*>& backends_on_request() {
  static std::map<std::string, Backend*> registered;
  return registered;
}

}  // namespace

Backend::Backend(const char* name, Processor processor, bool on_request) : name(name) {
  (on_request ? backends_on_request()[name] : backend_for(processor)) = this;
}

Backend*& backend_for(Processor processor) {
  static std::map<Processor, Backend*> registered;
  return registered[processor];
}

bool has_backend(const std::string& name) { return backends_on_request().contains(name); }

void choose_backend(const std::string& name) {
  backend_for(Processor::gpu) = backends_on_request().at(name);
  std::erase_if(families(), [](const Family& one) { return one.processor == Processor::gpu; });
  for (const Family& family : families(name)) families().push_back(family);
}

}  // namespace contend::bench
