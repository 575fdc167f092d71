import numpy as np
import pandas as pd
import pytest

import engine
from engine.errors import InputError

WORDS = pd.DataFrame(
    {
        "language": ["German", "Dutch", "Italian"] * 2,
        "concept": ["hand"] * 3 + ["tooth"] * 3,
        "form": ["hant", "hɑnt", "mano", "tsaːn", "tɑnt", "dɛnte"],
    }
)


def test_a_frame_goes_in_and_frames_come_out():
    result = engine.detect(WORDS, "sca")
    frame = result.frame()
    assert frame["FORM"].tolist() == WORDS["form"].tolist()
    assert frame["COGID"][0] == frame["COGID"][1] != frame["COGID"][2]
    assert frame["CERTAINTY"].between(0, 1).all()
    assert result.pairs().groupby("CONCEPT").size().tolist() == [3, 3]
    assert result.alignment("tooth", whole=True).eq("n").all().sum() == 1
    assert result.regroup(1).frame()["COGID"].nunique() == 2


def test_a_result_is_written_and_read_again(tmp_path):
    engine.detect(WORDS, "sca").write(tmp_path / "out.tsv")
    with pytest.warns(UserWarning, match="not taken as judgments"):
        assert len(engine.read(tmp_path / "out.tsv").forms) == 6


def test_only_a_run_that_saw_no_judgments_is_evaluated():
    judged = WORDS.assign(cogid=[1, 2, 3, 4, 4, 4])
    assert engine.detect(judged, "sca").frame()["COGID"].tolist() == [1, 2, 3, 4, 4, 4]
    with pytest.raises(InputError, match="use_judgments=False"):
        engine.detect(judged, "sca").evaluate()
    blind = engine.detect(judged, "sca", threshold=0.4, use_judgments=False)
    assert blind.evaluate()["precision"] == pytest.approx(5 / 6)
    assert blind.curve().loc[0.4, "f"] == blind.evaluate()["f"]


def test_segments_may_be_arrays():
    frame = WORDS.assign(segments=[np.array(list(form)) for form in WORDS["form"]])
    assert engine.read(frame).forms[0].segments == ("h", "a", "n", "t")


@pytest.mark.parametrize("threads", ["0", "all"])
def test_a_number_of_threads_that_is_none_is_refused(threads, monkeypatch):
    monkeypatch.setenv("COGNATEWEB_THREADS", threads)
    with pytest.raises(InputError, match="COGNATEWEB_THREADS must be a whole number"):
        engine.detect(WORDS, "sca")
