#include <CLI/CLI.hpp>
#include <atomic>
#include <csignal>
#include <iostream>

#include "host/cli/catalog.hpp"
#include "host/cli/progress_bar.hpp"
#include "host/cluster/cluster.hpp"
#include "host/engine/evaluator.hpp"
#include "host/engine/solutions.hpp"
#include "host/files/csv.hpp"
#include "host/files/names.hpp"
#include "host/problems/user_header.hpp"
#include "host/report/report.hpp"
#include "host/run/correction.hpp"
#include "host/run/stored_archive.hpp"
#include "host/run/suggest.hpp"
#include "host/system.hpp"

namespace ecotope {
namespace {

constexpr int exit_failed = 1;
constexpr int exit_bad_input = 2;
constexpr int exit_signal_base = 128;

std::atomic<int> caught_signal = 0;

struct Arguments {
  std::string config, solutions, folder, name, seed, runs;
  std::string device = "auto";
  int threads = 0;
  int samples = 100;
  std::vector<std::string> changes, folders;
  NextTrial next;
  bool markdown = false, best = false;

  DeviceOptions device_options() const { return DeviceOptions::named(device, threads); }

  Config load_config() const {
    Config loaded = Config::load(config);
    for (const std::string& change : changes) loaded.set(change);
    if (!seed.empty()) loaded.set("seed=" + seed);
    if (!runs.empty()) loaded.set("runs=" + runs);
    return loaded;
  }
};

void stop_gently_on_signals() {
  for (const int signal : {SIGINT, SIGTERM})
    std::signal(signal, [](int caught) { caught_signal = caught; });
}

void search(const Arguments& arguments, const std::function<Summary(const RunOptions&)>& start) {
  // Past a file size limit, a write then fails as it does on a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  const std::unique_ptr<Cluster> cluster = join_cluster();
  const bool speaks = !cluster || cluster->rank == 0;
  Summary summary;
  {
    ProgressBar bar;
    summary = start({arguments.folder, arguments.device_options(),
                     [](const std::string& message) { std::cerr << message << '\n'; },
                     stop_gently_on_signals,
                     [&](const Progress& progress) {
                       if (speaks) bar.update(progress);
                       return caught_signal == 0;
                     },
                     nullptr, cluster.get()});
  }
  if (cluster) cluster->finish();
  // A launcher would stop rank 0 as soon as another rank had left with an error.
  if (!speaks) {
    caught_signal = 0;
    return;
  }
  if (caught_signal == 0 && std::ranges::count(summary.runs, "", &RunSummary::stopped_by) > 0)
    caught_signal = SIGTERM;
  std::cerr << "report: " << (summary.folder / file_names::report).string() << '\n';
  const auto premature = std::ranges::count(summary.runs, true, &RunSummary::premature_convergence);
  if (premature > 0) {
    std::cerr << "premature convergence: " << premature << " of " << summary.runs.size()
              << " runs lost their diversity before reaching the goal\n";
  }
  if (caught_signal != 0) {
    std::cerr << "interrupted and saved; continue with: ecotope resume " << summary.folder << '\n';
  }
  std::cout << summary.json;
}

void print_evaluations(const Arguments& arguments) {
  const OpenedDevice opened = open_device(arguments.device_options());
  const Evaluator evaluator(arguments.load_config(), *opened.device);
  const ProblemInfo& problem = evaluator.problem();
  const std::vector<float> solutions = load_solutions(arguments.solutions, problem);
  const Evaluations results = evaluator(solutions, problem.formula != nullptr);
  CsvWriter csv(std::cout);
  csv.named("objective", problem.objective_dim).numbered("measures", problem.measure_dim());
  csv.named("formula", problem.formula ? 1 : 0).end_row();
  auto objective = results.objective.begin();
  auto measure = results.measures.begin();
  for (size_t row = 0; row < solutions.size() / problem.dim(); ++row) {
    for (int i = 0; i < problem.objective_dim; ++i) csv << *objective++;
    for (int i = 0; i < problem.measure_dim(); ++i) csv << *measure++;
    if (problem.formula) csv << results.formulas[row];
    csv.end_row();
  }
}

void compile(const Config& config) {
  const auto device = make_cpu_device(1);
  const UserHeader header(Section(config).read(RootSettings{}).problem);
  const Evaluator checks_the_parameters(config, *device);
  if (built_with_cuda()) header.compile_for_gpu(90);
  std::cout << "cpu: compiled\n"
            << (built_with_cuda() ? "cuda: compiled for sm_90\n" : "cuda: not in this build\n");
}

void add_device_options(CLI::App* command, Arguments& arguments) {
  command->add_option("--device", arguments.device, "auto takes a GPU, unless the CPU is quicker")
      ->transform(CLI::IsMember({"auto", "cpu", "cuda"}, CLI::ignore_case));
  command->add_option("--threads", arguments.threads, "CPU threads; by default all")
      ->check(CLI::Range(1, 1024));
}

void add_shared_options(CLI::App* command, Arguments& arguments) {
  add_device_options(command, arguments);
  command->add_option("--set", arguments.changes, "Change the config: path.to.key=JSON")
      ->allow_extra_args(false);
}

void add_commands(CLI::App& app, Arguments& arguments) {
  CLI::App* command = app.add_subcommand("run", "Run a config into a new run folder");
  command->add_option("CONFIG", arguments.config, "A JSON config")->required();
  command->add_option("--out", arguments.folder, "The run folder; by default runs/NAME");
  command->add_option("--seed", arguments.seed, "The first run's seed")->type_name("INT");
  command->add_option("--runs", arguments.runs, "Independent runs")->type_name("INT");
  add_shared_options(command, arguments);
  command->callback([&] {
    search(arguments,
           [&](const RunOptions& options) { return run(arguments.load_config(), options); });
  });

  command = app.add_subcommand("resume", "Continue a run from its checkpoint");
  command->add_option("DIR", arguments.folder, "A run folder")->required();
  add_shared_options(command, arguments);
  command->callback([&] {
    search(arguments, [&](const RunOptions& options) {
      return resume(arguments.folder, arguments.changes, options);
    });
  });

  command = app.add_subcommand("evaluate", "Print the objective and measures of solutions as CSV");
  command->add_option("CONFIG", arguments.config, "A JSON config")->required();
  command->add_option("SOLUTIONS", arguments.solutions, "A CSV, .npy or run folder")->required();
  add_shared_options(command, arguments);
  command->callback([&] { print_evaluations(arguments); });

  command =
      app.add_subcommand("suggest", "Print the next trial for a table of earlier ones, as CSV");
  command->add_option("CONFIG", arguments.config, "A JSON config")->required();
  command->add_option("OBSERVATIONS", arguments.solutions, "A CSV table, which may be empty")
      ->required();
  CLI::Option* epoch = command->add_option("--epoch", arguments.next.epoch,
                                           "Of the next trial; by default the table's last");
  command->add_option("--time", arguments.next.time, "The same, as a number or an ISO date")
      ->excludes(epoch);
  command->add_flag("--best", arguments.best,
                    "Print the best setting, its predicted value and a 95% interval");
  add_shared_options(command, arguments);
  command->callback([&] {
    const auto question = arguments.best ? Advisor::Question::best : Advisor::Question::next;
    const Suggestion suggestion = suggest(arguments.load_config(), arguments.solutions, question,
                                          arguments.next, arguments.device_options());
    if (suggestion.finished) std::cerr << "no more trials are needed; this is the best one\n";
    suggestion.print(std::cout);
  });

  command = app.add_subcommand("reevaluate", "Print a noisy run's corrected QD-score and coverage");
  command->add_option("DIR", arguments.folder, "A run folder")->required();
  command->add_option("--samples", arguments.samples, "Evaluations of each elite")
      ->check(CLI::Range(1, 10000))
      ->capture_default_str();
  add_device_options(command, arguments);
  command->callback([&] {
    std::cout << reevaluate(arguments.folder, arguments.samples, arguments.device_options());
  });

  command = app.add_subcommand("compile", "Check that a config's header compiles, for a GPU too");
  command->add_option("CONFIG", arguments.config, "A JSON config")->required();
  command->callback([&] { compile(arguments.load_config()); });

  command = app.add_subcommand("examples", "Print the folder that holds the example configs");
  command->callback([] { std::cout << installed_examples().string() << '\n'; });

  command = app.add_subcommand("list", "Show problems and algorithms, with their parameters");
  command->add_option("NAME", arguments.name, "Only this one");
  command->add_flag("--markdown", arguments.markdown, "As the reference page");
  command->callback([&] { print_catalog(std::cout, arguments.name, arguments.markdown); });

  command = app.add_subcommand("export", "Print a run's archive as CSV, with pyribs' columns");
  command->add_option("DIR", arguments.folder, "A run folder")->required();
  command->callback([&] { StoredArchive(arguments.folder).export_csv(std::cout); });

  command = app.add_subcommand("report", "Write a run's report.html, or compare several runs");
  command->add_option("DIR", arguments.folders, "Run folders")->required();
  command->add_option("--out", arguments.folder, "The page; needed for a comparison");
  command->callback([&] {
    std::cout << write_report({arguments.folders.begin(), arguments.folders.end()},
                              arguments.folder)
                     .string()
              << '\n';
  });
}

int fail(std::string message, int status) {
  std::ranges::replace(message, '\n', ' ');
  std::cerr << "ecotope: " << message << '\n';
  return status;
}

int run_command_line(int argc, char** argv) {
  CLI::App app("Batched evolution and Quality-Diversity search on GPUs and CPUs", "ecotope");
  app.set_version_flag("--version", version());
  app.require_subcommand(0, 1);
  Arguments arguments;
  add_commands(app, arguments);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  }
  if (app.get_subcommands().empty())
    return fail("a command is needed; see ecotope --help", exit_bad_input);
  if (!std::cout.flush()) return fail("cannot write to the standard output", exit_failed);
  return caught_signal == 0 ? 0 : exit_signal_base + caught_signal;
}

}  // namespace
}  // namespace ecotope

int main(int argc, char** argv) {
  using namespace ecotope;
  try {
    return run_command_line(argc, argv);
  } catch (const CLI::ParseError& error) {
    return fail(error.what() + std::string("; see ecotope --help"), exit_bad_input);
  } catch (const InputError& error) {
    return fail(error.what(), exit_bad_input);
  } catch (const std::bad_alloc&) {
    return fail("out of memory", exit_failed);
  } catch (const std::exception& error) {
    return fail(error.what(), exit_failed);
  }
}
