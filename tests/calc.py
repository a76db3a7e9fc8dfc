"""A real Calc to type into."""

import json
import subprocess
import uuid
from contextlib import contextmanager

from tests.support import ROOT, program


def private_office(folder):
    """The settings for a LibreOffice of the test's own, whose shared extensions lie in this folder too."""
    program("soffice")
    (folder / "shared").mkdir()
    return {
        "UserInstallation": (folder / "profile").as_uri(),
        "UNO_SHARED_PACKAGES_CACHE": (folder / "shared").as_uri(),
    }


@contextmanager
def running_calc(environment):
    pipe = uuid.uuid4().hex
    start = [program("soffice"), "--headless", "--norestore", f"--accept=pipe,name={pipe};urp;"]
    drive = [program("/usr/bin/python3"), ROOT / "tests" / "calc_driver.py", pipe]
    with (
        subprocess.Popen(start, env=environment) as office,
        subprocess.Popen(
            drive, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment
        ) as driver,
    ):

        def do(*action):
            print(json.dumps(action), file=driver.stdin, flush=True)
            return json.loads(driver.stdout.readline())

        try:
            yield do
        finally:
            driver.stdin.close()
            try:
                office.wait(60)
            finally:
                office.kill()
