import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[2]
PLACES = {"annotation": "", "cognateweb": "", "engine": "", "static": "cognateweb/", "templates": "cognateweb/"}


def test_the_wheel_holds_all_code_templates_static_files_and_weights(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    expected = {
        place + path.relative_to(ROOT).as_posix()
        for folder, place in PLACES.items()
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts and not path.name.startswith(".")
    }
    with ZipFile(wheel) as built:
        assert {name for name in built.namelist() if ".dist-info/" not in name} == expected
    assert any(name.endswith(".npz") for name in expected)


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "cognateweb", "--help"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert not {"django", "numpy", "numba", "pandas", "celery"} & set(imported)
