"""Fills numba's cache, so that test runs which go side by side do not each compile the same kernels."""

from cognateweb.kernels import made_up_words, run_defaults
from engine.cognates.detect import detect
from engine.cognates.registry import METHODS, PARTITIONS
from engine.cognates.settings import Settings

if __name__ == "__main__":
    run_defaults()
    for method in METHODS:
        detect(made_up_words(), Settings(method=method))
    for partition in PARTITIONS:
        detect(made_up_words(), Settings(method="sca", partition=partition))
