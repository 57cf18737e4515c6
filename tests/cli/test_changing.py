import numpy as np


def mean(ecotope, example, error, *changes):
    config = ecotope.root / f"examples/{example}.json"
    runs = ecotope.summary("run", config, "--runs=50", *(f"--set={c}" for c in changes))["runs"]
    return np.mean([run[error] for run in runs])


def test_the_multi_population_methods_reach_their_published_level(ecotope):
    assert mean(ecotope, "moving_peaks_mqso", "offline_error") <= 1.95
    assert mean(ecotope, "moving_peaks_clustering_pso", "best_before_change") <= 1.4
    plain = mean(ecotope, "moving_peaks_ga", "offline_error")
    assert mean(ecotope, "moving_peaks_scouts", "offline_error") < plain / 2
    assert (
        mean(ecotope, "moving_peaks_clustering_pso", "offline_error", "change.notice=ignored")
        < plain / 2
    )


def test_memory_and_diploidy_pay_on_the_knapsack(ecotope):
    plain = mean(ecotope, "knapsack_memory", "offline_error", "algorithm.memory=0")
    assert mean(ecotope, "knapsack_memory", "offline_error") < plain
    assert (
        mean(
            ecotope, "knapsack_memory", "offline_error", 'algorithm={"name": "ga", "diploid": true}'
        )
        < plain
    )


def test_settings_that_cannot_work_are_refused(ecotope):
    example = ecotope.root / "examples/moving_peaks_ga.json"
    assert "over half the period" in ecotope.refusal("run", example, "--set=problem.period=150")
    noisy = ["--set=noise.objective=1", "--set=change.notice=detected"]
    assert "tell a change from noise" in ecotope.refusal("run", example, *noisy)
