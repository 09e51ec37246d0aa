"""The examples in the client's manual run as they are written."""

import re

import pytest

from client_package import SOURCE


@pytest.mark.parametrize("page, needs", [("python.md", "numpy"), ("dask.md", "dask.dataframe")])
def test_examples(skerry, monkeypatch, page, needs):
    pytest.importorskip(needs)
    monkeypatch.setenv("SKERRY_URL", skerry.url)
    text = (SOURCE.parents[1] / "docs" / page).read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert len(examples) >= 2
    exec("\n".join(examples), {})
