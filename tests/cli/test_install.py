"""Installed as a user would, in a new environment outside the checkout, it plays a round."""

import shutil
import subprocess
import sys

import pytest

from tests.support.configs import sections, toml
from tests.support.programs import ROOT, find_program, reserved_port

UV = str(ROOT / ".tools/bin/uv") if (ROOT / ".tools/bin/uv").exists() else find_program("uv")

pytestmark = [pytest.mark.needs("git"), pytest.mark.skipif(not UV, reason="needs uv, which `make test` installs")]


def run(*args, cwd):
    result = subprocess.run(args, cwd=cwd, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installed_copy_plays_a_round(tmp_path, way):
    source = tmp_path / "source"
    for folder in ("controller", "drivers"):
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / file, source)
    if way == "wheel":
        run(UV, "build", "--wheel", cwd=source)
        (package,) = map(str, source.glob("dist/*.whl"))
    else:
        for args in (
            ["init"],
            ["add", "."],
            ["-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-m", "t"],
        ):
            run("git", *args, cwd=source)
        package = f"git+{source.as_uri()}"
    (tmp_path / "locked.txt").write_text(run(UV, "export", "--frozen", "--no-emit-project", "--no-hashes", cwd=ROOT))
    run(UV, "venv", "--python", sys.executable, "env", cwd=tmp_path)
    run(UV, "pip", "install", "--python", "env/bin/python", "--constraint", "locked.txt", package, cwd=tmp_path)
    shutil.rmtree(source)
    (tmp_path / "table.toml").write_text(toml(sections(port=reserved_port())))
    told = run("env/bin/croupier", "run", "--simulate", "table.toml", "--rounds", "1", "--pace", "0", cwd=tmp_path)
    assert "Settled: seat" in told
    installed = next(tmp_path.glob("env/lib/*/site-packages/croupier"))
    pages = [path.relative_to(ROOT / "controller/croupier") for path in (ROOT / "controller").rglob("*.js")]
    assert all((installed / page).exists() for page in pages)
