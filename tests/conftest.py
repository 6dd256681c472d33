import gc
import json
import os
from pathlib import Path

import pytest

gc.set_threshold(50_000)  # thousands of tests and their libraries make each search for garbage slow


@pytest.fixture(scope="session")
def reference():
    """Independently computed and published answers, by case id."""
    text = (Path(__file__).parent / "reference.json").read_text(encoding="utf-8")
    return {case["id"]: case for case in json.loads(text)["cases"]}


def pytest_collection_modifyitems(items):
    """Workers take a file at a time, and finish together only if the longest files go first."""
    items.sort(key=lambda item: item.path.parent.name != "site")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("FAIL_ON_SKIP"):
        report.outcome = "failed"
        report.longrepr = f"FAIL_ON_SKIP is set, and this test was skipped: {report.longrepr}"
    return report
