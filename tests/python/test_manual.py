import re
from pathlib import Path

MANUAL = Path(__file__).parents[2] / "doc" / "python.md"


def test_the_manuals_examples_run_in_order(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    names = {}
    exec(compile("".join(examples), MANUAL, "exec"), names)
    assert names["world"].time == 1100
    assert names["history"].best.is_monotonic_increasing
