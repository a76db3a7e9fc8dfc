import json

import pytest

from tests.spss.layouts import write_ratings


class Checked:
    def __init__(self, outcome):
        self.status, self.err = outcome.status, outcome.err
        self.document = json.loads(outcome.out) if outcome.out else {"figures": []}

    def named(self, verdict):
        return {each["name"]: each for each in self.document["figures"] if each["verdict"] == verdict}

    @property
    def differences(self):
        return self.named("differs")

    @property
    def matches(self):
        return self.named("matches")

    def causes(self, name):
        return [cause["key"] for cause in self.differences[name]["causes"]]

    @property
    def counts(self):
        return [each["crosstab"]["counts"] for each in self.document["analyses"] if each["crosstab"]]


@pytest.fixture
def check(cli, tmp_path):
    """Check a file, or text as a file, and read the JSON."""

    def run(output, *options):
        if isinstance(output, str):
            (tmp_path / "output.txt").write_text(output, encoding="utf-8", newline="")
            output = "output.txt"
        return Checked(cli("check-spss", *[output] * bool(output), "--json", *options))

    return run


@pytest.fixture
def grades(tmp_path):
    return write_ratings(tmp_path / "grades.csv")
