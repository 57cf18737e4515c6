#include "host/problems/user_header.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <regex>

#include "host/files/file.hpp"
#include "host/system.hpp"
#include "host/text.hpp"

namespace ecotope {
namespace {

constexpr size_t max_header_bytes = 16'000'000;

constexpr const char* cpu_trailer = R"(
#include "host/problems/kernel_problem.hpp"
#include "kernels/instantiate.hpp"
namespace ecotope {
extern "C" __attribute__((visibility("default")))
Problem* ecotope_problem(const Section& section, Device& device, ProblemCode code) {
  if (!code.evaluate.loaded) {
    code.evaluate.entry = entry<Backend::ECOTOPE_BACKEND, Evaluate<UserProblem>>();
    code.change.entry = entry<Backend::ECOTOPE_BACKEND, ChangeLandscape<UserProblem>>();
  }
  return new KernelProblem<UserProblem>(section, device, code);
}
})";
using Factory = Problem* (*)(const Section&, Device&, ProblemCode);

/// Everything but letters and digits in octal, so that any path stays inside its quotes.
std::string escaped(const std::string& path) {
  std::string text;
  for (const unsigned char c : path) {
    const bool plain = c >= 128 || std::isalnum(c) != 0 ||
                       std::string_view("/._- ").find(static_cast<char>(c)) != std::string::npos;
    text += plain ? std::string(1, static_cast<char>(c)) : fmt::format("\\{:03o}", c);
  }
  return text;
}

std::string last_struct(const std::string& text) {
  const std::regex definition(R"(^(?:struct|class) (\w+))");
  std::string name;
  for (const std::string_view line : split_lines(text)) {
    const std::string start(line.substr(0, 200));
    if (std::smatch match; std::regex_search(start, match, definition)) name = match[1];
  }
  return name;
}

}  // namespace

UserHeader::UserHeader(const Section& section) : section_(section) {
  const auto options = section.read_some(Options{});
  path_ = options.source.path;
  if (path_.empty()) section.fail("source", "is missing");
  text_ = read_text(path_, max_header_bytes);
  type_ = options.type.empty() ? last_struct(text_) : options.type;
  if (type_.size() > 200 || !std::regex_match(type_, std::regex(R"(\w[\w:<>, ]*)")))
    section.fail("type", "must name the problem's struct");
}

/// The text is compiled away from its folder, so that a run folder's copy is all that it needs.
std::string UserHeader::unit(const std::string& trailer) const {
  return fmt::format(
      "#include \"kernels/evaluation.hpp\"\n#line 1 \"{}\"\n{}\n#line 1 \"after the header\"\n"
      "namespace ecotope {{ using UserProblem = problems::{}; }}\n{}\n",
      escaped(path_.string()), text_, type_, trailer);
}

void UserHeader::refuse(const std::string& log, const char* hint) const {
  const std::string file = path_.string();
  std::string place;
  for (const std::string_view line : split_lines(log)) {
    const std::string_view rest = line.substr(line.starts_with(file) ? file.size() : 0);
    const bool in_header =
        rest.size() < line.size() && rest.size() > 1 && std::isdigit(rest[1]) != 0;
    if (rest.find(" error") == std::string::npos) {
      if (in_header && place.empty()) place = line.substr(0, line.find(' ', file.size()));
      continue;
    }
    if (in_header) throw InputError(fmt::format("{}{}", line, hint));
    if (line.starts_with("after the header"))
      throw InputError(path_, fmt::format("needs struct {} in namespace ecotope::problems ({})",
                                          type_, line.substr(line.find("error"))));
    throw InputError(fmt::format("{} {}{}", place.empty() ? file + ":" : place, line, hint));
  }
  throw InputError(path_, "the compiler failed: " + excerpt(log));
}

fs::path UserHeader::cached(const std::string& variant,
                            const std::function<void(const fs::path&)>& build) const {
  const fs::path library = library_file();
  const std::string key =
      fmt::format("{}\n{}\n{}\n{}\n{}", variant, type_, fs::file_size(library),
                  fs::last_write_time(library).time_since_epoch().count(), text_);
  fs::path file = cache_folder() / text_digest(key);
  if (fs::exists(file)) return file;
  // Other processes may be building the same.
  const ScratchFolder folder(file.parent_path());
  build(folder.path() / "result");
  fs::rename(folder.path() / "result", file);
  return file;
}

fs::path UserHeader::compile_for_cpu(Backend backend) const {
  constexpr const char* options[] = {ECOTOPE_SCALAR_OPTIONS, ECOTOPE_AVX2_OPTIONS,
                                     ECOTOPE_AVX512_OPTIONS};
  const char* compiler = std::getenv("CXX");
  const std::string command = fmt::format("{} -std=c++20 -shared -fPIC -fvisibility=hidden -w {}",
                                          compiler != nullptr && *compiler != 0 ? compiler : "c++",
                                          options[static_cast<int>(backend)]);
  return cached(command, [&](const fs::path& result) {
    const fs::path source = result.parent_path() / "unit.cpp", log = result.parent_path() / "log";
    std::ofstream(source) << unit(cpu_trailer);
    std::vector<std::string> arguments = split_words(command);
    arguments.insert(arguments.end(),
                     {"-I", installed_headers(), source, library_file(), "-o", result});
    if (!run_program(arguments, log)) refuse(read_text(log, 1 << 30), "");
  });
}

GpuImage UserHeader::compile_for_gpu(int architecture) const {
  const fs::path file = cached(fmt::format("sm_{}", architecture), [&](const fs::path& result) {
    const GpuImage image = compile_with_nvrtc(unit("#include \"kernels/cuda/entry.cuh\""),
                                              {"ecotope::Evaluate<ecotope::UserProblem>",
                                               "ecotope::ChangeLandscape<ecotope::UserProblem>"},
                                              installed_headers(), architecture);
    if (image.code.empty()) refuse(image.log, " (for the GPU; the device cpu does without)");
    replace_text(result, [&](std::ostream& out) {
      out << image.kernels[0] << '\n' << image.kernels[1] << '\n' << image.code;
    });
  });
  GpuImage image;
  std::ifstream contents = open_input(file);
  for (int i = 0; i < 2; ++i) std::getline(contents, image.kernels.emplace_back());
  image.code.assign(std::istreambuf_iterator<char>(contents), {});
  return image;
}

std::unique_ptr<Problem> UserHeader::make_problem(Device& device) const {
  const bool on_gpu = device.backend() == Backend::gpu;
  // It stays loaded, as its code may outlive any one problem.
  void* module =
      dlopen(compile_for_cpu(on_gpu ? Backend::scalar : device.backend()).c_str(), RTLD_NOW);
  if (module == nullptr) throw InputError(path_, dlerror());
  const auto code =
      on_gpu ? device.load(compile_for_gpu(device.gpu().architecture)) : std::vector<KernelCode>(2);
  const auto factory = reinterpret_cast<Factory>(dlsym(module, "ecotope_problem"));
  return std::unique_ptr<Problem>(factory(section_, device, {code[0], code[1]}));
}

}  // namespace ecotope
