// Each function is in a shared library of its own, and returns an exit status.
extern "C" int first();
extern "C" int second();

int main() {
  const int status = first();
  return status != 0 ? status : second();
}
