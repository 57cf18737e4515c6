#include "host/cli/catalog.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "host/engine/problem.hpp"
#include "host/parts/map_elites.hpp"
#include "host/population/selection.hpp"
#include "host/text.hpp"

namespace ecotope {
namespace {

struct Entry {
  std::string group, name, help;
  std::vector<Declaration> parameters;
};

template <class Settings>
Entry settings_entry(const char* name, const char* help) {
  return {"Settings", name, help,
          Section().visit([](Parameters& visit) { Settings().parameters(visit); })};
}

std::vector<Entry> catalog() {
  std::vector<Entry> entries;
  const auto add = [&](const char* group, const auto& parts) {
    for (const auto& part : parts)
      entries.push_back({group, part.name, part.help, Section().visit(part.declare)});
  };
  add("Problems", problem_parts());
  add("Algorithms", algorithm_parts());
  add("Archives", archive_parts());
  add("Selections", selection_parts());
  add("Emitters", emitter_parts());
  entries.push_back(settings_entry<RootSettings>("config", "The top level of a config"));
  entries.push_back(
      settings_entry<StopSettings>("stop", "A run ends at the first rule that it meets"));
  entries.push_back(settings_entry<CheckpointSettings>("checkpoint", "Saving during a run"));
  entries.push_back(settings_entry<MetricsSettings>("metrics", "The rows of metrics.csv"));
  entries.push_back(settings_entry<NoiseSettings>(
      "noise", "Gaussian noise on every evaluation, to see how an algorithm copes"));
  entries.push_back(settings_entry<ChangeSettings>("change", "For problems that change"));
  return entries;
}

void print_plain(std::ostream& out, const Entry& entry) {
  out << fmt::format("  {}: {}\n", entry.name, entry.help);
  for (const auto& [key, value, allowed, help] : entry.parameters) {
    out << fmt::format("      {:<28} {}{}\n", fmt::format("{} = {}", key, value), help,
                       allowed.empty() ? "" : " (" + allowed + ")");
  }
}

void print_markdown(std::ostream& out, const Entry& entry) {
  out << fmt::format("\n### `{}`\n\n{}.\n", entry.name, entry.help);
  if (!entry.parameters.empty())
    out << "\n| Key | Default | Allowed | Meaning |\n|---|---|---|---|\n";
  for (const auto& [key, value, allowed, help] : entry.parameters) {
    out << fmt::format("| `{}` | `{}` | {} | {} |\n", key, value, allowed, help);
  }
}

}  // namespace

void print_catalog(std::ostream& out, const std::string& name, bool markdown) {
  std::vector<Entry> entries = catalog();
  std::vector<std::string> names(entries.size());
  std::ranges::transform(entries, names.begin(), &Entry::name);
  if (!name.empty())
    std::erase_if(entries, [&](const Entry& entry) { return entry.name != lower_case(name); });
  if (entries.empty()) {
    throw InputError(fmt::format("\"{}\" is unknown; {}", excerpt(name), suggestion(name, names)));
  }
  if (markdown) out << "# Parameters\n\nThis page is the output of `ecotope list --markdown`.\n";
  std::string group;
  for (const Entry& entry : entries) {
    if (std::exchange(group, entry.group) != entry.group)
      out << (markdown ? "\n## " : "") << group << '\n';
    markdown ? print_markdown(out, entry) : print_plain(out, entry);
  }
}

}  // namespace ecotope
