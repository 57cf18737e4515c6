// A problem in a user's header, compiled when it is first needed.
#pragma once

#include "host/engine/problem.hpp"

namespace ecotope {

class UserHeader {
 public:
  static constexpr const char* name = "header";
  static constexpr const char* help =
      "Your own C++ header, which adds its parameters. Giving a source chooses it";

  struct Options {
    InputFile source;
    std::string type;

    void parameters(Parameters& visit) {
      visit("source", source,
            "The header. It is compiled and run, so it must be one that you trust");
      visit("type", type, "Its struct in the namespace ecotope::problems; by default the last one");
    }
  };

  explicit UserHeader(const Section& section);

  std::unique_ptr<Problem> make_problem(Device& device) const;
  /// For a compute capability such as 90. This needs no GPU.
  GpuImage compile_for_gpu(int architecture) const;

 private:
  fs::path compile_for_cpu(Backend backend) const;
  /// The file that `build` writes, given its path, unless the cache has it.
  fs::path cached(const std::string& variant,
                  const std::function<void(const fs::path&)>& build) const;
  std::string unit(const std::string& trailer) const;
  [[noreturn]] void refuse(const std::string& log, const char* hint) const;

  Section section_;
  fs::path path_;
  std::string text_, type_;
};

}  // namespace ecotope
