#include "harness/backend.hpp"

namespace contend::bench {

Backend::Backend(const char* name, Processor processor) : name(name) {
  backend_for(processor) = this;
}

Backend*& backend_for(Processor processor) {
  static std::map<Processor, Backend*> registered;
  return registered[processor];
}

}  // namespace contend::bench
