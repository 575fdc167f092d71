"""The options that choose a detection method, for every command that runs one."""

import argparse

from engine.cognates.registry import DEFAULT_METHOD, METHODS, PARTITIONS


def add_method_options(parser: argparse.ArgumentParser, several: bool = False) -> None:
    """With `several`, --method and --partition may be repeated, and give lists."""
    group = parser.add_argument_group("method")
    action, again = ("append", "; may be repeated") if several else ("store", "")
    group.add_argument("--method", action=action, choices=METHODS, help=f"the score (default {DEFAULT_METHOD}){again}")
    group.add_argument("--partition", action=action, choices=PARTITIONS, help=f"default: the method's own{again}")
    group.add_argument(
        "--threshold",
        type=float,
        metavar="T",
        help="the distance up to which words are joined; for crp, the posterior probability from which they are",
    )
    group.add_argument("--morphemes", action="store_true", help="a set for each morpheme between + marks (COGIDS)")
    group.add_argument("--seed", type=int, default=0, metavar="N")
