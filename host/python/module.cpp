#include "host/python/bindings.hpp"
#include "host/run/run.hpp"
#include "host/system.hpp"

NB_MODULE(_native, module) {  // NOLINT: the macro's own code
  using namespace ecotope;
  using namespace ecotope::python;

  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*unused*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const InputError& error) {
      PyErr_SetObject(PyExc_ValueError, nb::steal(PyUnicode_DecodeFSDefault(error.what())).ptr());
    }
  });

  module.attr("version") = version();
  module.def("examples", installed_examples);
  nb::class_<SharedDevice>(module, "Device")
      .def("__init__",
           [](SharedDevice* self, const std::string& name, int threads) {
             new (self) SharedDevice(open_device(DeviceOptions::named(name, threads)).device);
           })
      .def_prop_ro("kind", [](const SharedDevice& self) { return self.device->kind(); })
      .def_prop_ro("stream", [](const SharedDevice& self) { return self.device->gpu().stream; });
  bind_jobs(module);
  bind_parts(module);
  bind_processes(module);
}
