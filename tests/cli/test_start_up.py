import subprocess
import sys


def test_listing_the_commands_imports_no_heavy_library():
    program = (
        "import sys; from stockpicker_assets.cli.main import build_app; build_app(); print(*sys.modules)"
    )

    loaded = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout

    assert not {"dagster", "pandas", "numpy", "pydantic", "httpx"} & set(loaded.split())
