#pragma once

#include "host/config/section.hpp"

namespace ecotope {

/// One of the things that a config can choose by name: a problem, an algorithm, an emitter.
template <class Product, class... Arguments>
struct Part {
  const char* name;
  const char* help;
  void (*declare)(Parameters&);
  std::unique_ptr<Product> (*make)(const Section&, Arguments...);

  /// `Type` has a `name`, a `help`, an `Options` struct, and a constructor that reads it.
  template <class Type>
  static Part of() {
    return {Type::name, Type::help,
            [](Parameters& visit) { typename Type::Options().parameters(visit); },
            [](const Section& section, Arguments... arguments) -> std::unique_ptr<Product> {
              return std::make_unique<Type>(section, arguments...);
            }};
  }
};

/// The part that `section` names.
template <class PartType>
const PartType& choose(const std::vector<PartType>& parts, const Section& section,
                       const char* fallback = nullptr) {
  std::vector<std::string> names;
  names.reserve(parts.size());
  for (const PartType& part : parts) names.emplace_back(part.name);
  return parts[section.choose(names, fallback)];
}

}  // namespace ecotope
